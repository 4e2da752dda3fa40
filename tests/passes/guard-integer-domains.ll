; Vulkan has no remainder of a negative number.
; RUN: llspv --passes=guard-integer-domains %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK: [[QUOTIENT:%.*]] = sdiv i32 %x, %y
; CHECK-NEXT: [[MULTIPLE:%.*]] = mul i32 [[QUOTIENT]], %y
; CHECK-NEXT: sub i32 %x, [[MULTIPLE]]
define i32 @f(i32 %x, i32 %y) {
  %r = srem i32 %x, %y
  ret i32 %r
}
