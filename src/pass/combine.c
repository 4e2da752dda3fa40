// Combines an instruction with those that give its operands, and brings it to one form, so that equal computations
// look alike. Floats are computed only from constants, and never rearranged.
//
//   %wide = zext i8 %x to i32
//   %short = trunc i32 %wide to i16  ->  %short = zext i8 %x to i16
#include "base/bits.h"
#include "ir/fold.h"
#include "ir/rewrite.h"
#include "pass/peephole.h"

enum { MOST_LANES = 16 };

static bool is_plain(const Value *v, Op op) { return v->op == op && is_instruction(v) && !is_annotated(v); }

static bool is_all_ones(const Value *v) {
  uint64_t number;
  return scalar_bits(v->type) <= 64 && const_as_int(v, &number) && number == low_bits_mask(scalar_bits(v->type));
}

// The `x` of `xor x, -1`, or NULL.
static Value *inverted(const Value *v) {
  return is_plain(v, OP_XOR) && is_all_ones(operand(v, 1)) ? operand(v, 0) : NULL;
}

static void swap_operands(Value *inst, uint32_t first, uint32_t second) {
  Value *kept = operand(inst, first);
  set_operand(inst, first, operand(inst, second));
  set_operand(inst, second, kept);
}

// The flags spoke of the old operation.
static Value *become(Value *inst, Op op, Value *const *values, uint32_t count) {
  inst->flags = 0;
  inst_become(inst, op, values, count);
  return NULL;
}

// Constants.

// Whether it holds only numbers that every device treats alike. A device may flush a subnormal, and choose a NaN's
// bits.
static bool is_ordinary(const Value *v) {
  for (uint32_t i = 0; v->op == OP_CONST_AGGREGATE && i < v->count; i++)
    if (!is_ordinary(operand(v, i))) return false;
  return is_plain_constant(v) && op_in(v->op, OPS_DATA) && !const_is_nan(v) && !const_is_subnormal(v);
}

static bool is_short_number(Type *type) {
  TypeKind kind = type_scalar(type)->kind;
  return (kind == TYPE_INT || kind == TYPE_FLOAT) && scalar_bits(type) <= 64 && type_lanes(type) <= MOST_LANES &&
         !(type->traits & TRAIT_INEXPRESSIBLE);
}

// An execution mode may choose another way to round, as may the attribute that becomes one.
static bool may_round_otherwise(const Module *m, const Value *inst) {
  bool rounds = op_in(inst->op, OPS_FLOAT_BINARY | OPS_FLOAT_CAST) || inst->op == OP_CALL;
  const AttrSet *attrs = &inst->block->function->attrs->function;
  return rounds && (md_named(m, "spirv.ExecutionMode") || attr_has(attrs, ATTR_STRICT_FP) ||
                    attr_string(attrs, "VCFloatControl"));
}

static Value *fold_constants(Module *m, Value *inst) {
  uint32_t count = inst->count - (inst->op == OP_CALL);
  bool is_computed = inst->op == OP_CALL ? intrinsic_is_lanewise(intrinsic_of(inst)) && count <= 3
                                         : op_in(inst->op, OPS_EXPRESSION) && !op_in(inst->op, OPS_LANES);
  if (!is_computed) return NULL;
  for (uint32_t i = 0; i < count; i++)
    if (!is_short_number(operand(inst, i)->type) || !is_ordinary(operand(inst, i))) return NULL;
  if (!is_short_number(inst->type) || may_round_otherwise(m, inst)) return NULL;
  Value *result = inst->op == OP_FREEZE ? operand(inst, 0) : fold_instruction(m, inst);
  return result && is_ordinary(result) ? result : NULL;
}

// Integers.

// A constant goes to the right, and otherwise the newer value.
static bool is_out_of_order(const Value *inst) {
  const Value *left = operand(inst, 0), *right = operand(inst, 1);
  return !is_constant(right) && (is_constant(left) || left->id > right->id);
}

