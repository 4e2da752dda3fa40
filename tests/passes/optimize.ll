; With -O1, a variable becomes a value, a small function is inlined, and the result folds.
; RUN: llspv --passes=optimize -O1 %s | FileCheck %s
target triple = "spirv64"

; CHECK-NOT: @twice
; CHECK: define i32 @f
; CHECK-NEXT: ret i32 42
define internal i32 @twice(i32 %x) noinline optnone {
  %v = alloca i32
  store i32 %x, ptr %v
  %a = load i32, ptr %v
  %b = load i32, ptr %v
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @f() {
  %r = call i32 @twice(i32 21)
  ret i32 %r
}
