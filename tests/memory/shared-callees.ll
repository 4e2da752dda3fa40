; Functions that pass pointers and handles give the same values whether they are inlined or shared.
; RUN: llspv %s -o %t.spv && run-vulkan %t.spv script=%s | FileCheck %s
; RUN: %python %S/force_sharing.py %s > %t.ll
; RUN: llspv %t.ll -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=SHARED
; RUN: llspv --device-addresses %t.ll -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s

target triple = "spirv1.6-unknown-vulkan1.3-compute"
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
%Image = type target("spirv.Image", i32, 1, 2, 0, 0, 2, 33)

; Each buffer gets a copy, which takes only the offset.
; LAUNCH: entry=buffers 0=inout:i32:1,2,3 1=inout:i32:10,20,30
; CHECK: buffers[0]: 1 102 8
; CHECK: buffers[1]: 12 20 132
; SHARED-DAG: %add = OpFunction
; SHARED-DAG: %add_{{[0-9]+}} = OpFunction
define internal i32 @add(ptr addrspace(11) %p, i32 %x) {
  %old = load i32, ptr addrspace(11) %p
  %new = add i32 %old, %x
  store i32 %new, ptr addrspace(11) %p
  ret i32 %new
}

define void @buffers() #0 {
  %a = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %b = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %a1 = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %a, i32 1)
  %a2 = getelementptr i32, ptr addrspace(11) %a1, i32 1
  %b0 = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %b, i32 0)
  %b2 = getelementptr i32, ptr addrspace(11) %b0, i32 2
  %sum = call i32 @add(ptr addrspace(11) %a1, i32 100)
  call i32 @add(ptr addrspace(11) %a2, i32 5)
  call i32 @add(ptr addrspace(11) %b0, i32 2)
  call i32 @add(ptr addrspace(11) %b2, i32 %sum)
  ret void
}

; A handle passes as its index in the array, which differs between invocations.
; LAUNCH: entry=handles 2=inout:i32:0,0 2=inout:i32:0,0
; CHECK: handles[2]: 7 8
; CHECK: handles[2]: 8 7
; SHARED-DAG: %mark = OpFunction
; SHARED-DAG: %element = OpFunction
; SHARED-DAG: OpDecorate {{.*}} NonUniform
define internal %Words @element(i32 %index) {
  %buffer = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 2, i32 %index, ptr null)
  ret %Words %buffer
}

define internal void @mark(%Words %buffer, i32 %index, i32 %x) {
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %buffer, i32 %index)
  store i32 %x, ptr addrspace(11) %p
  ret void
}

define void @handles() #1 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %other = xor i32 %id, 1
  %own = call %Words @element(i32 %id)
  %next = call %Words @element(i32 %other)
  call void @mark(%Words %own, i32 %id, i32 7)
  call void @mark(%Words %next, i32 %id, i32 8)
  ret void
}

; A pointer to a texel passes as its coordinate.
; LAUNCH: entry=texels 3=rwimage:2d:2,2:r:inout:u32:1,2,3,4
; CHECK: texels[3]: 1 4 6 4
; SHARED-DAG: %twice = OpFunction
define internal void @twice(ptr addrspace(11) %p) {
  %old = load i32, ptr addrspace(11) %p
  %new = shl i32 %old, 1
  store i32 %new, ptr addrspace(11) %p
  ret void
}

define void @texels() #0 {
  %image = call %Image @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  %right = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Image %image, <2 x i32> <i32 1, i32 0>)
  %below = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Image %image, <2 x i32> <i32 0, i32 1>)
  call void @twice(ptr addrspace(11) %right)
  call void @twice(ptr addrspace(11) %below)
  ret void
}

; A slice of the caller's local goes in and comes out, and its pointer may be null.
; LAUNCH: entry=slices 0=out:i32:2
; CHECK: slices[0]: 11 1
; SHARED-DAG: %take = OpFunction
%Slice = type { ptr, i32 }

