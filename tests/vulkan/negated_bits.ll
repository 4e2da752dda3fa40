; The bits of a negation are its operand's, but for the sign, even on a device that flushes subnormal numbers.
; RUN: llspv %s -o %t.spv && run-vulkan %t.spv entry=main 0=inout:x32:1 | FileCheck %s
; RUN: spirv-dis %t.spv | not grep OpFNegate
; CHECK: main[0]: 80000001
target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %place = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer, i32 0)
  %bits = load i32, ptr addrspace(11) %place
  %x = bitcast i32 %bits to float
  %negated = fneg float %x
  %result = bitcast float %negated to i32
  store i32 %result, ptr addrspace(11) %place
  ret void
}
