// Under the clspv name, a kernel may require a size of sub-group, which the host finds among its attributes.
// Nothing says that the device can rotate in clusters, so that is a shuffle.
// RUN: clspv %s -cl-std=CL2.0 -cl-uniform-work-group-size -spv-version=1.6 -o %t.spv
// RUN: spirv-val --target-env vulkan1.3 %t.spv && spirv-dis %t.spv | FileCheck %s --implicit-check-not=Rotate
// RUN: run-vulkan %t.spv entry=k 0=out:i32:8 | FileCheck %s --check-prefix=RESULT
// RUN: clspv %s -cl-std=CL2.0 -spv-version=1.3 -o %t.spv && spirv-val --target-env vulkan1.1 %t.spv

// CHECK: OpString "reqd_work_group_size(8,1,1) intel_reqd_sub_group_size(8)"
// RESULT: k[0]: 1 2 3 0 5 6 7 4
__attribute__((reqd_work_group_size(8, 1, 1), intel_reqd_sub_group_size(8))) kernel void k(global int *out) {
  int id = get_local_id(0);
  out[id] = sub_group_clustered_rotate(id, 1, 4);
}
