// Keeps an output in its entry point's interface even if no store to it is left. A pipeline is invalid if its pixel
// shader reads a location that its vertex shader does not declare, and an initialiser is a value that goes out.
//
//   store float undef, ptr @color  ->  entry_point Vertex "main" interface(@color)
#include "ir/reach.h"
#include "vulkan/passes.h"
#include "vulkan/stages.h"

static bool is_located_output(const Global *g) {
  return g->value.type->address_space == SPACE_OUTPUT && find_decoration(&g->value, SpvDecorationLocation) &&
         !find_decoration(&g->value, SpvDecorationBuiltIn);
}

static bool is_seen_unwritten(const Global *output, uint32_t stage) {
  const Value *initializer = global_initializer(output);
  return stage == STAGE_VERTEX || (stage == STAGE_PIXEL && initializer && !is_undefined(initializer));
}

void keep_stage_outputs(Module *m) {
  bool has_outputs = false;
  FOR_GLOBALS (g, m) has_outputs |= is_located_output(g);
  if (!has_outputs) return;
  const ValueVec *named = globals_of_entry_points(m, is_located_output);
  FOR_DEFINITIONS (fn, m)
    for (uint32_t i = 0; i < named[fn->value.id].count; i++) {
      Value *output = named[fn->value.id].items[i];
      if (is_seen_unwritten(as_global(output), stage_of(fn->entry_point)))
        VEC_PUSH(m->arena, &fn->entry_point->interface, output);
    }
}
