// A table with more elements than an instruction has words.
// RUN: %clang-cl -O1 %s -o %t.bc && llspv %t.bc -o %t.spv && spirv-val %t.spv
// RUN: run-opencl %t.spv kernel=look_up global=5 inout:i32:0,65531,65532,69999,70000 | FileCheck %s
// CHECK: look_up[0]: 1 2 3 4 5

constant struct {
  short before;
  ushort entries[70000], after;
} table = {9, {[0] = 1, [65531] = 2, [65532] = 3, [69999] = 4}, 5};

kernel void look_up(global int *indices) {
  global int *index = indices + get_global_id(0);
  *index = ((constant ushort *)&table)[*index + 1];
}
