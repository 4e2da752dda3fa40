; Invocation n leaves each loop in turn n / 2, and counts the invocations that are with it.
; RUN: llspv %s -o %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name = private constant [2 x i8] c"b\00"

; One block holds the end of the loop's body and what follows the loop.
; LAUNCH: entry=merged 0=out:i32:4
; CHECK: merged[0]: 24 24 24 24
define void @merged() #0 {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %turn = call token @llvm.experimental.convergence.loop() ["convergencectrl"(token %all)]
  %next = add i32 %i, 2
  %leaves = icmp ugt i32 %next, %id
  br i1 %leaves, label %exit, label %loop
exit:
  %inside = call i32 @llvm.spv.wave.reduce.sum.i32(i32 10) ["convergencectrl"(token %turn)]
  %outside = call i32 @llvm.spv.wave.reduce.sum.i32(i32 1) ["convergencectrl"(token %all)]
  %both = add i32 %inside, %outside
  call void @put(i32 %both)
  ret void
}

; The callee's entry token is the call's, and the loop's token is defined after its header.
; LAUNCH: entry=inlined 0=out:i32:4
; CHECK: inlined[0]: 2 2 2 2
define void @inlined() #0 {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  %count = alloca i32
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %heart]
  %never = icmp ugt i32 %i, 100
  br i1 %never, label %done, label %heart
heart:
  %turn = call token @llvm.experimental.convergence.loop() ["convergencectrl"(token %all)]
  %next = add i32 %i, 2
  %leaves = icmp ugt i32 %next, %id
  br i1 %leaves, label %exit, label %loop
exit:
  call void @count_into(ptr %count) ["convergencectrl"(token %turn)]
  br label %done
done:
  %result = load i32, ptr %count
  call void @put(i32 %result)
  ret void
}

define internal void @count_into(ptr %count) convergent {
  %caller = call token @llvm.experimental.convergence.entry()
  %sum = call i32 @llvm.spv.wave.reduce.sum.i32(i32 1) ["convergencectrl"(token %caller)]
  store i32 %sum, ptr %count
  ret void
}

define internal void @put(i32 %value) {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %place = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 %id)
  store i32 %value, ptr addrspace(11) %place
  ret void
}

declare token @llvm.experimental.convergence.entry() convergent willreturn memory(none)
declare token @llvm.experimental.convergence.loop() convergent willreturn memory(none)
declare i32 @llvm.spv.thread.id.i32(i32)
declare i32 @llvm.spv.wave.reduce.sum.i32(i32) convergent
declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32)

attributes #0 = { convergent "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" }
