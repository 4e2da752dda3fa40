; HIP's driver allows every extension, but only SPIR-V 1.1, where a call's alias scope would need one of HLSL's.
; RUN: llvm-spirv %s --spirv-ext=+all --spirv-max-version=1.1 -o - | spirv-dis | not grep 'GOOGLE\|OpDecorateId'
; RUN: llvm-spirv %s --spirv-ext=+all --spirv-max-version=1.2 -o - | spirv-dis | grep 'OpDecorateId .* NoAliasINTEL'
target triple = "spirv64"

declare void @f()

define spir_kernel void @k() {
  call void @f(), !noalias !{!1}
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
