// Writes the caller's choice of contraction into the instructions' flags, which are all that later passes go by. With
// "off":
//
//   %p = fmul contract float %a, %b                      %p = fmul float %a, %b
//   %r = call float @llvm.fmuladd(%a, %b, %c)     ->     %t = fmul float %a, %b
//                                                        %r = fadd float %t, %c
#include "ir/builder.h"
#include "ir/intrinsic.h"
#include "pass/passes.h"
#include "spirv/target.h"

static void split_fmuladd(Module *m, Value *inst) {
  if (m->options->fp_contract != FP_CONTRACT_OFF) inst->flags |= FLAG_CONTRACT;
  Builder b = builder_before(m, inst);
  Value *product = build(&b, OP_FMUL, inst->type, VALUES(operand(inst, 0), operand(inst, 1)));
  Value *sum = build(&b, OP_FADD, inst->type, VALUES(product, operand(inst, 2)));
  product->flags |= inst->flags & FLAGS_FAST_MATH;
  sum->flags |= inst->flags & FLAGS_FAST_MATH;
  value_replace(inst, sum);
}

void apply_contraction_mode(Module *m) {
  FpContract mode = m->options->fp_contract;
  // A kernel may fuse anything unless its entry point says otherwise, so "fast" needs no flags there.
  bool allows_all = mode == FP_CONTRACT_FAST && m->target->entry_kind != ENTRY_KIND_KERNEL;
  bool splits = mode == FP_CONTRACT_OFF || m->options->splits_fmuladd;
  if (!allows_all && !splits) return;
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) {
      // A driver that may reassociate may fuse too.
      if (mode == FP_CONTRACT_OFF) inst->flags &= ~(FLAG_CONTRACT | FLAG_REASSOC);
      if (allows_all && (inst->op == OP_FMUL || inst->op == OP_FADD || inst->op == OP_FSUB))
        inst->flags |= FLAG_CONTRACT;
      if (splits && intrinsic_of(inst) == INTRINSIC_FMULADD) split_fmuladd(m, inst);
    }
}
