; Arithmetic without fast-math flags needs infinities and NaNs.
; RUN: llspv --passes=choose-entry-points,preserve-special-values %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3"

@x = internal addrspace(3) global float undef
; CHECK: modes(SignedZeroInfNanPreserve 32,
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %a = load float, ptr addrspace(3) @x
  %square = fmul float %a, %a
  store float %square, ptr addrspace(3) @x
  ret void
}
