; Two shifts that extend a word become that extension, with the sum and the scale that LLVM has folded into them.
; RUN: llspv --passes=recover-extensions %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK-LABEL: @scaled
; CHECK: [[LOW:%.+]] = trunc i64 %id to i32
; CHECK: [[SUM:%.+]] = add i32 [[LOW]], 1
; CHECK: [[WIDE:%.+]] = sext i32 [[SUM]] to i64
; CHECK: [[OFFSET:%.+]] = shl nsw i64 [[WIDE]], 2
; CHECK: ret i64 [[OFFSET]]
define i64 @scaled(i64 %id) {
  %high = shl i64 %id, 32
  %sum = add i64 %high, 4294967296
  %offset = ashr i64 %sum, 30
  ret i64 %offset
}

; The low word counts here.
; CHECK-LABEL: @kept
; CHECK: %offset = ashr i64 %sum, 30
define i64 @kept(i64 %id) {
  %high = shl i64 %id, 32
  %sum = add i64 %high, 2147483648
  %offset = ashr i64 %sum, 30
  ret i64 %offset
}
