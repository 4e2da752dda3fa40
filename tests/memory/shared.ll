; Invocations that write different bytes of one word do not disturb each other, with or without narrow storage.
; RUN: llspv %s -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s
; RUN: llspv %s --emit=spvasm -o - | FileCheck %s --check-prefix=NARROW
; RUN: llspv --force-word-access --avoid-capability=StorageBuffer8BitAccess %s -o %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s
; RUN: llspv --target=spirv1.5-unknown-vulkan1.2-compute %s -o %t.spv && spirv-val --target-env vulkan1.2 %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s

; NARROW: OpCapability StorageBuffer8BitAccess
; NARROW: Aliased

target triple = "spirv1.6-unknown-vulkan1.3-compute"
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)

@shared = internal addrspace(3) global [2 x i32] zeroinitializer
@counters = internal addrspace(3) global { i64, [2 x i16] } { i64 4294967290, [2 x i16] [i16 65534, i16 5] }

; LAUNCH: entry=bytes 0=out:x32:4
; CHECK: bytes[0]: {{0?}}3020100 {{0?}}7060504 {{0?}}3020100 {{0?}}7060504
define void @bytes() #0 {
  %words = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %words, i32 0)
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %byte = trunc i32 %id to i8
  %in.buffer = getelementptr i8, ptr addrspace(11) %out, i32 %id
  store i8 %byte, ptr addrspace(11) %in.buffer
  %in.group = getelementptr i8, ptr addrspace(3) @shared, i32 %id
  store i8 %byte, ptr addrspace(3) %in.group
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %copy = getelementptr i32, ptr addrspace(11) %out, i32 2
  call void @llvm.memcpy.p11.p3.i64(ptr addrspace(11) align 4 %copy, ptr addrspace(3) align 4 @shared, i64 8, i1 false)
  ret void
}

; Four bytes that straddle two words are two whole halves.
; LAUNCH: entry=straddle 0=out:x32:2
; CHECK: straddle[0]: {{0?}}201cdcd cdcd0403
define void @straddle() #0 {
  %words = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %words, i32 0)
  %middle = getelementptr i8, ptr addrspace(11) %out, i32 2
  store <4 x i8> <i8 1, i8 2, i8 3, i8 4>, ptr addrspace(11) %middle, align 2
  ret void
}

; A 16-bit sum wraps without carrying into its neighbour. A 64-bit one carries, in workgroup memory and in a buffer.
; LAUNCH: entry=sums 1=inout:u32:4294967295,0,0,0,0,0
; CHECK: sums[1]: 7 1 2 1 6 5
define void @sums() #0 {
  %words = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %words, i32 0)
  %low = getelementptr i8, ptr addrspace(3) @counters, i32 8
  %high = getelementptr i8, ptr addrspace(3) @counters, i32 10
  atomicrmw add ptr addrspace(11) %out, i64 1 monotonic
  atomicrmw add ptr addrspace(3) @counters, i64 1 monotonic
  atomicrmw add ptr addrspace(3) %low, i16 1 monotonic
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %long = load atomic i64, ptr addrspace(3) @counters acquire, align 8
  %wrapped = load atomic i16, ptr addrspace(3) %low acquire, align 2
  %neighbour = load i16, ptr addrspace(3) %high
  %out.long = getelementptr i32, ptr addrspace(11) %out, i32 2
  %out.low = getelementptr i32, ptr addrspace(11) %out, i32 4
  %out.high = getelementptr i32, ptr addrspace(11) %out, i32 5
  store i64 %long, ptr addrspace(11) %out.long
  store atomic i16 %wrapped, ptr addrspace(11) %out.low release, align 2
  store i16 %neighbour, ptr addrspace(11) %out.high
  ret void
}

attributes #0 = { "hlsl.numthreads"="8,1,1" "hlsl.shader"="compute" }
