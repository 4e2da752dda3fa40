// A kernel whose source has no 64-bit integer needs no Int64, though its ids and LLVM's loop counters have 64 bits.
// RUN: %clang-cl -O2 %s -o %t.bc && llspv %t.bc --target=spirv1.6-vulkan1.3-compute -o %t.spv
// RUN: spirv-dis %t.spv | not grep Int64
// RUN: run-vulkan %t.spv script=%s | FileCheck %s

// LAUNCH: entry=sums groups=3 0=in:i32:1,2,4,8,16 1=out:i32:3 push=i32:3
// CHECK: sums[1]: 9 18 36
kernel void sums(global const int *in, global int *out, int count) {
  int i = get_global_id(0), sum = in[i + 1];
  for (int k = 0; k < count; k++) sum += in[i + k];
  out[i] = sum;
}
