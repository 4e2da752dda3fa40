; Stores what another input's function `program` gives for each invocation.
declare i32 @program(i32, i32)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %value = call i32 @program(i32 %id, i32 9)
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %place = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 %id)
  store i32 %value, ptr addrspace(11) %place
  ret void
}
