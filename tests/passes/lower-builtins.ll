; A call of a builtin is lowered, and its declaration goes.
; RUN: llspv --passes=lower-builtins %s | FileCheck %s
target triple = "spirv64"

; CHECK: %r = extinst OpenCL.std cbrt(float %x) to float
; CHECK-NOT: declare
define float @f(float %x) {
  %r = call float @_Z4cbrtf(float %x)
  ret float %r
}
declare float @_Z4cbrtf(float)
