; Every operation on halves and doubles gives the host's result, bit for bit, where those types are emulated.
; REQUIRES: spirv-tools, opencl, vulkan
; RUN: %python %S/../legalize/Inputs/compare.py opencl %s %t.opencl --avoid-capability=Float16,Float16Buffer,Float64
; RUN: env LD_LIBRARY_PATH=%tools/vulkan/lib GALLIVM_PERF=nopt \
; RUN:   %python %S/../legalize/Inputs/compare.py vulkan %s %t.vulkan --avoid-capability=Float16,Float64
; RUN: spirv-dis %t.opencl.spv | FileCheck %s --implicit-check-not='OpTypeFloat {{16|64}}'
; RUN: spirv-dis %t.vulkan.spv | FileCheck %s --implicit-check-not='OpTypeFloat {{16|64}}'
; CHECK: OpTypeFloat 32
; KEEPS SUBNORMALS

; FOR O: fadd, fsub, fmul, fdiv, frem
; FOR T: half, double
define $T @arithmetic($T %x, $T %y) {
  %r = $O $T %x, %y
  ret $T %r
}

; FOR T: <3 x half>, <5 x double>
define $T @lanes($T %x, $T %y) {
  %sum = fadd $T %x, %y
  %r = fneg $T %sum
  ret $T %r
}

; FOR P: oeq, ogt, oge, one, ord, uno, ult, ule, une
; FOR T: half, double
define $Tm @compare($T %x, $T %y) {
  %r = fcmp $P $T %x, %y
  ret $Tm %r
}

; FOR O: sqrt, fabs, floor, ceil, trunc, rint, round
; FOR T: half, double
define $T @unary($T %x) {
  %r = call $T @llvm.$O($T %x)
  ret $T %r
}

; FOR O: minimum, maximum, minimumnum, maximumnum, copysign
; FOR T: half, double
define $T @binary($T %x, $T %y) {
  %r = call $T @llvm.$O($T %x, $T %y)
  ret $T %r
}

; FOR T: half, double
define $T @fused($T %x, $T %y, $T %z) {
  %r = call $T @llvm.fma($T %x, $T %y, $T %z)
  ret $T %r
}

; The error of a product, which only a fused sum keeps.
; FOR T: half, double
define $T @cancelled($T %x, $T %y) {
  %product = fmul $T %x, %y
  %negated = fneg $T %product
  %r = call $T @llvm.fma($T %x, $T %y, $T %negated)
  ret $T %r
}

; FOR T: half, double
define $T @scaled($T %x, i8 %n) {
  %wide = sext i8 %n to i32
  %exponent = mul i32 %wide, 9
  %r = call $T @llvm.ldexp($T %x, i32 %exponent)
  ret $T %r
}

define { double, double } @parts(double %x) {
  %r = call { double, double } @llvm.modf(double %x)
  ret { double, double } %r
}

; FOR T: half, double
define $T @significand($T %x) {
  %pair = call { $T, i32 } @llvm.frexp($T %x)
  %r = extractvalue { $T, i32 } %pair, 0
  ret $T %r
}

define double @power(double %x) {
  %r = call double @llvm.powi(double %x, i32 5)
  ret double %r
}

; FOR T: half, double
define i1 @is_subnormal($T %x) {
  %r = call i1 @llvm.is.fpclass($T %x, i32 144)
  ret i1 %r
}

; FOR T: half, double
define $T @sum($T %x, <3 x $T> %y) {
  %r = call $T @llvm.vector.reduce.fadd($T %x, <3 x $T> %y)
  ret $T %r
}

; FOR O: sitofp, uitofp
; FOR I: i1, i8, i24, i32, i64, i128
; FOR T: half, double
define $T @from_integer($I %n) {
  %r = $O $I %n to $T
  ret $T %r
}

; FOR O: fptosi, fptoui
; FOR I: i8, i32, i64, i100
; FOR T: half, double
define $I @saturated($T %x) {
  %r = call $I @llvm.$O.sat($T %x)
  ret $I %r
}

; FOR T: half, double
define i32 @to_integer($T %x) {
  %size = call $T @llvm.fabs($T %x)
  %fits = fcmp olt $T %size, 32768.0
  %safe = select i1 %fits, $T %x, $T 0.0
  %r = fptosi $T %safe to i32
  ret i32 %r
}

; FOR T: half, float
define { double, $T } @with_double($T %x, double %y) {
  %wide = fpext $T %x to double
  %narrow = fptrunc double %y to $T
  %first = insertvalue { double, $T } poison, double %wide, 0
  %r = insertvalue { double, $T } %first, $T %narrow, 1
  ret { double, $T } %r
}

define { float, half } @with_float(half %x, float %y) {
  %wide = fpext half %x to float
  %narrow = fptrunc float %y to half
  %first = insertvalue { float, half } poison, float %wide, 0
  %r = insertvalue { float, half } %first, half %narrow, 1
  ret { float, half } %r
}

; Just above a tie between two halves, by less than a float can hold.
define half @rounded_once(half %x) {
  %wide = fpext half %x to double
  %near = fmul double %wide, 0x3FF0020000000001
  %r = fptrunc double %near to half
  ret half %r
}

define double @from_bfloat(bfloat %x) {
  %r = fpext bfloat %x to double
  ret double %r
}

; The members keep their places.
%Record = type { half, <3 x double>, [2 x half], double }
@records = internal addrspace($G) global [2 x %Record] [
  %Record { half 1.5, <3 x double> <double 1.0, double -0.0, double 0x0000000000000001>, [2 x half] [half 0xH0001, half -2.0], double 0.1 },
  %Record { half 3.0, <3 x double> <double 4.0, double 5.0, double 6.0>, [2 x half] [half 7.0, half 8.0], double 9.0 }]

define { i64, i16, double } @layout(i1 %which) {
  %index = zext i1 %which to i32
  %record = getelementptr %Record, ptr addrspace($G) @records, i32 %index
  %third = getelementptr i8, ptr addrspace($G) %record, i32 48
  %lane = load i64, ptr addrspace($G) %third
  %second = getelementptr i8, ptr addrspace($G) %record, i32 66
  %element = load i16, ptr addrspace($G) %second
  %last = getelementptr %Record, ptr addrspace($G) %record, i32 0, i32 3
  %member = load double, ptr addrspace($G) %last
  %a = insertvalue { i64, i16, double } poison, i64 %lane, 0
  %b = insertvalue { i64, i16, double } %a, i16 %element, 1
  %r = insertvalue { i64, i16, double } %b, double %member, 2
  ret { i64, i16, double } %r
}

; The built-in library's functions run on the same routines.
; FOR O: sin, log
; WITHIN: 0.000000000001
define double @elementary(double %x) {
  %r = call double @llvm.$O(double %x)
  ret double %r
}