static Predicate inverse(Predicate predicate) {
  if (predicate <= ICMP_NE) return (Predicate)(predicate ^ 1);
  return (Predicate)(predicate < ICMP_SGT ? ICMP_UGT + ICMP_ULE - predicate : ICMP_SGT + ICMP_SLE - predicate);
}

// For swapped operands.
static Predicate mirror(Predicate predicate) {
  return predicate <= ICMP_NE ? predicate : (Predicate)(ICMP_UGT + ((predicate - ICMP_UGT) ^ 2));
}

static Value *combine_arithmetic(Module *m, Value *inst) {
  Op op = (Op)inst->op;
  bool commutes = op == OP_ADD || op == OP_MUL || op_in(op, OPS_BITWISE);
  if (commutes && is_out_of_order(inst)) swap_operands(inst, 0, 1);
  Value *left = operand(inst, 0), *right = operand(inst, 1);
  if (left == right && (op == OP_SUB || op == OP_XOR)) return const_zero(m, inst->type);
  if (left == right && (op == OP_AND || op == OP_OR)) return left;
  if (inverted(inst) && inverted(left)) return inverted(left);
  if (inverted(inst) && is_plain(left, OP_ICMP)) {
    become(inst, OP_ICMP, VALUES(operand(left, 0), operand(left, 1)));
    inst->predicate = inverse(left->predicate);
    inst_note(inst);
    return NULL;
  }
  // (x + 1) + 2 becomes x + 3, unless that would cost a promise that it does not wrap.
  if (!commutes || inst->flags || right->op != OP_CONST_INT || !is_plain(left, op)) return NULL;
  Value *both = operand(left, 1)->op == OP_CONST_INT ? fold_binary(m, op, operand(left, 1), right) : NULL;
  return both ? become(inst, op, VALUES(operand(left, 0), both)) : NULL;
}

static Value *combine_comparison(Module *m, Value *inst) {
  if (is_constant(operand(inst, 0)) && !is_constant(operand(inst, 1))) {
    swap_operands(inst, 0, 1);
    inst->predicate = mirror(inst->predicate);
  }
  Value *left = operand(inst, 0), *right = operand(inst, 1);
  if (left == right) {
    Value *zero = const_i32(m, 0);
    return const_splat(m, inst->type, fold_compare(m, inst->predicate, zero, zero));
  }
  // A test for zero can do without a widening.
  if (inst->predicate > ICMP_NE || !const_is_zero(right) || !(is_plain(left, OP_ZEXT) || is_plain(left, OP_SEXT)))
    return NULL;
  Value *narrow = operand(left, 0);
  if (narrow->type != inst->type || inst->predicate == ICMP_NE) return NULL;
  become(inst, OP_XOR, VALUES(narrow, const_int(m, narrow->type, 1)));
  return combine_arithmetic(m, inst);
}

static Value *combine_resize(Value *inst) {
  const Value *inner = operand(inst, 0);
  if (!op_in(inner->op, OPS_INT_RESIZE) || !is_plain(inner, inner->op)) return NULL;
  Value *source = operand(inner, 0);
  if (inst->op != OP_TRUNC)
    return inner->op == OP_ZEXT || inner->op == inst->op ? become(inst, inner->op, &source, 1) : NULL;
  if (source->type == inst->type) return source;
  return become(inst, scalar_bits(source->type) > scalar_bits(inst->type) ? OP_TRUNC : inner->op, &source, 1);
}

// Choices.

// Operands 1 and 2 are the two choices, in a select as in a branch.
static void drop_inversion(Value *inst) {
  Value *condition = inverted(operand(inst, 0));
  if (!condition || value_attachments(inst)) return;
  set_operand(inst, 0, condition);
  swap_operands(inst, 1, 2);
}

static Value *combine_select(Module *m, Value *inst) {
  drop_inversion(inst);
  Value *condition = operand(inst, 0), *if_true = operand(inst, 1), *if_false = operand(inst, 2);
  if (condition->type != inst->type) return NULL;
  if (is_all_ones(if_true) && const_is_zero(if_false)) return condition;
  if (!const_is_zero(if_true) || !is_all_ones(if_false)) return NULL;
  become(inst, OP_XOR, VALUES(condition, if_false));
  return combine_arithmetic(m, inst);
}

