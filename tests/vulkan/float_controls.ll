; An entry point preserves special values at the widths where its flags, or its callees', do not waive them.
; RUN: cat %S/Inputs/results.ll %s | llspv - -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=MODE --implicit-check-not='SignedZeroInfNanPreserve {{[0-9]}}'
; RUN: run-vulkan %t.spv script=%s | FileCheck %s

; MODE: OpExecutionMode %exact SignedZeroInfNanPreserve 32
; MODE: OpExecutionMode %exact SignedZeroInfNanPreserve 64
; MODE: OpExecutionMode %tests SignedZeroInfNanPreserve 16
; MODE: OpExecutionMode %brain SignedZeroInfNanPreserve 32
; MODE: OpExecutionMode %greater SignedZeroInfNanPreserve 32

define internal double @times_zero(double %x) noinline {
  %product = fmul double %x, 0.0
  ret double %product
}

; With no flags, 1 / (-1 * 0) is minus infinity.
; LAUNCH: entry=exact 1=out:f32:1
; CHECK: exact[1]: -inf
define void @exact() #1 {
  %one = call i32 @llvm.spv.num.workgroups.i32(i32 0)
  %negative = sub i32 0, %one
  %x = sitofp i32 %negative to double
  %zero = call double @times_zero(double %x)
  %narrow = fptrunc double %zero to float
  %inverse = fdiv float 1.0, %narrow
  call void @float(float %inverse)
  ret void
}

define void @relaxed() #1 {
  %one = call i32 @llvm.spv.num.workgroups.i32(i32 0)
  %x = sitofp i32 %one to float
  %square = fmul nnan ninf nsz float %x, %x
  %root = call fast float @llvm.spv.rsqrt.f32(float %square)
  call void @float(float %root)
  ret void
}

define void @tests() #1 {
  %one = call i16 @llvm.spv.num.workgroups.i16(i32 0)
  %x = bitcast i16 %one to half
  %is_nan = call i1 @llvm.spv.isnan.f16(half %x)
  call void @bool(i1 %is_nan)
  ret void
}

; A bfloat is worked out as a float.
; LAUNCH: entry=brain 1=out:u32:1
; CHECK: brain[1]: 32768
define void @brain() #1 {
  %one = call i32 @llvm.spv.num.workgroups.i32(i32 0)
  %negative = sub i32 0, %one
  %x = sitofp i32 %negative to bfloat
  %zero = fmul bfloat %x, 0.0
  %bits = bitcast bfloat %zero to i16
  %wide = zext i16 %bits to i32
  %word = bitcast i32 %wide to float
  call void @float(float %word)
  ret void
}

; LAUNCH: entry=greater 1=out:u32:1
; CHECK: greater[1]: 2147483648
define void @greater() #1 {
  %one = call i32 @llvm.spv.num.workgroups.i32(i32 0)
  %negative = sub i32 0, %one
  %x = sitofp i32 %negative to float
  %zero = call float @llvm.maximum.f32(float %x, float -0.0)
  call void @float(float %zero)
  ret void
}
