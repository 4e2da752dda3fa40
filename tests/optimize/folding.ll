; What -O1 folds and shares, and what it must not.
; RUN: llspv --passes=optimize -O1 %s | FileCheck %s
target triple = "spirv64"

; CHECK-LABEL: @constants(
; CHECK-NEXT: ret <2 x float> <float 7.0{{.*}}, float 1.3{{.*}}>
define <2 x float> @constants() {
  %x = sitofp <2 x i32> <i32 2, i32 4> to <2 x float>
  %y = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %x, <2 x float> splat (float 3.0), <2 x float> splat (float 1.0))
  ret <2 x float> %y
}

; A device may flush a subnormal, and choose a NaN's bits.
; CHECK-LABEL: @unusual_floats(
; CHECK-NEXT: fmul
; CHECK-NEXT: fdiv
define float @unusual_floats() {
  %tiny = fmul float 0x3810000000000000, 0.5
  %nan = fdiv float 0.0, 0.0
  %sum = fadd float %tiny, %nan
  ret float %sum
}

; CHECK-LABEL: @stated_rounding(
; CHECK-NEXT: sitofp i32 16777219
define float @stated_rounding() {
  %x = sitofp i32 16777219 to float, !spirv.Decorations !{!{i32 39, i32 1}}
  ret float %x
}

; Adding zero changes -0, and only one of the sums may be fused.
; CHECK-LABEL: @float_flags(
; CHECK-NEXT: %a = fadd contract float %x, 0.0
; CHECK-NEXT: %b = fadd float %x, 0.0
; CHECK-NEXT: fmul float %a, %b
define float @float_flags(float %x) {
  %a = fadd contract float %x, 0.0
  %b = fadd float %x, 0.0
  %r = fmul float %a, %b
  ret float %r
}

; The sum that stays must not be poison where the other was not.
; CHECK-LABEL: @wrap_flags(
; CHECK-NEXT: %a = add i32 %x, %y
; CHECK-NEXT: mul i32 %a, %a
define i32 @wrap_flags(i32 %x, i32 %y) {
  %a = add nsw i32 %x, %y
  %b = add i32 %y, %x
  %r = mul i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: @integers(
; CHECK-NEXT: [[SUM:%.*]] = add i8 %x, 3
; CHECK-NEXT: [[WIDE:%.*]] = zext i8 [[SUM]] to i16
; CHECK: [[R:%.*]] = icmp ule i16 [[WIDE]], 7
; CHECK-NEXT: ret i1 [[R]]
define i1 @integers(i8 %x) {
  %a = add i8 1, %x
  %b = add i8 %a, 2
  %wide = zext i8 %b to i32
  %short = trunc i32 %wide to i16
  %is_more = icmp ult i16 7, %short
  %stored = zext i1 %is_more to i32
  %is_not = icmp eq i32 %stored, 0
  ret i1 %is_not
}

; CHECK-LABEL: @lanes(
; CHECK-NEXT: [[R:%.*]] = extractelement <3 x float> %v, i32 2
; CHECK-NEXT: ret float [[R]]
define float @lanes(<3 x float> %v, float %x) {
  %wide = shufflevector <3 x float> %v, <3 x float> poison, <4 x i32> <i32 2, i32 1, i32 0, i32 poison>
  %set = insertelement <4 x float> %wide, float %x, i32 1
  %r = extractelement <4 x float> %set, i32 0
  ret float %r
}

declare void @use(i32)

; Only a dominator's result is at hand.
; CHECK-LABEL: @dominators(
; CHECK: %first = udiv
; CHECK: call void @use(i32 %first)
; CHECK: %aside = urem
; CHECK: %last = urem
define i32 @dominators(i32 %x, i32 %y, i1 %c) {
  %first = udiv i32 %x, %y
  br i1 %c, label %then, label %join
then:
  %again = udiv i32 %x, %y
  call void @use(i32 %again)
  %aside = urem i32 %x, %y
  call void @use(i32 %aside)
  br label %join
join:
  %last = urem i32 %x, %y
  ret i32 %last
}

declare i32 @vote(i32) convergent willreturn memory(none)

; Fewer invocations take part in the second vote.
; CHECK-LABEL: @convergent(
; CHECK: %all = call i32 @vote
; CHECK: br i1 %c
; CHECK: %some = call i32 @vote
define i32 @convergent(i32 %x, i1 %c) {
entry:
  %all = call i32 @vote(i32 %x)
  br i1 %c, label %then, label %join
then:
  %some = call i32 @vote(i32 %x)
  br label %join
join:
  %r = phi i32 [%all, %entry], [%some, %then]
  ret i32 %r
}
