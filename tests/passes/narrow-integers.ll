; 64-bit arithmetic becomes 32-bit where the low word is all that is needed, or all that there is.
; RUN: llspv --passes=narrow-integers,remove-dead-code %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK-LABEL: @counter
; CHECK-NOT: i64
; CHECK: ret i32
define i32 @counter(i32 %n) {
entry:
  %limit = zext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %third = udiv i64 %i, 3
  %next = add nuw i64 %i, 1
  %again = icmp ne i64 %next, %limit
  br i1 %again, label %loop, label %end
end:
  %low = trunc i64 %third to i32
  ret i32 %low
}

; With a second way out, the counter may start past its limit.
; CHECK-LABEL: @two_exits
; CHECK: phi i64
define i32 @two_exits(i32 %first, i32 %n, i1 %stops) {
entry:
  %start = zext i32 %first to i64
  %limit = zext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [%start, %entry], [%next, %latch]
  br i1 %stops, label %end, label %latch
latch:
  %next = add nuw i64 %i, 1
  %again = icmp ne i64 %next, %limit
  br i1 %again, label %loop, label %end
end:
  %low = trunc i64 %i to i32
  ret i32 %low
}

; The sum may carry into the high word, which the shift brings down.
; CHECK-LABEL: @mean
; CHECK: add i64
define i32 @mean(i32 %x, i32 %y) {
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %sum = add i64 %a, %b
  %half = lshr i64 %sum, 1
  %low = trunc i64 %half to i32
  ret i32 %low
}
