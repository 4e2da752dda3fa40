// Kernels may share a function that makes a pointer of an integer, though each binds only its own buffers.
// DEFINE: %{run} = llspv %t.bc --target=spirv1.6-vulkan1.3-compute -o %t.spv && run-vulkan %t.spv script=%s | FileCheck %s
// RUN: %clang-cl -O0 %s -o %t.bc && %{run}
// RUN: %clang-cl -O2 %s -o %t.bc && %{run}
// LAUNCH: entry=once 0=in:u32:7,8 1=out:u32:2
// CHECK: once[1]: 7 8
#define FOUR_TIMES(x) x x x x

uint through_union(size_t address) {
  union {
    size_t number;
    global uint *pointer;
  } both = {address};
  return *both.pointer;
}

// Too long to be inlined as often as it is called.
__attribute__((noinline)) uint through_cast(size_t address) {
  uint value = 0;
  FOUR_TIMES(FOUR_TIMES(value += *(volatile global uint *)address;))
  return value / 16;
}

// A driver would take a minute to build this one.
kernel void often(global uint *out, global uint *in) {
  uint sum = through_union((size_t)in);
  FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(sum += through_cast((size_t)in); sum += through_cast((size_t)in);))))
  *out = sum;
}

kernel void once(global uint *in, global uint *out) {
  out[0] = through_cast((size_t)in);
  out[1] = through_union((size_t)(in + 1));
}
