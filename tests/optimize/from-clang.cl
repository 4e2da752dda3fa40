// What clang -O0 writes gives the same values with -O1, on both targets, and keeps its debug information.
// RUN: %clang-cl -O0 -g %s -o %t.bc
// RUN: llspv -O1 -g --entry=k %t.bc -o %t.spv && spirv-val %t.spv
// RUN: run-opencl %t.spv kernel=k global=4 local=4 inout:u32:1,2,3,40 | FileCheck %s
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=CODE --implicit-check-not=OpFunctionCall --implicit-check-not=DontInline
// RUN: llspv -O1 -g --target=spirv1.6-vulkan1.3-compute %t.bc -o %t.vk.spv && spirv-val --target-env vulkan1.3 %t.vk.spv
// RUN: run-vulkan %t.vk.spv entry=k 0=inout:u32:1,2,3,40 | FileCheck %s
// CHECK: k[0]: 23 16 9 7
// CODE-DAG: DebugInlinedAt
// CODE-DAG: DebugValue
// CODE-DAG: OpControlBarrier

typedef struct { uint low, high; } Range;

static uint limit(Range range, uint x) { return x < range.low ? range.low : x > range.high ? range.high : x; }

static void exchange(local uint *shared, uint i, uint *x) {
  shared[i] = *x;
  barrier(CLK_LOCAL_MEM_FENCE);
  *x = shared[3 - i];
}

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void k(global uint *data) {
  local uint shared[4];
  Range range = {2, 10};
  uint i = get_local_id(0), x = limit(range, data[i]), sum = 0;
  exchange(shared, i, &x);
  for (uint j = 0; j < 2; j++) sum += x;
  data[i] = sum + (i == 1 || i == 2 ? 15 - 5 * i : 3);
}
