// Removes conditional branches whose two targets are the same, which SPIR-V 1.6 forbids:
//
//   br i1 %c, label %next, label %next  ->  br label %next
#include "ir/rewrite.h"
#include "opencl/opencl.h"

void merge_equal_targets(Module *m) {
  if (!may_use(m->target, SPIRV_1(6))) return;
  FOR_DEFINITIONS (fn, m)
    FOR_BLOCKS (block, fn) {
      Value *branch = block->last;
      if (branch->op == OP_COND_BR && successor(branch, 0) == successor(branch, 1))
        inst_become(branch, OP_BR, VALUES(operand(branch, 1)));
    }
}
