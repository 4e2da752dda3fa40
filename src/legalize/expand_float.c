// Floating-point intrinsics, comparisons and conversions that the target lacks, and bfloat by way of float.
#include "base/bits.h"
#include "legalize/emulated_float.h"
#include "legalize/expand.h"
#include "legalize/float_formula.h"
#include "legalize/plain.h"
#include "legalize/soft_float.h"
#include "spirv/target.h"

static uint64_t sign_bit(Type *type) { return (uint64_t)1 << (scalar_bits(type) - 1); }
static uint64_t quiet_bit(Type *type) { return (uint64_t)1 << (float_precision(type) - 2); }

static Value *quiet_nan(Builder *b, Type *type) {
  return const_float_bits(b->m, type, float_infinity_bits(type) | quiet_bit(type));
}

// Whether OpenCL.std serves for the type, at least by way of float.
static bool has_opencl_maths(const Module *m, const Type *type) {
  return m->target->maths_set == SpvSetOpenCL && !(type->traits & emulated_float_traits(m) & TRAIT_DOUBLE);
}

// For a narrowing that is exact, or whose result is approximate or is corrected afterwards.
static Value *convert_either_way(Builder *b, Value *x, Type *type) {
  Builder approximate = *b;
  approximate.fast_math |= FLAG_AFN;
  return convert(&approximate, x, type);
}

// Rounds either way, and then steps to the neighbour if that was the wrong one.
static Value *truncate_directed(Builder *b, Value *x, Type *type, Rounding rounding) {
  if ((is_emulated_float(b->m, x->type) || is_emulated_float(b->m, type)) && !is_bfloat(type))
    return bitcast(b, build_narrowed_bits(b, x, type, rounding), type);
  b->fast_math = 0; // the way there and back must not cancel, and may pass through an infinity
  Value *guess = convert_either_way(b, x, type), *bits = float_bits(b, guess);
  Value *wanted = absolute(b, x), *got = absolute(b, convert(b, guess, x->type));
  Value *inexact = build_compare(b, FCMP_ONE, got, wanted);
  bits = sub(b, bits, one_if(b, build_compare(b, FCMP_OGT, got, wanted), bits->type));
  if (rounding == ROUND_TO_ODD) bits = bit_or(b, bits, one_if(b, inexact, bits->type));
  if (rounding == ROUND_UP || rounding == ROUND_DOWN) {
    Value *goes_outwards = compare_with(b, rounding == ROUND_UP ? FCMP_OGT : FCMP_OLT, x, 0);
    bits = add(b, bits, one_if(b, bit_and(b, inexact, goes_outwards), bits->type));
  }
  return bitcast(b, bits, type);
}

static Value *truncate_with_mode(Builder *b, Value *call) {
  Value *x = operand(call, 0);
  Str mode = operand(call, 1)->op == OP_METADATA ? md_string(operand(call, 1)->metadata) : STR("");
  if (scalar_bits(call->type) >= scalar_bits(x->type))
    fail_on(b->m, call, "the result must be narrower than the operand");
  if (str_is(mode, "round.tonearest")) return convert(b, x, call->type);
  if (str_is(mode, "round.towardzero")) return truncate_directed(b, x, call->type, ROUND_TO_ZERO);
  if (str_is(mode, "round.upward")) return truncate_directed(b, x, call->type, ROUND_UP);
  if (str_is(mode, "round.downward")) return truncate_directed(b, x, call->type, ROUND_DOWN);
  fail_on(b->m, call, "the rounding mode \"%.*s\" is not supported", STR_ARG(mode));
}

static Value *bfloat_to_float(Builder *b, Value *x) {
  Value *bits = shl_by(b, resize(b, float_bits(b, x), int_like(b->m, x->type, 32)), 16);
  return bitcast(b, bits, type_shaped_like(b->m, b->m->f32, x->type));
}

static Value *round_to_bfloat(Builder *b, Value *x, Type *type) {
  // Rounding to odd first makes the second rounding give what a single one would.
  if (scalar_bits(x->type) == 64) x = truncate_directed(b, x, type_shaped_like(b->m, b->m->f32, type), ROUND_TO_ODD);
  Value *bits = float_bits(b, x), *upper = lshr_by(b, bits, 16);
  Value *rounded = lshr_by(b, add(b, bits, add_int(b, build_binary_int(b, OP_AND, upper, 1), 0x7FFF)), 16);
  Value *nan = build_binary_int(b, OP_OR, upper, quiet_bit(type));
  Value *was_nan = build_compare_int(b, ICMP_UGT, shl_by(b, bits, 1), float_infinity_bits(x->type) << 1);
  return bitcast(b, resize(b, build_select(b, was_nan, nan, rounded), int_like(b->m, type, 16)), type);
}

