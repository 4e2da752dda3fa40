; The pair that an expansion builds is taken apart, and the half that nothing uses goes. Other functions stay as they are.
; RUN: llspv --passes=expand-operations,remove-leftovers %s | FileCheck %s
target triple = "spirv64"

; CHECK-LABEL: define i32 @lowered
; CHECK-NEXT: [[SUM:%.*]] = add i32 %x, %y
; CHECK-NEXT: ret i32 [[SUM]]
define i32 @lowered(i32 %x, i32 %y) {
  %pair = call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %x, i32 %y)
  %sum = extractvalue {i32, i1} %pair, 0
  ret i32 %sum
}

; CHECK-LABEL: define void @plain
; CHECK-NEXT: %unused = add
define void @plain(i32 %x) {
  %unused = add i32 %x, 0
  ret void
}
