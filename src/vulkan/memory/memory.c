// Runs the steps that turn addresses into access chains. memory.h says what they need and give.
//
//   @pair = addrspace(3) global { i32, float }
//   %second = getelementptr i8, ptr @pair, i32 4  ->  %second = OpAccessChain @pair, 1
#include "vulkan/memory/memory.h"

#include "vulkan/memory/model.h"

static bool has_narrow_pointers(Module *m) {
  if (!m->host_interface || m->options->has_device_addresses) return false;
  for (uint32_t space = SPACE_FUNCTION; space <= SPACE_GENERIC; space++)
    if (type_address_int(m, space) != m->i32) return false;
  return true;
}

void lower_memory(Module *m) {
  Memory memory = {.m = m, .shapes = {.m = m, .has_narrow_pointers = has_narrow_pointers(m)}};
  // They are never emitted, and may name variables that go.
  FOR_GLOBALS (g, m)
    if (is_llvm_own(g)) value_remove(&g->value);
  root_new(&memory, ROOT_NULL, NULL);
  keep_large_values_in_memory(&memory);
  expand_memory_intrinsics(&memory);
  expand_generic_casts(m);
  compute_far_pointers(&memory);
  trace_references(&memory);
  solve_sources(&memory);
  plan_roots(&memory);
  encode_references(&memory);
  lower_sites(&memory);
  for (uint32_t i = 0; i < memory.obsolete.count; i++) value_remove(memory.obsolete.items[i]);
  finish_roots(&memory);
}
