// The functions of workgroups and sub-groups in a kernel on Vulkan. Each work-item works its results out serially too,
// and a kernel gives a count of the work-items that agree.
// DEFINE: %{vulkan} = --target=spirv1.6-vulkan1.3-compute
// DEFINE: %{run} = spirv-val --target-env vulkan1.3 %t.spv && run-vulkan %t.spv script=%s | FileCheck %s
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc && llspv %t.bc %{vulkan} -o %t.spv && %{run}
// RUN: %clang-cl -cl-std=CL2.0 -O0 --target=spir %s -o %t.0.bc
// RUN: llspv %t.0.bc %{vulkan} --avoid-capability=Int64,Float16 -o %t.spv && %{run}
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define ADD(a, b) ((a) + (b))
#define SCANS(kernel_name, T, name, combine, identity, value)                                 \
  T kernel_name##_value(int i) { return value; }                                              \
  kernel void kernel_name(global int *agreeing) {                                             \
    int id = get_local_linear_id(), count = get_local_size(0) * get_local_size(1);            \
    T x = kernel_name##_value(id), before = identity, all = identity;                         \
    for (int i = 0; i < count; i++) {                                                         \
      if (i == id) before = all;                                                              \
      all = combine(all, kernel_name##_value(i));                                             \
    }                                                                                         \
    atomic_add(agreeing, (work_group_reduce_##name(x) == all) &                               \
                             (work_group_scan_inclusive_##name(x) == combine(before, x)) &    \
                             (work_group_scan_exclusive_##name(x) == before));                \
  }

// Workgroups of one work-item, of less than one turn, of one exactly, and of two and a bit.
// LAUNCH: entry=sums 0=inout:i32:0
// LAUNCH: entry=sums groups=2 spec=0:u32:7 spec=1:u32:3 0=inout:i32:0
// LAUNCH: entry=sums spec=0:u32:256 0=inout:i32:0
// LAUNCH: entry=sums spec=0:u32:171 spec=1:u32:3 0=inout:i32:0
// CHECK: sums[0]: 1{{$}}
// CHECK: sums[0]: 42
// CHECK: sums[0]: 256
// CHECK: sums[0]: 513
SCANS(sums, int, add, ADD, 0, i * i - 99)

// LAUNCH: entry=longs spec=0:u32:300 0=inout:i32:0
// LAUNCH: entry=unsigned_words spec=0:u32:9 0=inout:i32:0
// LAUNCH: entry=doubles spec=0:u32:11 0=inout:i32:0
// LAUNCH: entry=halves spec=0:u32:13 0=inout:i32:0
// CHECK: longs[0]: 300
// CHECK: unsigned_words[0]: 9
// CHECK: doubles[0]: 11
// CHECK: halves[0]: 13
SCANS(longs, long, max, max, LONG_MIN, (long)(i * 37 % 101 + i - 200) << 30)
SCANS(unsigned_words, uint, min, min, UINT_MAX, 3 - i * 5 % 7)
SCANS(doubles, double, min, fmin, INFINITY, 1 + 0x1p-40 * (i * 3 % 7 - i))
SCANS(halves, half, add, ADD, 0, i - 2.5f)

// LAUNCH: entry=votes spec=0:u32:2 spec=1:u32:3 spec=2:u32:2 0=out:i32:7
// CHECK: votes[0]: 1 0 1 0 1 5 11
__attribute__((noinline)) int any_is(int id) { return work_group_any(get_local_linear_id() == id); }
kernel void votes(global int *out) {
  int id = get_local_linear_id();
  int results[] = {!!work_group_all(id + 1), !!work_group_all(id), !!any_is(11), !!any_is(12), work_group_broadcast(id, 1),
                   work_group_broadcast((float)id, 1, 2, 0), work_group_broadcast((long)id << 32, 1, 2, 1) >> 32};
  if (id < 7) out[id] = results[id];
}

// The last sub-group is short, and a branch does not change its size.
// LAUNCH: entry=sizes spec=0:u32:67 0=inout:i32:0,0
// CHECK: sizes[0]: 67 67
kernel void sizes(global int *out) {
  if (get_sub_group_local_id() == 0) atomic_add(out, get_sub_group_size());
  atomic_add(out + 1, get_enqueued_num_sub_groups() == get_num_sub_groups());
}

// Sub-groups of any size that divides 64.
// LAUNCH: entry=shuffles spec=0:u32:64 0=inout:i32:0 1=out:u32:128
// CHECK: shuffles[0]: 64
#define BUILTIN __attribute__((overloadable, convergent))
BUILTIN int sub_group_rotate(int, int), sub_group_clustered_rotate(int, int, uint), intel_sub_group_shuffle(int, uint),
    intel_sub_group_shuffle_down(int, int, uint), intel_sub_group_shuffle_up(int, int, uint);
BUILTIN int8 intel_sub_group_shuffle_xor(int8, uint);
BUILTIN uint2 intel_sub_group_block_read2(const global uint *);
BUILTIN void intel_sub_group_block_write2(global uint *, uint2);
kernel void shuffles(global int *agreeing, global uint *blocks) {
  int id = get_sub_group_local_id(), size = get_max_sub_group_size();
  global uint *block = blocks + 2 * size * get_sub_group_id();
  intel_sub_group_block_write2(block, (uint2)(id, id + size));
  barrier(CLK_GLOBAL_MEM_FENCE);
  uint2 pair = intel_sub_group_block_read2(block);
  atomic_add(agreeing, (intel_sub_group_shuffle(id, size - 1 - id) == size - 1 - id) &
                           (intel_sub_group_shuffle_xor((int8)id, 1).s7 == (id ^ 1)) &
                           (intel_sub_group_shuffle_down(id, id + size, 3) == id + 3) &
                           (intel_sub_group_shuffle_up(id - size, id, 3) == id - 3) &
                           (sub_group_rotate(id, 3) == (id + 3) % size) &
                           (sub_group_clustered_rotate(id, 1, 2) == (id ^ 1)) & (block[size + 1] == size + 1) &
                           (pair.x == id) & (pair.y == id + size));
}

// The extensions' operations, and a split barrier.
// LAUNCH: entry=others spec=0:u32:4 0=out:i32:16
// CHECK: others[0]: 1 2 6 24 -1 1 0 0 0 1 1 0 2 3 4 1
BUILTIN int work_group_scan_inclusive_mul(int), work_group_scan_exclusive_and(int),
    work_group_scan_inclusive_logical_xor(int);
BUILTIN void intel_work_group_barrier_arrive(uint), intel_work_group_barrier_wait(uint);
kernel void others(global int *out) {
  local int ring[4];
  int id = get_local_id(0);
  ring[id] = id + 1;
  intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE);
  out[id] = work_group_scan_inclusive_mul(id + 1);
  out[4 + id] = work_group_scan_exclusive_and(id + 1);
  out[8 + id] = !!work_group_scan_inclusive_logical_xor(id & 1);
  intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE);
  out[12 + id] = ring[(id + 1) % 4];
}

// A short workgroup of a launch whose others have 65 by 2 work-items.
// RUN: llspv %t.bc %{vulkan} --entry=enqueued --non-uniform-groups -o %t.spv
// RUN: run-vulkan %t.spv entry=enqueued 0=out:i32:1 push=u32:65,2,1 | FileCheck %s --check-prefix=ENQUEUED
// ENQUEUED: enqueued[0]: 1
kernel void enqueued(global int *out) { *out = get_enqueued_num_sub_groups() == 129 / get_max_sub_group_size() + 1; }

// RUN: llspv %t.bc %{vulkan} --entry=fixed --reflect | FileCheck %s --check-prefix=FIXED
// FIXED: "subgroup_size": 8
__attribute__((intel_reqd_sub_group_size(8))) kernel void fixed(global uint *out) { *out = get_max_sub_group_size(); }
