// The padding of a variable with an initialiser is zero, and a copy of a union carries it.
// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.bc && llspv %t.bc --target=spirv1.6-vulkan1.3-compute -o %t.spv
// RUN: run-vulkan %t.spv entry=clear 0=inout:u8:1..16 push=u32:1 | FileCheck %s
// CHECK: clear[0]: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
typedef union Cell {
  struct {
    uchar tag;
    uint value;
  } tagged;
  uchar bytes[8];
} Cell;
global Cell empty;

kernel void clear(global Cell *cells, uint which) {
  Cell own[2] = {cells[0], cells[1]};
  own[which] = empty;
  cells[0] = own[1];
  cells[1] = empty;
}
