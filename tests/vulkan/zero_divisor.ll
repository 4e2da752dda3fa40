; A division by a constant zero gives an infinity, and one of a constant zero has a sign, on lavapipe too.
; RUN: llspv %s -o %t.spv && run-vulkan %t.spv entry=main 0=inout:f64:3,-1,7,7 | FileCheck %s
; CHECK: main[0]: -inf inf 0 -0
target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %buffer = call target("spirv.VulkanBuffer", [0 x double], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %place = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x double], 12, 1) %buffer, i32 %id)
  %x = load double, ptr addrspace(11) %place
  %quotient = fdiv double %x, -0.0
  store double %quotient, ptr addrspace(11) %place
  %zero = fdiv double 0.0, %x
  %later = getelementptr double, ptr addrspace(11) %place, i32 2
  store double %zero, ptr addrspace(11) %later
  ret void
}
