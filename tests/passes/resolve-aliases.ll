; An alias gives way to what it names.
; RUN: llspv --passes=resolve-aliases %s | FileCheck %s
target triple = "spirv64"

@table = internal addrspace(1) global i32 7
@other = internal alias i32, ptr addrspace(1) @table
; CHECK-NOT: alias
; CHECK: load i32, ptr addrspace(1) @table
define i32 @f() {
  %x = load i32, ptr addrspace(1) @other
  ret i32 %x
}
