// LLVM's `contract` flag allows fusing and nothing more, but a Vulkan driver either may rearrange an operation in any
// way or not at all. So the fusing is done here, and the rest is forbidden.
//
//   %p = fmul contract float %a, %b        %n = fneg float %a
//   %r = fsub contract float %c, %p   ->   %r = Fma %n, %b, %c
#include "ir/builder.h"
#include "vulkan/floats/floats.h"

static bool may_fuse(const Value *sum, const Value *product) {
  uint32_t shared = sum->flags & product->flags;
  return product->op == OP_FMUL && is_instruction(product) &&
         (shared & (FLAG_CONTRACT | FLAG_REASSOC)) == FLAG_CONTRACT;
}

static void fuse(Module *m, Value *sum) {
  uint32_t side = !may_fuse(sum, operand(sum, 0));
  Value *product = operand(sum, side), *addend = operand(sum, !side);
  if (!may_fuse(sum, product) || sum->type->traits & TRAIT_BFLOAT) return;
  Value *factor = operand(product, 0);
  Builder b = builder_before(m, sum);
  b.fast_math &= product->flags;
  if (sum->op == OP_FSUB && side == 0) addend = build_fneg(&b, addend);
  if (sum->op == OP_FSUB && side == 1) factor = build_fneg(&b, factor);
  value_replace(sum,
                build_ext_inst(&b, SpvSetGLSL, GLSLstd450Fma, sum->type, VALUES(factor, operand(product, 1), addend)));
}

void fuse_products(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->ops & OP_BIT(OP_FMUL))) continue;
    FOR_BODY (inst, fn)
      if (inst->flags & FLAG_CONTRACT && (inst->op == OP_FADD || inst->op == OP_FSUB)) fuse(m, inst);
  }
}
