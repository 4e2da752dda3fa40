; A lane's index needs no 64 bits.
; RUN: llspv --passes=narrow-lane-indices %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK: extractelement <4 x float> %v, i32 %i
define float @f(<4 x float> %v, i32 %i) {
  %wide = zext i32 %i to i64
  %r = extractelement <4 x float> %v, i64 %wide
  ret float %r
}
