; A call of another type than its callee's converts its arguments.
; RUN: llspv --passes=adapt-calls %s | FileCheck %s
target triple = "spirv64"

; CHECK: %[[NARROW:.*]] = trunc i64 %wide to i32
; CHECK-NEXT: call i32 @same(i32 %[[NARROW]])
define i32 @caller(i64 %wide) {
  %r = call i32 @same(i64 %wide, i8 0)
  ret i32 %r
}

define i32 @same(i32 %x) { ret i32 %x }
