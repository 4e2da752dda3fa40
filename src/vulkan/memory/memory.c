// Runs the steps that turn addresses into access chains. memory.h says what they need and give.
//
//   @pair = addrspace(3) global { i32, float }
//   %second = getelementptr i8, ptr @pair, i32 4  ->  %second = OpAccessChain @pair, 1
#include "vulkan/memory/memory.h"

#include "vulkan/memory/model.h"

void lower_memory(Module *m) {
  Memory memory = {.m = m, .shapes = {.m = m}};
  // They are never emitted, and may name variables that go.
  FOR_GLOBALS (g, m)
    if (is_llvm_own(g)) value_remove(&g->value);
  root_new(&memory, ROOT_NULL, NULL);
  expand_memory_intrinsics(&memory);
  expand_generic_casts(m);
  trace_references(&memory);
  solve_sources(&memory);
  plan_roots(&memory);
  encode_references(&memory);
  lower_sites(&memory);
  for (uint32_t i = 0; i < memory.obsolete.count; i++) value_remove(memory.obsolete.items[i]);
  finish_roots(&memory);
}
