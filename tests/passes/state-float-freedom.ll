; Only an operation with `reassoc` may be rearranged.
; RUN: llspv --passes=state-float-freedom %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK: %strict = fmul float %a, %a decorated(NoContraction)
; CHECK: %free = fadd fast float %strict, %a{{$}}
define float @f(float %a) {
  %strict = fmul float %a, %a
  %free = fadd fast float %strict, %a
  ret float %free
}
