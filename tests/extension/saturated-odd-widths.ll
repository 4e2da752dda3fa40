; A conversion that saturates or rounds keeps its meaning where the target lacks one of its integer types.
; RUN: llspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv kernel=k out:i32:9 f32:1e9 i32:-300 | FileCheck %s
; RUN: llvm-spirv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | grep SaturatedConversion
; RUN: run-opencl %t.spv kernel=k out:i32:9 f32:1e9 i32:-300 | FileCheck %s
; CHECK: k[0]: 3 -4 31 0 15 -16 4095 -128 63
target triple = "spirv64-unknown-unknown"

declare i5 @__spirv_ConvertFToS_sat_rtp(float)
declare i5 @__spirv_SConvert_sat(i32)
declare i8 @__spirv_SConvert_Rchar_sat(i24)

define spir_kernel void @k(ptr addrspace(1) %out, float %large, i32 %negative) {
  %small = fneg float %large
  %a = call i3 @llvm.fptosi.sat.i3.f32(float %large)
  %b = call i3 @llvm.fptosi.sat.i3.f32(float %small)
  %c = call i5 @llvm.fptoui.sat.i5.f32(float %large)
  %d = call i40 @llvm.fptoui.sat.i40.f32(float %small)
  %e = call i5 @__spirv_ConvertFToS_sat_rtp(float %large)
  %f = call i5 @__spirv_SConvert_sat(i32 %negative)
  %g = trunc i32 %negative to i12, !spirv.Decorations !{!{i32 28}}
  %odd = trunc i32 %negative to i24
  %h = call i8 @__spirv_SConvert_Rchar_sat(i24 %odd)
  %i = fptosi float %large to i7, !spirv.Decorations !{!{i32 28}}

  %a32 = sext i3 %a to i32
  %b32 = sext i3 %b to i32
  %c32 = zext i5 %c to i32
  %d32 = trunc i40 %d to i32
  %e32 = sext i5 %e to i32
  %f32 = sext i5 %f to i32
  %g32 = zext i12 %g to i32
  %h32 = sext i8 %h to i32
  %i32 = sext i7 %i to i32
  %r0 = insertvalue [9 x i32] poison, i32 %a32, 0
  %r1 = insertvalue [9 x i32] %r0, i32 %b32, 1
  %r2 = insertvalue [9 x i32] %r1, i32 %c32, 2
  %r3 = insertvalue [9 x i32] %r2, i32 %d32, 3
  %r4 = insertvalue [9 x i32] %r3, i32 %e32, 4
  %r5 = insertvalue [9 x i32] %r4, i32 %f32, 5
  %r6 = insertvalue [9 x i32] %r5, i32 %g32, 6
  %r7 = insertvalue [9 x i32] %r6, i32 %h32, 7
  %r8 = insertvalue [9 x i32] %r7, i32 %i32, 8
  store [9 x i32] %r8, ptr addrspace(1) %out
  ret void
}
