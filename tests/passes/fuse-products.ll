; A product and a sum that may be fused are.
; RUN: llspv --passes=fuse-products %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK: Fma(float %a, float %b, float %c)
define float @f(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %r = fadd contract float %product, %c
  ret float %r
}
