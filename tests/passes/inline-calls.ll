; A function that takes a pointer is inlined.
; RUN: llspv --passes=inline-calls %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK-NOT: call
; CHECK: store i32 1, ptr %v
define void @f() {
  %v = alloca i32
  call void @set(ptr %v)
  ret void
}
define internal void @set(ptr %p) {
  store i32 1, ptr %p
  ret void
}
