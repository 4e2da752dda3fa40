// Core SPIR-V has no freeze, and a driver may give an undefined value differently to each use. So the sources of
// undefined values go from all that a freeze depends on, as far back as a load, a call or a parameter.
#include "base/bits.h"
#include "legalize/expand.h"

typedef struct Freezer {
  Module *m;
  bool *seen; // by id, for the instructions that existed at the start
  ValueVec work;
  Map constants; // by id
} Freezer;

static Value *defined_constant(Freezer *f, Value *constant) {
  if (is_undefined(constant))
    return constant->type->traits & TRAIT_HANDLE ? constant : const_zero(f->m, constant->type);
  if (constant->op != OP_CONST_AGGREGATE) return constant;
  Value *result = map_get(&f->constants, constant->id);
  if (result) return result;
  Value **parts = ARENA_ARRAY(f->m->scratch, Value *, constant->count);
  for (uint32_t i = 0; i < constant->count; i++) parts[i] = defined_constant(f, operand(constant, i));
  result = const_aggregate(f->m, constant->type, parts, constant->count);
  map_put(f->m->scratch, &f->constants, constant->id, result);
  return result;
}

// Brings a shift's amount or a lane's index below its bound.
static void bound_operand(Module *m, Value *inst, uint32_t index, uint32_t bound) {
  Value *value = operand(inst, index);
  uint64_t constant = 0;
  if ((const_as_int(value, &constant) && constant < bound) || low_bits_mask(scalar_bits(value->type)) < bound) return;
  Builder b = builder_before(m, inst);
  Value *in_range = build_compare_int(&b, ICMP_ULT, value, bound);
  set_operand(inst, index, build_select(&b, in_range, value, zero_like(&b, value)));
}

static void define(Freezer *f, Value *inst) {
  inst->flags &= ~(FLAG_NUW | FLAG_NSW | FLAG_EXACT | FLAG_INBOUNDS | FLAG_NNAN | FLAG_NINF);
  if (inst->op == OP_LOAD || (inst->op == OP_CALL && !intrinsic_is_lanewise(intrinsic_of(inst)))) return;
  for (uint32_t i = 0; i < inst->count; i++) {
    Value *input = operand(inst, i);
    if (is_constant(input)) {
      set_operand(inst, i, defined_constant(f, input));
    } else if (is_instruction(input) && !f->seen[input->id]) {
      f->seen[input->id] = true;
      VEC_PUSH(f->m->scratch, &f->work, input);
    }
  }
  if (inst->op >= OP_SHL && inst->op <= OP_ASHR) bound_operand(f->m, inst, 1, scalar_bits(inst->type));
  if (inst->op == OP_EXTRACT_ELEMENT || inst->op == OP_INSERT_ELEMENT)
    bound_operand(f->m, inst, inst->count - 1, type_lanes(operand(inst, 0)->type));
}

void remove_freezes(Module *m, Function *fn) {
  ArenaMark mark = arena_mark(m->scratch);
  Freezer f = {.m = m, .seen = ARENA_ARRAY(m->scratch, bool, fn->value_count)};
  FOR_BLOCKS (block, fn)
    FOR_INSTS (inst, block) {
      if (inst->op != OP_FREEZE) continue;
      define(&f, inst);
      value_replace(inst, operand(inst, 0));
    }
  while (f.work.count) {
    Value *inst = VEC_POP(&f.work);
    if (inst->op != OP_REPLACED) define(&f, inst);
  }
  fn->ops &= ~OP_BIT(OP_FREEZE);
  arena_release(m->scratch, mark);
}
