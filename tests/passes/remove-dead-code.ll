; What only dead code uses goes with it.
; RUN: llspv --passes=remove-dead-code %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK-NOT: @unused
; CHECK: ret void
@unused = internal addrspace(10) global i32 0
define void @f() {
  %x = load i32, ptr addrspace(10) @unused
  ret void
}
