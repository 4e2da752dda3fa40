; A function of C's library is supplied only if no input defines it, and only for a call of C's type.
; RUN: llspv --passes=resolve-aliases,lower-runtime-calls %s | FileCheck %s
target triple = "spirv64"

declare void @abort()
declare float @cbrtf(float)
declare float @erf(float)
declare i32 @memcmp(i32, i32)

define i64 @strlen(ptr %text) {
  ret i64 0
}

; CHECK-LABEL: @f(
; CHECK-NEXT: cbrt{{.*}} %x
; CHECK-NEXT: call float @erf(
; CHECK-NEXT: call i32 @memcmp(
; CHECK-NEXT: call i64 @strlen(
; CHECK-NEXT: call void @llvm.trap()
define void @f(float %x, ptr %text) {
  %root = call float @cbrtf(float %x)
  %error = call float @erf(float %x)
  %order = call i32 @memcmp(i32 1, i32 2)
  %length = call i64 @strlen(ptr %text)
  call void @abort()
  ret void
}
