; A kernel's variables become values if the option asks.
; RUN: llspv --passes=promote-allocas-on-request --promote-allocas %s | FileCheck %s
target triple = "spirv64"

; CHECK-NOT: alloca
; CHECK: ret i32 %x
define i32 @f(i32 %x) {
  %v = alloca i32
  store i32 %x, ptr %v
  %r = load i32, ptr %v
  ret i32 %r
}
