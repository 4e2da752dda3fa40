// An initialiser in SPIR-V can name only the variables before it, so variables cannot point to themselves or to each
// other. Such an address is stored by a constructor instead, which runs before all others:
//
//   @ring = global {i32, ptr} {i32 7, ptr @ring}   ->   @ring = global {i32, ptr} {i32 7, ptr null}
//                                                       store ptr @ring, ptr (@ring + 8)
#include "ir/rewrite.h"
#include "opencl/opencl.h"
#include "pass/constructor_list.h"

typedef struct Circles {
  Module *m;
  uint32_t *waiting; // by constant id: how many of its operands may yet lead into a circle
  ValueVec *users;   // likewise
  ValueVec settled;  // those that lead into none
  Builder b;         // in the constructor
} Circles;

static bool may_lead_on(const Value *v) {
  return v->op == OP_GLOBAL ? v->count : !is_symbol(v) && v->flags & FLAG_COMPUTED;
}

static void count_operands(Circles *c, Value *v) {
  for (uint32_t i = 0; i < v->count; i++) {
    Value *part = operand(v, i);
    if (!may_lead_on(part)) continue;
    c->waiting[v->id]++;
    VEC_PUSH(c->m->scratch, &c->users[part->id], v);
    if (c->users[part->id].count == 1 && part->op != OP_GLOBAL) count_operands(c, part);
  }
  if (!c->waiting[v->id]) VEC_PUSH(c->m->scratch, &c->settled, v);
}

static Value *without_circles(Circles *c, Global *g, Value *constant, uint64_t offset) {
  Module *m = c->m;
  if (!c->waiting[constant->id]) return constant;
  if (constant->op != OP_CONST_AGGREGATE || constant->type->kind == TYPE_VECTOR) {
    build_store(&c->b, build_offset(&c->b, &g->value, offset), constant,
                alignment_at(value_alignment(&g->value), offset));
    return const_zero(m, constant->type);
  }
  Value **parts = ARENA_ARRAY(m->scratch, Value *, constant->count);
  for (uint32_t i = 0; i < constant->count; i++)
    parts[i] = without_circles(c, g, operand(constant, i), offset + type_part_offset(m, constant->type, i));
  return const_aggregate(m, constant->type, parts, constant->count);
}

void break_circular_initializers(Module *m) {
  bool has_addresses = false, has_kernel = false;
  FOR_GLOBALS (g, m) has_addresses |= g->value.count && may_lead_on(global_initializer(g)) && !is_llvm_own(g);
  FOR_DEFINITIONS (fn, m) has_kernel |= fn->entry_point != NULL;
  if (!has_addresses || !has_kernel) return;
  Circles c = {m, ARENA_ARRAY(m->scratch, uint32_t, m->constant_count),
               ARENA_ARRAY(m->scratch, ValueVec, m->constant_count)};
  FOR_GLOBALS (g, m) count_operands(&c, &g->value);
  while (c.settled.count) {
    const ValueVec *users = &c.users[VEC_POP(&c.settled)->id];
    for (uint32_t i = 0; i < users->count; i++)
      if (--c.waiting[users->items[i]->id] == 0) VEC_PUSH(m->scratch, &c.settled, users->items[i]);
  }
  FOR_GLOBALS (g, m) {
    uint32_t space = g->value.type->address_space;
    bool can_be_written = space == SPACE_GLOBAL || space == SPACE_FUNCTION || space == SPACE_GENERIC;
    if (!c.waiting[g->value.id] || !can_be_written || is_llvm_own(g) || g->linkage == LINKAGE_APPENDING) continue;
    if (!c.b.m) c.b = define_procedure(m, STR("link_variables"));
    g->is_constant = false;
    global_set_initializer(m, g, without_circles(&c, g, global_initializer(g), 0));
  }
  if (c.b.m) add_first_constructor(m, c.b.block->function);
}
