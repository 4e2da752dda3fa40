// Under the clspv name, OpenCL C 2.0 has its core features with every clang, and 3.0 has each whose macro is defined.
// DEFINE: %{flags} = %s -spv-version=1.5 -cl-uniform-work-group-size -Werror -o %t.spv
// DEFINE: %{run} = spirv-val --target-env vulkan1.2 %t.spv && run-vulkan %t.spv script=%s | FileCheck %s
// RUN: env LLSPV_CLANG=clang-14 clspv %{flags} -cl-std=CL2.0 && %{run}
// RUN: clspv %{flags} -cl-std=CL2.0 && %{run}
// RUN: clspv %{flags} -cl-std=CLC++ && %{run}
// RUN: env LLSPV_CLANG=clang-14 clspv %{flags} -cl-std=CL3.0 && %{run}
// RUN: clspv %{flags} -cl-std=CL3.0 && %{run}
// LAUNCH: entry=k spec=0:u32:2 0=inout:i32:3,4,100
// CHECK: k[0]: 3 4 114

#if __OPENCL_VERSION__ == 300
#define ANYWHERE global
#else
#define ANYWHERE
#endif

kernel void k(global int *data) {
  ANYWHERE int *first = data;
  int2 pair = vload2(0, first);
  atomic_fetch_add((global atomic_int *)&data[2], work_group_reduce_add(get_local_id(0) ? pair.y : pair.x));
}

kernel void in_place(read_write image2d_t image) { write_imagef(image, (int2)0, read_imagef(image, (int2)1)); }

#if __OPENCL_VERSION__ != 300
kernel void depth(image2d_depth_t image, global float *out) { *out = read_imagef(image, (int2)0); }
#endif
