; A workgroup's broadcast goes through local memory, between barriers.
; RUN: llspv --passes=resolve-aliases,adopt-kernels,choose-entry-points,inline-calls,lower-builtins,lower-group-functions %s | FileCheck %s
target triple = "spirv1.6-unknown-vulkan1.3-compute"

; CHECK: @group_words = internal addrspace(3) global [256 x i32]
; CHECK: ControlBarrier
; CHECK: store i32 %x, ptr addrspace(3)
; CHECK: ControlBarrier
; CHECK: load i32, ptr addrspace(3)
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %y = call i32 @_Z20work_group_broadcastij(i32 %x, i32 3)
  store i32 %y, ptr addrspace(1) %out
  ret void
}
declare i32 @_Z20work_group_broadcastij(i32, i32)
