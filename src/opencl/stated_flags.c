// Chooses which flags of a kernel's instructions become decorations. The choice depends only on the target, so it is
// kept as a table in the module, and no instruction is visited.
//
//   %y = add nsw i32 %x, 1             ->  OpDecorate %y NoSignedWrap            from SPIR-V 1.4
//   %z = fadd nnan contract float ...  ->  OpDecorate %z FPFastMathMode NotNaN   contract needs an extension
#include "ir/fast_math.h"
#include "opencl/opencl.h"

void choose_stated_flags(Module *m) {
  const Target *t = m->target;
  bool is_exact = states_float_flags(t);
  uint16_t fast_math = FLAGS_FAST_MATH;
  if (!is_exact && !may_use(t, CAPABILITY(FPFastMathModeINTEL))) fast_math &= ~(FLAG_CONTRACT | FLAG_REASSOC);
  bool has_wrapping = may_use(t, SPIRV_1(4)) || may_use(t, EXTENSION(KHR_no_integer_wrap_decoration));
  for (Op op = 0; op < OP_ARGUMENT; op++) {
    if (op_in(op, OPS_FLOAT_BINARY)) m->stated_flags[op] = fast_math;
    if (op_in(op, OPS_WRAPPING) && has_wrapping) m->stated_flags[op] = FLAG_NSW | FLAG_NUW;
  }
  if (is_exact || may_use(t, SPIRV_1(6)))
    m->stated_flags[OP_EXT_INST] = m->stated_flags[OP_FNEG] = m->stated_flags[OP_FCMP] = fast_math;
  // SPV_KHR_float_controls2 forbids the bit Fast.
  m->stated_fast_mask =
      is_exact ? fast_math_mask(FLAGS_FAST_MATH) | SpvFPFastMathModeAllowTransformMask : SpvFPFastMathModeFastMask;
}
