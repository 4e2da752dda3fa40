; With SPV_INTEL_bfloat16_arithmetic, maths on bfloat stays as it is, and the module says so.
; RUN: llspv %s --ext=+SPV_KHR_bfloat16,+SPV_INTEL_bfloat16_arithmetic -o %t.spt && FileCheck %s --check-prefix=KEPT < %t.spt
; KEPT: Capability BFloat16ArithmeticINTEL
; KEPT: TypeFloat [[BFLOAT:[0-9]+]] 16 0
; KEPT: ExtInst [[BFLOAT]] {{.*}} fabs
; KEPT: ExtInst [[BFLOAT]] {{.*}} fmax
; KEPT: ExtInst [[BFLOAT]] {{.*}} sqrt
; KEPT: ExtInst [[BFLOAT]] {{.*}} fma
; KEPT: ExtInst [[BFLOAT]] {{.*}} fract
; RUN: llspv %t.spt --builtin-names=SPV-IR -o - | FileCheck %s --check-prefix=BACK
; BACK: call spir_func bfloat @_Z16__spirv_ocl_fabsDF16b(

; A comparison alone needs it too, and a conversion does not.
; RUN: echo 'define i1 @f(bfloat %x) { %r = fcmp olt bfloat %x, 1.0 ret i1 %r }' > %t.compare.ll
; RUN: llspv %t.compare.ll --target=spirv64 --ext=+all -o %t.spt && grep BFloat16ArithmeticINTEL %t.spt
; RUN: echo 'define float @f(bfloat %x) { %r = fpext bfloat %x to float ret float %r }' > %t.convert.ll
; RUN: llspv %t.convert.ll --target=spirv64 --ext=+all -o %t.spt && not grep BFloat16ArithmeticINTEL %t.spt

; Without it, every builtin is lowered.
; RUN: llspv %s --ext=+SPV_KHR_bfloat16 -o %t.spv && spirv-val %t.spv
; RUN: llspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv kernel=k out:f32:13 f32:-2.25 f32:0 | FileCheck %s
; CHECK: k[0]: 2.25 0 1.5 290 0.996094 -1 -2.23438 -2.26562 -32767 1 -2.25 1 5.0625
target triple = "spirv64-unknown-unknown"

declare bfloat @__spirv_ocl_fma(bfloat, bfloat, bfloat)
declare bfloat @__spirv_ocl_fract(bfloat, ptr)
declare bfloat @__spirv_ocl_nextafter(bfloat, bfloat)
declare bfloat @__spirv_ocl_select(bfloat, bfloat, i16)
declare bfloat @__spirv_Dot(<2 x bfloat>, <2 x bfloat>)
declare void @__spirv_ocl_vstoren(<2 x bfloat>, i64, ptr)
declare <2 x bfloat> @__spirv_ocl_vloadn(i64, ptr, i32)
declare i1 @__spirv_IsNormal(bfloat)
declare i1 @__spirv_FOrdLessThan(bfloat, bfloat)

define internal void @put(ptr addrspace(1) %out, i32 %at, bfloat %x) {
  %place = getelementptr float, ptr addrspace(1) %out, i32 %at
  %wide = fpext bfloat %x to float
  store float %wide, ptr addrspace(1) %place
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out, float %wide, float %wide_zero) {
  %whole = alloca bfloat
  %four = alloca [4 x bfloat]
  %x = fptrunc float %wide to bfloat
  %zero = fptrunc float %wide_zero to bfloat
  %size = call bfloat @llvm.fabs(bfloat %x)
  call void @put(ptr addrspace(1) %out, i32 0, bfloat %size)
  %greater = call bfloat @llvm.maxnum(bfloat %x, bfloat %zero)
  call void @put(ptr addrspace(1) %out, i32 1, bfloat %greater)
  %root = call bfloat @llvm.sqrt(bfloat %size)
  call void @put(ptr addrspace(1) %out, i32 2, bfloat %root)

  ; 17 * 17 lies halfway between two bfloats, and a float is too short to see the tiny addend that decides.
  %seventeen = fadd bfloat %zero, 17.0
  %fused = call bfloat @__spirv_ocl_fma(bfloat %seventeen, bfloat %seventeen, bfloat 0xR3000)
  call void @put(ptr addrspace(1) %out, i32 3, bfloat %fused)

  %tiny = fsub bfloat %zero, 0xR3000
  %fraction = call bfloat @__spirv_ocl_fract(bfloat %tiny, ptr %whole)
  call void @put(ptr addrspace(1) %out, i32 4, bfloat %fraction)
  %floor = load bfloat, ptr %whole
  call void @put(ptr addrspace(1) %out, i32 5, bfloat %floor)

  %inwards = call bfloat @__spirv_ocl_nextafter(bfloat %x, bfloat %size)
  call void @put(ptr addrspace(1) %out, i32 6, bfloat %inwards)
  %outwards = call bfloat @__spirv_ocl_nextafter(bfloat %x, bfloat -8.0)
  call void @put(ptr addrspace(1) %out, i32 7, bfloat %outwards)
  %least = call bfloat @__spirv_ocl_nextafter(bfloat %zero, bfloat %x)
  %least_bits = bitcast bfloat %least to i16
  %number = sitofp i16 %least_bits to float
  %eighth = getelementptr float, ptr addrspace(1) %out, i32 8
  store float %number, ptr addrspace(1) %eighth

  %is_normal = call i1 @__spirv_IsNormal(bfloat %x)
  %normal = uitofp i1 %is_normal to bfloat
  call void @put(ptr addrspace(1) %out, i32 9, bfloat %normal)
  %chosen = call bfloat @__spirv_ocl_select(bfloat %size, bfloat %x, i16 %least_bits)
  call void @put(ptr addrspace(1) %out, i32 10, bfloat %chosen)
  %is_less = call i1 @__spirv_FOrdLessThan(bfloat %x, bfloat %zero)
  %less = uitofp i1 %is_less to bfloat
  call void @put(ptr addrspace(1) %out, i32 11, bfloat %less)
  %pair = insertelement <2 x bfloat> zeroinitializer, bfloat %x, i32 1
  call void @__spirv_ocl_vstoren(<2 x bfloat> %pair, i64 1, ptr %four)
  %loaded = call <2 x bfloat> @__spirv_ocl_vloadn(i64 1, ptr %four, i32 2)
  %square = call bfloat @__spirv_Dot(<2 x bfloat> %pair, <2 x bfloat> %loaded)
  call void @put(ptr addrspace(1) %out, i32 12, bfloat %square)
  ret void
}
