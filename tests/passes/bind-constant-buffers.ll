; A constant buffer's member becomes an address in its buffer.
; RUN: llspv --passes=bind-constant-buffers %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

%Buffer = type target("spirv.VulkanBuffer", <{ float }>, 2, 0)
@buffer = internal global %Buffer poison
@scale = external hidden addrspace(12) global float
; CHECK: [[MEMBER:%.*]] = {{.*}}getpointer
; CHECK: load float, ptr addrspace(12) [[MEMBER]]
define float @f() {
  %handle = call %Buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store %Buffer %handle, ptr @buffer
  %x = load float, ptr addrspace(12) @scale
  ret float %x
}
!hlsl.cbs = !{!0}
!0 = !{ptr @buffer, ptr addrspace(12) @scale}