// Float has more than twice their precision, so arithmetic by way of it rounds correctly.
static Value *compute_in_float(Builder *b, Value *inst) {
  Module *m = b->m;
  bool is_call = inst->op == OP_CALL, narrows = computes_in_float(m, inst->type);
  uint32_t count = is_call ? call_argument_count(inst) : inst->count;
  Value *inputs[3];
  for (uint32_t i = 0; i < count; i++) {
    Value *input = operand(inst, i);
    inputs[i] = computes_in_float(m, input->type) ? at_least_single(b, input) : input;
  }
  Type *type = narrows ? type_shaped_like(m, m->f32, inst->type) : inst->type;
  Value *result = is_call               ? build_intrinsic(b, intrinsic_of(inst), type, inputs, count)
                  : inst->op == OP_FCMP ? build_compare(b, inst->predicate, inputs[0], inputs[1])
                                        : build(b, (Op)inst->op, type, inputs, count);
  return narrows ? convert(b, result, inst->type) : result;
}

static Value *expand_bfloat_instruction(Builder *b, Value *inst) {
  Value *x = operand(inst, 0);
  // No rounding mode of Vulkan's applies to bfloat.
  bool rounds = b->m->target->has_bfloat && (b->m->target->has_kernel_operations || !must_round_to_nearest(inst));
  switch (inst->op) {
  case OP_FPEXT: return b->m->target->has_bfloat ? NULL : convert(b, bfloat_to_float(b, x), inst->type);
  case OP_FPTRUNC: return rounds ? NULL : round_to_bfloat(b, x, inst->type);
  case OP_UITOFP:
  case OP_SITOFP: return rounds ? NULL : soft_int_to_float(b, x, inst->type, inst->op == OP_SITOFP);
  case OP_FPTOUI:
  case OP_FPTOSI: return b->m->target->has_bfloat ? NULL : compute_in_float(b, inst);
  case OP_FNEG:
    if (b->m->target->has_bfloat_arithmetic) return NULL;
    return bitcast(b, build_binary_int(b, OP_XOR, float_bits(b, x), sign_bit(x->type)), x->type);
  default: return b->m->target->has_bfloat_arithmetic && inst->op != OP_FREM ? NULL : compute_in_float(b, inst);
  }
}

// An integer that was only widened to an emulated one converts as it was.
static Value *wide_int_to_float(Builder *b, Value *inst) {
  Value *x = operand(inst, 0);
  bool is_signed = inst->op == OP_SITOFP, is_widened = x->op == OP_ZEXT || (x->op == OP_SEXT && is_signed);
  if (!is_widened || !is_emulated_int(b->m, x->type)) return soft_int_to_float(b, x, inst->type, is_signed);
  return build_cast(b, x->op == OP_SEXT ? OP_SITOFP : OP_UITOFP, operand(x, 0), inst->type);
}

Value *expand_float_instruction(Module *m, Value *inst) {
  Value *x = operand(inst, 0);
  bool is_compare = inst->op == OP_FCMP;
  if (is_compare && (inst->predicate == FCMP_FALSE || inst->predicate == FCMP_TRUE))
    return const_int(m, inst->type, inst->predicate == FCMP_TRUE);
  bool tests_order = is_compare && (inst->predicate == FCMP_ORD || inst->predicate == FCMP_UNO);
  bool rounds_itself = !m->target->rounds_to_nearest && must_round_to_nearest(inst) &&
                       !(m->target->nearest_widths & scalar_bits(inst->type) && !is_bfloat(inst->type));
  uint32_t traits = inst->type->traits | x->type->traits;
  if (!(traits & (TRAIT_BFLOAT | TRAIT_ODD_INT | emulated_float_traits(m))) && !rounds_itself &&
      !is_wide_int(m, x->type) && !is_wide_int(m, inst->type) && !(tests_order && !m->target->has_kernel_operations))
    return NULL;

  Builder b = builder_before(m, inst);
  if (traits & emulated_float_traits(m)) {
    Value *result = emulate_float_instruction(&b, inst);
    return result ? result : compute_in_float(&b, inst);
  }
  if (is_wide_int(m, x->type)) return wide_int_to_float(&b, inst);
  if (is_wide_int(m, inst->type)) return soft_float_to_int(&b, x, inst->type);
  if (is_bfloat(inst->type) || is_bfloat(x->type)) return expand_bfloat_instruction(&b, inst);
  if (rounds_itself)
    return inst->op == OP_FPTRUNC ? soft_truncate(&b, x, inst->type)
                                  : soft_int_to_float(&b, x, inst->type, inst->op == OP_SITOFP);
  if (tests_order) {
    Value *y = operand(inst, 1), *unordered = is_nan(&b, x);
    if (y != x && !const_is_zero(y)) unordered = bit_or(&b, unordered, is_nan(&b, y));
    return inst->predicate == FCMP_UNO ? unordered : build_not(&b, unordered);
  }
  return NULL;
}

