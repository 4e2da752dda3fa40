; Instructions on i1, on odd and wide integers, and on vectors that must be split.
; REQUIRES: spirv-tools, opencl, vulkan
; RUN: %python %S/Inputs/compare.py opencl %s %t.opencl
; RUN: env LD_LIBRARY_PATH=%tools/vulkan/lib GALLIVM_PERF=nopt %python %S/Inputs/compare.py vulkan %s %t.vulkan

; FOR O: add, sub, mul, xor
; FOR T: i1, i3, i24, i48, i65, i128, i200, <3 x i1>, <5 x i7>, <2 x i96>, <1 x i32>, <7 x i16>
define $T @arithmetic($T %x, $T %y) {
  %r = $O $T %x, %y
  ret $T %r
}

; The divisor is never 0 or -1.
; FOR O: udiv, sdiv, urem, srem
; FOR T: i5, i33, i72, i128, <5 x i12>, <2 x i65>
define $T @divide($T %x, $T %y) {
  %true = icmp eq $T %y, %y
  %one = zext $Tm %true to $T
  %next = add $T %y, %one
  %bad = icmp ule $T %next, %one
  %divisor = select $Tm %bad, $T %one, $T %y
  %r = $O $T %x, %divisor
  ret $T %r
}

; FOR O: udiv, urem
define i1 @divide_bool(i1 %x) {
  %r = $O i1 %x, true
  ret i1 %r
}

; FOR O: shl, lshr, ashr
; FOR T: i7, i24, i63, i65, i128, i320
define $T @shift($T %x, i16 %y) {
  %amount = urem i16 %y, $Tb
  %wide = zext i16 %amount to i512
  %n = trunc i512 %wide to $T
  %r = $O $T %x, %n
  ret $T %r
}

; FOR O: shl, lshr, ashr
; FOR N: 1, 64, 100, 191
define i192 @shift_by(i192 %x) {
  %r = $O i192 %x, $N
  ret i192 %r
}

; FOR P: eq, ne, ugt, uge, ult, ule, sgt, sge, slt, sle
; FOR T: i1, i17, i130, <6 x i3>
define $Tm @compare($T %x, $T %y) {
  %r = icmp $P $T %x, %y
  ret $Tm %r
}

; FOR O: zext, sext
; FOR F: i1, i5, i16
; FOR T: i19, i64, i150
define $T @widen($F %x) {
  %r = $O $F %x to $T
  ret $T %r
}

; FOR O: zext, sext
define <3 x i200> @widen_wide(<3 x i70> %x) {
  %r = $O <3 x i70> %x to <3 x i200>
  ret <3 x i200> %r
}

; FOR O: zext, sext
define <9 x i32> @widen_mask(<9 x i1> %x) {
  %r = $O <9 x i1> %x to <9 x i32>
  ret <9 x i32> %r
}

; The high bits must not come back.
; FOR F: i64, i130
; FOR T: i1, i3, i32, i40
define i140 @narrow($F %x) {
  %narrow = trunc $F %x to $T
  %r = zext $T %narrow to i140
  ret i140 %r
}

; FOR T: i3, i40, i128
define i32 @switch($T %x) {
entry:
  switch $T %x, label %done [$T 1, label %one
                             $T -1, label %minus
                             $T 2, label %done]
one:
  br label %done
minus:
  br label %done
done:
  %r = phi i32 [10, %entry], [10, %entry], [20, %one], [30, %minus]
  ret i32 %r
}

define i32 @switch_bool(i1 %x) {
entry:
  switch i1 %x, label %done [i1 true, label %one]
one:
  br label %done
done:
  %r = phi i32 [10, %entry], [20, %one]
  ret i32 %r
}

; FOR T: i24, i128, <5 x i40>
define $T @fibonacci($T %x, $T %y) {
entry:
  br label %loop
loop:
  %a = phi $T [%x, %entry], [%b, %loop]
  %b = phi $T [%y, %entry], [%sum, %loop]
  %i = phi i3 [0, %entry], [%next, %loop]
  %sum = add $T %a, %b
  %next = add i3 %i, 1
  %more = icmp ne i3 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret $T %a
}

; FOR T: i24, i128, <6 x i9>
define $T @frozen($T %x) {
  %any = freeze $T poison
  %hidden = xor $T %x, %any
  %r = xor $T %hidden, %any
  ret $T %r
}

define i32 @frozen_shift(i32 %x, i32 %y) {
  %shifted = shl nuw i32 %x, %y
  %any = freeze i32 %shifted
  %r = sub i32 %any, %any
  ret i32 %r
}
