; The forms that common control flow takes.
; RUN: llspv --all-names %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: llspv --all-names %s --target=spirv1.3-unknown-vulkan1.1-library -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=OLD

target triple = "spirv1.6-unknown-vulkan1.3-library"

; CHECK-LABEL: %one_block_loop = OpFunction
; CHECK:       OpBranch %body
; CHECK-NEXT:  %body = OpLabel
; CHECK-NOT:   OpLabel
; CHECK:       OpLoopMerge %done %body DontUnroll
; CHECK-NEXT:  OpBranchConditional %{{.*}} %body %done
define i32 @one_block_loop(i32 %n) {
entry:
  br label %body
body:
  %i = phi i32 [0, %entry], [%next, %body]
  %next = add i32 %i, 3
  %more = icmp ult i32 %next, %n
  br i1 %more, label %body, label %done, !llvm.loop !0
done:
  ret i32 %next
}

; A break needs neither a key nor a block of its own.
; CHECK-LABEL: %with_break = OpFunction
; CHECK:       OpLoopMerge %after %latch PartialCount 4
; OLD:         OpLoopMerge %after %latch Unroll
; CHECK-NEXT:  OpBranchConditional %{{.*}} %test %after
; CHECK-NOT:   Merge
; CHECK:       OpBranchConditional %{{.*}} %after %latch
; CHECK-NOT:   Merge
; CHECK:       OpFunctionEnd
define i32 @with_break(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [0, %entry], [%next, %latch]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %test, label %after
test:
  %found = icmp eq i32 %i, 7
  br i1 %found, label %break, label %latch
break:
  br label %after
latch:
  %next = add i32 %i, 1
  br label %head, !llvm.loop !2
after:
  %result = phi i32 [-1, %head], [%i, %break]
  %twice = shl i32 %result, 1
  ret i32 %twice
}

; Nested branches that share a join stay plain selections.
; CHECK-LABEL: %shared_join = OpFunction
; CHECK:       OpSelectionMerge %join DontFlatten
; CHECK:       OpSelectionMerge %[[INNER:[0-9]+]] Flatten
; CHECK:       %[[INNER]] = OpLabel
; CHECK-NEXT:  OpPhi
; CHECK-NEXT:  OpBranch %join
; CHECK-NOT:   OpSwitch
; CHECK:       OpFunctionEnd
define i32 @shared_join(i1 %a, i1 %b, i32 %x) {
entry:
  br i1 %a, label %inner, label %join, !hlsl.controlflow.hint !4
inner:
  br i1 %b, label %left, label %right, !hlsl.controlflow.hint !5
left:
  %sum = add i32 %x, 1
  br label %join
right:
  %product = mul i32 %x, 3
  br label %join
join:
  %value = phi i32 [0, %entry], [%sum, %left], [%product, %right]
  %result = xor i32 %value, 5
  ret i32 %result
}

; A return from two loops is a return, not two breaks.
; CHECK-LABEL: %early_return = OpFunction
; CHECK:       OpLoopMerge {{.*}} Unroll
; CHECK-NOT:   OpULessThanEqual
; CHECK:       OpReturnValue %j
; CHECK-NOT:   OpULessThanEqual
; CHECK:       OpReturnValue %uint_0
define internal i32 @early_return(i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [0, %entry], [%next.i, %outer.latch]
  br label %inner
inner:
  %j = phi i32 [%i, %outer], [%next.j, %inner.latch]
  %found = icmp eq i32 %j, %n
  br i1 %found, label %return, label %inner.latch
inner.latch:
  %next.j = add i32 %j, 2
  %more.j = icmp ult i32 %j, 9
  br i1 %more.j, label %inner, label %outer.latch
outer.latch:
  %next.i = add i32 %i, 1
  %more.i = icmp ult i32 %i, 9
  br i1 %more.i, label %outer, label %return, !llvm.loop !6
return:
  %result = phi i32 [%j, %inner], [0, %outer.latch]
  ret i32 %result
}

define void @caller() "hlsl.shader"="vertex" {
  call i32 @early_return(i32 5)
  ret void
}

; An export's caller may go on to a barrier, so its invocations return together.
; CHECK-LABEL: %one_return = OpFunction
; CHECK:       OpReturnValue
; CHECK-NEXT:  OpFunctionEnd
define i32 @one_return(i1 %c) {
entry:
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; CHECK-LABEL: %endless = OpFunction
; CHECK:       OpLoopMerge %[[NEVER:[0-9]+]]
; CHECK:       %[[NEVER]] = OpLabel
; CHECK-NEXT:  OpUnreachable
define void @endless(i1 %c) {
entry:
  br i1 %c, label %spin, label %spin
spin:
  br label %spin
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.count", i32 4}
!4 = !{!"hlsl.controlflow.hint", i32 1}
!5 = !{!"hlsl.controlflow.hint", i32 2}
!6 = distinct !{!6, !7}
!7 = !{!"llvm.loop.unroll.enable"}
