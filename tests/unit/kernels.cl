// RUN: %clang-cl -cl-std=CL2.0 -fno-discard-value-names -O2 %s -o %t.bc
// RUN: unit-kernels %t.bc | FileCheck %s
// RUN: llspv %t.bc -o %t.spv && unit-kernels %t.spv | FileCheck %s

// With regions, values in a uniform buffer, and device addresses:
// RUN: unit-kernels %t.bc 31=on 33=uniform 39=on | FileCheck %s --check-prefix=OTHER
// With no room in the push constants for the values:
// RUN: unit-kernels %t.bc 32=12 | FileCheck %s --check-prefix=STORED

// For OpenCL, and for a device that lacks what the module needs:
// RUN: unit-kernels %t.bc 3=spirv64 | FileCheck %s --check-prefix=OPENCL
// RUN: unit-kernels %t.bc 28=vulkan1.3 | FileCheck %s --check-prefix=FAILED
// OPENCL: status 0, 0 kernels
// FAILED: status 1, 0 kernels

global int calls = 7, zero;
constant sampler_t repeating = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

kernel void scale(global long *data, char shift, long factor, local int *tile) {
  tile[get_local_id(0)] = calls++ + zero++;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = (tile[0] * factor << shift) + get_work_dim() + get_global_size(0);
  printf("%d %ld", shift, factor);
}

__attribute__((reqd_work_group_size(8, 4, 1), intel_reqd_sub_group_size(8))) kernel void
paint(read_only image3d_t from, sampler_t sampler, write_only image2d_t to) {
  float4 texel = read_imagef(from, sampler, (float4)1) + read_imagef(from, repeating, (float4)1);
  write_imagef(to, (int2)get_image_channel_order(to), texel);
}

// CHECK:      status 0, 2 kernels
// CHECK-NEXT: scale: push_constant_bytes=16 variable_set=2 variable_bytes=8 printf_set=3
// CHECK-NEXT:   launch: local_size_ids=0,1,2 global_offset_ids=3,4,5 work_dim_id=6
// CHECK-NEXT:   data: buffer set=1 binding=0
// CHECK-NEXT:   shift: pushed offset=0 size=1
// CHECK-NEXT:   factor: pushed offset=8 size=8
// CHECK-NEXT:   tile: local size_id=7
// CHECK-NEXT:   sampler 0x27
// CHECK-NEXT:   variable calls: 0+4 starts with 7
// CHECK-NEXT:   variable zero: 4+4 starts with 0
// CHECK-NEXT:   format '%d %lld' 4 8
// CHECK-NEXT: paint: push_constant_bytes=8 variable_set=2 variable_bytes=8 subgroup_size=8 required_local_size=8,4,1
// CHECK-NEXT:   launch: local_size_ids=0,1,2 global_offset_ids=3,4,5 work_dim_id=6
// CHECK-NEXT:   from: sampled set=1 binding=0
// CHECK-NEXT:   sampler: sampler set=1 binding=1 mask_offset=0
// CHECK-NEXT:   to: storage set=1 binding=2 channel_order_offset=4
// CHECK-NEXT:   sampler 0x27
// CHECK-NEXT:   variable calls: 0+4 starts with 7
// CHECK-NEXT:   variable zero: 4+4 starts with 0

// OTHER:      scale: push_constant_bytes=24 variable_set=2 variable_bytes=8 printf_set=3
// OTHER-NEXT:   launch: local_size_ids=0,1,2 work_dim_id=3 first_id_offset=0 global_size_offset=12
// OTHER-NEXT:   data: uniform address set=1 binding=0 offset=0 size=8
// OTHER-NEXT:   shift: uniform set=1 binding=0 offset=8 size=1

// STORED: scale: push_constant_bytes=0 variable_set=2 variable_bytes=8 printf_set=3
// STORED:   factor: stored set=1 binding=1 offset=8 size=8
