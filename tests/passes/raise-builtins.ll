; An instruction becomes a call of its builtin.
; RUN: llspv --passes=raise-builtins %s | FileCheck %s
lowered

; CHECK: %r = call spir_func float @_Z4cbrtf(float %x)
define float @f(float %x) {
  %r = extinst OpenCL.std cbrt(float %x) to float
  ret float %r
}