// Orders -0 below +0: equal operands differ in the sign bit at most. It compares for itself where that matters, since
// lavapipe's NMax of a negative number and a constant -0 is +0.
static Value *ordered_extremum(Builder *b, Value *call, bool is_maximum, bool passes_nan) {
  Value *x = operand(call, 0), *y = operand(call, 1);
  Value *result;
  if (call->flags & FLAG_NSZ) {
    result = call_binary(b, is_maximum ? INTRINSIC_MAXNUM : INTRINSIC_MINNUM, x, y);
  } else {
    Value *takes_x = build_compare(b, is_maximum ? FCMP_OGT : FCMP_OLT, x, y);
    if (!passes_nan) takes_x = bit_or(b, takes_x, is_nan(b, y));
    result = build_select(b, takes_x, x, y);
    Value *x_bits = float_bits(b, x);
    Value *merged = bitcast(b, build_binary(b, is_maximum ? OP_AND : OP_OR, x_bits, float_bits(b, y)), x->type);
    result = build_select(b, build_compare(b, FCMP_OEQ, x, y), merged, result);
  }
  if (!passes_nan || call->flags & FLAG_NNAN) return result;
  return build_select(b, build_compare(b, FCMP_UNO, x, y), quiet_nan(b, x->type), result);
}

static Value *copy_sign(Builder *b, Value *x, Value *from) {
  Value *magnitude = build_binary_int(b, OP_AND, float_bits(b, x), sign_bit(x->type) - 1);
  return bitcast(b, bit_or(b, magnitude, build_binary_int(b, OP_AND, float_bits(b, from), sign_bit(x->type))), x->type);
}

// Each class is a range of the magnitude's bits, and neighbouring classes merge into one range.
static Value *test_class(Builder *b, Value *call) {
  enum { CLASS_COUNT = 6, POSITIVE = 1, NEGATIVE = 2 };
  static const uint8_t positive_bit[CLASS_COUNT] = {6, 7, 8, 9, 0, 1}, negative_bit[CLASS_COUNT] = {5, 4, 3, 2, 0, 1};
  Type *type = operand(call, 0)->type;
  uint64_t wanted = operand(call, 1)->bits, inf = float_infinity_bits(type), sign = sign_bit(type);
  // Zero, subnormal, normal, infinite, signalling NaN, quiet NaN.
  const uint64_t starts[CLASS_COUNT + 1] = {0, 1, 2 * quiet_bit(type), inf, inf + 1, inf + quiet_bit(type), sign};
  uint32_t signs[CLASS_COUNT + 1] = {0};
  for (uint32_t i = 0; i < CLASS_COUNT; i++)
    signs[i] = (wanted >> positive_bit[i] & 1 ? POSITIVE : 0) | (wanted >> negative_bit[i] & 1 ? NEGATIVE : 0);

  Value *bits = float_bits(b, operand(call, 0)), *result = NULL;
  for (uint32_t first = 0, end = 1; first < CLASS_COUNT; first = end++) {
    if (!signs[first]) continue;
    while (signs[end] == signs[first]) end++;
    Value *tested = signs[first] == (POSITIVE | NEGATIVE) ? build_binary_int(b, OP_AND, bits, sign - 1) : bits;
    Value *position = build_binary_int(b, OP_SUB, tested, starts[first] | (signs[first] == NEGATIVE ? sign : 0));
    Value *in_range = build_compare_int(b, ICMP_ULT, position, starts[end] - starts[first]);
    result = result ? bit_or(b, result, in_range) : in_range;
  }
  return result ? result : zero_like(b, call);
}

