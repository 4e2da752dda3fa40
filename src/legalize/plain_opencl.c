// Plain forms of OpenCL.std's arithmetic, for a target that has only GLSL.std.450. A function with an LLVM intrinsic
// becomes that. The formulas for transcendental functions are rough: without `afn`, the built-in library has them.
#include "ir/known_bits.h"
#include "legalize/float_formula.h"
#include "legalize/plain.h"
#include "legalize/select.h"

#include <math.h>

#define PI 3.14159265358979323846

static Value *build_other(const Operation *o, uint32_t code, Type *type, uint32_t count) {
  return build_coded(o->b, code, type, o->operands, count);
}

// Integers.

static Value *clamp(const Operation *o, Intrinsic max, Intrinsic min) {
  return call_binary(o->b, min, call_binary(o->b, max, o->operands[0], o->operands[1]), o->operands[2]);
}

static Value *difference(Builder *b, Intrinsic max, Intrinsic min, Value *x, Value *y) {
  Value *greater = call_binary(b, max, x, y);
  return sub(b, greater, call_binary(b, min, x, y));
}

// x + y is 2 * (x & y) + (x ^ y), and also 2 * (x | y) - (x ^ y). Neither half overflows.
static Value *average(Builder *b, Op shift, bool rounds_up, Value *x, Value *y) {
  Value *half = build_binary_int(b, shift, bit_xor(b, x, y), 1);
  return rounds_up ? sub(b, bit_or(b, x, y), half) : add(b, bit_and(b, x, y), half);
}

static Value *high_product(const Operation *o, bool is_signed) {
  Builder *b = o->b;
  if (o->type->kind == TYPE_VECTOR) return build_in_pieces(o, 1);
  Type *pair = type_struct(b->m, (Type *[]){o->type, o->type}, 2, false);
  Value *high = build_extract(b, build_other(o, is_signed ? SpvOpSMulExtended : SpvOpUMulExtended, pair, 2), 1);
  return o->count == 3 ? add(b, high, o->operands[2]) : high;
}

static Value *saturated_multiply_add(const Operation *o, bool is_signed) {
  Builder *b = o->b;
  Value *wide[3];
  for (uint32_t i = 0; i < 3; i++)
    wide[i] = build_int_resize(b, o->operands[i], int_like(b->m, o->type, 2 * scalar_bits(o->type)), is_signed);
  Value *sum = build_spirv(b, is_signed ? SpvOpSConvert : SpvOpUConvert, o->type,
                           VALUES(add(b, mul(b, wide[0], wide[1]), wide[2])));
  decorate(b->m, sum, SpvDecorationSaturatedConversion, NO_VALUES);
  return sum;
}

static Value *plain_integer(const Operation *o, Value *x, Value *y) {
  Builder *b = o->b;
  switch (operation_number(o->code)) {
  case OpenCLstd_UAbs: return x;
  case OpenCLstd_SAbs_diff: return difference(b, INTRINSIC_SMAX, INTRINSIC_SMIN, x, y);
  case OpenCLstd_UAbs_diff: return difference(b, INTRINSIC_UMAX, INTRINSIC_UMIN, x, y);
  case OpenCLstd_SHadd: return average(b, OP_ASHR, false, x, y);
  case OpenCLstd_UHadd: return average(b, OP_LSHR, false, x, y);
  case OpenCLstd_SRhadd: return average(b, OP_ASHR, true, x, y);
  case OpenCLstd_URhadd: return average(b, OP_LSHR, true, x, y);
  case OpenCLstd_SClamp: return clamp(o, INTRINSIC_SMAX, INTRINSIC_SMIN);
  case OpenCLstd_UClamp: return clamp(o, INTRINSIC_UMAX, INTRINSIC_UMIN);
  case OpenCLstd_SMul_hi:
  case OpenCLstd_SMad_hi: return high_product(o, true);
  case OpenCLstd_UMul_hi:
  case OpenCLstd_UMad_hi: return high_product(o, false);
  case OpenCLstd_SMad_sat: return saturated_multiply_add(o, true);
  case OpenCLstd_UMad_sat: return saturated_multiply_add(o, false);
  case OpenCLstd_SMul24:
  case OpenCLstd_UMul24: return mul(b, x, y);
  case OpenCLstd_SMad24:
  case OpenCLstd_UMad24: return add(b, mul(b, x, y), o->operands[2]);
  case OpenCLstd_Rotate: return build_intrinsic(b, INTRINSIC_FSHL, o->type, VALUES(x, x, y));
  case OpenCLstd_Popcount: return call_unary(b, INTRINSIC_CTPOP, x);
  case OpenCLstd_S_Upsample:
  case OpenCLstd_U_Upsample:
    x = shl_by(b, resize(b, x, o->type), scalar_bits(x->type));
    return bit_or(b, x, resize(b, y, o->type));
  default: return NULL;
  }
}

