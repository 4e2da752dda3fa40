; Addresses follow the module's data layout, though a driver lays types out by SPIR-V's.
; RUN: llspv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: run-opencl %t.spv script=%s | FileCheck %s --match-full-lines

target datalayout = "e-i64:32-v96:32-v128:32"
target triple = "spirv64-unknown-unknown"

%tight = type {i32, i64, <3 x i32>, i32}
@constant = internal addrspace(2) constant %tight {i32 1, i64 2, <3 x i32> <i32 3, i32 4, i32 5>, i32 6}

; LAUNCH: kernel=tight inout:i32:9*14
; CHECK: tight[0]: 9 9 9 9 9 9 7 1 2 0 3 4 5 6
define spir_kernel void @tight(ptr addrspace(1) %out) {
  %value = load %tight, ptr addrspace(2) @constant
  %second = getelementptr %tight, ptr addrspace(1) %out, i32 1
  store %tight %value, ptr addrspace(1) %second
  %last = getelementptr %tight, ptr addrspace(1) %out, i32 0, i32 3
  store i32 7, ptr addrspace(1) %last
  ret void
}
