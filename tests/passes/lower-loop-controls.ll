; A loop's hint becomes its loop control.
; RUN: llspv --passes=lower-loop-controls %s | FileCheck %s
target triple = "spirv64"

; CHECK: spirv OpLoopMerge(label %done, label %loop, 1)
define void @f(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
!0 = distinct !{!0, !{!"llvm.loop.unroll.enable"}}
