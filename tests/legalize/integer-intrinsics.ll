; Overflow, saturation, bit counts, funnel shifts and fixed point, at each kind of width.
; REQUIRES: spirv-tools, opencl, vulkan
; RUN: %python %S/Inputs/compare.py opencl %s %t.opencl
; RUN: env LD_LIBRARY_PATH=%tools/vulkan/lib GALLIVM_PERF=nopt %python %S/Inputs/compare.py vulkan %s %t.vulkan

; FOR O: smax, smin, umax, umin, sadd.sat, uadd.sat, ssub.sat, usub.sat
; FOR T: i1, i8, i21, i64, i100, <5 x i32>
define $T @binary($T %x, $T %y) {
  %r = call $T @llvm.$O($T %x, $T %y)
  ret $T %r
}

; FOR O: sadd, uadd, ssub, usub, smul, umul
; FOR T: i1, i8, i32, i40, i64, i128, <5 x i64>
define {$T, $Tm} @overflow($T %x, $T %y) {
  %r = call {$T, $Tm} @llvm.$O.with.overflow($T %x, $T %y)
  ret {$T, $Tm} %r
}

; FOR O: scmp, ucmp
; FOR T: i32, i70
define i2 @three_way($T %x, $T %y) {
  %r = call i2 @llvm.$O($T %x, $T %y)
  ret i2 %r
}

; FOR O: sshl.sat, ushl.sat
; FOR T: i16, i77
define $T @shift($T %x, $T %y) {
  %n = urem $T %y, $Tb
  %r = call $T @llvm.$O($T %x, $T %n)
  ret $T %r
}

; FOR O: ctlz, cttz, abs
; FOR T: i1, i8, i24, i32, i50, i64, i160, <6 x i16>
define $T @with_flag($T %x) {
  %r = call $T @llvm.$O($T %x, i1 false)
  ret $T %r
}

; FOR O: ctpop, bitreverse
; FOR T: i1, i8, i13, i32, i64, i129, <3 x i16>
define $T @unary($T %x) {
  %r = call $T @llvm.$O($T %x)
  ret $T %r
}

; FOR T: i16, i48, i64, i80, i128, <5 x i32>
define $T @swap($T %x) {
  %r = call $T @llvm.bswap($T %x)
  ret $T %r
}

; FOR O: fshl, fshr
; FOR T: i1, i8, i27, i64, i128, <2 x i32>
define $T @funnel($T %x, $T %y, $T %n) {
  %r = call $T @llvm.$O($T %x, $T %y, $T %n)
  ret $T %r
}

; FOR O: fshl, fshr
; FOR N: 24, 29
define i24 @funnel_by(i24 %x, i24 %y) {
  %r = call i24 @llvm.$O(i24 %x, i24 %y, i24 $N)
  ret i24 %r
}

; FOR T: i8, i64
define $T @carryless($T %x, $T %y) {
  %r = call $T @llvm.clmul($T %x, $T %y)
  ret $T %r
}

; FOR O: smul.fix, umul.fix, smul.fix.sat, umul.fix.sat
; FOR T: i12, i64
define $T @fixed_product($T %x, $T %y) {
  %r = call $T @llvm.$O($T %x, $T %y, i32 5)
  ret $T %r
}

; FOR O: sdiv.fix.sat, udiv.fix.sat
define i16 @fixed_quotient(i16 %x, i16 %y) {
  %divisor = or i16 %y, 1
  %r = call i16 @llvm.$O(i16 %x, i16 %divisor, i32 7)
  ret i16 %r
}

; FOR O: sdiv.fix, udiv.fix
define i32 @small_fixed_quotient(i16 %x, i16 %y) {
  %dividend = zext i16 %x to i32
  %wide = sext i16 %y to i32
  %divisor = or i32 %wide, 1
  %r = call i32 @llvm.$O(i32 %dividend, i32 %divisor, i32 7)
  ret i32 %r
}

define i32 @hints(i32 %x, i1 %y) {
  %likely = call i32 @llvm.expect(i32 %x, i32 1)
  %probable = call i32 @llvm.expect.with.probability(i32 %likely, i32 1, double 0.5)
  %fixed = call i1 @llvm.is.constant(i32 7)
  call void @llvm.assume(i1 %fixed)
  call void @llvm.donothing()
  call void @llvm.sideeffect()
  %rounding = call i32 @llvm.get.rounding()
  %r = select i1 %y, i32 %probable, i32 %rounding
  ret i32 %r
}
