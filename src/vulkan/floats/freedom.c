// A driver may rearrange any float operation unless told not to, and LLVM allows that only with the `reassoc` flag.
// Conversions and the functions of GLSL.std.450 count too: lavapipe cancels log2(exp2(x)) and fpext(fptrunc x).
//
// The older way to forbid it is NoContraction on each such operation. With SPV_KHR_float_controls2, an entry point
// allows nothing by default, and each operation says what its flags allow. A module that forbids nothing uses neither.
//
//   %r = fmul float %a, %b  ->  %r = fmul float %a, %b decorated(NoContraction)
#include "ir/fast_math.h"
#include "spirv/target.h"
#include "vulkan/floats/floats.h"
#include "vulkan/passes.h"

enum {
  SPECIAL_VALUE_MASKS = SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask | SpvFPFastMathModeNSZMask,
  REWRITING_MASKS =
      SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask | SpvFPFastMathModeAllowTransformMask,
  SEARCH_DEPTH = 4,
};

static bool any_entry_point_has(Module *m, SpvExecutionMode mode) {
  FOR_DEFINITIONS (fn, m)
    if (fn->entry_point && find_mode(fn->entry_point, mode)) return true;
  return false;
}

// Vulkan 1.4 has it on every device. A library may be linked with a module that uses the older way, which excludes it.
bool has_exact_float_flags(Module *m) {
  const Target *t = m->target;
  if (any_entry_point_has(m, SpvExecutionModeFPFastMathDefault)) return true;
  return (t->vulkan_minor >= 4 ? may_use(t, as_last_resort(CAPABILITY(FloatControls2)))
                               : may_use(t, CAPABILITY(FloatControls2))) &&
         !is_shader_library(m);
}

static bool is_from_integer(const Value *v) { return v->op == OP_UITOFP || v->op == OP_SITOFP; }

// Whether rearranging it could change a value.
static bool computes_float(const Value *inst) {
  switch (inst->op) {
  case OP_FPTRUNC:
  case OP_FPEXT:
  case OP_UITOFP:
  case OP_SITOFP: return true; // even if exact: lavapipe makes a Trunc of sitofp(fptosi x), which keeps -0
  case OP_FPTOUI:
  case OP_FPTOSI: return is_from_integer(operand(inst, 0));
  case OP_EXT_INST: return inst->spirv.set == SpvSetGLSL && float_width(inst->type);
  case OP_SPIRV: return is_spirv(inst, SpvOpDot) || is_spirv(inst, SpvOpFmaKHR) || is_spirv(inst, SpvOpFRem);
  default: return op_in(inst->op, OPS_FLOAT_BINARY);
  }
}

bool is_strict_float(const Value *inst) { return !(inst->flags & FLAG_REASSOC) && computes_float(inst); }

// SPIR-V lets an operation be rewritten together with those that make its operands, whatever their own flags.
static bool takes_fixed_result(const Value *inst, uint32_t depth) {
  for (uint32_t i = 0; i < inst->count; i++) {
    const Value *v = operand(inst, i);
    if (!is_instruction(v) || !float_width(v->type)) continue;
    bool only_moves =
        v->op == OP_FNEG || v->op == OP_SELECT || op_in(v->op, OPS_LANES) || (v->op == OP_PHI && phi_count(v) <= 2);
    if (only_moves ? depth && takes_fixed_result(v, depth - 1) : is_strict_float(v)) return true;
  }
  return false;
}

// NotNaN comes only with NSZ: given it alone, lavapipe makes +0 of any product with a zero.
static uint32_t allowed_masks(const Value *inst) {
  uint32_t flags = inst->flags & FLAG_NSZ ? inst->flags : inst->flags & ~FLAG_NNAN;
  return (flags & FLAG_REASSOC && !takes_fixed_result(inst, SEARCH_DEPTH) ? REWRITING_MASKS : 0) |
         fast_math_mask(flags & (FLAGS_FINITE_MATH | FLAG_ARCP));
}

static bool forbids_anything(Module *m) {
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn)
      if (is_strict_float(inst)) return true;
  return any_entry_point_has(m, SpvExecutionModeSignedZeroInfNanPreserve) ||
         any_entry_point_has(m, SpvExecutionModeFPFastMathDefault);
}

// Takes the older modes off the entry point, and gives their widths.
static uint32_t take_preserved_widths(Module *m, Function *fn) {
  uint32_t widths = 0;
  for (const Decoration *d = fn->entry_point->modes; d; d = d->next)
    if (d->kind == SpvExecutionModeSignedZeroInfNanPreserve) widths |= decoration_word(d, 0);
  take_mode(m, fn, SpvExecutionModeSignedZeroInfNanPreserve);
  return widths;
}

// Gives each operation an FPFastMathMode, and each entry point a default. At a width where no entry point preserves
// NaNs, infinities and signed zeros, both waive them, since some devices cannot preserve them.
static void state_exact_flags(Module *m) {
  uint32_t preserved = 0, used = 0, preservable = preservable_widths(m);
  FOR_DEFINITIONS (fn, m)
    if (fn->entry_point) preserved |= take_preserved_widths(m, fn);
  bool has_stated_default = any_entry_point_has(m, SpvExecutionModeFPFastMathDefault);
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) {
      uint32_t widths = float_width(inst->type) | (inst->count ? float_width(operand(inst, 0)->type) : 0);
      if (!(inst->type->traits & TRAIT_BFLOAT)) used |= float_width(inst->type);
      take_decoration(m, inst, SpvDecorationNoContraction);
      uint32_t masks = widths && (computes_float(inst) || inst->op == OP_FCMP) ? allowed_masks(inst) : 0;
      if (!masks || find_decoration(inst, SpvDecorationFPFastMathMode)) continue;
      bool is_free = (!has_stated_default && !(widths & preserved)) || widths & ~preservable;
      decorate_word(m, inst, SpvDecorationFPFastMathMode, masks | (is_free ? SPECIAL_VALUE_MASKS : 0));
    }
  FOR_DEFINITIONS (fn, m) {
    EntryPoint *entry = fn->entry_point;
    if (!entry || find_mode(entry, SpvExecutionModeFPFastMathDefault)) continue;
    for (uint32_t width = 16; width <= 64; width *= 2) {
      if (!(used & width)) continue;
      Value *type = const_type(m, width == 16 ? m->f16 : width == 32 ? m->f32 : m->f64);
      set_mode(m, entry, SpvExecutionModeFPFastMathDefault,
               VALUES(type, const_i32(m, preserved & width ? 0 : SPECIAL_VALUE_MASKS)));
    }
  }
}

static void forbid_contraction(Module *m) {
  const Decoration *alone = decoration_new(m, NULL, SpvDecorationNoContraction, NO_MEMBER, NO_VALUES);
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) {
      if (!is_strict_float(inst)) continue;
      if (!value_decorations(inst))
        value_set_decorations(m, inst, alone);
      else if (!find_decoration(inst, SpvDecorationFPFastMathMode))
        decorate(m, inst, SpvDecorationNoContraction, NO_VALUES);
    }
}

void state_float_freedom(Module *m) {
  if (!has_exact_float_flags(m))
    forbid_contraction(m);
  else if (forbids_anything(m))
    state_exact_flags(m);
}