// Geometry.

// A power of two that keeps the squares of the lanes from overflowing or vanishing, and its inverse if that is wanted.
static Value *safe_scale(Builder *b, Value *x, Value **inverse) {
  bool is_double = scalar_bits(x->type) == 64;
  double limit = is_double ? 0x1p400 : 0x1p40, step = is_double ? 0x1p600 : 0x1p90;
  Value *largest = absolute(b, x);
  if (x->type->kind == TYPE_VECTOR) largest = build_intrinsic(b, INTRINSIC_REDUCE_FMAX, x->type->element, &largest, 1);
  Value *is_tiny = compare_with(b, FCMP_OLT, largest, 1 / limit), *is_huge = compare_with(b, FCMP_OGT, largest, limit);
  Value *up = number_like(b, largest, step), *down = number_like(b, largest, 1 / step),
        *one = number_like(b, largest, 1);
  if (inverse) *inverse = build_select(b, is_huge, up, build_select(b, is_tiny, down, one));
  return build_select(b, is_huge, down, build_select(b, is_tiny, up, one));
}

static Value *length(Builder *b, Value *x, Type *type) {
  x = at_least_single(b, x);
  Value *inverse = NULL, *scaled = fmul(b, x, build_splat(b, x->type, safe_scale(b, x, &inverse)));
  return convert(b, fmul(b, call_unary(b, INTRINSIC_SQRT, build_float_dot(b, scaled, scaled)), inverse), type);
}

static Value *is_infinite(Builder *b, Value *x) { return compare_with(b, FCMP_OEQ, absolute(b, x), INFINITY); }

// Infinite lanes count as 1, and the others beside them as 0. A zero stays as it is.
static Value *normalize(Builder *b, Value *given) {
  Value *x = at_least_single(b, given), *infinite = is_infinite(b, x);
  Value *sign = call_binary(b, INTRINSIC_COPYSIGN, number_like(b, x, 1), x);
  Value *limit = build_select(b, infinite, sign, fmul_by(b, x, 0));
  x = build_select(b, build_lane_reduction(b, OP_OR, infinite), limit, x);
  Value *scale = build_splat(b, x->type, safe_scale(b, x, NULL)), *scaled = fmul(b, x, scale);
  Value *size = call_unary(b, INTRINSIC_SQRT, build_float_dot(b, scaled, scaled));
  // Scaling down must come after the division, or a small lane beside a huge one would vanish.
  Value *shrinks = compare_with(b, FCMP_OLT, scale, 1), *dividend = build_select(b, shrinks, x, scaled);
  Value *unit = fdiv(b, dividend, build_splat(b, x->type, size));
  unit = convert(b, build_select(b, shrinks, fmul(b, unit, scale), unit), given->type);
  return build_select(b, compare_with(b, FCMP_OEQ, size, 0), given, unit);
}

// A fourth lane is 0.
static Value *cross(Builder *b, Value *x, Value *y) {
  Value *left = build_lane_range(b, x, 0, 3), *right = build_lane_range(b, y, 0, 3);
  Value *product = build_coded(b, IN_GLSL(Cross), left->type, VALUES(left, right));
  return left == x ? product : build_shuffle(b, product, zero_like(b, product), (int32_t[]){0, 1, 2, 3}, 4);
}

// Floats.

static Value *by_magnitude(Builder *b, Predicate wins, Intrinsic on_a_tie, Value *x, Value *y) {
  Value *x_size = absolute(b, x), *y_size = absolute(b, y), *result = call_binary(b, on_a_tie, x, y);
  result = build_select(b, build_compare(b, wins, y_size, x_size), y, result);
  return build_select(b, build_compare(b, wins, x_size, y_size), x, result);
}

static Value *part_of_pair(Builder *b, Intrinsic intrinsic, Value *x, Type *second, uint32_t index) {
  Type *pair = type_struct(b->m, (Type *[]){x->type, second}, 2, false);
  return build_extract(b, build_intrinsic(b, intrinsic, pair, &x, 1), index);
}

