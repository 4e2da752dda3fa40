; A kernel's image has no texel type.
; RUN: llspv --passes=settle-image-types %s | FileCheck %s
target triple = "spirv64"

; CHECK: @f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2)
define void @f(target("spirv.Image", i64, 1, 0, 0, 0, 0, 0, 2) %image) {
  ret void
}
