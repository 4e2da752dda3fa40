// Keeps each OpSampledImage beside its uses. Only image instructions in its own block may use its result, and no phi
// may have its type. To LLVM it is a value like any other, to be hoisted, merged, stored or passed on.
//
//   %pair = OpSampledImage %image, %sampler  ->  %copy = OpCopyObject %pair
//   ret %pair                                    ret %copy
#include "opencl/opencl.h"

static void merge_in_memory(Module *m, Value *phi) {
  Builder b = builder_after(m, phi);
  Value *variable = build_alloca(&b, phi->type), *merged = build_load(&b, phi->type, variable, 0);
  for (uint32_t i = 0; i < phi_count(phi); i++) {
    b = builder_before(m, phi_block(phi, i)->last);
    build_store(&b, variable, phi_value(phi, i), 0);
  }
  value_replace(phi, merged);
}

enum { HAS_LOST_A_USE = 1, HAS_A_USE = 2 };

// An image instruction elsewhere gets a pair of its own. Anything else gets a copy, which is an ordinary value.
static Value *usable_pair(Module *m, Value *pair, Value *user, uint8_t *state) {
  bool moves = user->op == OP_SPIRV && user->block != pair->block;
  *state |= moves ? HAS_LOST_A_USE : HAS_A_USE;
  if (user->op == OP_SPIRV && !moves) return pair;
  Builder b = moves ? builder_before(m, user) : builder_after(m, pair);
  return moves ? build_spirv(&b, SpvOpSampledImage, pair->type, operands(pair), pair->count)
               : build_spirv(&b, SpvOpCopyObject, pair->type, &pair, 1);
}

static void confine_in_function(Module *m, Function *fn) {
  FOR_BLOCKS (block, fn)
    FOR_PHIS (phi, block)
      if (phi->type->handle == HANDLE_SAMPLED_IMAGE) merge_in_memory(m, phi);
  uint32_t id_bound = fn->value_count;
  uint8_t *states = ARENA_ARRAY(m->scratch, uint8_t, id_bound);
  FOR_BODY (inst, fn)
    for (uint32_t i = 0; i < inst->count; i++) {
      Value *pair = operand(inst, i);
      if (is_instruction(pair) && is_spirv(pair, SpvOpSampledImage))
        set_operand(inst, i, usable_pair(m, pair, inst, &states[pair->id]));
    }
  // Removes the pairs that have lost all their uses: Intel's runtime cannot link a module with an unused one.
  FOR_BODY (inst, fn)
    if (inst->id < id_bound && states[inst->id] == HAS_LOST_A_USE) value_remove(inst);
}

void confine_sampled_images(Module *m) {
  if (!m->has_sampled_images) return;
  FOR_DEFINITIONS (fn, m) confine_in_function(m, fn);
}
