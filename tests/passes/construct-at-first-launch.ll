; The first launch runs the constructors.
; RUN: llspv --passes=declare-kernels,construct-at-first-launch %s | FileCheck %s
target triple = "spirv64"

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @init, ptr null }]
declare void @init()
; CHECK: @k(
; CHECK-NEXT: call
; CHECK: cmpxchg
; CHECK: call {{.*}}@init()
define spir_kernel void @k(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  ret void
}
