// Under the clspv name, OpenCL C has the functions that clvk advertises, whatever its version and clang's.
// DEFINE: %{flags} = %s -spv-version=1.6 -cl-arm-integer-dot-product -Werror -o %t.spv
// DEFINE: %{run} = spirv-val --target-env vulkan1.3 %t.spv && run-vulkan %t.spv script=%s | FileCheck %s
// RUN: env LLSPV_CLANG=clang-14 clspv %{flags} && %{run}
// RUN: env LLSPV_CLANG=clang-14 clspv %{flags} -cl-std=CL3.0 -cl-uniform-work-group-size
// RUN: env LLSPV_CLANG=clang-19 clspv %{flags} -cl-std=CL3.0 -cl-uniform-work-group-size
// RUN: clspv %{flags} -O0 && %{run}
// RUN: clspv %{flags} -cl-std=CL3.0 -cl-uniform-work-group-size && %{run}
// RUN: clspv %{flags} -cl-std=CLC++2021 -cl-uniform-work-group-size
// LAUNCH: entry=k spec=0:u32:2 0=inout:u32:3,4,0,0,0,0,0,0
// CHECK: k[0]: 3 4 7 4 3 50 20 12

#if defined(cl_khr_subgroup_clustered_reduce) || defined(cl_ext_float_atomics)
#error clvk has no such extension
#endif

// C99 would leave this undefined, where it is not inlined.
__attribute__((noinline)) inline uint twice(uint x) { return 2 * x; }

kernel void k(global uint *data) {
  uint x = data[get_sub_group_local_id()];
  uint sum = sub_group_reduce_add(x), other = sub_group_shuffle_xor(x, 1), votes = sub_group_ballot(x > 2).x;
  if (!sub_group_elect()) return;
  uchar4 bytes = convert_uchar4((uint4)(x, other, 0, 0));
  data[2] = sum;
  data[3] = other;
  data[4] = votes;
  data[5] = dot(bytes, bytes) + arm_dot(bytes, bytes);
  data[6] = twice(sum + x);
#if __OPENCL_VERSION__ == 300 || defined(__cplusplus)
  atomic_store((global atomic_uint *)&data[7], x * other);
#else
  data[7] = x * other;
#endif
}
