; An intrinsic that the target lacks becomes plain IR.
; RUN: llspv --passes=expand-operations %s | FileCheck %s
target triple = "spirv64"

; CHECK-DAG: shl i16 %x, 8
; CHECK-DAG: lshr i16 %x, 8
; CHECK: or i16
define i16 @f(i16 %x) {
  %r = call i16 @llvm.bswap.i16(i16 %x)
  ret i16 %r
}
