; What a constructor stores becomes the initialiser.
; RUN: llspv --passes=evaluate-constructors %s | FileCheck %s
target triple = "spirv64"

; CHECK: @g = addrspace(1) global i32 7
@g = addrspace(1) global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @init, ptr null }]
define internal void @init() {
  store i32 7, ptr addrspace(1) @g
  ret void
}