define internal %Slice @take(%Slice %slice) {
  %p = extractvalue %Slice %slice, 0
  %sum = extractvalue %Slice %slice, 1
  %first = load i32, ptr %p
  %more = add i32 %sum, %first
  %after = getelementptr i32, ptr %p, i32 1
  %is.last = icmp eq i32 %first, 0
  %rest = select i1 %is.last, ptr null, ptr %after
  %moved = insertvalue %Slice poison, ptr %rest, 0
  %result = insertvalue %Slice %moved, i32 %more, 1
  ret %Slice %result
}

define void @slices() #0 {
  %numbers = alloca [3 x i32]
  store [3 x i32] [i32 5, i32 6, i32 0], ptr %numbers
  %s0 = insertvalue %Slice zeroinitializer, ptr %numbers, 0
  %s1 = call %Slice @take(%Slice %s0)
  %s2 = call %Slice @take(%Slice %s1)
  %s3 = call %Slice @take(%Slice %s2)
  %rest = extractvalue %Slice %s3, 0
  %sum = extractvalue %Slice %s3, 1
  %is.null = icmp eq ptr %rest, null
  %flag = zext i1 %is.null to i32
  call void @put(i32 0, i32 %sum)
  call void @put(i32 1, i32 %flag)
  ret void
}

; Too many locals for a copy each.
; LAUNCH: entry=locals 0=out:i32:2
; CHECK: locals[0]: 11 2
; SHARED-DAG: %follow = OpFunction
define internal void @follow(ptr %to, ptr %from) {
  %old = load i32, ptr %from
  %new = add i32 %old, 1
  store i32 %new, ptr %to
  ret void
}

define void @locals() #0 {
  %a = alloca i32
  %b = alloca i32
  %c = alloca i32
  %d = alloca [2 x i32]
  %e = getelementptr i32, ptr %d, i32 1
  store i32 1, ptr %a
  call void @follow(ptr %e, ptr %a)
  call void @follow(ptr %b, ptr %e)
  call void @follow(ptr %c, ptr %b)
  call void @follow(ptr %d, ptr %c)
  call void @follow(ptr %b, ptr %d)
  call void @follow(ptr %a, ptr %b)
  call void @follow(ptr %c, ptr %a)
  call void @follow(ptr %c, ptr %c)
  call void @follow(ptr %b, ptr %c)
  call void @follow(ptr %a, ptr %b)
  %last = load i32, ptr %a
  %first = load i32, ptr %e
  call void @put(i32 0, i32 %last)
  call void @put(i32 1, i32 %first)
  ret void
}

; Each invocation has its own local, though the callee waits for the others. Each call copies the `byval` argument.
; LAUNCH: entry=exchange 0=out:i32:2
; CHECK: exchange[0]: 42 40
; SHARED-DAG: %swap = OpFunction
@slots = internal addrspace(3) global [2 x i32] undef

define internal i32 @swap(ptr byval(i32) %mine, ptr addrspace(3) %shared, i32 %id) convergent {
  %other = xor i32 %id, 1
  %to = getelementptr i32, ptr addrspace(3) %shared, i32 %id
  %from = getelementptr i32, ptr addrspace(3) %shared, i32 %other
  %given = load i32, ptr %mine
  store i32 %given, ptr addrspace(3) %to
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %taken = load i32, ptr addrspace(3) %from
  store i32 %taken, ptr %mine
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  ret i32 %taken
}

define void @exchange() #1 {
  %mine = alloca i32
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %start = add i32 %id, 20
  store i32 %start, ptr %mine
  %once = call i32 @swap(ptr byval(i32) %mine, ptr addrspace(3) @slots, i32 %id)
  %again = call i32 @swap(ptr byval(i32) %mine, ptr addrspace(3) @slots, i32 %id)
  %sum = add i32 %once, %again
  call void @put(i32 %id, i32 %sum)
  ret void
}

define internal void @put(i32 %index, i32 %value) {
  %out = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %out, i32 %index)
  store i32 %value, ptr addrspace(11) %word
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
attributes #1 = { "hlsl.numthreads"="2,1,1" "hlsl.shader"="compute" }
