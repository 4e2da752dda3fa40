; Where invocations must run together, they meet at a merge block: SPIR-V promises nothing of a shared case, and
; without maximal reconvergence nothing of a return or a continue target.
; RUN: llspv --all-names %s -o %t.spv
; RUN: spirv-val --target-env vulkan1.3 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=MaximallyReconverges
; RUN: run-vulkan %t.spv script=%s | FileCheck %s --check-prefix=VALUES
; Only the attribute sets the mode.
; RUN: llspv --ext=+SPV_KHR_maximal_reconvergence %s -o - | spirv-dis | not grep MaximallyReconverges

target triple = "spirv1.6-unknown-vulkan1.3-compute"

; LAUNCH: entry=cases 0=out:i32:4
; VALUES: cases[0]: 2 20 2 20
; CHECK-LABEL: %cases = OpFunction
; CHECK:       OpSelectionMerge [[MERGE:%[0-9]+]]
; CHECK-NEXT:  OpSwitch %id [[MERGE]] 0 [[RELAY:%[0-9]+]] 2 [[RELAY]]
; CHECK:       [[MERGE]] = OpLabel
; CHECK:       OpBranchConditional %{{[0-9]+}} %even %odd
define void @cases() #0 {
entry:
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %place = call ptr addrspace(11) @element(i32 %id)
  switch i32 %id, label %odd [i32 0, label %even
                              i32 2, label %even]
even:
  %ones = call i32 @llvm.spv.wave.reduce.sum.i32(i32 1)
  store i32 %ones, ptr addrspace(11) %place
  ret void
odd:
  %tens = call i32 @count_tens()
  store i32 %tens, ptr addrspace(11) %place
  ret void
}

; LAUNCH: entry=latches 0=out:i32:4
; VALUES: latches[0]: 12 312 12 312
; CHECK-LABEL: %latches = OpFunction
; CHECK:       OpLoopMerge %done %{{[0-9]+}} DontUnroll
; CHECK:       %body = OpLabel
; CHECK:       OpSelectionMerge [[JOIN:%[0-9]+]]
; CHECK-NEXT:  OpBranchConditional %is_odd %extra [[JOIN]]
define void @latches() #0 {
entry:
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  br label %loop
loop:
  %turn = phi i32 [0, %entry], [%next, %body], [%next, %extra]
  %total = phi i32 [0, %entry], [%sum, %body], [%more, %extra]
  %ends = icmp eq i32 %turn, 3
  br i1 %ends, label %done, label %body
body:
  %next = add i32 %turn, 1
  %count = call i32 @llvm.spv.wave.reduce.sum.i32(i32 1)
  %sum = add i32 %total, %count
  %is_odd = trunc i32 %id to i1
  br i1 %is_odd, label %extra, label %loop, !llvm.loop !0
extra:
  %more = add i32 %sum, 100
  br label %loop, !llvm.loop !0
done:
  %place = call ptr addrspace(11) @element(i32 %id)
  store i32 %total, ptr addrspace(11) %place
  ret void
}

; LAUNCH: entry=returns 0=out:i32:4
; VALUES: returns[0]: 7 3 6 9
define void @returns() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %value = call i32 @before_barrier(i32 %id)
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %place = call ptr addrspace(11) @element(i32 %id)
  store i32 %value, ptr addrspace(11) %place
  ret void
}

; CHECK-LABEL: %before_barrier = OpFunction
; CHECK:       OpSelectionMerge [[EXIT:%[0-9]+]]
; CHECK-NOT:   OpReturn
; CHECK:       [[EXIT]] = OpLabel
; CHECK-NEXT:  OpPhi
; CHECK-NEXT:  OpReturnValue
; CHECK-NEXT:  OpFunctionEnd
define internal i32 @before_barrier(i32 %x) noinline {
entry:
  %is_zero = icmp eq i32 %x, 0
  br i1 %is_zero, label %early, label %late
early:
  ret i32 7
late:
  %triple = mul i32 %x, 3
  ret i32 %triple
}

; With nothing convergent, the cases stay in the switch and each returns.
; CHECK-LABEL: %plain = OpFunction
; CHECK:       OpSwitch %{{.*}} %rest 0 %few 2 %few
; CHECK-NOT:   OpPhi
; CHECK:       OpFunctionEnd
define internal i32 @plain(i32 %x) noinline {
entry:
  switch i32 %x, label %rest [i32 0, label %few
                              i32 2, label %few]
few:
  ret i32 1
rest:
  ret i32 2
}

define void @alone() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %value = call i32 @plain(i32 %id)
  %place = call ptr addrspace(11) @element(i32 %id)
  store i32 %value, ptr addrspace(11) %place
  ret void
}

define internal i32 @count_tens() noinline {
  %sum = call i32 @llvm.spv.wave.reduce.sum.i32(i32 10)
  ret i32 %sum
}

define internal ptr addrspace(11) @element(i32 %index) {
  %buffer = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %place = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer, i32 %index)
  ret ptr addrspace(11) %place
}

attributes #0 = { convergent "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" }
!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
