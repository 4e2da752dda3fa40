; A trap returns from the kernel.
; RUN: llspv --passes=declare-kernels,lower-traps %s | FileCheck %s
target triple = "spirv64"

; CHECK: entry_point
; CHECK-NEXT: ret void
define spir_kernel void @k() {
  call void @llvm.trap()
  unreachable
}
