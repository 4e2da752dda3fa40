; With contraction off, no product may be fused.
; RUN: llspv --passes=apply-contraction-mode --fp-contract=off %s | FileCheck %s
target triple = "spirv64"

; CHECK: [[PRODUCT:%.*]] = fmul float %a, %b
; CHECK-NEXT: fadd float [[PRODUCT]], %c
define float @f(float %a, float %b, float %c) {
  %r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %r
}
