// Floats are computed in the host's doubles. A double has more than twice the bits of each narrower format, so rounding
// a sum, a product or a quotient once more gives the correctly rounded result.
#include "pass/evaluate_number.h"

#include "base/bits.h"
#include "base/floats.h"
#include "ir/intrinsic.h"

#include <float.h>

// A process may have changed its rounding mode, or may flush subnormal numbers.
static bool host_follows_ieee(void) {
  volatile double one = 1, tiny = DBL_MIN;
  return FLT_EVAL_METHOD == 0 && one + tiny == one && one - tiny == one && tiny / 2 != 0;
}

static uint32_t exponent_bits(const Type *type) { return type->format == FLOAT_HALF ? 5 : type->bits == 64 ? 11 : 8; }

static double to_double(const Type *type, uint64_t bits) {
  return float_bits_to_double(bits, exponent_bits(type), type->bits - 1 - exponent_bits(type));
}

// Hosts differ in the NaN that they make.
static bool from_double(const Type *type, double value, uint64_t *bits) {
  *bits = float_bits_from_double(value, exponent_bits(type), type->bits - 1 - exponent_bits(type));
  return value == value;
}

// A predicate has a bit for each outcome that makes it true.
static bool compare_floats(uint32_t predicate, double x, double y) {
  return (predicate & (x == y ? FCMP_OEQ : x > y ? FCMP_OGT : x < y ? FCMP_OLT : FCMP_UNO)) != 0;
}

static bool float_to_integer(double x, const Type *type, bool is_signed, uint64_t *result) {
  double half_range = (double)((uint64_t)1 << (type->bits - 1));
  if (is_signed ? !(x >= -half_range && x < half_range) : !(x > -1 && x < 2 * half_range)) return false;
  *result = (is_signed ? (uint64_t)(int64_t)x : (uint64_t)x) & low_bits_mask(type->bits);
  return true;
}

static bool evaluate_on_floats(const Value *inst, const Type *from, const uint64_t *inputs, uint64_t *result) {
  const Type *type = type_scalar(inst->type);
  double x = to_double(from, inputs[0]), y = to_double(from, inputs[1]);
  switch (inst->op) {
  case OP_FNEG: return from_double(type, -x, result);
  case OP_FADD: return from_double(type, x + y, result);
  case OP_FSUB: return from_double(type, x - y, result);
  case OP_FMUL: return from_double(type, x * y, result);
  case OP_FDIV: return y != 0 && from_double(type, x / y, result);
  case OP_FPEXT:
  case OP_FPTRUNC: return from_double(type, x, result);
  case OP_FPTOSI:
  case OP_FPTOUI: return float_to_integer(x, type, inst->op == OP_FPTOSI, result);
  case OP_FCMP: *result = compare_floats(inst->predicate, x, y); return true;
  default:
    return intrinsic_of(inst) == INTRINSIC_FMULADD && from_double(type, x * y, result) &&
           from_double(type, to_double(type, *result) + to_double(type, inputs[2]), result);
  }
}

// A larger integer would be rounded twice.
static bool integer_to_float(const Value *inst, const Type *from, uint64_t bits, uint64_t *result) {
  bool is_negative = inst->op == OP_SITOFP && sign_extend(bits, from->bits) < 0;
  uint64_t magnitude = is_negative ? 0 - (uint64_t)sign_extend(bits, from->bits) : bits;
  return magnitude <= (uint64_t)1 << DBL_MANT_DIG &&
         from_double(type_scalar(inst->type), is_negative ? -(double)magnitude : (double)magnitude, result);
}

static Value *choose(Module *m, Predicate predicate, Value *x, Value *y) {
  return fold_compare(m, predicate, x, y)->bits ? x : y;
}

static Value *fold_on_integers(Module *m, const Value *inst, Value *x, Value *y) {
  if (inst->op == OP_ICMP) return fold_compare(m, (Predicate)inst->predicate, x, y);
  if (op_in(inst->op, OPS_CAST)) return fold_cast(m, (Op)inst->op, x, type_scalar(inst->type));
  switch (intrinsic_of(inst)) {
  case INTRINSIC_SMAX: return choose(m, ICMP_SGT, x, y);
  case INTRINSIC_SMIN: return choose(m, ICMP_SLT, x, y);
  case INTRINSIC_UMAX: return choose(m, ICMP_UGT, x, y);
  case INTRINSIC_UMIN: return choose(m, ICMP_ULT, x, y);
  default: return fold_binary(m, (Op)inst->op, x, y);
  }
}

bool evaluate_number(Module *m, const Value *inst, const uint64_t *inputs, uint64_t *result) {
  Type *from = type_scalar(operand(inst, 0)->type);
  if (from->kind == TYPE_FLOAT) return host_follows_ieee() && evaluate_on_floats(inst, from, inputs, result);
  if (inst->op == OP_SITOFP || inst->op == OP_UITOFP) return integer_to_float(inst, from, inputs[0], result);
  const Value *folded = fold_on_integers(m, inst, const_int(m, from, inputs[0]), const_int(m, from, inputs[1]));
  if (folded) *result = folded->bits;
  return folded != NULL;
}
