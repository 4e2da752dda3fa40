; A variable moves to the entry block, with its count in its type.
; RUN: llspv --passes=place-allocas %s | FileCheck %s
target triple = "spirv64"

; CHECK: entry:
; CHECK-NEXT: %v = alloca [4 x i32]
define void @f() {
entry:
  br label %later
later:
  %v = alloca i32, i32 4
  ret void
}
