; Signs and ranges that a driver loses unless the module guards them, under both ways of stating float controls.
; RUN: cat %S/Inputs/results.ll %s > %t.ll
; RUN: llspv %t.ll -o %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=CODE --implicit-check-not=Int64
; RUN: llspv %t.ll --ext=+SPV_KHR_float_controls2 -o %t.exact.spv
; RUN: run-vulkan %t.exact.spv script=%s | FileCheck %s

@given = external hidden addrspace(13) externally_initialized global float

; LAUNCH: entry=nan_size push=u32:4294967295 0=out:i32:3
; CHECK: nan_size[0]: 0 0 0
define void @nan_size() #1 {
  %word = load i32, ptr addrspace(13) @given
  %halves = bitcast i32 %word to <2 x half>
  %sizes = call <2 x half> @llvm.fabs.v2f16(<2 x half> %halves)
  %bits = bitcast <2 x half> %sizes to i32
  %signs = and i32 %bits, u0x80008000
  call void @int(i32 %signs)
  %words = insertelement <2 x i32> zeroinitializer, i32 %word, i32 1
  %double = bitcast <2 x i32> %words to double
  %size = call double @llvm.fabs.f64(double %double)
  %parts = bitcast double %size to <2 x i32>
  %high_signs = lshr <2 x i32> %parts, splat (i32 31)
  call void @int2(<2 x i32> %high_signs)
  ret void
}

; An integer has no -0.
; LAUNCH: entry=through_integer push=f32:-0.25 1=out:u32:2
; CHECK: through_integer[1]: 0 2139095040
; CODE: OpExecutionMode %through_integer SignedZeroInfNanPreserve 32
define void @through_integer() #1 {
  %x = load float, ptr addrspace(13) @given
  %short = fptosi float %x to i16
  %whole = sitofp i16 %short to float
  call void @float(float %whole)
  %wide = fpext float %x to double
  %int = fptosi double %wide to i32
  %wide_whole = sitofp i32 %int to double
  %inverse = fdiv arcp double 1.0, %wide_whole
  %narrow = fptrunc double %inverse to float
  call void @float(float %narrow)
  ret void
}

; LAUNCH: entry=signed_product push=f32:-3 1=out:u32:1
; CHECK: signed_product[1]: 2147483648
define void @signed_product() #1 {
  %x = load float, ptr addrspace(13) @given
  %zero = fmul nnan ninf float %x, 0.0
  call void @float(float %zero)
  ret void
}

; exp(89.25) overflows, and half of it does not.
; LAUNCH: entry=hyperbolic push=f32:-89.25 1=out:f32:2
; CHECK: hyperbolic[1]: -2.882{{[0-9]*}}e+38 2.882{{[0-9]*}}e+38
define void @hyperbolic() #1 {
  %x = load float, ptr addrspace(13) @given
  %sine = call float @llvm.sinh.f32(float %x)
  call void @float(float %sine)
  %cosine = call float @llvm.cosh.f32(float %x)
  call void @float(float %cosine)
  ret void
}

; A caller or a callee may ignore a conversion that was out of range.
; CODE-LABEL: %returned = OpFunction
; CODE: [[BOUND:%[0-9]+]] = OpExtInst {{.*}} NClamp
; CODE-NEXT: OpConvertFToS %uint [[BOUND]]
define internal i32 @returned(float %x) noinline {
  %whole = fptosi float %x to i32
  ret i32 %whole
}

define internal void @keep_if(i1 %fits, i32 %value) noinline {
  %kept = select i1 %fits, i32 %value, i32 7
  call void @int(i32 %kept)
  ret void
}

; LAUNCH: entry=ignored push=f32:1e20 0=out:i32:2
; CHECK: ignored[0]: 7 7
; CODE-LABEL: %ignored = OpFunction
; CODE: [[BOUND:%[0-9]+]] = OpExtInst {{.*}} NClamp
; CODE-NEXT: OpConvertFToU %uint [[BOUND]]
define void @ignored() #1 {
  %x = load float, ptr addrspace(13) @given
  %fits = fcmp olt float %x, 1000.0
  %signed = call i32 @returned(float %x)
  call void @keep_if(i1 %fits, i32 %signed)
  %unsigned = fptoui float %x to i32
  call void @keep_if(i1 %fits, i32 %unsigned)
  ret void
}
