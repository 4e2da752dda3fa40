; An export calls the constructors, once.
; RUN: llspv --passes=call-constructors %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @init, ptr null }]
; CHECK-NOT: global_ctors
; CHECK: define void @exported()
; CHECK: call void @init()
define void @exported() {
  ret void
}
define internal void @init() {
  ret void
}
