#include "ir/known_bits.h"

#include "base/bits.h"
#include "gen/spirv_enums.h"
#include "ir/intrinsic.h"

enum { SEARCH_DEPTH = 4 };

static bool constant_operand(const Value *v, uint32_t index, uint64_t *value) {
  return const_as_int(operand(v, index), value);
}

// For a phi that counts up from a constant while a comparison with a constant holds.
static uint64_t counter_bound(const Value *phi) {
  if (phi_count(phi) != 2) return UNBOUNDED;
  uint32_t back = is_constant(phi_value(phi, 0));
  const Value *next = phi_value(phi, back), *branch = phi_block(phi, back)->last;
  uint64_t start, step, limit;
  if (!const_as_int(phi_value(phi, !back), &start) || next->op != OP_ADD || operand(next, 0) != phi ||
      !constant_operand(next, 1, &step) || branch->op != OP_COND_BR || successor(branch, 0) == successor(branch, 1))
    return UNBOUNDED;
  const Value *test = operand(branch, 0);
  if (test->op != OP_ICMP || !constant_operand(test, 1, &limit) || phi->type->bits < 32 || start >= limit ||
      limit >= UNBOUNDED || step >= UNBOUNDED)
    return UNBOUNDED;
  bool repeats_if_true = successor(branch, 0) == phi->block;
  bool stays_below = test->predicate == (repeats_if_true ? ICMP_ULT : ICMP_UGE) ||
                     test->predicate == (repeats_if_true ? ICMP_SLT : ICMP_SGE) ||
                     (test->predicate == (repeats_if_true ? ICMP_NE : ICMP_EQ) && step == 1);
  if (!stays_below) return UNBOUNDED;
  return operand(test, 0) == next ? limit - 1 : operand(test, 0) == phi ? limit - 1 + step : UNBOUNDED;
}

static uint64_t upper_bound(const Value *v, uint32_t depth);

static uint64_t binary_bound(const Value *v, uint32_t depth) {
  uint64_t right = upper_bound(operand(v, 1), depth);
  if (right == UNBOUNDED && v->op != OP_AND) return UNBOUNDED;
  if (v->op == OP_UREM) return right ? right - 1 : 0;
  uint64_t left = upper_bound(operand(v, 0), depth);
  if (v->op == OP_AND) return min_u64(left, right);
  bool is_exact = is_constant(operand(v, 1));
  if (v->op == OP_LSHR && is_exact && right < 64)
    return (left == UNBOUNDED ? low_bits_mask(v->type->bits) : left) >> right;
  if (left == UNBOUNDED) return UNBOUNDED;
  switch (v->op) {
  case OP_ADD:
  case OP_OR:
  case OP_XOR: return left + right;
  case OP_MUL: return left * right;
  case OP_SHL: return right < 32 ? left << right : UNBOUNDED;
  case OP_UDIV: return is_exact && right ? left / right : left;
  default: return UNBOUNDED;
  }
}

// Of the value as an unsigned number, or UNBOUNDED.
static uint64_t upper_bound(const Value *v, uint32_t depth) {
  uint64_t bound = UNBOUNDED;
  if (v->type->kind != TYPE_INT || v->type->bits > 64) return bound;
  if (v->op == OP_CONST_INT) {
    bound = v->bits;
  } else if (depth-- > 0 && is_instruction(v)) {
    if (op_in(v->op, OPS_INT_BINARY)) bound = binary_bound(v, depth);
    if (v->op == OP_ZEXT || v->op == OP_TRUNC) bound = upper_bound(operand(v, 0), depth);
    if (v->op == OP_SEXT && operand(v, 0)->type->bits >= 32) bound = upper_bound(operand(v, 0), depth);
    if (v->op == OP_SELECT) bound = max_u64(upper_bound(operand(v, 1), depth), upper_bound(operand(v, 2), depth));
    if (v->op == OP_PHI) bound = counter_bound(v);
    if (intrinsic_of(v) == INTRINSIC_UMIN) bound = upper_bound(operand(v, 1), depth);
  }
  return min_u64(min_u64(bound, low_bits_mask(v->type->bits)), UNBOUNDED);
}

uint64_t known_upper_bound(const Value *v) { return upper_bound(v, SEARCH_DEPTH); }

bool is_known_non_negative(const Value *v) {
  uint64_t number = 0, sign = (uint64_t)1 << (type_scalar(v->type)->bits - 1);
  if (const_as_int(v, &number)) return number < sign;
  if (v->op == OP_ZEXT || (v->op == OP_LSHR && constant_operand(v, 1, &number) && number)) return true;
  if (v->op == OP_AND && constant_operand(v, 1, &number) && number < sign) return true;
  return known_upper_bound(v) < min_u64(UNBOUNDED, sign);
}

static uint32_t trailing_zeros(const Value *v, uint32_t depth) {
  uint64_t number;
  if (const_as_int(v, &number)) return number ? log2_floor(number & (0 - number)) : 64;
  if (depth-- == 0 || !is_instruction(v)) return 0;
  if (v->op == OP_ZEXT || v->op == OP_SEXT || v->op == OP_TRUNC) return trailing_zeros(operand(v, 0), depth);
  if (!op_in(v->op, OPS_INT_BINARY)) return 0;
  uint32_t left = trailing_zeros(operand(v, 0), depth), right = trailing_zeros(operand(v, 1), depth);
  switch (v->op) {
  case OP_ADD:
  case OP_SUB:
  case OP_OR:
  case OP_XOR: return (uint32_t)min_u64(left, right);
  case OP_AND: return (uint32_t)max_u64(left, right);
  case OP_MUL: return left + right;
  case OP_SHL: return constant_operand(v, 1, &number) && number < 64 ? left + (uint32_t)number : left;
  default: return 0;
  }
}

uint32_t known_trailing_zeros(const Value *v) { return (uint32_t)min_u64(trailing_zeros(v, SEARCH_DEPTH), 16); }

static bool is_multiply_add(const Value *v) {
  return intrinsic_of(v) == INTRINSIC_FMA || intrinsic_of(v) == INTRINSIC_FMULADD ||
         (v->op == OP_EXT_INST && v->spirv.set == SpvSetGLSL && v->spirv.opcode == GLSLstd450Fma);
}

static bool has_plus_sign(const Value *v, uint32_t depth) {
  if (v->op == OP_CONST_FLOAT) return v->type->bits <= 64 && !(v->bits >> (v->type->bits - 1));
  if (depth-- == 0 || !is_instruction(v)) return false;
  if (v->op == OP_FADD) return has_plus_sign(operand(v, 0), depth) && has_plus_sign(operand(v, 1), depth);
  if (v->op == OP_FMUL || is_spirv(v, SpvOpDot)) return operand(v, 0) == operand(v, 1);
  if (is_multiply_add(v)) return operand(v, 0) == operand(v, 1) && has_plus_sign(operand(v, 2), depth);
  return v->op == OP_UITOFP;
}

bool has_known_plus_sign(const Value *v) { return has_plus_sign(v, SEARCH_DEPTH); }
