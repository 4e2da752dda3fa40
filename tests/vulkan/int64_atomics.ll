; Every kind of 64-bit atomic, from four threads at once, on groupshared memory, a buffer and an image.
; RUN: sed 's/!Buffer/target("spirv.VulkanBuffer", [0 x i64], 12, 1)/g; s/!Image/target("spirv.Image", i64, 1, 2, 0, 0, 2, 40)/g' %s > %t.ll
; RUN: llspv %t.ll -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=WIDE
; RUN: run-vulkan %t.spv script=%s | FileCheck %s --match-full-lines
; RUN: sed 's/i64/i32/g; s/align 8/align 4/; s/2, 40)/2, 33)/g; s/4294967296/65536/' %t.ll | llspv - -o - | spirv-dis - | FileCheck %s --check-prefix=NARROW --implicit-check-not=Int64

; WIDE: OpCapability Int64Atomics
; NARROW: OpAtomicIAdd

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name = private constant [2 x i8] c"r\00"
@shared = internal addrspace(3) global [4 x i64] undef

define internal ptr addrspace(11) @element(i32 %index) {
  %buffer = call !Buffer @llvm.spv.resource.handlefrombinding.buffer(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %place = call ptr addrspace(11) @llvm.spv.resource.getpointer.buffer(!Buffer %buffer, i32 %index)
  ret ptr addrspace(11) %place
}

define internal ptr addrspace(11) @texel(i32 %index) {
  %image = call !Image @llvm.spv.resource.handlefrombinding.image(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %at = insertelement <2 x i32> zeroinitializer, i32 %index, i32 0
  %place = call ptr addrspace(11) @llvm.spv.resource.getpointer.image(!Image %image, <2 x i32> %at)
  ret ptr addrspace(11) %place
}

; A bit of the upper word for each thread.
define internal i64 @bit() {
  %thread = call i64 @llvm.spv.thread.id.i64(i32 0)
  %bit = shl i64 4294967296, %thread
  ret i64 %bit
}

; LAUNCH: entry=in_shared 0=out:x64:4
; CHECK: in_shared[0]: {{0*}}f00000001 {{0*}}f00000001 {{0*}}800000000 {{0*}}100000000
define void @in_shared() #0 {
  %thread = call i32 @llvm.spv.thread.id.i32(i32 0)
  %bit = call i64 @bit()
  %mine = getelementptr i64, ptr addrspace(3) @shared, i32 %thread
  store atomic i64 1, ptr addrspace(3) %mine syncscope("workgroup") release, align 8
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %sum = call i64 @llvm.spv.interlocked.add.i64.p3(ptr addrspace(3) @shared, i64 %bit)
  %or = call i64 @llvm.spv.interlocked.or.i64.p3(ptr addrspace(3) getelementptr (i64, ptr addrspace(3) @shared, i32 1), i64 %bit)
  %max = atomicrmw umax ptr addrspace(3) getelementptr (i64, ptr addrspace(3) @shared, i32 2), i64 %bit syncscope("workgroup") monotonic
  %swap = cmpxchg ptr addrspace(3) getelementptr (i64, ptr addrspace(3) @shared, i32 3), i64 1, i64 4294967296 syncscope("workgroup") acq_rel acquire
  call void @llvm.spv.all.memory.barrier.with.group.sync()
  %result = load atomic i64, ptr addrspace(3) %mine syncscope("workgroup") acquire, align 8
  %out = call ptr addrspace(11) @element(i32 %thread)
  store i64 %result, ptr addrspace(11) %out
  ret void
}

define internal void @update(ptr addrspace(11) %a, ptr addrspace(11) %b, ptr addrspace(11) %c, ptr addrspace(11) %d) {
  %bit = call i64 @bit()
  %sum = call i64 @llvm.spv.interlocked.add.i64.p11(ptr addrspace(11) %a, i64 %bit)
  %xor = atomicrmw xor ptr addrspace(11) %b, i64 %bit monotonic
  %swap = cmpxchg ptr addrspace(11) %c, i64 1, i64 4294967296 seq_cst seq_cst
  call void @llvm.spv.device.memory.barrier.with.group.sync()
  %total = load atomic i64, ptr addrspace(11) %a acquire, align 8
  store atomic i64 %total, ptr addrspace(11) %d release, align 8
  ret void
}

; LAUNCH: entry=in_buffer 0=inout:x64:1*4
; CHECK: in_buffer[0]: {{0*}}f00000001 {{0*}}f00000001 {{0*}}100000000 {{0*}}f00000001
define void @in_buffer() #0 {
  %a = call ptr addrspace(11) @element(i32 0)
  %b = call ptr addrspace(11) @element(i32 1)
  %c = call ptr addrspace(11) @element(i32 2)
  %d = call ptr addrspace(11) @element(i32 3)
  call void @update(ptr addrspace(11) %a, ptr addrspace(11) %b, ptr addrspace(11) %c, ptr addrspace(11) %d)
  ret void
}

; LAUNCH: entry=in_image 1=rwimage:2d:4,1:r:inout:x64:1*4
; CHECK: in_image[1]: {{0*}}f00000001 {{0*}}f00000001 {{0*}}100000000 {{0*}}f00000001
define void @in_image() #0 {
  %a = call ptr addrspace(11) @texel(i32 0)
  %b = call ptr addrspace(11) @texel(i32 1)
  %c = call ptr addrspace(11) @texel(i32 2)
  %d = call ptr addrspace(11) @texel(i32 3)
  call void @update(ptr addrspace(11) %a, ptr addrspace(11) %b, ptr addrspace(11) %c, ptr addrspace(11) %d)
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" }