// Infinite if the type, float or double, cannot hold it.
static Value *power_of_two(Builder *b, Type *type, uint32_t exponent, bool is_negated) {
  uint32_t fraction_bits = float_precision(type) - 1;
  uint64_t infinite_field = float_infinity_bits(type) >> fraction_bits;
  uint64_t bits = min_u64(infinite_field / 2 + exponent, infinite_field) << fraction_bits;
  return const_float_bits(b->m, type, bits | (is_negated ? sign_bit(type) : 0));
}

static Value *convert_saturating(Builder *b, Value *call, bool is_signed) {
  Module *m = b->m;
  Type *type = call->type;
  Op op = is_signed ? OP_FPTOSI : OP_FPTOUI;
  // An odd width saturates twice: first at a whole word's bounds.
  Type *word = is_machine_int(type) ? type : int_like(m, type, scalar_bits(type) > 32 ? 64 : 32);
  if (m->options->profile.uses_saturated_conversion && scalar_bits(type) <= 64 && !is_emulated_int(m, word) &&
      is_one_conversion(m, operand(call, 0)->type, word)) {
    Value *result = build(b, op, word, operands(call), 1);
    decorate(m, result, SpvDecorationSaturatedConversion, NO_VALUES);
    return build_saturated_resize(b, result, type, is_signed, is_signed);
  }
  uint32_t value_bits = scalar_bits(type) - is_signed;
  Value *x = at_least_single(b, operand(call, 0)), *zero = zero_like(b, x);
  Value *too_high = build_compare(b, FCMP_OGE, x, power_of_two(b, x->type, value_bits, false));
  Value *too_low = build_compare(b, FCMP_OLE, x, is_signed ? power_of_two(b, x->type, value_bits, true) : zero);
  Value *outside = bit_or(b, too_high, too_low);
  outside = bit_or(b, outside, is_nan(b, x));
  Value *result = build_cast(b, op, build_select(b, outside, zero, x), type);
  result = build_select(b, too_high, const_low_ones(m, type, value_bits), result);
  return is_signed ? build_select(b, too_low, const_bit(m, type, value_bits), result) : result;
}

// GLSL's Round may take a tie either way.
static Value *round_half_away(Builder *b, Value *x) {
  Value *whole = call_unary(b, INTRINSIC_TRUNC, x);
  Value *step = build_select(b, compare_with(b, FCMP_OLT, x, 0), number_like(b, x, -1), number_like(b, x, 1));
  Value *away = fadd(b, whole, step);
  return build_select(b, compare_with(b, FCMP_OGE, absolute(b, fsub(b, x, whole)), 0.5), away, whole);
}

// By squaring, as LLVM's run-time library does.
static Value *integer_power(Builder *b, Value *x, Value *exponent) {
  Value *one = number_like(b, x, 1), *inverts = is_negative(b, exponent);
  Value *count = build_select(b, inverts, negate(b, exponent), exponent);
  Loop loop = loop_begin(b);
  Value *product = loop_variable(b, &loop, one), *square = loop_variable(b, &loop, x);
  Value *rest = loop_variable(b, &loop, count), *is_odd = is_nonzero(b, build_binary_int(b, OP_AND, rest, 1));
  Value *next_product = build_select(b, is_odd, fmul(b, product, square), product), *next_rest = lshr_by(b, rest, 1);
  loop_continue_with(b, product, next_product);
  loop_continue_with(b, square, fmul(b, square, square));
  loop_continue_with(b, rest, next_rest);
  loop_end(b, &loop, is_nonzero(b, next_rest));
  return build_select(b, inverts, fdiv(b, one, next_product), next_product);
}

// As an i32. Past that range the result no longer depends on more than the sign and the parity.
static Value *narrow_exponent(Builder *b, Value *exponent) {
  Type *type = exponent->type;
  if (scalar_bits(type) > 32) {
    Value *parity = build_binary_int(b, OP_AND, exponent, 1);
    exponent = call_binary(b, INTRINSIC_SMIN, exponent, const_int(b->m, type, INT32_MAX));
    exponent = call_binary(b, INTRINSIC_SMAX, exponent, const_signed(b->m, type, INT32_MIN));
    exponent = bit_or(b, bit_and(b, exponent, const_signed(b->m, type, -2)), parity);
  }
  return build_int_resize(b, exponent, int_like(b->m, type, 32), true);
}