// Vectors.

// The lane of a shuffle's operands that is behind a lane of its result. False if that is undefined.
static bool find_picked_lane(const Value *shuffle, uint64_t lane, Value **source, uint32_t *picked) {
  int32_t index = lane < shuffle->type->length ? shuffle_lane(shuffle, (uint32_t)lane) : -1;
  if (index < 0) return false;
  uint32_t length = type_lanes(operand(shuffle, 0)->type);
  *source = operand(shuffle, (uint32_t)index >= length);
  *picked = (uint32_t)index % length;
  return true;
}

// Takes a lane from the vector that had it first, which may leave the later ones unused.
static Value *combine_extraction(Module *m, Value *inst) {
  uint64_t lane, other;
  Value *vector = operand(inst, 0);
  if (!const_as_int(operand(inst, 1), &lane) || lane >= vector->type->length) return NULL;
  uint32_t picked = (uint32_t)lane;
  for (uint32_t step = 0; step < MOST_LANES; step++) {
    if (is_plain(vector, OP_INSERT_ELEMENT) && const_as_int(operand(vector, 2), &other) && other != picked)
      vector = operand(vector, 0);
    else if (!is_plain(vector, OP_SHUFFLE) || !find_picked_lane(vector, picked, &vector, &picked))
      break;
  }
  return become(inst, OP_EXTRACT_ELEMENT, VALUES(vector, const_i32(m, picked)));
}

// A shuffle of a shuffle, if all its lanes come from one vector. Clang widens a vector of three to store it, and
// narrows it again after each load.
static Value *combine_shuffle(Module *m, Value *inst) {
  const Value *inner = operand(inst, 0);
  uint32_t count = type_lanes(inst->type);
  if (!is_plain(inner, OP_SHUFFLE) || count > MOST_LANES) return NULL;
  Value *lanes[MOST_LANES], *only = operand(inner, 0);
  for (uint32_t i = 0; i < count; i++) {
    Value *source;
    uint32_t picked;
    if (shuffle_lane(inst, i) < 0) {
      lanes[i] = const_poison(m, m->i32);
      continue;
    }
    if (!find_picked_lane(inner, (uint32_t)shuffle_lane(inst, i), &source, &picked) || source != only) return NULL;
    lanes[i] = const_i32(m, picked);
  }
  Value *mask = const_aggregate(m, operand(inst, 2)->type, lanes, count);
  return become(inst, OP_SHUFFLE, VALUES(only, const_poison(m, only->type), mask));
}

// The operand of an operand, where the instruction undoes that one.
static Value *undone(const Value *inst) {
  const Value *inner = operand(inst, 0);
  return is_plain(inner, inst->op) && operand(inner, 0)->type == inst->type ? operand(inner, 0) : NULL;
}

Value *combine_instruction(Module *m, Value *inst) {
  Value *constant = inst->count && is_constant(operand(inst, 0)) ? fold_constants(m, inst) : NULL;
  if (constant) return constant;
  if (op_in(inst->op, OPS_INT_BINARY)) return combine_arithmetic(m, inst);
  if (op_in(inst->op, OPS_INT_RESIZE)) return combine_resize(inst);
  switch (inst->op) {
  case OP_ICMP: return combine_comparison(m, inst);
  case OP_SELECT: return combine_select(m, inst);
  case OP_COND_BR: drop_inversion(inst); return NULL;
  case OP_EXTRACT_ELEMENT: return combine_extraction(m, inst);
  case OP_SHUFFLE: return combine_shuffle(m, inst);
  case OP_FNEG: return undone(inst);
  case OP_ADDRSPACECAST:
    return type_scalar(operand(inst, 0)->type)->address_space == SPACE_GENERIC ? undone(inst) : NULL;
  default: return NULL;
  }
}
