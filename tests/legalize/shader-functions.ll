; The functions that Vulkan defines for fewer operands than LLVM does, under each way of stating float controls.
; REQUIRES: spirv-tools, vulkan
; DEFINE: %{compare} = env LD_LIBRARY_PATH=%tools/vulkan/lib %python %S/Inputs/compare.py vulkan %s
; RUN: %{compare} %t.older
; RUN: %{compare} %t.exact --ext=+SPV_KHR_float_controls2
; RUN: %{compare} %t.software --avoid-capability=RoundingModeRTE
; RUN: spirv-dis %t.software.spv | not grep RoundingModeRTE

; WITHIN: 0.01
; FOR O: sqrt, exp, exp2, log, log2, log10, asin, acos, atan, tanh
; FOR T: float, <2 x half>
define $T @function($T %x) {
  %r = call $T @llvm.$O($T %x)
  ret $T %r
}

; Vulkan bounds the error of these only for small operands, so they get those and the special values.
; WITHIN: 0.002
; FOR O: sin, cos, sinh, cosh
define float @of_small(float %x) {
  %size = call float @llvm.fabs(float %x)
  %is_large = fcmp ogt float %size, 3.0
  %is_finite = call i1 @llvm.is.fpclass(float %x, i32 504)
  %is_left_out = and i1 %is_large, %is_finite
  %operand = select i1 %is_left_out, float 1.0, float %x
  %r = call float @llvm.$O(float %operand)
  ret float %r
}

; FOR O: sqrt, sin, tan, asin, atan, sinh, tanh
define float @of_negative_zero(i1 %c) {
  %zero = select i1 %c, float -0.0, float 0.0
  %r = call float @llvm.$O(float %zero)
  ret float %r
}

; FOR O: fabs, floor, ceil, trunc, roundeven
; FOR T: half, <2 x float>
define $T @exact($T %x) {
  %r = call $T @llvm.$O($T %x)
  ret $T %r
}

; lavapipe's Trunc and RoundEven leave a double above 2^24 as it is.
; FOR O: fabs, floor, ceil
define double @exact_double(double %x) {
  %r = call double @llvm.$O(double %x)
  ret double %r
}

; Adding zero hides which of two zeros was chosen, which is open.
; FOR O: minnum, maxnum
; FOR T: float, double
define $T @extremum($T %x, $T %y) {
  %quiet_x = call $T @llvm.canonicalize($T %x)
  %quiet_y = call $T @llvm.canonicalize($T %y)
  %chosen = call $T @llvm.$O($T %quiet_x, $T %quiet_y)
  %r = fadd $T %chosen, 0.0
  ret $T %r
}

; WITHIN: 0.002
; FOR T: float, half
define $T @angle($T %y, $T %x) {
  %r = call $T @llvm.atan2($T %y, $T %x)
  ret $T %r
}

; WITHIN: 0.0001
define float @quotient(float %x, float %y) {
  %r = fdiv float %x, %y
  ret float %r
}

; Fast-math flags waive neither a negative base nor the origin nor a large operand.
; WITHIN: 0.001
define {float, float, float, float} @approximate(i4 %x, i2 %n) {
  %base = sitofp i4 %x to float
  %exponent = uitofp i2 %n to float
  %large = fmul float %base, 100.0
  %power = call fast float @llvm.pow(float %base, float %exponent)
  %cube = call fast float @llvm.pow(float %base, float 3.0)
  %angle = call fast float @llvm.atan2(float %exponent, float %base)
  %size = call fast float @llvm.fabs(float %angle)
  %tangent = call fast float @llvm.tanh(float %large)
  %r0 = insertvalue {float, float, float, float} poison, float %power, 0
  %r1 = insertvalue {float, float, float, float} %r0, float %cube, 1
  %r2 = insertvalue {float, float, float, float} %r1, float %size, 2
  %r3 = insertvalue {float, float, float, float} %r2, float %tangent, 3
  ret {float, float, float, float} %r3
}

; A conversion there and back rounds.
define {i32, i32} @through_float(i31 %x) {
  %whole = zext i31 %x to i32
  %rounded = uitofp i32 %whole to float
  %back = fptoui float %rounded to i32
  %narrow = sitofp i31 %x to half
  %bits = bitcast half %narrow to i16
  %word = zext i16 %bits to i32
  %first = insertvalue {i32, i32} poison, i32 %back, 0
  %r = insertvalue {i32, i32} %first, i32 %word, 1
  ret {i32, i32} %r
}

define double @through_narrower(i64 %x) {
  %wide = sitofp i64 %x to double
  %narrow = fptrunc double %wide to float
  %r = fpext float %narrow to double
  ret double %r
}

define half @to_half(float %x) {
  %r = fptrunc float %x to half
  ret half %r
}

define float @inverses(i8 %x) {
  %whole = uitofp i8 %x to float
  %large = fadd float %whole, 128.0
  %power = call float @llvm.exp2(float %large)
  %r = call float @llvm.log2(float %power)
  ret float %r
}

; The rounding error of a sum, which regrouping would lose.
define float @compensated(i24 %x, i8 %y) {
  %whole = uitofp i24 %x to float
  %large = fmul contract float %whole, 64.0
  %small = uitofp i8 %y to float
  %sum = fadd contract float %large, %small
  %added = fsub contract float %sum, %large
  %r = fsub contract float %small, %added
  ret float %r
}

; FOR T: i8, i32, i64
define $T @remainder($T %x, $T %y) {
  %next = add $T %y, 1
  %is_bad = icmp ult $T %next, 2
  %divisor = select i1 %is_bad, $T -96, $T %y
  %r = srem $T %x, %divisor
  ret $T %r
}

; The optimiser moves these before the checks that guard them.
define i32 @speculated(<3 x i32> %v, i3 %i, float %f) {
  %lane = zext i3 %i to i32
  %is_inside = icmp ult i32 %lane, 3
  %element = extractelement <3 x i32> %v, i32 %lane
  %size = call float @llvm.fabs(float %f)
  %fits = fcmp olt float %size, 2147483648.0
  %whole = fptosi float %f to i32
  %other = select i1 %fits, i32 %whole, i32 7
  %r = select i1 %is_inside, i32 %element, i32 %other
  ret i32 %r
}
