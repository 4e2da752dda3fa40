; A pixel shader's integer input is not interpolated.
; RUN: llspv --passes=choose-entry-points,lower-extensions,settle-stage-variables %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3"

; CHECK: @index = {{.*}} decorated(Flat, Location 0)
@index = external hidden addrspace(7) global i32, !spirv.Decorations !{!{i32 30, i32 0}}
define void @main() "hlsl.shader"="pixel" {
  %x = load i32, ptr addrspace(7) @index
  ret void
}
