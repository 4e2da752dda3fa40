; Beside a kernel, a constructor runs at compile time.
; RUN: llspv --passes=resolve-aliases,adopt-kernels,choose-entry-points,evaluate-kernel-constructors %s | FileCheck %s
target triple = "spirv1.6-unknown-vulkan1.3-compute"

; CHECK-NOT: llvm.global_ctors
; CHECK: @g = internal addrspace(1) global i32 7
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @set, ptr null }]
@g = addrspace(1) global i32 0

define internal void @set() {
  store i32 7, ptr addrspace(1) @g
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) @g
  store i32 %x, ptr addrspace(1) %out
  ret void
}
