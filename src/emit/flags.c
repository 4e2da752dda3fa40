// Fast-math and wrapping flags, as decorations.
#include "emit/emitter.h"
#include "opencl/opencl.h"

static uint32_t fast_math_mask(const Emitter *e, uint32_t flags) {
  bool is_exact = states_float_flags(e->m->target), is_fast = (flags & FLAGS_FAST_MATH) == FLAGS_FAST_MATH;
  if (is_fast && !is_exact) return SpvFPFastMathModeFastMask;
  if (!is_exact && !may_use(e->m->target, CAPABILITY(FPFastMathModeINTEL)))
    flags &= ~(uint32_t)(FLAG_CONTRACT | FLAG_REASSOC);
  return (is_fast ? SpvFPFastMathModeAllowTransformMask : 0) |
         (flags & FLAG_CONTRACT ? SpvFPFastMathModeAllowContractMask : 0) |
         (flags & FLAG_REASSOC ? SpvFPFastMathModeAllowReassocMask : 0) |
         (flags & FLAG_NNAN ? SpvFPFastMathModeNotNaNMask : 0) | (flags & FLAG_NINF ? SpvFPFastMathModeNotInfMask : 0) |
         (flags & FLAG_NSZ ? SpvFPFastMathModeNSZMask : 0) | (flags & FLAG_ARCP ? SpvFPFastMathModeAllowRecipMask : 0);
}

static void emit_flag(Emitter *e, const Value *v, uint32_t id, SpvDecoration kind) {
  if (!find_decoration(v, kind)) emit_words(e, SECTION_DECORATIONS, SpvOpDecorate, WORDS(id, kind));
}

static void emit_fast_math(Emitter *e, const Value *v, uint32_t id) {
  uint32_t mask = fast_math_mask(e, v->flags);
  if (mask && !find_decoration(v, SpvDecorationFPFastMathMode))
    emit_words(e, SECTION_DECORATIONS, SpvOpDecorate, WORDS(id, SpvDecorationFPFastMathMode, mask));
}

void emit_flags(Emitter *e, const Value *v, uint32_t id) {
  if (op_in(v->op, OPS_FLOAT_BINARY)) {
    if (e->is_kernel) emit_fast_math(e, v, id);
  } else if (v->op == OP_EXT_INST || v->op == OP_FNEG || v->op == OP_FCMP) {
    if (e->is_kernel && (may_use(e->m->target, SPIRV_1(6)) || states_float_flags(e->m->target)))
      emit_fast_math(e, v, id);
  } else if (e->marks_wrapping && op_in(v->op, OPS_WRAPPING)) {
    if (v->flags & FLAG_NSW) emit_flag(e, v, id, SpvDecorationNoSignedWrap);
    if (v->flags & FLAG_NUW) emit_flag(e, v, id, SpvDecorationNoUnsignedWrap);
  }
}
