; The words of a double are read with no 64-bit integer.
; RUN: llspv %s -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv && spirv-dis %t.spv | not grep Int64
; RUN: run-vulkan %t.spv entry=main 0=in:u32:1,2,3,4,5,6,7,8 1=out:u32:6 | FileCheck %s
; CHECK: main[1]: 3 4 5 6 7 8
target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %doubles = call target("spirv.VulkanBuffer", [0 x <4 x double>], 12, 0) @llvm.spv.resource.handlefrombinding.in(i32 0, i32 0, i32 1, i32 0, ptr null)
  %words = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.out(i32 0, i32 1, i32 1, i32 0, ptr null)
  %in = call ptr addrspace(11) @llvm.spv.resource.getpointer.in(target("spirv.VulkanBuffer", [0 x <4 x double>], 12, 0) %doubles, i32 0)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer.out(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %words, i32 0)
  %second = getelementptr double, ptr addrspace(11) %in, i32 1
  %middle = load <4 x i32>, ptr addrspace(11) %second, align 8
  store <4 x i32> %middle, ptr addrspace(11) %out, align 4
  %fourth = getelementptr double, ptr addrspace(11) %in, i32 3
  %last = load <2 x i32>, ptr addrspace(11) %fourth
  %later = getelementptr i32, ptr addrspace(11) %out, i32 4
  store <2 x i32> %last, ptr addrspace(11) %later, align 4
  ret void
}
