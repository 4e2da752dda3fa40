; A memory scope that the stage lacks becomes a wider one. Device is 1, Workgroup 2 and Subgroup 3.
; RUN: llspv %s -o %t.spv
; RUN: spirv-val --target-env vulkan1.3 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s

target triple = "spirv1.6-unknown-vulkan1.3-library"

; CHECK-LABEL: %pixel = OpFunction
; CHECK:       OpAtomicIAdd %uint %{{[0-9]+}} %uint_1 %
; CHECK:       OpAtomicOr %uint %{{[0-9]+}} %uint_1 %
; CHECK:       OpMemoryBarrier %uint_1 %
define void @pixel() "hlsl.shader"="pixel" {
  %place = call ptr addrspace(11) @element(i32 0)
  atomicrmw add ptr addrspace(11) %place, i32 5 syncscope("workgroup") monotonic
  atomicrmw or ptr addrspace(11) %place, i32 5 syncscope("subgroup") monotonic
  fence syncscope("workgroup") acq_rel
  ret void
}

; CHECK-LABEL: %no_waves = OpFunction
; CHECK:       OpAtomicIAdd %uint %{{[0-9]+}} %uint_2 %
; CHECK:       OpMemoryBarrier %uint_2 %
define void @no_waves() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  %place = call ptr addrspace(11) @element(i32 0)
  atomicrmw add ptr addrspace(11) %place, i32 5 syncscope("subgroup") monotonic
  fence syncscope("subgroup") acq_rel
  ret void
}

; CHECK-LABEL: %waves = OpFunction
; CHECK:       OpAtomicIAdd %uint %{{[0-9]+}} %uint_3 %
define void @waves() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  %place = call ptr addrspace(11) @element(i32 0)
  %count = call i32 @llvm.spv.wave.reduce.sum.i32(i32 1)
  atomicrmw add ptr addrspace(11) %place, i32 %count syncscope("subgroup") monotonic
  ret void
}

define internal ptr addrspace(11) @element(i32 %index) {
  %buffer = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %place = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer, i32 %index)
  ret ptr addrspace(11) %place
}