static Value *expand_with_exponent(Builder *b, Value *call) {
  Intrinsic intrinsic = intrinsic_of(call);
  bool has_instruction = has_opencl_maths(b->m, call->type),
       multiplies = !has_instruction && intrinsic == INTRINSIC_POWI;
  if (multiplies && operand(call, 1)->type->kind == TYPE_VECTOR) return scalarize(b, call);
  Value *x = operand(call, 0), *exponent = narrow_exponent(b, operand(call, 1));
  if (multiplies) return integer_power(b, x, exponent);
  if (exponent->type->kind != TYPE_VECTOR) exponent = build_splat(b, int_like(b->m, x->type, 32), exponent);
  return has_instruction ? call_binary(b, intrinsic, x, exponent) : soft_ldexp(b, x, exponent);
}

// OpenCL's frexp and modf give their second result through a pointer.
static Value *call_with_second_result(Builder *b, uint32_t number, Value *x, Type *second_type, Value **second) {
  Value *variable = build_alloca(b, second_type);
  Value *first =
      build_ext_inst(b, SpvSetOpenCL, number, x->type, VALUES(x, build_pointer_as(b, variable, second_type)));
  *second = build_load(b, second_type, variable, 0);
  return first;
}

static Value *split_number(Builder *b, Value *call) {
  Value *x = at_least_single(b, operand(call, 0)), *first = NULL, *second = NULL;
  bool has_instruction = has_opencl_maths(b->m, x->type);
  if (has_instruction && !fits_extended_set(b->m, x->type)) return scalarize(b, call);
  Type *first_type = call->type->members[0], *second_type = call->type->members[1];
  if (intrinsic_of(call) == INTRINSIC_FREXP) {
    first = has_instruction ? call_with_second_result(b, OpenCLstd_Frexp, x, int_like(b->m, x->type, 32), &second)
                            : soft_frexp(b, x, &second);
    second = build_int_resize(b, second, second_type, true);
  } else if (!has_instruction) {
    second = call_unary(b, INTRINSIC_TRUNC, x);
    Value *fraction = fsub(b, x, second);
    first = copy_sign(b, build_select(b, build_compare(b, FCMP_OEQ, x, second), zero_like(b, x), fraction), x);
  } else {
    first = call_with_second_result(b, OpenCLstd_Modf, x, x->type, &second);
  }
  if (intrinsic_of(call) == INTRINSIC_MODF) second = convert_either_way(b, second, second_type);
  return build_composite(b, call->type, VALUES(convert_either_way(b, first, first_type), second));
}

static Value *sine_and_cosine(Builder *b, Value *angle, Type *pair) {
  Value *sine = convert_either_way(b, call_unary(b, INTRINSIC_SIN, angle), pair->members[0]);
  return build_composite(b, pair,
                         VALUES(sine, convert_either_way(b, call_unary(b, INTRINSIC_COS, angle), pair->members[0])));
}

static Value *sine_and_cosine_of_turns(Builder *b, Value *call) {
  Value *x = at_least_single(b, operand(call, 0));
  Type *type = call->type->members[0];
  Value *sine = build_accurate_maths(&(Operation){b, IN_OPENCL(Sinpi), x->type, VALUES(x)});
  if (!sine && b->m->target->maths_set == SpvSetGLSL) {
    Value *turns = call_unary(b, INTRINSIC_ROUNDEVEN, fmul_by(b, x, 0.5));
    Value *rest = fsub(b, x, fadd(b, turns, turns));
    return sine_and_cosine(b, fmul_by(b, rest, 3.14159265358979323846), call->type);
  }
  if (!sine && !fits_extended_set(b->m, x->type)) return scalarize(b, call);
  Value *cosine = sine ? build_accurate_maths(&(Operation){b, IN_OPENCL(Cospi), x->type, VALUES(x)})
                       : build_coded(b, IN_OPENCL(Cospi), x->type, VALUES(x));
  sine = convert(b, sine ? sine : build_coded(b, IN_OPENCL(Sinpi), x->type, VALUES(x)), type);
  return build_composite(b, call->type, VALUES(sine, convert(b, cosine, type)));
}

