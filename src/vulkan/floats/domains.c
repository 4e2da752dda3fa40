// Vulkan defines many float instructions for fewer operands than LLVM does: Log only above zero, Pow only for a
// positive base, and without SPV_KHR_float_controls2 none of GLSL.std.450 for a NaN or an infinity. Such an instruction
// only gives a meaningless value there, so comparisons and selects, which do keep special values, put the right one in
// its place.
//
//   %r = Sqrt %x   ->   %root = Sqrt %x
//                       %r = select (%x < 0), NaN, %root        and likewise for a zero, an infinity and a NaN
//
// Each step is left out if the instruction's fast-math flags waive it.
#include "base/floats.h"
#include "ir/known_bits.h"
#include "ir/rewrite.h"
#include "legalize/library.h"
#include "legalize/soft_float.h"
#include "vulkan/floats/floats.h"

#include <math.h>

#define PI 3.14159265358979323846
#define LN_2 0.69314718055994530942

// From here on tanh rounds to 1, and Vulkan's formula for it does not yet overflow, even in halves.
enum { TANH_SATURATES = 10 };

typedef struct Guard {
  Builder b;
  bool has_nans, has_infinities, has_signed_zeros;
  bool keeps_special_values; // the instructions that only choose or round do so by themselves
} Guard;

static Value *number(Guard *g, const Value *like, double value) { return const_float(g->b.m, like->type, value); }

static Value *compare(Guard *g, Predicate predicate, Value *x, double y) {
  return build_compare(&g->b, predicate, x, number(g, x, y));
}

static Value *choose(Guard *g, Value *condition, Value *x, Value *y) { return build_select(&g->b, condition, x, y); }
static Value *times(Guard *g, Value *x, Value *y) { return build_binary(&g->b, OP_FMUL, x, y); }

static Value *glsl(Guard *g, uint32_t opcode, Value *const *values, uint32_t count) {
  return build_ext_inst(&g->b, SpvSetGLSL, opcode, values[0]->type, values, count);
}

// Whether it is a constant, or a vector of one constant.
static bool is_number(Guard *g, Value *x, double *value) {
  Value *lane = x->type->kind == TYPE_VECTOR ? const_part(g->b.m, x, 0) : x;
  if (!lane || lane->op != OP_CONST_FLOAT || x != const_splat(g->b.m, x->type, lane)) return false;
  uint32_t precision = float_precision(x->type);
  *value = float_bits_to_double(lane->bits, lane->type->bits - precision, precision - 1);
  return true;
}

static bool can_occur(const Guard *g, double value) {
  return isnan(value) ? g->has_nans : !isinf(value) || g->has_infinities;
}

// `result`, or `value` where x compares so with the bound.
static Value *except_where(Guard *g, Value *result, Value *x, Predicate predicate, double bound, double value) {
  if (!can_occur(g, bound) || !can_occur(g, value)) return result;
  return choose(g, compare(g, predicate, x, bound), number(g, x, value), result);
}

static Value *pass_nan(Guard *g, Value *result, Value *x) {
  return g->has_nans ? choose(g, build_compare(&g->b, FCMP_UNE, x, x), x, result) : result;
}

static Value *pass_zero(Guard *g, Value *result, Value *x) {
  return g->has_signed_zeros ? choose(g, compare(g, FCMP_OEQ, x, 0), x, result) : result;
}

// For halves and floats. A half is widened, so that it needs no 16-bit integer.
static Value *has_sign_bit(Guard *g, Value *x) {
  Builder *b = &g->b;
  if (!g->has_signed_zeros) return compare(g, FCMP_OLT, x, 0);
  return is_negative(b, float_bits(b, build_cast(b, OP_FPEXT, x, type_shaped_like(b->m, b->m->f32, x->type))));
}

static Value *negate_if(Guard *g, Value *condition, Value *x) { return choose(g, condition, build_fneg(&g->b, x), x); }

static bool minds_special_values(const Guard *g) { return g->has_nans || g->has_infinities || g->has_signed_zeros; }
static bool needs_exact_guard(const Guard *g) { return minds_special_values(g) && !g->keeps_special_values; }

