; A constant expression that LLVM lacks becomes an instruction.
; RUN: llspv --passes=expand-address-arithmetic %s | FileCheck %s
lowered

@g = addrspace(1) global i32 0
; CHECK: [[REST:%.*]] = urem i64 {{.*}}, 16
; CHECK-NEXT: ret i64 [[REST]]
define i64 @f() {
  ret i64 urem (i64 ptrtoint (ptr addrspace(1) @g to i64), i64 16)
}
