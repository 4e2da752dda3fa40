; An inexact conversion must round to nearest.
; RUN: llspv --passes=choose-entry-points,request-rounding %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3"

@x = internal addrspace(3) global i32 undef
; CHECK: modes(RoundingModeRTE 32,
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %i = load i32, ptr addrspace(3) @x
  %f = sitofp i32 %i to float
  store float %f, ptr addrspace(3) @x
  ret void
}
