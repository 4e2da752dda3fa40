// Marks the accesses to volatile memory. SPIR-V may say once, of a variable, a parameter or a struct's member, that it
// is volatile. LLVM says so of each access, so this follows every pointer that a function derives from such a one:
//
//   load i32, ptr %p, where %p is decorated(Volatile)  ->  load volatile i32, ptr %p
#include "ir/intrinsic.h"
#include "reverse/passes.h"

typedef struct VolatileMarker {
  Module *m;
  bool *is_volatile; // by value id, in the current function
} VolatileMarker;

static bool says_volatile(const Decoration *list, int32_t member) {
  return decoration_find(list, SpvDecorationVolatile, member) != NULL;
}

static bool has_volatile_member(const Type *type) {
  for (const Decoration *d = type->decorations; d; d = d->next)
    if (d->kind == SpvDecorationVolatile) return true;
  return false;
}

static bool selects_volatile_member(const Value *gep) {
  const Type *type = gep->source_type;
  for (uint32_t i = 2; i < gep->count; i++) {
    uint64_t member = type->kind == TYPE_STRUCT ? operand(gep, i)->bits : 0;
    if (says_volatile(type->decorations, (int32_t)member)) return true;
    type = type_part(type, member);
  }
  return false;
}

static bool points_to_volatile(const VolatileMarker *marker, const Value *v) {
  if (v->type->kind != TYPE_POINTER) return false;
  for (; is_constant(v) && derives_address(v); v = operand(v, 0))
    if (v->op == OP_GEP && selects_volatile_member(v)) return true;
  return (is_instruction(v) && marker->is_volatile[v->id]) || says_volatile(value_decorations(v), NO_MEMBER);
}

static bool gives_volatile_pointer(const VolatileMarker *marker, const Value *inst) {
  if (inst->op == OP_GEP && selects_volatile_member(inst)) return true;
  if (derives_address(inst)) return points_to_volatile(marker, operand(inst, 0));
  for (uint32_t i = 0; (inst->op == OP_PHI || inst->op == OP_SELECT) && i < inst->count; i++)
    if (points_to_volatile(marker, operand(inst, i))) return true;
  return false;
}

static void mark_access(const VolatileMarker *marker, Value *inst) {
  Intrinsic intrinsic = intrinsic_of(inst);
  if (inst->op == OP_LOAD || inst->op == OP_STORE) {
    const Type *type = inst->op == OP_LOAD ? inst->type : operand(inst, 1)->type;
    if (points_to_volatile(marker, operand(inst, 0)) || has_volatile_member(type)) inst->flags |= FLAG_VOLATILE;
  } else if (intrinsic == INTRINSIC_MEMCPY || intrinsic == INTRINSIC_MEMSET) {
    if (points_to_volatile(marker, operand(inst, 0)) || points_to_volatile(marker, operand(inst, 1)))
      set_operand(inst, 3, const_bool(marker->m, true));
  }
}

// A phi may learn of a volatile pointer from a later block, so the walk is repeated until it finds no more.
static void mark_function(Module *m, Function *fn) {
  ArenaMark mark = arena_mark(m->scratch);
  VolatileMarker marker = {m, ARENA_ARRAY(m->scratch, bool, fn->value_count)};
  for (bool found_more = true; found_more;) {
    found_more = false;
    FOR_BODY (inst, fn) {
      mark_access(&marker, inst);
      if (inst->type->kind != TYPE_POINTER || marker.is_volatile[inst->id]) continue;
      found_more |= marker.is_volatile[inst->id] = gives_volatile_pointer(&marker, inst);
    }
  }
  arena_release(m->scratch, mark);
}

static bool declares_volatile_memory(const Function *fn) {
  for (uint32_t i = 0; i < fn->type->member_count; i++)
    if (says_volatile(value_decorations(fn->arguments[i]), NO_MEMBER)) return true;
  if (!(fn->traits & TRAIT_DECORATION)) return false;
  FOR_INSTS (inst, fn->first) // where the variables are
    if (says_volatile(value_decorations(inst), NO_MEMBER)) return true;
  return false;
}

void mark_volatile_accesses(Module *m) {
  bool concerns_all = false;
  FOR_GLOBALS (g, m) concerns_all |= says_volatile(value_decorations(&g->value), NO_MEMBER);
  for (uint32_t i = 0; i < m->types.count; i++) concerns_all |= has_volatile_member(m->types.items[i]);
  FOR_DEFINITIONS (fn, m)
    if (concerns_all || declares_volatile_memory(fn)) mark_function(m, fn);
}
