; A constant expression becomes an instruction.
; RUN: llspv --passes=expand-constant-expressions %s | FileCheck %s
target triple = "spirv64"

@g = addrspace(1) global i32 0
; CHECK: [[ADDRESS:%.*]] = ptrtoint ptr addrspace(1) @g to i64
; CHECK-NEXT: ret i64 [[ADDRESS]]
define i64 @f() {
  ret i64 ptrtoint (ptr addrspace(1) @g to i64)
}
