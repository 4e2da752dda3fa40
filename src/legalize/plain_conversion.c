// Conversions that round or saturate, with LLVM's own operations:
//
//   %n = fptosi float %x to i24, RTP, saturated   ->   %up = call float @llvm.ceil(float %x)
//                                                      %n = call i24 @llvm.fptosi.sat(float %up)
#include "legalize/plain.h"

#include "ir/metadata.h"
#include "legalize/soft_float.h"

static const struct {
  char name[17];
  uint16_t to_integer;
} roundings[] = {
    [SpvFPRoundingModeRTE] = {"round.tonearest", INTRINSIC_ROUNDEVEN},
    [SpvFPRoundingModeRTZ] = {"round.towardzero", INTRINSIC_TRUNC},
    [SpvFPRoundingModeRTP] = {"round.upward", INTRINSIC_CEIL},
    [SpvFPRoundingModeRTN] = {"round.downward", INTRINSIC_FLOOR},
};

// Drops the magnitude's bits that do not fit, so that it converts exactly, and then steps outwards if the mode says so.
static Value *directed_int_to_float(Builder *b, Value *x, Type *type, bool is_signed, uint32_t mode) {
  enum { GREATEST_HALF = 65504 };
  x = build_int_resize(b, x, int_like(b->m, type, scalar_bits(x->type) > 32 ? 64 : 32), is_signed);
  Value *negative = is_signed ? is_negative(b, x) : const_zero(b->m, int_like(b->m, type, 1));
  Value *size = build_select(b, negative, negate(b, x), x);
  Value *excess = const_low_ones(b->m, x->type, scalar_bits(x->type) - float_precision(type));
  excess = lshr(b, excess, leading_zeros(b, build_binary_int(b, OP_OR, size, 1)));
  Value *kept = bit_and(b, size, build_not(b, excess));
  if (type->traits & TRAIT_HALF) kept = call_binary(b, INTRINSIC_UMIN, kept, const_int(b->m, x->type, GREATEST_HALF));
  Value *result = build_cast(b, OP_UITOFP, kept, type);
  if (mode != SpvFPRoundingModeRTZ) {
    Value *outwards = mode == SpvFPRoundingModeRTN ? negative : build_not(b, negative), *bits = float_bits(b, result);
    outwards = bit_and(b, outwards, build_compare(b, ICMP_NE, kept, size));
    result = bitcast(b, add(b, bits, one_if(b, outwards, bits->type)), type);
  }
  return is_signed ? build_select(b, negative, build_fneg(b, result), result) : result;
}

Value *build_decorated_cast(Builder *b, Op op, Value *x, Type *type, const Decoration *decorations) {
  Module *m = b->m;
  const Decoration *rounding = decoration_find(decorations, SpvDecorationFPRoundingMode, NO_MEMBER);
  bool saturates = decoration_find(decorations, SpvDecorationSaturatedConversion, NO_MEMBER);
  uint32_t mode = rounding ? (uint32_t)rounding->operands[0]->bits : SpvFPRoundingModeRTE;
  bool rounds_integer = mode != SpvFPRoundingModeRTE && (op == OP_SITOFP || op == OP_UITOFP) &&
                        scalar_bits(x->type) > float_precision(type);
  if (op == OP_FPTOSI || op == OP_FPTOUI) {
    if (rounding) x = call_unary(b, roundings[mode].to_integer, x);
    if (saturates)
      return build_intrinsic(b, op == OP_FPTOSI ? INTRINSIC_FPTOSI_SAT : INTRINSIC_FPTOUI_SAT, type, VALUES(x));
  } else if (saturates && op_in(op, OPS_INT_RESIZE)) { // a trunc is OpUConvert
    return build_saturated_resize(b, x, type, op == OP_SEXT, op == OP_SEXT);
  } else if (saturates || (rounds_integer && scalar_bits(x->type) > 64)) {
    fail_on(m, b->before,
            "this target has no single instruction for the conversion, so it cannot take the decoration %s",
            saturates ? "SaturatedConversion" : "FPRoundingMode");
  } else if (rounds_integer) {
    return directed_int_to_float(b, x, type, op == OP_SITOFP, mode);
  } else if (rounding && op == OP_FPTRUNC) {
    Value *name = const_metadata(m, md_new_string(m, str_of(roundings[mode].name)));
    return build_intrinsic(b, INTRINSIC_FPTRUNC_ROUND, type, VALUES(x, name));
  }
  return build_cast(b, op, x, type);
}

Value *build_saturated_resize(Builder *b, Value *x, Type *type, bool from_signed, bool to_signed) {
  uint32_t value_bits = scalar_bits(type) - to_signed;
  bool narrows = value_bits < scalar_bits(x->type) - from_signed;
  if (from_signed && (narrows || !to_signed))
    x = call_binary(b, INTRINSIC_SMAX, x,
                    to_signed ? build_not(b, const_low_ones(b->m, x->type, value_bits)) : zero_like(b, x));
  if (narrows)
    x = call_binary(b, from_signed ? INTRINSIC_SMIN : INTRINSIC_UMIN, x, const_low_ones(b->m, x->type, value_bits));
  return build_int_resize(b, x, type, from_signed);
}

Value *build_plain_conversion(const Operation *o) {
  Value *x = o->operands[0];
  bool is_signed = o->code == SpvOpSConvert;
  Op op = scalar_bits(o->type) < scalar_bits(x->type) ? OP_FPTRUNC : OP_FPEXT;
  switch (o->code) {
  case SpvOpSatConvertSToU: return build_saturated_resize(o->b, x, o->type, true, false);
  case SpvOpSatConvertUToS: return build_saturated_resize(o->b, x, o->type, false, true);
  case SpvOpUConvert:
  case SpvOpSConvert:
    return decoration_find(o->decorations, SpvDecorationSaturatedConversion, NO_MEMBER)
               ? build_saturated_resize(o->b, x, o->type, is_signed, is_signed)
               : build_int_resize(o->b, x, o->type, is_signed);
  case SpvOpConvertFToU: op = OP_FPTOUI; break;
  case SpvOpConvertFToS: op = OP_FPTOSI; break;
  case SpvOpConvertUToF: op = OP_UITOFP; break;
  case SpvOpConvertSToF: op = OP_SITOFP; break;
  case SpvOpFConvert:
    if (scalar_bits(o->type) != scalar_bits(x->type)) break;
    return NULL;
  default: return NULL;
  }
  return build_decorated_cast(o->b, op, x, o->type, o->decorations);
}
