; The host gives a local argument its size in bytes, which is rounded up to whole elements.
; RUN: llspv %s -o %t.spv && spirv-dis %t.spv | FileCheck %s
target triple = "spirv1.6-unknown-vulkan1.3-compute"

; CHECK: OpDecorate %tile_bytes SpecId 3
; CHECK: [[PADDED:%.*]] = OpSpecConstantOp %uint IAdd %tile_bytes %uint_7
; CHECK: [[LENGTH:%.*]] = OpSpecConstantOp %uint UDiv [[PADDED]] %uint_8
; CHECK: OpTypeArray %v2float [[LENGTH]]
define spir_kernel void @k(ptr addrspace(3) %tile) {
  store volatile <2 x float> zeroinitializer, ptr addrspace(3) %tile
  ret void
}
