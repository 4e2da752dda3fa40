; A descriptor whose index may differ between invocations is NonUniform.
; RUN: llspv --passes=lower-memory,settle-divergent-indices %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

%Buffer = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
; CHECK: spirv OpAccessChain({{.*}} decorated(NonUniform)
define void @f(i32 %i) {
  %buffer = call %Buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 %i, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Buffer %buffer, i32 0)
  store i32 1, ptr addrspace(11) %p
  ret void
}
