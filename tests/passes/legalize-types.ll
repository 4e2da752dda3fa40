; An odd integer is computed in a wider one.
; RUN: llspv --passes=legalize-types %s | FileCheck %s
target triple = "spirv64"

; CHECK: [[SUM:%.*]] = add i32
; CHECK-NEXT: and i32 [[SUM]], 16777215
define i24 @f(i24 %x, i24 %y) {
  %r = add i24 %x, %y
  ret i24 %r
}