// Clears the sign in 32-bit words, since the device may lack other integers. A half shares its word with a copy.
static Value *clear_sign(Builder *b, Value *x) {
  Module *m = b->m;
  if (scalar_bits(x->type) == 32) return bitcast(b, build_binary_int(b, OP_AND, float_bits(b, x), INT32_MAX), x->type);
  if (x->type->kind == TYPE_VECTOR) {
    Value **lanes = build_lanes(b, x);
    for (uint32_t i = 0; i < type_lanes(x->type); i++) lanes[i] = clear_sign(b, lanes[i]);
    return build_composite(b, x->type, lanes, type_lanes(x->type));
  }
  if (x->type == m->f64) {
    Type *words = type_vector(m, m->i32, 2);
    Value *mask = const_aggregate(m, words, VALUES(const_i32(m, UINT32_MAX), const_i32(m, INT32_MAX)));
    return bitcast(b, bit_and(b, bitcast(b, x, words), mask), x->type);
  }
  Value *pair = build_splat(b, type_vector(m, x->type, 2), x);
  return build_extract(b, bitcast(b, build_binary_int(b, OP_AND, bitcast(b, pair, m->i32), INT16_MAX), pair->type), 0);
}

static Value *absolute(Guard *g, Value *x) {
  return needs_exact_guard(g) ? clear_sign(&g->b, x) : glsl(g, GLSLstd450FAbs, VALUES(x));
}

// x * 0 is a zero with the sign of x, or a NaN if x is not finite.
static Value *round_to_whole(Guard *g, uint32_t opcode, Value *x) {
  Value *whole = glsl(g, opcode, VALUES(x));
  if (!needs_exact_guard(g)) return whole;
  g->b.fast_math = 0;
  Value *zero = times(g, x, number(g, x, 0));
  if (g->has_signed_zeros) whole = choose(g, compare(g, FCMP_OEQ, whole, 0), zero, whole);
  return g->has_nans || g->has_infinities ? choose(g, compare(g, FCMP_OEQ, zero, 0), whole, x) : whole;
}

static Value *extremum(Guard *g, Predicate predicate, Value *x, Value *y) {
  Value *takes_x = build_compare(&g->b, predicate, x, y);
  double bound = NAN;
  if (g->has_nans && (!is_number(g, y, &bound) || isnan(bound)))
    takes_x = bit_or(&g->b, takes_x, build_compare(&g->b, FCMP_UNE, y, y));
  return choose(g, takes_x, x, y);
}

// The power of two that overflows a half or a float.
static double overflowing_exponent(Value *x) { return scalar_bits(x->type) == 16 ? 16 : 128; }

static Value *beyond(Guard *g, Value *result, Value *x, double low, double at_low, double high, double at_high) {
  result = except_where(g, result, x, FCMP_OLE, low, at_low);
  return except_where(g, result, x, FCMP_OGE, high, at_high);
}

static Value *outside_unit(Guard *g, Value *result, Value *x) {
  return except_where(g, except_where(g, result, x, FCMP_OLT, -1, NAN), x, FCMP_OGT, 1, NAN);
}

static Value *above_zero(Guard *g, Value *result, Value *x, double at_infinity) {
  if (!has_known_plus_sign(x)) result = except_where(g, result, x, FCMP_OLT, 0, NAN);
  return except_where(g, result, x, FCMP_OEQ, INFINITY, at_infinity);
}

// Vulkan's formulas for sinh and cosh halve exp(|x|), which overflows before they do. There, this squares exp(|x| / 2).
static Value *large_hyperbolic(Guard *g, Value *result, Value *x, bool is_odd) {
  double top = overflowing_exponent(x), end = (top + 1) * LN_2;
  Value *size = glsl(g, GLSLstd450FAbs, VALUES(x)), *half = number(g, x, 0.5);
  Value *root = glsl(g, GLSLstd450Exp, VALUES(times(g, size, half))), *large = times(g, times(g, root, half), root);
  if (is_odd) large = negate_if(g, compare(g, FCMP_OLT, x, 0), large);
  result = choose(g, compare(g, FCMP_OGT, size, (top - 1) * LN_2), large, result);
  return beyond(g, result, x, -end, is_odd ? -INFINITY : INFINITY, end, INFINITY);
}

