; A global leaves the private space, and a cast takes its place.
; RUN: llspv --passes=move-globals %s | FileCheck %s
target triple = "spirv64"

; CHECK: @g = addrspace(1) global i32 0
; CHECK: load i32, ptr addrspacecast (ptr addrspace(1) @g to ptr)
@g = global i32 0
define i32 @f() {
  %x = load i32, ptr @g
  ret i32 %x
}
