; A shader's ids, barriers, atomics and maths, run in a kernel. Each work-item reads what the next wrote.
; RUN: llspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv kernel=k global=4 local=4 inout:f32:1,4,16,64 inout:i32:0 | FileCheck %s
; lerp(rsqrt(x), frac(-0.25), 2) is 1.5 - rsqrt(x).
; CHECK: k[0]: 1 1.25 1.375 0.5
; CHECK: k[1]: 6
target triple = "spirv64-unknown-unknown"

@shared = internal addrspace(3) global [4 x float] poison

define spir_kernel void @k(ptr addrspace(1) %data, ptr addrspace(1) %sum) {
  %id = call i32 @llvm.spv.thread.id.in.group.i32(i32 0)
  %size = call i32 @llvm.spv.workgroup.size.i32(i32 0)
  %place = getelementptr float, ptr addrspace(1) %data, i32 %id
  %x = load float, ptr addrspace(1) %place
  %root = call float @llvm.spv.rsqrt.f32(float %x)
  %mine = getelementptr float, ptr addrspace(3) @shared, i32 %id
  store float %root, ptr addrspace(3) %mine
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %after = add i32 %id, 1
  %next = urem i32 %after, %size
  %theirs = getelementptr float, ptr addrspace(3) @shared, i32 %next
  %read = load float, ptr addrspace(3) %theirs
  %fraction = call float @llvm.spv.frac.f32(float -0.25)
  %result = call float @llvm.spv.lerp.f32(float %read, float %fraction, float 2.0)
  store float %result, ptr addrspace(1) %place
  call void @llvm.spv.device.memory.barrier()
  call i32 @llvm.spv.interlocked.add.i32.p1(ptr addrspace(1) %sum, i32 %id)
  ret void
}

declare void @llvm.spv.device.memory.barrier()
declare i32 @llvm.spv.interlocked.add.i32.p1(ptr addrspace(1), i32)
