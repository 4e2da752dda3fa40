; The translator's helper becomes the intrinsic again.
; RUN: llspv --passes=restore-intrinsics %s | FileCheck %s
lowered

; CHECK: call i32 @llvm.bswap.i32(i32 %x)
define i32 @f(i32 %x) {
  %r = call i32 @spirv.llvm_bswap_i32(i32 %x)
  ret i32 %r
}
define internal i32 @spirv.llvm_bswap_i32(i32 %x) {
  ret i32 %x
}
