; The root of a negative number is chosen, not computed.
; RUN: llspv --passes=select-operations,guard-float-domains %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK: Sqrt(float %x)
; CHECK: select {{.*}} float 0x7FF8000000000000
define float @f(float %x) {
  %r = call float @llvm.sqrt.f32(float %x)
  ret float %r
}
