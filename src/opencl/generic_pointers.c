// For a target without the generic address space, puts each generic pointer in the space that it came from. Front ends
// for OpenCL C 2.0 and later use that space for nearly every call, though few pointers ever mix two kinds of memory.
//
//   %q = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
//   %r = getelementptr i32, ptr addrspace(4) %q, i64 %i   ->   %r = getelementptr i32, ptr addrspace(1) %p, i64 %i
//
// This works within a function, so expose_generic_pointers first brings them out of calls and variables.
#include "ir/intrinsic.h"
#include "ir/rewrite.h"
#include "ir/storage.h"
#include "legalize/legalize.h"
#include "opencl/opencl.h"
#include "pass/inline.h"
#include "pass/passes.h"
#include "spirv/device.h"

// What is known of a pointer is its space, or that it has only been null so far. SPACE_GENERIC stands for several.
static const uint32_t ONLY_NULL = UINT32_MAX;

static bool is_generic(const Type *type) { return type->kind == TYPE_POINTER && type->address_space == SPACE_GENERIC; }

static bool has_pointers_to_resolve(const Module *m) {
  if (may_use(m->target, CAPABILITY(GenericPointer))) return false;
  for (uint32_t i = 0; i < m->types.count; i++)
    if (is_generic(m->types.items[i])) return true;
  return false;
}

static bool passes_pointer_in(const Function *fn, uint32_t space) {
  for (uint32_t i = 0; i <= fn->type->member_count; i++) {
    const Type *type = i ? fn->type->members[i - 1] : fn->type->element;
    if (type->kind == TYPE_POINTER ? type->address_space == space : type->traits & TRAIT_POINTER) return true;
  }
  return false;
}

// A variable that holds a generic pointer can be promoted only if its address stays in its function.
static bool hides_generic_pointers(const Callee *callee) {
  const Function *fn = callee->fn;
  return !fn->entry_point && (passes_pointer_in(fn, SPACE_GENERIC) || passes_pointer_in(fn, SPACE_FUNCTION));
}

void expose_generic_pointers(Module *m) {
  if (!has_pointers_to_resolve(m)) return;
  bool has_kernels = false;
  FOR_DEFINITIONS (fn, m) has_kernels |= fn->entry_point != NULL;
  // Nothing on this target could call it, so it is no export.
  FOR_DEFINITIONS (fn, m)
    for (uint32_t i = 0; has_kernels && !fn->entry_point && i <= fn->type->member_count; i++)
      if (is_generic(i ? fn->type->members[i - 1] : fn->type->element)) fn->linkage = LINKAGE_INTERNAL;
  remove_dead_code(m);
  Inlining plan = measure_calls(m);
  choose_callees(&plan, hides_generic_pointers);
  inline_chosen(&plan);
  promote_allocas(m);
}

static _Noreturn void refuse(Module *m, const Value *inst, const char *what) {
  fail_on(m, inst, "%s needs %s", what, spell_capability(m->arena, m->target->device, SpvCapabilityGenericPointer));
}

static bool is_null(const Value *v) { return v->op == OP_CONST_NULL || is_undefined(v); }

static bool passes_pointers_on(const Value *inst) {
  return is_generic(inst->type) && (inst->op == OP_ADDRSPACECAST || inst->op == OP_GEP || inst->op == OP_BITCAST ||
                                    inst->op == OP_FREEZE || inst->op == OP_SELECT || inst->op == OP_PHI);
}

static uint32_t join_operands(const uint32_t *spaces, const Value *inst) {
  uint32_t joined = ONLY_NULL;
  for (uint32_t i = 0; i < inst->count; i++) {
    const Value *v = operand(inst, i);
    if (v->op == OP_BLOCK || v->type->kind != TYPE_POINTER || (is_generic(v->type) && is_null(v))) continue;
    uint32_t space = is_instruction(v) && is_generic(v->type) ? spaces[v->id] : v->type->address_space;
    if (space != ONLY_NULL) joined = joined == ONLY_NULL || joined == space ? space : SPACE_GENERIC;
  }
  return joined;
}

// Gives every instruction that makes a generic pointer the type of its space. A cast then has two equal sides.
static void retype_pointers(Module *m, Function *fn) {
  uint32_t *spaces = ARENA_ARRAY(m->scratch, uint32_t, fn->value_count);
  FOR_BODY (inst, fn) {
    if (is_generic(inst->type) && !passes_pointers_on(inst))
      refuse(m, inst, "a generic pointer that comes from memory, a call or an integer");
    spaces[inst->id] = ONLY_NULL;
  }
  for (bool changed = true; changed;) {
    changed = false;
    FOR_BODY (inst, fn) {
      uint32_t space = is_generic(inst->type) ? join_operands(spaces, inst) : ONLY_NULL;
      if (space == SPACE_GENERIC) refuse(m, inst, "a pointer that may be in either of two address spaces");
      changed |= space != spaces[inst->id];
      spaces[inst->id] = space;
    }
  }
  FOR_BODY (inst, fn) {
    if (!is_generic(inst->type)) continue;
    inst->type =
        type_pointer_to(m, inst->type->element, spaces[inst->id] == ONLY_NULL ? SPACE_GLOBAL : spaces[inst->id]);
    inst_note(inst);
  }
}

