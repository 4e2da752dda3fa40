; Lavapipe gives an invocation 65,535 rounds for all its loops together, and after that leaves each loop at once.
; So a last loop, which counts words[1] down to zero, shows whether the program was cut short.
define void @run() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %checksum = call i32 @program()
  %words = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %words, i32 0)
  %second = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %words, i32 1)
  store i32 %checksum, ptr addrspace(11) %first
  br label %count
count:
  %old = atomicrmw sub ptr addrspace(11) %second, i32 1 monotonic
  %more = icmp ugt i32 %old, 1
  br i1 %more, label %count, label %done
done:
  ret void
}
