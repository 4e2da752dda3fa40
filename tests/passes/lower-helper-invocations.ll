; Without demotion, discard becomes OpKill, whose number is 252.
; RUN: llspv --passes=choose-entry-points,lower-builtins,lower-helper-invocations --target=spirv-unknown-vulkan1.1-pixel --ext=-all %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3"

; CHECK: unreachable 252
define void @main() "hlsl.shader"="pixel" {
  call void @llvm.spv.discard()
  ret void
}
