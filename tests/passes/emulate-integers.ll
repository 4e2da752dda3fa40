; An i64 becomes two words, and an i8 one.
; RUN: llspv --passes=emulate-integers --avoid-capability=Int8,Int64 %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK-LABEL: define [2 x i32] @sum([2 x i32] %x, [2 x i32] %y)
; CHECK: [[LOW:%.*]] = add i32 [[X:%.*]], {{%.*}}
; CHECK: icmp ult i32 [[LOW]], [[X]]
define i64 @sum(i64 %x, i64 %y) {
  %r = add i64 %x, %y
  ret i64 %r
}

; CHECK-LABEL: define i1 @is_negative(
; CHECK-NEXT: [[HIGH:%.*]] = extractvalue [2 x i32] %x, 1
; CHECK-NEXT: [[R:%.*]] = icmp slt i32 [[HIGH]], 0
; CHECK-NEXT: ret i1 [[R]]
define i1 @is_negative(i64 %x) {
  %r = icmp slt i64 %x, 0
  ret i1 %r
}

; CHECK-LABEL: define <2 x i32> @product(<2 x i32> %x)
; CHECK-NEXT: [[R:%.*]] = mul <2 x i32> %x, %x
; CHECK-NEXT: and <2 x i32> [[R]], {{.*}}255
define <2 x i8> @product(<2 x i8> %x) {
  %r = mul <2 x i8> %x, %x
  ret <2 x i8> %r
}

; CHECK-LABEL: define i32 @part(
; CHECK-NEXT: insertvalue [2 x i32] undef, i32 7, 0
; CHECK-NEXT: [[PART:%.*]] = select i1 %c, [2 x i32]
; CHECK: and i32 {{%.*}}, 255
define i8 @part(i1 %c, [2 x i8] %other) {
  %half.set = insertvalue [2 x i8] undef, i8 7, 0
  %either = select i1 %c, [2 x i8] %half.set, [2 x i8] %other
  %r = extractvalue [2 x i8] %either, 1
  ret i8 %r
}

; CHECK-LABEL: define i16 @kept(i16 %x)
define i16 @kept(i16 %x) {
  ret i16 %x
}
