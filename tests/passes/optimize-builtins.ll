; With -O1, two calls of a builtin share one instruction.
; RUN: llspv --passes=lower-builtins,optimize-builtins -O1 %s | FileCheck %s
target triple = "spirv64"

declare spir_func float @_Z3sinf(float)

; CHECK: define
; CHECK-NEXT: %a = extinst
; CHECK-NEXT: fadd float %a, %a
define float @f(float %x) {
  %a = call spir_func float @_Z3sinf(float %x)
  %b = call spir_func float @_Z3sinf(float %x)
  %sum = fadd float %a, %b
  ret float %sum
}
