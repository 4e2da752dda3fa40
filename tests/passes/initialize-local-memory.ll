; The kernel stores a local variable's initialiser.
; RUN: llspv --passes=declare-kernels,initialize-local-memory %s | FileCheck %s
target triple = "spirv64"

@shared = internal addrspace(3) global i32 7
; CHECK: store i32 7, ptr addrspace(3) @shared
; CHECK: OpControlBarrier
define spir_kernel void @k() {
  %x = load volatile i32, ptr addrspace(3) @shared
  ret void
}
