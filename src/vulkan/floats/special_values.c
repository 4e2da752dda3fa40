// Vulkan lets a driver assume that there are no signed zeros, infinities or NaNs; LLVM does so only where the flags
// nsz, ninf and nnan say. An entry point asks to preserve them at each width where it runs an operation without all
// three, or tests for such a value.
//
//   fmul float %a, %b  ->  modes(SignedZeroInfNanPreserve 32)
#include "ir/intrinsic.h"
#include "legalize/legality.h"
#include "spirv/target.h"
#include "vulkan/floats/floats.h"
#include "vulkan/stages.h"

uint32_t float_width(Type *type) {
  const Type *scalar = type_scalar(type);
  if (scalar->kind != TYPE_FLOAT) return 0;
  return scalar->format == FLOAT_BFLOAT ? 32 : scalar->bits & (16 | 32 | 64); // where its arithmetic is done
}

// What Vulkan has no instruction for may be worked out in floats rather than halves.
static uint32_t with_widened(uint32_t widths) { return widths & 16 ? widths | 32 : widths; }

static bool classifies(const Value *inst) {
  return intrinsic_of(inst) == INTRINSIC_IS_FPCLASS ||
         (inst->op == OP_SPIRV && inst->spirv.opcode >= SpvOpIsNan && inst->spirv.opcode <= SpvOpSignBitSet);
}

static uint32_t widths_of_builtin(const Value *inst) {
  if (inst->count < 1U + (inst->op == OP_CALL)) return 0;
  uint32_t widths = float_width(inst->type) | float_width(operand(inst, 0)->type);
  if (classifies(inst)) return widths;
  if (has_flags(inst, FLAGS_FINITE_MATH) && intrinsic_of(inst) != INTRINSIC_FPTRUNC_ROUND) return 0;
  if (inst->op == OP_CALL) return intrinsic_of(inst) > INTRINSIC_UNKNOWN ? with_widened(widths) : 0;
  if (inst->op == OP_EXT_INST) return inst->spirv.set == SpvSetOpenCL ? with_widened(widths) : float_width(inst->type);
  return inst->spirv.opcode >= SpvOpConvertFToU && inst->spirv.opcode <= SpvOpFUnordGreaterThanEqual ? widths : 0;
}

static uint32_t widths_to_preserve(const Value *inst) {
  if (inst->op == OP_CALL || inst->op == OP_SPIRV || inst->op == OP_EXT_INST) return widths_of_builtin(inst);
  if (has_flags(inst, FLAGS_FINITE_MATH)) return 0;
  if (inst->op == OP_SITOFP || inst->op == OP_UITOFP) { // only a half can overflow, and only a float can bring a -0
    bool may_be_from_float = inst->block->function->ops & (OP_BIT(OP_FPTOSI) | OP_BIT(OP_FPTOUI));
    if (may_be_from_float && !(inst->flags & (FLAG_REASSOC | FLAG_NSZ))) return float_width(inst->type);
    return must_round_to_nearest(inst) ? float_width(inst->type) & 16 : 0;
  }
  if (inst->op == OP_FREM) return with_widened(float_width(inst->type));
  if (inst->op == OP_ATOMIC_RMW) return inst->atomic.operation == RMW_XCHG ? 0 : float_width(inst->type);
  bool computes = op_in(inst->op, OPS_FLOAT_BINARY) || inst->op == OP_FNEG || inst->op == OP_FCMP ||
                  inst->op == OP_FPTRUNC || inst->op == OP_FPEXT;
  return computes ? float_width(inst->type) | float_width(operand(inst, 0)->type) : 0;
}

void request_at_widths(Module *m, EntryPoint *entry, uint32_t widths, SpvExecutionMode mode, SpvExecutionMode rival) {
  if (find_mode(entry, rival)) return;
  for (uint32_t width = 16; width <= 64; width *= 2)
    if (widths & width) set_mode(m, entry, mode, VALUES(const_literal(m, width)));
}

static const char *preserving_property(uint32_t width) {
  return width == 16   ? "shaderSignedZeroInfNanPreserveFloat16"
         : width == 32 ? "shaderSignedZeroInfNanPreserveFloat32"
                       : "shaderSignedZeroInfNanPreserveFloat64";
}

uint32_t preservable_widths(Module *m) {
  if (!has_exact_float_flags(m) && !may_use(m->target, as_last_resort(CAPABILITY(SignedZeroInfNanPreserve)))) return 0;
  uint32_t widths = 0;
  for (uint32_t width = 16; width <= 64; width *= 2)
    if (may_use(m->target, as_last_resort(DEVICE_FEATURE(preserving_property(width))))) widths |= width;
  return widths;
}

// A width that the device has no arithmetic for is emulated, with all its values.
static void warn_of_lost_values(Module *m, uint32_t widths) {
  const Target *t = m->target;
  if (!t->device) {
    warn(m->ctx, "SignedZeroInfNanPreserve is ruled out, so a driver may treat all floats as nnan, ninf and nsz");
    return;
  }
  widths &= 32 | (may_use(t, CAPABILITY(Float16)) ? 16 : 0) | (may_use(t, CAPABILITY(Float64)) ? 64 : 0);
  for (uint32_t width = 16; width <= 64; width *= 2)
    if (widths & width)
      warn(m->ctx, "without %s%s, a driver may treat %u-bit floats as nnan, ninf and nsz",
           t->vulkan_minor < 2 ? "VK_KHR_shader_float_controls and " : "", preserving_property(width), width);
}

void preserve_special_values(Module *m) {
  uint32_t *widths = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count), any = 0;
  FOR_DEFINITIONS (fn, m) {
    uint32_t used = 0;
    FOR_BODY (inst, fn) used |= widths_to_preserve(inst);
    // Emulation needs no mode, but for the floats in which it works out halves.
    widths[fn->value.id] = (used | with_widened(used & m->target->missing_floats)) & ~m->target->missing_floats;
    any |= widths[fn->value.id];
  }
  if (!any) return;
  uint32_t preservable = preservable_widths(m);
  if (any & ~preservable && m->options->profile.warns_of_special_values) warn_of_lost_values(m, any & ~preservable);
  CallGraph graph = call_graph_build(m);
  spread_to_callers(&graph, widths);
  FOR_DEFINITIONS (fn, m)
    if (fn->entry_point)
      request_at_widths(m, fn->entry_point, widths[fn->value.id] & preservable,
                        SpvExecutionModeSignedZeroInfNanPreserve, SpvExecutionModeFPFastMathDefault);
}
