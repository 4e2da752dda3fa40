// clang computes the index of a matrix's element in 64 bits. One that 32 bits cannot hold is out of range anyway.
//
//   extractelement <4 x float> %v, i64 (zext i32 %i)  ->  extractelement <4 x float> %v, i32 %i
#include "vulkan/memory/offset.h"
#include "vulkan/passes.h"

void narrow_lane_indices(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->ops & (OP_BIT(OP_EXTRACT_ELEMENT) | OP_BIT(OP_INSERT_ELEMENT)))) continue;
    FOR_BODY (inst, fn) {
      if (inst->op != OP_EXTRACT_ELEMENT && inst->op != OP_INSERT_ELEMENT) continue;
      Value *index = operand(inst, inst->count - 1);
      if (is_constant(index) || index->type->bits <= 32) continue;
      Builder b = builder_before(m, inst);
      set_operand(inst, inst->count - 1, build_word_index(&b, index, false));
    }
  }
}
