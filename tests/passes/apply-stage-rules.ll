; A shader that writes the depth says so.
; RUN: llspv --passes=choose-entry-points,lower-extensions,apply-stage-rules %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3"

@depth = external hidden addrspace(8) global float, !spirv.Decorations !{!{i32 11, i32 22}}
; CHECK: modes(DepthReplacing,
define void @main() "hlsl.shader"="pixel" {
  store float 0.5, ptr addrspace(8) @depth
  ret void
}
