; A product without `contract` forbids fusing in its kernel.
; RUN: llspv --passes=declare-kernels,restrict-contraction %s | FileCheck %s
target triple = "spirv64"

; CHECK: entry_point Kernel "k" modes(ContractionOff)
define spir_kernel void @k(float %a, ptr addrspace(1) %p) {
  %square = fmul float %a, %a
  %r = fadd float %square, %a
  store float %r, ptr addrspace(1) %p
  ret void
}