// llvm.arithmetic.fence: takes from the operand the flags that would let a driver combine it with its uses.
static Value *fence_arithmetic(Value *x) {
  if (is_instruction(x)) x->flags &= ~(FLAG_REASSOC | FLAG_CONTRACT);
  return x;
}

// The intrinsics that take bfloat as it is.
static Value *expand_for_any_format(Builder *b, Value *call) {
  Module *m = b->m;
  Value *x = operand(call, 0);
  switch (intrinsic_of(call)) {
  case INTRINSIC_FABS: return copy_sign(b, x, zero_like(b, x));
  case INTRINSIC_COPYSIGN: return copy_sign(b, x, operand(call, 1));
  case INTRINSIC_FMA: return soft_fma(b, x, operand(call, 1), operand(call, 2));
  case INTRINSIC_IS_FPCLASS: return test_class(b, call);
  case INTRINSIC_ARITHMETIC_FENCE: return fence_arithmetic(x);
  case INTRINSIC_FPTRUNC_ROUND: return truncate_with_mode(b, call);
  case INTRINSIC_FPTOSI_SAT: return convert_saturating(b, call, true);
  case INTRINSIC_FPTOUI_SAT: return convert_saturating(b, call, false);
  case INTRINSIC_FREXP:
  case INTRINSIC_MODF: return split_number(b, call);
  case INTRINSIC_SINCOS: return sine_and_cosine(b, x, call->type);
  case INTRINSIC_SINCOSPI: return sine_and_cosine_of_turns(b, call);
  case INTRINSIC_CONVERT_FROM_FP16:
    if (call->type != m->f32 && call->type != m->f64) return NULL;
    return convert(b, bitcast(b, x, m->f16), call->type);
  case INTRINSIC_CONVERT_TO_FP16:
    return x->type == m->f32 || x->type == m->f64 ? float_bits(b, convert(b, x, m->f16)) : NULL;
  default: return NULL;
  }
}

Value *expand_float_intrinsic(Builder *b, Value *call) {
  Intrinsic intrinsic = intrinsic_of(call);
  Value *x = operand(call, 0);
  bool emulates = is_emulated_float(b->m, x->type) && intrinsic_is_lanewise(intrinsic);
  Value *result = emulates ? emulate_float_intrinsic(b, call) : NULL;
  if (!result) result = expand_for_any_format(b, call);
  if (result || !intrinsic_is_lanewise(intrinsic)) return result;
  // By way of float it would round twice after the sum, which is neither the fused nor the separate result.
  if ((emulates || is_bfloat(x->type)) && intrinsic == INTRINSIC_FMULADD)
    return fadd(b, fmul(b, x, operand(call, 1)), operand(call, 2));
  if (computes_in_float(b->m, x->type)) return compute_in_float(b, call);
  switch (intrinsic) {
  case INTRINSIC_MINIMUM: return ordered_extremum(b, call, false, true);
  case INTRINSIC_MAXIMUM: return ordered_extremum(b, call, true, true);
  case INTRINSIC_MINIMUMNUM: return ordered_extremum(b, call, false, false);
  case INTRINSIC_MAXIMUMNUM: return ordered_extremum(b, call, true, false);
  case INTRINSIC_ROUND: return round_half_away(b, x);
  case INTRINSIC_LROUND:
  case INTRINSIC_LLROUND: return build_cast(b, OP_FPTOSI, call_unary(b, INTRINSIC_ROUND, x), call->type);
  case INTRINSIC_LRINT:
  case INTRINSIC_LLRINT: return build_cast(b, OP_FPTOSI, call_unary(b, INTRINSIC_RINT, x), call->type);
  case INTRINSIC_CANONICALIZE: return build_select(b, is_nan(b, x), quiet_nan(b, x->type), x);
  case INTRINSIC_POWI:
  case INTRINSIC_LDEXP: return expand_with_exponent(b, call);
  default: break;
  }
  if (intrinsic == INTRINSIC_LOG10) return fmul_by(b, call_unary(b, INTRINSIC_LOG2, x), 0.3010299956639812);
  Value *wide = at_least_single(b, x);
  return convert_either_way(b, call_unary(b, INTRINSIC_EXP2, fmul_by(b, wide, 3.321928094887362)), x->type);
}