// What the function gives for any operand but a NaN, from what the instruction gave. NULL for another instruction.
static Value *complete_function(Guard *g, uint32_t opcode, Value *result, Value *x) {
  double top = overflowing_exponent(x);
  switch (opcode) {
  case GLSLstd450Sqrt: return pass_zero(g, above_zero(g, result, x, INFINITY), x);
  case GLSLstd450InverseSqrt: return except_where(g, above_zero(g, result, x, 0), x, FCMP_OEQ, 0, INFINITY);
  case GLSLstd450Log:
  case GLSLstd450Log2: return except_where(g, above_zero(g, result, x, INFINITY), x, FCMP_OEQ, 0, -INFINITY);
  case GLSLstd450Exp: return beyond(g, result, x, -INFINITY, 0, top * LN_2, INFINITY);
  case GLSLstd450Exp2: return beyond(g, result, x, -INFINITY, 0, top, INFINITY);
  case GLSLstd450Sin:
  case GLSLstd450Tan: return pass_zero(g, beyond(g, result, x, -INFINITY, NAN, INFINITY, NAN), x);
  case GLSLstd450Cos: return beyond(g, result, x, -INFINITY, NAN, INFINITY, NAN);
  case GLSLstd450Asin: return pass_zero(g, outside_unit(g, result, x), x);
  case GLSLstd450Acos: return outside_unit(g, result, x);
  case GLSLstd450Atan: return pass_zero(g, beyond(g, result, x, -INFINITY, -PI / 2, INFINITY, PI / 2), x);
  case GLSLstd450Sinh: return pass_zero(g, large_hyperbolic(g, result, x, true), x);
  case GLSLstd450Cosh: return large_hyperbolic(g, result, x, false);
  case GLSLstd450Tanh: return pass_zero(g, beyond(g, result, x, -TANH_SATURATES, -1, TANH_SATURATES, 1), x);
  default: return NULL;
  }
}

static Value *function(Guard *g, uint32_t opcode, Value *x) {
  return pass_nan(g, complete_function(g, opcode, glsl(g, opcode, VALUES(x)), x), x);
}

static Value *hyperbolic_tangent(Guard *g, Value *x) {
  if (minds_special_values(g)) return function(g, GLSLstd450Tanh, x);
  Value *low = number(g, x, -TANH_SATURATES), *high = number(g, x, TANH_SATURATES);
  return glsl(g, GLSLstd450Tanh, VALUES(glsl(g, GLSLstd450FClamp, VALUES(x, low, high))));
}

// Works in the first quadrant, where an infinite side counts as 1 and a finite one beside it as 0.
static Value *angle(Guard *g, Value *y, Value *x) {
  Builder *b = &g->b;
  if (!minds_special_values(g)) {
    Value *is_origin = compare(g, FCMP_OEQ, y, 0);
    is_origin = bit_and(b, is_origin, compare(g, FCMP_OEQ, x, 0));
    return choose(g, is_origin, y, glsl(g, GLSLstd450Atan2, VALUES(y, x)));
  }
  Value *sides[2] = {absolute(g, y)};
  sides[1] = absolute(g, x);
  if (g->has_infinities) {
    Value *is_infinite[2] = {compare(g, FCMP_OEQ, sides[0], INFINITY)};
    is_infinite[1] = compare(g, FCMP_OEQ, sides[1], INFINITY);
    for (uint32_t i = 0; i < 2; i++)
      sides[i] = choose(g, is_infinite[i], number(g, x, 1), choose(g, is_infinite[!i], number(g, x, 0), sides[i]));
  }
  Value *result = except_where(g, glsl(g, GLSLstd450Atan2, sides, 2), sides[0], FCMP_OEQ, 0, 0);
  Value *mirrored = build_binary(b, OP_FSUB, number(g, x, PI), result);
  result = choose(g, has_sign_bit(g, x), mirrored, result);
  return pass_nan(g, pass_nan(g, negate_if(g, has_sign_bit(g, y), result), x), y);
}

