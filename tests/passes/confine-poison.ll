; An addition that may wrap unused loses nsw.
; RUN: llspv --passes=confine-poison %s | FileCheck %s
target triple = "spirv64"

; CHECK: %sum = add i32 %x, 1
define i32 @f(i32 %x, i1 %c) {
  %sum = add nsw i32 %x, 1
  %r = select i1 %c, i32 %sum, i32 0
  ret i32 %r
}
