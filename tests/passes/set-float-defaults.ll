; A default that allows nothing replaces ContractionOff.
; RUN: llspv --passes=declare-kernels,restrict-contraction,set-float-defaults --ext=+SPV_KHR_float_controls2 %s | FileCheck %s
target triple = "spirv64"

; CHECK: modes(FPFastMathDefault type float i32 0)
define spir_kernel void @k(float %a, ptr addrspace(1) %p) {
  %square = fmul float %a, %a
  %r = fadd float %square, %a
  store float %r, ptr addrspace(1) %p
  ret void
}
