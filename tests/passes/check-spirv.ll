; A mode that does not suit its entry point is refused. tests/mutation has the rest.
; RUN: not llspv --passes=declare-kernels,lower-extensions,check-spirv %s 2>&1 | FileCheck %s
target triple = "spirv64"

; CHECK: error: in function 'k': a kernel cannot have the execution mode DepthLess
define spir_kernel void @k() {
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 15}
