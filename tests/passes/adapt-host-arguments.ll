; A kernel takes a byte for a bool.
; RUN: llspv --passes=declare-kernels,adapt-host-arguments %s | FileCheck %s
target triple = "spirv64"

; CHECK: @k(i8 %on)
; CHECK-NEXT: trunc i8 %on to i1
define spir_kernel void @k(i1 %on) {
  ret void
}