// Whether the instruction means the same for a pointer in any space. Only an address in global memory is sure to be the
// number that the generic one would be.
static bool takes_any_space(const Value *inst, uint32_t index) {
  switch (inst->op) {
  case OP_LOAD:
  case OP_STORE:
  case OP_ATOMIC_RMW:
  case OP_CMPXCHG: return index == 0;
  case OP_PTRTOINT: return operand(inst, 0)->type->address_space == SPACE_GLOBAL;
  case OP_CALL: return intrinsic_of(inst) > INTRINSIC_UNKNOWN && inst->type->kind != TYPE_POINTER;
  case OP_SPIRV:
    return (index == 0 && spirv_op_is_atomic(inst->spirv.opcode)) || is_spirv(inst, SpvOpGenericCastToPtrExplicit) ||
           is_spirv(inst, SpvOpGenericPtrMemSemantics) || is_spirv(inst, SpvOpGroupWaitEvents);
  case OP_ADDRSPACECAST:
  case OP_ICMP:
  case OP_EXT_INST:
  case OP_DEBUG_RECORD: return true;
  default: return false;
  }
}

typedef struct Use {
  Value *inst;
  uint32_t index;
  bool is_passed_on;
} Use;

static Value *null_of(Module *m, const Value *v, Type *type) {
  return const_intern(m, &(Value){.op = v->op, .type = type});
}

// Pointers in two spaces are equal only if both are null. Which of them is the lower is unspecified.
static Value *compare_across_spaces(Builder *b, const Value *compare) {
  Value *x = operand(compare, 0), *y = operand(compare, 1);
  Value *x_is_null = build_compare(b, ICMP_EQ, x, const_zero(b->m, x->type));
  Value *y_is_null = build_compare(b, ICMP_EQ, y, const_zero(b->m, y->type));
  Value *x_rank = build_select(b, x_is_null, const_i32(b->m, 0), const_i32(b->m, 1 + x->type->address_space));
  Value *y_rank = build_select(b, y_is_null, const_i32(b->m, 0), const_i32(b->m, 1 + y->type->address_space));
  return build_compare(b, compare->predicate, x_rank, y_rank);
}

// The value that replaces the instruction, or NULL if it stays.
static Value *adapt_use(Module *m, Use use) {
  Value *inst = use.inst, *pointer = operand(inst, use.index);
  Builder b = builder_before(m, inst);
  if (is_generic(pointer->type)) { // a null, which takes the space of what it meets
    const Type *other = use.is_passed_on ? inst->type : inst->op == OP_ICMP ? operand(inst, !use.index)->type : NULL;
    uint32_t space = other && !is_generic(other) ? other->address_space : SPACE_GLOBAL;
    pointer = null_of(m, pointer, type_pointer_to(m, pointer->type->element, space));
    set_operand(inst, use.index, pointer);
  }
  uint32_t space = pointer->type->address_space;
  if (!use.is_passed_on && !takes_any_space(inst, use.index))
    refuse(m, inst, "a generic pointer that goes to memory, a call or an integer");
  if (inst->op == OP_CALL) call_overload(m, inst, use.index, pointer);
  if (inst->op == OP_ICMP && !is_generic(operand(inst, 1)->type) && operand(inst, 1)->type != operand(inst, 0)->type)
    return compare_across_spaces(&b, inst);
  if (is_spirv(inst, SpvOpGenericPtrMemSemantics))
    return const_i32(m, space == SPACE_WORKGROUP ? SpvMemorySemanticsWorkgroupMemoryMask
                                                 : SpvMemorySemanticsCrossWorkgroupMemoryMask);
  if (inst->op != OP_ADDRSPACECAST && !is_spirv(inst, SpvOpGenericCastToPtrExplicit)) return NULL;
  if (space == inst->type->address_space) return build_cast(&b, OP_BITCAST, pointer, inst->type);
  // What is left of a cast between two spaces is for resolve_address_spaces.
  return inst->op == OP_ADDRSPACECAST ? NULL : const_zero(m, inst->type);
}

static void resolve_function(Module *m, Function *fn) {
  VEC(Use) uses = {0};
  FOR_BODY (inst, fn)
    for (uint32_t i = 0; i < inst->count; i++) {
      const Value *v = operand(inst, i);
      bool has_generic = v->op != OP_BLOCK && is_generic(v->type);
      if (has_generic && !is_instruction(v) && !is_null(v) && inst->op != OP_DEBUG_RECORD)
        refuse(m, inst, "a generic pointer that comes from outside the function");
      if (has_generic || (inst->op == OP_ADDRSPACECAST && is_generic(inst->type)))
        VEC_PUSH(m->scratch, &uses, (Use){inst, i, passes_pointers_on(inst)});
    }
  retype_pointers(m, fn);
  for (uint32_t i = 0; i < uses.count; i++) {
    Value *inst = uses.items[i].inst;
    Value *result = value_current(inst) == inst && inst->op != OP_DEBUG_RECORD ? adapt_use(m, uses.items[i]) : NULL;
    if (result) value_replace(inst, result);
  }
}

void resolve_generic_pointers(Module *m) {
  if (!has_pointers_to_resolve(m)) return;
  expand_constant_expressions(m);
  remove_dead_code(m);
  FOR_DEFINITIONS (fn, m) {
    ArenaMark mark = arena_mark(m->scratch);
    resolve_function(m, fn);
    arena_release(m->scratch, mark);
  }
}