static bool is_never_negative(Guard *g, Value *x) {
  double value = 0;
  if (x->op != OP_EXT_INST || x->spirv.set != SpvSetGLSL) return is_number(g, x, &value) && value > 0;
  switch (x->spirv.opcode) {
  case GLSLstd450NMax:
  case GLSLstd450NClamp: return is_number(g, operand(x, 1), &value) && value >= 0;
  case GLSLstd450FAbs:
  case GLSLstd450Sqrt:
  case GLSLstd450Length:
  case GLSLstd450Fract: return true;
  default: return false;
  }
}

// Whether y * scale is a whole number. Every half and float past 2^32 is an even one.
static Value *is_whole(Guard *g, Value *y, double scale) {
  double value = 0;
  if (is_number(g, y, &value) && value > -0x1p32 && value < 0x1p32)
    return const_int(g->b.m, int_like(g->b.m, y->type, 1), (double)(int64_t)(value * scale) == value * scale);
  if (scale != 1) y = times(g, y, number(g, y, scale));
  return build_compare(&g->b, FCMP_OEQ, round_to_whole(g, GLSLstd450Trunc, y), y);
}

// Pow is defined as this formula, whose steps may be infinite even where its result is not.
static Value *positive_power(const Guard *given, Value *base, Value *y) {
  Guard steps = *given, *g = &steps;
  if (!g->has_nans && !g->has_infinities) return glsl(g, GLSLstd450Pow, VALUES(base, y));
  g->has_nans = g->has_infinities = true;
  g->b.fast_math = 0;
  Value *result = function(g, GLSLstd450Exp2, times(g, y, function(g, GLSLstd450Log2, base)));
  return except_where(g, result, base, FCMP_OEQ, 1, 1);
}

// C's pow.
static Value *power(Guard *g, Value *x, Value *y) {
  Builder *b = &g->b;
  bool may_be_negative = minds_special_values(g) || !is_never_negative(g, x);
  Value *whole = may_be_negative && (g->has_nans || is_constant(y)) ? is_whole(g, y, 1) : NULL;
  if (whole && const_is_zero(whole) && !minds_special_values(g)) may_be_negative = false; // that would give a NaN
  Value *base = may_be_negative ? absolute(g, x) : x, *result = positive_power(g, base, y);
  if (may_be_negative) {
    if (!whole && minds_special_values(g)) whole = is_whole(g, y, 1);
    Value *odd = build_not(b, is_whole(g, y, 0.5));
    if (whole) odd = bit_and(b, odd, whole);
    if (!const_is_zero(odd)) result = negate_if(g, bit_and(b, has_sign_bit(g, x), odd), result);
  }
  if (g->has_nans) {
    Value *is_complex = compare(g, FCMP_OLT, x, 0);
    is_complex = bit_and(b, is_complex, build_not(b, whole));
    if (g->has_infinities) is_complex = bit_and(b, is_complex, compare(g, FCMP_ONE, base, INFINITY));
    result = choose(g, is_complex, number(g, x, NAN), result);
  }
  double exponent = 0;
  return is_number(g, y, &exponent) && exponent != 0 ? result : except_where(g, result, y, FCMP_OEQ, 0, 1);
}

// A GPU multiplies by the reciprocal, which for the largest divisors is too small to keep. So Vulkan bounds the error
// only for a divisor up to a quarter of the range, and a larger one is scaled down with its dividend.
static Value *quotient(Guard *g, Value *x, Value *y) {
  Builder *b = &g->b;
  double limit = scalar_bits(y->type) == 16 ? 0x1p14 : 0x1p126, divisor = 0;
  // Lavapipe takes a division by a constant zero for undefined. The product with an infinity is the same.
  if (is_number(g, y, &divisor) && divisor == 0)
    return times(g, x, number(g, y, signbit(divisor) ? -INFINITY : INFINITY));
  // And it takes a constant zero dividend for the result, whatever the divisor.
  if (const_is_zero(x) && minds_special_values(g))
    return except_where(g, except_where(g, number(g, x, NAN), y, FCMP_OGT, 0, 0), y, FCMP_OLT, 0, -0.0);
  if (scalar_bits(y->type) == 64) return NULL;
  if (is_number(g, y, &divisor) && divisor >= -limit && divisor <= limit) return NULL;
  Value *is_large = compare(g, FCMP_OGT, y, limit);
  is_large = bit_or(b, is_large, compare(g, FCMP_OLT, y, -limit));
  Value *scale = choose(g, is_large, number(g, y, 0.25), number(g, y, 1));
  x = times(g, x, scale);
  return build_binary(b, OP_FDIV, x, times(g, y, scale));
}

