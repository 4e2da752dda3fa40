"""Prints a shader in which each of N steps may fail, and then undoes itself and those before it."""

import sys

BUFFER = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'
steps = int(sys.argv[1])
print(f"""target triple = "spirv1.6-unknown-vulkan1.3-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {{
  %buffer = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} %buffer, i32 %id)
  %x = load i32, ptr addrspace(11) %word
  br label %step0""")
for i in range(steps):
    print(f"step{i}: %fails{i} = icmp eq i32 %x, {i}\n  br i1 %fails{i}, label %undo{i}, label %step{i + 1}")
    print(f"undo{i}: %old{i} = atomicrmw add ptr addrspace(11) %word, i32 1000 monotonic")
    print(f"  br label %undo{i - 1}" if i else "  ret void")
print(f"step{steps}: br label %undo{steps - 1}\n}}")
