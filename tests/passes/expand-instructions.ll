; A shader gets plain IR for an instruction that only OpenCL has.
; RUN: llspv --passes=lower-builtins,expand-instructions %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK-NOT: extinst
; CHECK: mul i32 %x, %y
define i32 @f(i32 %x, i32 %y) {
  %r = call i32 @_Z5mul24ii(i32 %x, i32 %y)
  ret i32 %r
}
declare i32 @_Z5mul24ii(i32, i32)
