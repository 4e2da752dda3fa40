; Float operations and conversions that a target lacks, with NaNs, infinities and both zeros.
; REQUIRES: spirv-tools, opencl, vulkan
; RUN: %python %S/Inputs/compare.py opencl %s %t.opencl
; RUN: env LD_LIBRARY_PATH=%tools/vulkan/lib GALLIVM_PERF=nopt %python %S/Inputs/compare.py vulkan %s %t.vulkan

; FOR O: minimum, maximum, minimumnum, maximumnum, copysign
; FOR T: half, bfloat, float, double, <5 x float>
define $T @binary($T %x, $T %y) {
  %r = call $T @llvm.$O($T %x, $T %y)
  ret $T %r
}

; FOR O: round, roundeven, trunc, floor, fabs
; FOR T: half, bfloat, <5 x float>
define $T @unary($T %x) {
  %r = call $T @llvm.$O($T %x)
  ret $T %r
}

; FOR P: false, true, ord, uno, ueq, one
; FOR T: bfloat, float, <5 x double>
define $Tm @compare($T %x, $T %y) {
  %r = fcmp $P $T %x, %y
  ret $Tm %r
}

; FOR T: half, bfloat, float, double, <2 x float>
define $T @remainder($T %x, $T %y) {
  %r = frem $T %x, %y
  ret $T %r
}

; FOR O: fadd, fmul
; FOR T: bfloat, <3 x bfloat>
define $T @bfloat_arithmetic($T %x, $T %y) {
  %minus = fneg $T %y
  %r = $O $T %x, %minus
  ret $T %r
}

; FOR T: float, double
define $T @fused($T %x, $T %y, $T %z) {
  %r = call $T @llvm.fma($T %x, $T %y, $T %z)
  ret $T %r
}

; Only a fused operation gives the rounding error of a product.
; FOR T: float, double
define $T @product_error($T %x, $T %y) {
  %product = fmul $T %x, %y
  %minus = fneg $T %product
  %large = call i1 @llvm.is.fpclass($T %product, i32 264)
  %error = call $T @llvm.fma($T %x, $T %y, $T %minus)
  %r = select i1 %large, $T %error, $T 0.0
  ret $T %r
}

; FOR N: 0, 1, 2, 3, 96, 144, 264, 504, 516, 60, 961, 1023
; FOR T: half, <2 x double>
define $Tm @classify($T %x) {
  %r = call $Tm @llvm.is.fpclass($T %x, i32 $N)
  ret $Tm %r
}

; FOR O: fptosi.sat, fptoui.sat
; FOR F: half, bfloat, float, double
; FOR T: i1, i12, i32, i64, i128
define $T @saturate($F %x) {
  %r = call $T @llvm.$O($F %x)
  ret $T %r
}

; FOR O: sitofp, uitofp
; FOR F: i1, i9, i64, i128
; FOR T: float, double
define $T @to_float($F %x) {
  %r = $O $F %x to $T
  ret $T %r
}

define double @wide_to_double(i300 %x) {
  %r = sitofp i300 %x to double
  ret double %r
}

; The host rounds twice from wider integers.
; FOR O: sitofp, uitofp
; FOR F: i1, i24
define bfloat @to_bfloat($F %x) {
  %r = $O $F %x to bfloat
  ret bfloat %r
}

; FOR T: float, double
define {bfloat, $T} @convert_bfloat(float %x, bfloat %y) {
  %narrow = fptrunc float %x to bfloat
  %wide = fpext bfloat %y to $T
  %first = insertvalue {bfloat, $T} poison, bfloat %narrow, 0
  %r = insertvalue {bfloat, $T} %first, $T %wide, 1
  ret {bfloat, $T} %r
}

; FOR O: lround, llrint
define i64 @to_long(float %x) {
  %size = call float @llvm.fabs(float %x)
  %fits = fcmp olt float %size, 1.0e9
  %safe = select i1 %fits, float %x, float 0.0
  %r = call i64 @llvm.$O(float %safe)
  ret i64 %r
}

; FOR T: half, float, double
; FOR N: i8, i31
define $T @scale($T %x, $N %n) {
  %wide = sext $N %n to i32
  %r = call $T @llvm.ldexp($T %x, i32 %wide)
  ret $T %r
}

; The exponent of an infinity or a NaN is open.
; FOR T: float, double
define {$T, i32} @fraction_and_exponent($T %x) {
  %finite = call i1 @llvm.is.fpclass($T %x, i32 504)
  %safe = select i1 %finite, $T %x, $T 3.0
  %r = call {$T, i32} @llvm.frexp($T %safe)
  ret {$T, i32} %r
}

; FOR T: float, <5 x float>
define {$T, $T} @fraction_and_whole($T %x) {
  %r = call {$T, $T} @llvm.modf($T %x)
  ret {$T, $T} %r
}

; WITHIN: 0.0001
define float @power(float %x, float %y) {
  %base = fmul float %x, 2.0
  %r = call float @llvm.pow(float %base, float %y)
  ret float %r
}

; WITHIN: 0.0001
define <2 x float> @integer_power(<2 x i6> %x, i4 %y) {
  %base = sitofp <2 x i6> %x to <2 x float>
  %n = sext i4 %y to i32
  %r = call <2 x float> @llvm.powi(<2 x float> %base, i32 %n)
  ret <2 x float> %r
}

; WITHIN: 0.0001
; FOR O: exp10, log10, sqrt, canonicalize, arithmetic.fence
define <5 x float> @of_positive(<5 x i4> %x) {
  %whole = uitofp <5 x i4> %x to <5 x float>
  %positive = fadd <5 x float> %whole, splat (float 0.5)
  %r = call <5 x float> @llvm.$O(<5 x float> %positive)
  ret <5 x float> %r
}

; WITHIN: 0.001
define {float, float} @sine_and_cosine(i3 %x) {
  %angle = sitofp i3 %x to float
  %r = call {float, float} @llvm.sincos(float %angle)
  ret {float, float} %r
}

define {float, i1} @constrained(float %x, double %y) strictfp {
  %narrow = call float @llvm.experimental.constrained.fptrunc(double %y, metadata !"round.tonearest", metadata !"fpexcept.strict")
  %whole = call float @llvm.experimental.constrained.trunc(float %narrow, metadata !"fpexcept.strict")
  %sum = call float @llvm.experimental.constrained.fadd(float %x, float %whole, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %less = call i1 @llvm.experimental.constrained.fcmps(float %x, float %whole, metadata !"ult", metadata !"fpexcept.strict")
  %first = insertvalue {float, i1} poison, float %sum, 0
  %r = insertvalue {float, i1} %first, i1 %less, 1
  ret {float, i1} %r
}