// logb, and ilogb with the values that Clang's header gives FP_ILOGB0 and FP_ILOGBNAN.
static Value *exponent(Builder *b, Value *x, Type *type) {
  Value *result = add_int(b, part_of_pair(b, INTRINSIC_FREXP, x, int_like(b->m, type, 32), 1), -1),
        *size = absolute(b, x);
  bool is_float = type == x->type;
  if (is_float) result = build_cast(b, OP_SITOFP, result, type);
  result = build_select(b, compare_with(b, FCMP_OLT, size, INFINITY), result,
                        is_float ? size : const_int(b->m, type, INT32_MAX));
  return build_select(b, is_zero(b, float_bits(b, size)),
                      is_float ? number_like(b, x, -INFINITY) : const_signed(b->m, type, INT32_MIN), result);
}

// The sign and the magnitude as one signed number, and back. Both zeros give 0.
static Value *ordered_bits(Builder *b, Value *bits) {
  Value *negated = sub(b, const_bit(b->m, bits->type, scalar_bits(bits->type) - 1), bits);
  return build_select(b, is_negative(b, bits), negated, bits);
}

// Integers do the work, since a comparison of floats may take a subnormal for zero.
static Value *next_after(Builder *b, Value *x, Value *y) {
  Value *from = ordered_bits(b, float_bits(b, x)), *to = ordered_bits(b, float_bits(b, y));
  Value *step = build_intrinsic(b, INTRINSIC_SCMP, to->type, VALUES(to, from)), *moved = add(b, from, step);
  Value *next = bitcast(b, ordered_bits(b, moved), x->type);
  Value *zero = call_binary(b, INTRINSIC_COPYSIGN, zero_like(b, x), x);
  next = build_select(b, is_zero(b, moved), zero, next);
  next = build_select(b, is_zero(b, step), y, next);
  return build_select(b, build_compare(b, FCMP_UNO, x, y), number_like(b, x, NAN), next);
}

// That of -0 is -infinity.
static Value *inverse_root(const Operation *o, Value *x) {
  Value *result = build_other(o, IN_GLSL(InverseSqrt), o->type, 1);
  if (o->b->fast_math & (FLAG_NSZ | FLAG_NINF) || has_known_plus_sign(x)) return result;
  return call_binary(o->b, INTRINSIC_COPYSIGN, result, x);
}

static Value *sign(Builder *b, Value *x) {
  Value *result = build_select(b, is_nan(b, x), zero_like(b, x), x);
  result = build_select(b, compare_with(b, FCMP_OLT, x, 0), number_like(b, x, -1), result);
  return build_select(b, compare_with(b, FCMP_OGT, x, 0), number_like(b, x, 1), result);
}

static Value *in_half_turns(const Operation *o, Intrinsic intrinsic) {
  return fmul_by(o->b, build_intrinsic(o->b, intrinsic, o->type, o->operands, o->count), 1 / PI);
}

static Value *positive_power(Builder *b, Value *x, Value *y) {
  Value *logarithm = call_unary(b, INTRINSIC_LOG2, at_least_single(b, x));
  return convert(b, call_unary(b, INTRINSIC_EXP2, fmul(b, at_least_single(b, y), logarithm)), x->type);
}

