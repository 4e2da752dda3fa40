; Those who run llvm-spirv link against the names that it writes, where they differ from OpenCL C's or from ours.
; RUN: llvm-spirv %s --spirv-ext=+SPV_KHR_uniform_group_instructions -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv -r %t.spv -o - | llvm-dis -o %t.ll && FileCheck %s --check-prefixes=CL,TRANSLATOR < %t.ll
; RUN: llspv %t.spv -o - | FileCheck %s --check-prefixes=CL,NATIVE
; RUN: llvm-spirv -r --spirv-target-env=SPV-IR %t.spv -o - | llvm-dis | FileCheck %s --check-prefix=SPIRV

; Either spelling is read.
; RUN: llspv %t.ll --ext=+SPV_KHR_uniform_group_instructions -o - | spirv-dis | grep OpGroupBitwiseXorKHR
target triple = "spirv64-unknown-unknown"

@format = private addrspace(2) constant [6 x i8] c"%d %f\00"

declare spir_func i32 @__spirv_GroupBitwiseXorKHR(i32, i32, i32)
declare spir_func i16 @_Z17convert_short_rtpi(i32)
declare spir_func i64 @_Z16convert_long_satc(i8)
declare spir_func i64 @_Z20get_image_array_size20ocl_image2d_array_ro(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0))
declare spir_func <4 x float> @__spirv_ImageRead(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0), <4 x i32>, i32)
declare spir_func i32 @printf(ptr addrspace(2), ...)

define spir_func void @f(i32 %n, i8 %byte, <4 x i16> %shorts, target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %image) {
; TRANSLATOR: @_Z37work_group_scan_inclusive_bitwise_xori(
; NATIVE: @_Z29work_group_scan_inclusive_xori(
  %all = call i32 @__spirv_GroupBitwiseXorKHR(i32 2, i32 1, i32 %n)
; CL: @_Z32sub_group_non_uniform_reduce_xori(
  %some = call i32 @__spirv_GroupBitwiseXorKHR(i32 3, i32 0, i32 %n)

; TRANSLATOR: @_Z12convert_int4Dv4_t(
; TRANSLATOR: @_Z13convert_char4Dv4_s(
; TRANSLATOR: @_Z14convert_float4Dv4_t(
; TRANSLATOR: @_Z13convert_uint4Dv4_f(
; NATIVE: zext <4 x i16>
; SPIRV: zext <4 x i16>
  %ints = zext <4 x i16> %shorts to <4 x i32>
  %bytes = trunc <4 x i16> %shorts to <4 x i8>
  %floats = uitofp <4 x i16> %shorts to <4 x float>
  %again = fptoui <4 x float> %floats to <4 x i32>
; TRANSLATOR: @_Z13convert_shorti(
  %short = call i16 @_Z17convert_short_rtpi(i32 %n)
; CL: @_Z16convert_long_satc(
  %long = call i64 @_Z16convert_long_satc(i8 %byte)

; SPIRV: @_Z32__spirv_ImageQuerySizeLod_Rlong3PU3AS133__spirv_Image__void_1_0_1_0_0_0_0i(
  %layers = call i64 @_Z20get_image_array_size20ocl_image2d_array_ro(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %image)

; CL-COUNT-2: @_Z11read_imagef{{.*}}, !spirv.nontemporal
  %texel = call <4 x float> @__spirv_ImageRead(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %image, <4 x i32> %ints, i32 16384)
  %next = call <4 x float> @__spirv_ImageRead(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %image, <4 x i32> %again, i32 16384)

; CL: , ...) @printf(
; SPIRV: call spir_func i32 @_Z18__spirv_ocl_printfPU3AS2cid(
  %status = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %n, double 1.0)
  ret void
}
