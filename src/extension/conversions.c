// FPRoundingMode and SaturatedConversion change a conversion's value. They mean that only on the one instruction that a
// kernel has for the conversion, so where it will be lowered, or is for Vulkan, LLVM's own operations say it instead:
//
//   %n = fptosi float %x to i24, RTP, saturated   ->   %up = call float @llvm.ceil(float %x)
//                                                      %n = call i24 @llvm.fptosi.sat(float %up)
#include "extension/parts.h"
#include "ir/intrinsic.h"
#include "legalize/legality.h"

static const struct {
  char name[17];
  uint16_t to_integer;
} roundings[] = {
    [SpvFPRoundingModeRTE] = {"round.tonearest", INTRINSIC_ROUNDEVEN},
    [SpvFPRoundingModeRTZ] = {"round.towardzero", INTRINSIC_TRUNC},
    [SpvFPRoundingModeRTP] = {"round.upward", INTRINSIC_CEIL},
    [SpvFPRoundingModeRTN] = {"round.downward", INTRINSIC_FLOOR},
};

// An operand of an odd width is only extended first, which loses nothing.
static bool stays_one_instruction(Module *m, const Value *inst) {
  Type *from = operand(inst, 0)->type;
  return m->target->has_kernel_operations && is_legal_scalar(m, type_scalar(inst->type)) &&
         scalar_bits(inst->type) > 1 && !is_wide_int(m, from) && (!is_bfloat(from) || m->target->has_bfloat);
}

static void convert_to_integer(Builder *b, Value *inst, const Decoration *rounding, bool saturates) {
  Value *x = operand(inst, 0);
  if (rounding) x = build_intrinsic(b, roundings[decoration_word(rounding, 0)].to_integer, x->type, VALUES(x));
  set_operand(inst, 0, x);
  Intrinsic saturating = inst->op == OP_FPTOSI ? INTRINSIC_FPTOSI_SAT : INTRINSIC_FPTOUI_SAT;
  if (saturates) value_replace(inst, build_intrinsic(b, saturating, inst->type, VALUES(x)));
}

void lower_conversion_decorations(Module *m, Value *inst) {
  if (!op_in(inst->op, OPS_CAST) || !value_decorations(inst) || stays_one_instruction(m, inst)) return;
  const Decoration *rounding = take_decoration(m, inst, SpvDecorationFPRoundingMode);
  bool saturates = take_decoration(m, inst, SpvDecorationSaturatedConversion);
  bool is_directed = rounding && decoration_word(rounding, 0) != SpvFPRoundingModeRTE;
  Builder b = builder_before(m, inst);
  if (inst->op == OP_FPTOSI || inst->op == OP_FPTOUI) {
    convert_to_integer(&b, inst, rounding, saturates);
  } else if (saturates || (is_directed && (inst->op == OP_SITOFP || inst->op == OP_UITOFP))) {
    fail_on(m, inst, "this target has no single instruction for the conversion, so it cannot take the decoration %s",
            saturates ? "SaturatedConversion" : "FPRoundingMode");
  } else if (rounding && inst->op == OP_FPTRUNC) {
    Value *mode = const_metadata(m, md_new_string(m, str_of(roundings[decoration_word(rounding, 0)].name)));
    value_replace(inst, build_intrinsic(&b, INTRINSIC_FPTRUNC_ROUND, inst->type, VALUES(operand(inst, 0), mode)));
  }
}