static Value *plain_float(const Operation *o, Value *x, Value *y) {
  Builder *b = o->b;
  switch (operation_number(o->code)) {
  case OpenCLstd_Acospi: return in_half_turns(o, INTRINSIC_ACOS);
  case OpenCLstd_Asinpi: return in_half_turns(o, INTRINSIC_ASIN);
  case OpenCLstd_Atanpi: return in_half_turns(o, INTRINSIC_ATAN);
  case OpenCLstd_Atan2pi: return in_half_turns(o, INTRINSIC_ATAN2);
  case OpenCLstd_Sinpi: return part_of_pair(b, INTRINSIC_SINCOSPI, x, x->type, 0);
  case OpenCLstd_Cospi: return part_of_pair(b, INTRINSIC_SINCOSPI, x, x->type, 1);
  case OpenCLstd_Powr: return positive_power(b, x, y);
  case OpenCLstd_Rsqrt: return inverse_root(o, x);
  case OpenCLstd_Fmod: return build_binary(b, OP_FREM, x, y);
  case OpenCLstd_Fdim: {
    Value *excess = fsub(b, x, y);
    return build_select(b, build_compare(b, FCMP_OLE, x, y), zero_like(b, x), excess);
  }
  case OpenCLstd_Maxmag: return by_magnitude(b, FCMP_OGT, INTRINSIC_MAXNUM, x, y);
  case OpenCLstd_Minmag: return by_magnitude(b, FCMP_OLT, INTRINSIC_MINNUM, x, y);
  case OpenCLstd_Ilogb:
  case OpenCLstd_Logb: return exponent(b, x, o->type);
  case OpenCLstd_Nan: return const_float(b->m, o->type, NAN);
  case OpenCLstd_Nextafter: return next_after(b, x, y);

  case OpenCLstd_FClamp: return clamp(o, INTRINSIC_MAXNUM, INTRINSIC_MINNUM);
  case OpenCLstd_FMax_common: return call_binary(b, INTRINSIC_MAXNUM, x, y);
  case OpenCLstd_FMin_common: return call_binary(b, INTRINSIC_MINNUM, x, y);
  case OpenCLstd_Degrees: return build_other(o, IN_GLSL(Degrees), o->type, 1);
  case OpenCLstd_Radians: return build_other(o, IN_GLSL(Radians), o->type, 1);
  case OpenCLstd_Mix: return build_other(o, IN_GLSL(FMix), o->type, 3);
  case OpenCLstd_Smoothstep: return build_other(o, IN_GLSL(SmoothStep), o->type, 3);
  case OpenCLstd_Step: return build_select(b, build_compare(b, FCMP_OLT, y, x), zero_like(b, x), number_like(b, x, 1));
  case OpenCLstd_Sign: return sign(b, x);

  case OpenCLstd_Cross: return cross(b, x, y);
  case OpenCLstd_Length: return length(b, x, o->type);
  case OpenCLstd_Distance: return length(b, fsub(b, x, y), o->type);
  case OpenCLstd_Fast_length: return build_other(o, IN_GLSL(Length), o->type, 1);
  case OpenCLstd_Fast_distance: return build_other(o, IN_GLSL(Distance), o->type, 2);
  case OpenCLstd_Normalize:
  case OpenCLstd_Fast_normalize: return normalize(b, x);
  default: return NULL;
  }
}

// The half_* and native_* functions, which come in the same order.
static Value *approximation(const Operation *o, uint32_t index) {
  enum { DIVISION = 0 };
  static const uint8_t exact[] = {OpenCLstd_Cos,   DIVISION,       OpenCLstd_Exp,   OpenCLstd_Exp2, OpenCLstd_Exp10,
                                  OpenCLstd_Log,   OpenCLstd_Log2, OpenCLstd_Log10, OpenCLstd_Powr, DIVISION,
                                  OpenCLstd_Rsqrt, OpenCLstd_Sin,  OpenCLstd_Sqrt,  OpenCLstd_Tan};
  Builder *b = o->b;
  Value *x = o->operands[0];
  uint32_t number = exact[index % COUNT_OF(exact)];
  b->fast_math |= FLAG_AFN;
  if (number != DIVISION) return build_other(o, OPERATION_EXTENDED | number, o->type, o->count);
  return o->count == 2 ? fdiv(b, x, o->operands[1]) : fdiv(b, number_like(b, x, 1), x);
}

Value *build_plain_opencl(const Operation *o) {
  Builder *b = o->b;
  uint32_t number = operation_number(o->code);
  Value *x = o->operands[0], *y = o->operands[o->count > 1];
  Value *result = build_accurate_maths(o);
  if (result) return result;
  Intrinsic intrinsic = intrinsic_computed_by(number);
  if (intrinsic == INTRINSIC_ABS || intrinsic == INTRINSIC_CTLZ || intrinsic == INTRINSIC_CTTZ)
    return call_binary(b, intrinsic, x, const_bool(b->m, false));
  if (intrinsic) return build_intrinsic(b, intrinsic, o->type, o->operands, o->count);
  if (number >= OpenCLstd_Half_cos && number <= OpenCLstd_Native_tan)
    return approximation(o, number - OpenCLstd_Half_cos);
  result = number < OpenCLstd_SAbs ? plain_float(o, x, y) : plain_integer(o, x, y);
  return result ? result : build_plain_opencl_memory(o);
}
