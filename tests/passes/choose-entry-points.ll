; A function with a stage becomes an entry point.
; RUN: llspv --passes=choose-entry-points %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3"

; CHECK: entry_point GLCompute "main" modes(LocalSize 8 4 1)
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  ret void
}
