; Constants fold, and decide branches.
; RUN: llspv --passes=simplify %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK: define
; CHECK-NEXT: ret i32 1
define i32 @f() {
  %is_less = icmp ult i32 2, 3
  br i1 %is_less, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
