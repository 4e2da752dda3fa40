; A choice with one target is a plain branch.
; RUN: llspv --passes=merge-equal-targets --spirv-version=1.6 %s | FileCheck %s
target triple = "spirv64"

; CHECK: br label %next
define void @f(i1 %c) {
  br i1 %c, label %next, label %next
next:
  ret void
}
