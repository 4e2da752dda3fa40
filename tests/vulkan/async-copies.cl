// Asynchronous copies, events and prefetch in a kernel on Vulkan.
// DEFINE: %{vulkan} = --target=spirv1.6-vulkan1.3-compute
// DEFINE: %{run} = spirv-val --target-env vulkan1.3 %t.spv && run-vulkan %t.spv script=%s | FileCheck %s
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc && llspv %t.bc %{vulkan} -o %t.spv && %{run}
// RUN: %clang-cl -cl-std=CL1.2 -O0 --target=spir %s -o %t.0.bc && llspv %t.0.bc %{vulkan} -o %t.spv && %{run}
// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.0.bc && llspv %t.0.bc -o %t.kernel.spv
// RUN: llspv %t.kernel.spv %{vulkan} -o %t.spv && %{run}

// Seven elements among four work-items, in two dimensions.
// LAUNCH: entry=reverse spec=0:u32:2 spec=1:u32:2 0=in:f32:1,2,3,4,5,6,7 1=out:f32:7 push=u32:7
// CHECK: reverse[1]: 7 6 5 4 3 2 1
kernel void reverse(global const float *in, global float *out, uint n) {
  local float tile[8], reversed[8];
  prefetch(in, n);
  event_t event = async_work_group_copy(tile, in, n, 0);
  wait_group_events(1, &event);
  for (uint i = get_local_id(0) + 2 * get_local_id(1); i < n; i += 4) reversed[i] = tile[n - 1 - i];
  barrier(CLK_LOCAL_MEM_FENCE);
  event = async_work_group_copy(out, reversed, n, 0);
  wait_group_events(1, &event);
}

// The stride is that of global memory, either way. Neighbours' bytes share a word.
// LAUNCH: entry=strided spec=0:u32:8 0=in:u8:1,2,3,4,5,6,7,8 1=inout:u8:0,0,0,0,0,0,0,0,0,0,0,0 push=u32:2
// CHECK: strided[1]: 1 2 0 3 4 0 5 6 0 7 8 0
kernel void strided(global const uchar *in, global uchar *out, uint count) {
  local uchar tiles[2][4];
  event_t events[2];
  for (uint i = 0; i < count; i++) events[i] = async_work_group_strided_copy(tiles[i], in + i, 4, 2, 0);
  wait_group_events(count, events);
  event_t shared = 0;
  for (uint i = 0; i < count; i++) shared = async_work_group_strided_copy(out + i, tiles[i], 4, 3, shared);
  wait_group_events(1, &shared);
}

// A vector of three is copied as one of four, and a copy may be empty.
// LAUNCH: entry=triples spec=0:u32:3 0=in:i32:1,2,3,4,5,6,7,8 1=out:i32:8 push=u32:0
// CHECK: triples[1]: 1 2 3 4 5 6 7 8
void finish(event_t event) { wait_group_events(1, &event); }
kernel void triples(global const int3 *in, global int3 *out, uint none) {
  local int3 tile[2];
  finish(async_work_group_copy(tile, in, 2, 0));
  finish(async_work_group_copy(tile, in + 1, none, 0));
  finish(async_work_group_copy(out, tile, 2, 0));
}
