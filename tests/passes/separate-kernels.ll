; An entry point becomes a kernel.
; RUN: llspv --passes=separate-kernels %s | FileCheck %s
lowered

; CHECK: define spir_kernel void @k()
define internal spir_func void @k() entry_point Kernel "k" {
  ret void
}
