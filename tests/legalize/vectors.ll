; Moving lanes, casting between shapes, and the intrinsics that mix lanes.
; REQUIRES: spirv-tools, opencl, vulkan
; RUN: %python %S/Inputs/compare.py opencl %s %t.opencl
; RUN: env LD_LIBRARY_PATH=%tools/vulkan/lib GALLIVM_PERF=nopt %python %S/Inputs/compare.py vulkan %s %t.vulkan

; FOR F: i120, <5 x i24>, <15 x i8>, <120 x i1>
; FOR T: <3 x i40>, <1 x i120>, <2 x i60>
define $T @cast($F %x) {
  %r = bitcast $F %x to $T
  ret $T %r
}

; FOR F: <6 x double>, <12 x float>, <3 x i128>
; FOR T: <6 x i64>, <24 x i16>, <48 x i8>, <12 x i32>
define $T @cast_floats($F %x) {
  %r = bitcast $F %x to $T
  ret $T %r
}

; FOR T: i16, <2 x i8>, <16 x i1>, <1 x i16>
define $T @cast_mask(<16 x i8> %x) {
  %mask = icmp slt <16 x i8> %x, zeroinitializer
  %r = bitcast <16 x i1> %mask to $T
  ret $T %r
}

; FOR T: <4 x i6>, <4 x i128>, <5 x i32>, <7 x i1>, <13 x bfloat>
; FOR N: i1, i2, i100
define {$T, $Te} @dynamic_lane($T %x, $N %y, $Te %z) {
  %index = and $N %y, 1
  %lane = extractelement $T %x, $N %index
  %changed = insertelement $T %x, $Te %z, $N %index
  %first = insertvalue {$T, $Te} poison, $T %changed, 0
  %r = insertvalue {$T, $Te} %first, $Te %lane, 1
  ret {$T, $Te} %r
}

; FOR E: i1, i8, i24, i80, float
define <9 x $E> @shuffle(<6 x $E> %x, <6 x $E> %y) {
  %mixed = shufflevector <6 x $E> %x, <6 x $E> %y, <9 x i32> <i32 0, i32 1, i32 2, i32 3, i32 11, i32 0, i32 6, i32 poison, i32 5>
  %lane = extractelement <6 x $E> %y, i32 4
  %r = insertelement <9 x $E> %mixed, $E %lane, i32 7
  ret <9 x $E> %r
}

; FOR T: <3 x i32>, <6 x i16>, <2 x i100>
define $T @select($T %x, $T %y, $Tm %mask, i1 %all) {
  %mixed = select $Tm %mask, $T %x, $T %y
  %r = select i1 %all, $T %mixed, $T %y
  ret $T %r
}

; FOR O: add, mul, and, or, xor, smax, smin, umax, umin
; FOR T: <4 x i1>, <7 x i16>, <2 x i70>
define $Te @reduce($T %x) {
  %r = call $Te @llvm.vector.reduce.$O($T %x)
  ret $Te %r
}

; FOR O: fadd, fmul
define float @reduce_in_order(<5 x i16> %x, i8 %y) {
  %terms = sitofp <5 x i16> %x to <5 x float>
  %start = sitofp i8 %y to float
  %r = call float @llvm.vector.reduce.$O(float %start, <5 x float> %terms)
  ret float %r
}

; FOR O: fmaximum, fminimum
define float @reduce_extremum(<3 x float> %x) {
  %r = call float @llvm.vector.reduce.$O(<3 x float> %x)
  ret float %r
}

define i32 @reduce_partly(<4 x i32> %x, <8 x i32> %y) {
  %sums = call <4 x i32> @llvm.vector.partial.reduce.add(<4 x i32> %x, <8 x i32> %y)
  %r = call i32 @llvm.vector.reduce.add(<4 x i32> %sums)
  ret i32 %r
}

define <6 x i16> @permute(<6 x i16> %x, <6 x i16> %y) {
  %reversed = call <6 x i16> @llvm.vector.reverse(<6 x i16> %x)
  %left = call <6 x i16> @llvm.vector.splice.left(<6 x i16> %reversed, <6 x i16> %y, i32 2)
  %right = call <6 x i16> @llvm.vector.splice.right(<6 x i16> %left, <6 x i16> %x, i32 5)
  %pair = call <2 x i16> @llvm.vector.extract(<6 x i16> %y, i64 2)
  %r = call <6 x i16> @llvm.vector.insert(<6 x i16> %right, <2 x i16> %pair, i64 4)
  ret <6 x i16> %r
}

define {<4 x i32>, <4 x i32>} @interleave(<4 x i32> %x, <4 x i32> %y) {
  %woven = call <8 x i32> @llvm.vector.interleave2(<4 x i32> %x, <4 x i32> %y)
  %turned = shufflevector <8 x i32> %woven, <8 x i32> poison, <8 x i32> <i32 3, i32 4, i32 5, i32 6, i32 7, i32 0, i32 1, i32 2>
  %r = call {<4 x i32>, <4 x i32>} @llvm.vector.deinterleave2(<8 x i32> %turned)
  ret {<4 x i32>, <4 x i32>} %r
}

define <8 x i32> @compress(<8 x i32> %x, <8 x i32> %y, <8 x i1> %mask) {
  %r = call <8 x i32> @llvm.experimental.vector.compress(<8 x i32> %x, <8 x i1> %mask, <8 x i32> %y)
  ret <8 x i32> %r
}

define i32 @first_lane(<4 x i1> %mask) {
  %r = call i32 @llvm.experimental.cttz.elts(<4 x i1> %mask, i1 false)
  ret i32 %r
}

define <8 x i1> @masks(i32 %x, i32 %y, <8 x i8> %z) {
  %steps = call <8 x i8> @llvm.stepvector()
  %active = call <8 x i1> @llvm.get.active.lane.mask(i32 %x, i32 %y)
  %r = call <8 x i1> @llvm.experimental.vector.match(<8 x i8> %z, <8 x i8> %steps, <8 x i1> %active)
  ret <8 x i1> %r
}

; Inactive lanes have a divisor of zero.
define {<4 x i32>, i32} @predicated(<4 x i32> %x, <4 x i32> %y, i2 %n) {
  %length = zext i2 %n to i32
  %mask = call <4 x i1> @llvm.vp.icmp(<4 x i32> %y, <4 x i32> zeroinitializer, metadata !"ne", <4 x i1> splat (i1 true), i32 4)
  %quotient = call <4 x i32> @llvm.vp.udiv(<4 x i32> %x, <4 x i32> %y, <4 x i1> %mask, i32 4)
  %larger = call <4 x i32> @llvm.vp.smax(<4 x i32> %quotient, <4 x i32> %y, <4 x i1> %mask, i32 4)
  %merged = call <4 x i32> @llvm.vp.merge(<4 x i1> %mask, <4 x i32> %larger, <4 x i32> %x, i32 %length)
  %sum = call i32 @llvm.vp.reduce.add(i32 5, <4 x i32> %x, <4 x i1> %mask, i32 %length)
  %least = call i32 @llvm.vp.reduce.umin(i32 %sum, <4 x i32> %y, <4 x i1> %mask, i32 %length)
  %first = insertvalue {<4 x i32>, i32} poison, <4 x i32> %merged, 0
  %r = insertvalue {<4 x i32>, i32} %first, i32 %least, 1
  ret {<4 x i32>, i32} %r
}
