; An output stays in the interface, whatever becomes of its store.
; RUN: llspv --passes=choose-entry-points,lower-extensions,keep-stage-outputs %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3"

@color = external hidden addrspace(8) global float, !spirv.Decorations !{!{i32 30, i32 0}}
; CHECK: entry_point Vertex "main" interface(ptr addrspace(8) @color)
define void @main() "hlsl.shader"="vertex" {
  store float undef, ptr addrspace(8) @color
  ret void
}
