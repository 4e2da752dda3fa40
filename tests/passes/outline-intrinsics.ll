; The translator's profile has a named helper for some intrinsics.
; RUN: llspv --passes=outline-intrinsics --profile=llvm-spirv %s | FileCheck %s
target triple = "spirv64"

; CHECK: call {{.*}}@spirv.llvm_bswap_i32(i32 %x)
define i32 @f(i32 %x) {
  %r = call i32 @llvm.bswap.i32(i32 %x)
  ret i32 %r
}