// NULL keeps the instruction.
static Value *guard_extended(Guard *g, Value *inst) {
  uint32_t opcode = inst->spirv.opcode;
  Value *x = operand(inst, 0);
  bool is_exact = needs_exact_guard(g);
  switch (opcode) {
  case GLSLstd450Tanh: return hyperbolic_tangent(g, x);
  case GLSLstd450Atan2: return angle(g, x, operand(inst, 1));
  case GLSLstd450Pow: return power(g, x, operand(inst, 1));
  case GLSLstd450FAbs: return is_exact ? absolute(g, x) : NULL;
  case GLSLstd450Floor:
  case GLSLstd450Ceil:
  case GLSLstd450Trunc:
  case GLSLstd450RoundEven: return is_exact ? round_to_whole(g, opcode, x) : NULL;
  case GLSLstd450NMin: return is_exact ? extremum(g, FCMP_OLT, x, operand(inst, 1)) : NULL;
  case GLSLstd450NMax: return is_exact ? extremum(g, FCMP_OGT, x, operand(inst, 1)) : NULL;
  case GLSLstd450NClamp:
    return is_exact ? extremum(g, FCMP_OLT, extremum(g, FCMP_OGT, x, operand(inst, 1)), operand(inst, 2)) : NULL;
  default: break;
  }
  bool is_function = (opcode >= GLSLstd450Sin && opcode <= GLSLstd450Cosh) ||
                     (opcode >= GLSLstd450Exp && opcode <= GLSLstd450InverseSqrt);
  return is_function && minds_special_values(g) ? function(g, opcode, x) : NULL;
}

static bool may_need_guard(const Value *inst) {
  if (inst->op == OP_EXT_INST) return inst->spirv.set == SpvSetGLSL && float_width(inst->type);
  return inst->op == OP_FDIV && !(inst->flags & (FLAG_ARCP | FLAG_AFN | FLAG_REASSOC)) && !is_bfloat(inst->type);
}

// Optimisers turn an integer's flipped top bit into an fneg, and a device's negation may flush a subnormal to zero.
static void negate_as_bits(Module *m, Value *cast) {
  const Value *negation = operand(cast, 0);
  if (negation->op != OP_FNEG || cast->type != int_like(m, negation->type, scalar_bits(negation->type))) return;
  Builder b = builder_before(m, cast);
  value_replace(
      cast, bit_xor(&b, float_bits(&b, operand(negation, 0)), const_bit(m, cast->type, scalar_bits(cast->type) - 1)));
}

void guard_float_domains(Module *m) {
  bool keeps_special_values = has_exact_float_flags(m);
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->ops & (OP_BIT(OP_EXT_INST) | OP_BIT(OP_FDIV) | OP_BIT(OP_FNEG)))) continue;
    bool keeps_divisors_in_range = is_library_function(fn);
    FOR_BODY (inst, fn) {
      if (inst->op == OP_BITCAST) negate_as_bits(m, inst);
      if (!may_need_guard(inst) || (inst->op == OP_FDIV && keeps_divisors_in_range)) continue;
      Guard g = {builder_before(m, inst), !(inst->flags & FLAG_NNAN), !(inst->flags & FLAG_NINF),
                 !(inst->flags & FLAG_NSZ), keeps_special_values};
      if (minds_special_values(&g)) g.b.fast_math &= FLAGS_FINITE_MATH; // a driver must not rearrange the guard away
      Value *guarded =
          inst->op == OP_FDIV ? quotient(&g, operand(inst, 0), operand(inst, 1)) : guard_extended(&g, inst);
      if (guarded) value_replace(inst, guarded);
    }
  }
}
