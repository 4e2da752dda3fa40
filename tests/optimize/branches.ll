; Which branches -O1 decides or flattens.
; RUN: llspv --passes=optimize -O1 %s | FileCheck %s
target triple = "spirv64"

; CHECK-LABEL: @both(
; CHECK-NOT: br
; CHECK: [[BOTH:%.*]] = select i1 %a, i1 %b, i1 false
; CHECK-NOT: br
; CHECK: select i1 [[BOTH]], i32 %y, i32 %x
define i32 @both(i1 %a, i32 %x) {
entry:
  br i1 %a, label %second, label %join
second:
  %b = icmp sgt i32 %x, 0
  br i1 %b, label %then, label %join
then:
  %y = sub nsw i32 0, %x
  br label %join
join:
  %r = phi i32 [%x, %entry], [%x, %second], [%y, %then]
  ret i32 %r
}

; CHECK-LABEL: @guards(
; CHECK: br i1 %a
; CHECK: udiv
; CHECK: br i1 %b
; CHECK: load
define i32 @guards(i1 %a, i1 %b, i32 %x, ptr addrspace(1) %p) {
entry:
  br i1 %a, label %divide, label %middle
divide:
  %quotient = udiv i32 100, %x
  br label %middle
middle:
  %y = phi i32 [0, %entry], [%quotient, %divide]
  br i1 %b, label %load, label %end
load:
  %loaded = load i32, ptr addrspace(1) %p
  br label %end
end:
  %r = phi i32 [%y, %middle], [%loaded, %load]
  ret i32 %r
}

; HLSL's [branch].
; CHECK-LABEL: @asks_to_stay(
; CHECK: br i1 %c
define i32 @asks_to_stay(i1 %c) {
entry:
  br i1 %c, label %then, label %join, !hlsl.controlflow.hint !{!"hlsl.controlflow.hint", i32 1}
then:
  br label %join
join:
  %r = phi i32 [1, %entry], [2, %then]
  ret i32 %r
}

declare void @use(i32)

; CHECK-LABEL: @tested_before(
; CHECK: br i1 %c
; CHECK-NOT: br i1
; CHECK: call void @use(i32 1)
; CHECK-NOT: call
; CHECK: }
define void @tested_before(i1 %c) {
  br i1 %c, label %then, label %end
then:
  br i1 %c, label %yes, label %no
yes:
  call void @use(i32 1)
  br label %end
no:
  call void @use(i32 2)
  br label %end
end:
  ret void
}
