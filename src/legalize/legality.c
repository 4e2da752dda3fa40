#include "legalize/legality.h"

#include "ir/known_bits.h"
#include "legalize/soft_float.h"
#include "spirv/target.h"

Legality legality_of(Module *m) {
  const Target *t = m->target;
  Legality legality = {
      .m = m,
      .is_vulkan = target_is_vulkan(t),
      .has_any_width = target_has_capability(t, SpvCapabilityArbitraryPrecisionIntegersINTEL),
      .has_int4 = target_has_capability(t, SpvCapabilityInt4TypeINTEL),
      .has_bfloat = target_has_capability(t, SpvCapabilityBFloat16TypeKHR),
      .has_bfloat_arithmetic = target_has_capability(t, SpvCapabilityBFloat16ArithmeticINTEL),
      .has_any_length =
          target_has_capability(t, SpvCapabilityVectorAnyINTEL) || target_has_capability(t, SpvCapabilityLongVectorEXT),
      .has_pointer_vectors = target_has_capability(t, SpvCapabilityMaskedGatherScatterINTEL),
      .rounds_to_nearest = !target_is_vulkan(t) || target_tolerates_capability(t, SpvCapabilityRoundingModeRTE),
      .suspect_traits = TRAIT_ODD_INT | TRAIT_ODD_VECTOR | TRAIT_POINTER_VECTOR | TRAIT_BFLOAT,
  };
  legality.has_bfloat_arithmetic &= legality.has_bfloat;
  if (legality.is_vulkan) legality.suspect_traits |= TRAIT_LONG_VECTOR;
  return legality;
}

bool must_round_to_nearest(const Value *inst) {
  if (inst->flags & (FLAG_AFN | FLAG_REASSOC)) return false;
  if (inst->op != OP_SITOFP && inst->op != OP_UITOFP) return inst->op == OP_FPTRUNC;
  const Value *x = operand(inst, 0);
  bool is_widened = x->op == OP_ZEXT || (x->op == OP_SEXT && inst->op == OP_SITOFP);
  uint32_t precision = float_precision(inst->type), bits = scalar_bits((is_widened ? operand(x, 0) : x)->type);
  uint64_t bound = known_upper_bound(x);
  return bits > precision && (bound == UNBOUNDED || bound >> precision);
}

bool is_legal_scalar(const Legality *legality, const Type *scalar) {
  if (scalar->traits & TRAIT_ODD_INT && scalar->kind == TYPE_INT)
    return legality->has_any_width || (scalar->bits == 4 && legality->has_int4);
  return scalar->kind != TYPE_FLOAT || scalar->format != FLOAT_BFLOAT || legality->has_bfloat;
}

bool is_legal_length(const Legality *legality, uint64_t lanes) {
  if (legality->has_any_length || (lanes >= 2 && lanes <= 4)) return true;
  return !legality->is_vulkan && (lanes == 8 || lanes == 16);
}

bool is_legal_type(const Legality *legality, Type *type) {
  if (!is_legal_scalar(legality, type_scalar(type))) return false;
  if (type->kind != TYPE_VECTOR) return true;
  if (type->element->kind == TYPE_POINTER && !legality->has_pointer_vectors) return false;
  return is_legal_length(legality, type->length);
}

bool fits_extended_set(const Legality *legality, Type *type) {
  return is_legal_type(legality, type) && (legality->is_vulkan || !(type->traits & legality->suspect_traits));
}

bool is_wide_int(const Legality *legality, Type *type) {
  Type *scalar = type_scalar(type);
  return scalar->kind == TYPE_INT && scalar->bits > 64 && !legality->has_any_width;
}
