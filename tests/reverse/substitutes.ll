; Instructions that OpenCL C has no function for come back as others. The kernels give the same values afterwards.
; RUN: llspv %s --ext=all -o %t.spv
; RUN: llvm-spirv -r %t.spv -o %t.bc && opt-14 -verify -disable-output %t.bc
; RUN: llspv %t.spv -o %t.ll && opt -S %t.ll | FileCheck %s --implicit-check-not=__spirv_
; RUN: opt -passes=internalize,globaldce -internalize-public-api-list=sums,texels,passed %t.ll | llspv - -o %t.again.spv
; RUN: run-opencl %t.again.spv script=%s | FileCheck %s --check-prefix=VALUE

target triple = "spirv64-unknown-unknown"

%image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
%output = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1)
%layers = type target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0)
%sampler = type target("spirv.Sampler")
%pair = type target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0)

declare i64 @__spirv_BuiltInLocalInvocationId(i32)
declare <2 x i32> @__spirv_GroupIAdd(i32, i32, <2 x i32>)
declare i1 @__spirv_GroupBroadcast(i32, i1, i64)
declare i1 @__spirv_GroupNonUniformAllEqual(i32, <2 x float>)
declare i64 @__spirv_GroupNonUniformBallotFindLSB(i32, <4 x i32>)
declare i32 @__spirv_GroupNonUniformQuadBroadcast(i32, i32, i32)
declare i32 @__spirv_GroupNonUniformQuadSwap(i32, i32, i32)
declare <4 x i32> @__spirv_SubgroupBallotKHR(i1)
declare i32 @__spirv_SubgroupReadInvocationKHR(i32, i32)
declare <4 x i32> @__spirv_ImageRead(%image, <2 x i32>)
declare void @__spirv_ImageWrite(%output, <2 x i32>, <4 x i32>)
declare <3 x i32> @__spirv_ImageQuerySizeLod(%layers, i32)
declare %pair @__spirv_SampledImage(%image, %sampler)
declare <4 x float> @__spirv_ImageSampleExplicitLod(%pair, <2 x float>, i32, float)

; CHECK-LABEL: @sums(
; CHECK-COUNT-2: @_Z21work_group_reduce_addj(
; CHECK: @_Z20work_group_broadcastjm(
; LAUNCH: kernel=sums global=4 local=4 out:i32:2
; VALUE: sums[0]: 6 40{{$}}
define spir_kernel void @sums(ptr addrspace(1) %out) {
  %id = call i64 @__spirv_BuiltInLocalInvocationId(i32 0)
  %word = trunc i64 %id to i32
  %mine = insertelement <2 x i32> <i32 0, i32 10>, i32 %word, i32 0
  %sum = call <2 x i32> @__spirv_GroupIAdd(i32 2, i32 0, <2 x i32> %mine)
  %is_second = icmp eq i32 %word, 1
  %second_says = call i1 @__spirv_GroupBroadcast(i32 2, i1 %is_second, i64 1)
  %result = select i1 %second_says, <2 x i32> %sum, <2 x i32> zeroinitializer
  store <2 x i32> %result, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @sub_groups(
; CHECK-COUNT-2: @_Z31sub_group_non_uniform_all_equalf(
; CHECK: and i1
; CHECK: @_Z16sub_group_balloti(
; CHECK: call spir_func i32 @_Z25sub_group_ballot_find_lsbDv4_j(
; CHECK: @_Z31sub_group_non_uniform_broadcastjj({{.*}}, i32 5)
; CHECK: @_Z21sub_group_shuffle_xorij({{.*}}, i32 3)
; CHECK: %[[OWN:.*]] = call spir_func i32 @_Z22get_sub_group_local_idv()
; CHECK: %[[QUAD:.*]] = and i32 %[[OWN]], -4
; CHECK: %[[SOURCE:.*]] = add i32 %[[QUAD]], 2
; CHECK: @_Z17sub_group_shuffleij({{.*}}, i32 %[[SOURCE]])
define i32 @sub_groups(<2 x float> %x) {
  %same = call i1 @__spirv_GroupNonUniformAllEqual(i32 3, <2 x float> %x)
  %ballot = call <4 x i32> @__spirv_SubgroupBallotKHR(i1 %same)
  %first = call i64 @__spirv_GroupNonUniformBallotFindLSB(i32 3, <4 x i32> %ballot)
  %word = trunc i64 %first to i32
  %fifth = call i32 @__spirv_SubgroupReadInvocationKHR(i32 %word, i32 5)
  %diagonal = call i32 @__spirv_GroupNonUniformQuadSwap(i32 3, i32 %fifth, i32 2)
  %third = call i32 @__spirv_GroupNonUniformQuadBroadcast(i32 3, i32 %diagonal, i32 2)
  ret i32 %third
}

; CHECK-LABEL: @long_vectors(
; CHECK-COUNT-5: @_Z4sqrtf(
declare <5 x float> @llvm.sqrt.v5f32(<5 x float>)
define <5 x float> @long_vectors(<5 x float> %x) {
  %root = call <5 x float> @llvm.sqrt.v5f32(<5 x float> %x)
  ret <5 x float> %root
}

; The image's format gives the texels' sign. An unsigned 300 is clamped to 255, and a signed one to 127.
; CHECK-LABEL: @texels(
; CHECK: @_Z27get_image_channel_data_type
; CHECK: @_Z11read_imagei
; CHECK: @_Z12read_imageui
; CHECK: @_Z27get_image_channel_data_type
; CHECK: @_Z12write_imagei
; CHECK: @_Z13write_imageui
; LAUNCH: kernel=texels image:2d:1,1:u32:300,4000000000,3,4 outimage:2d:1,1:u8
; VALUE: texels[1]: 255 255 3 4{{$}}
; LAUNCH: kernel=texels image:2d:1,1:i32:300,-300,-3,4 outimage:2d:1,1:i8
; VALUE: texels[1]: 127 -128 -3 4{{$}}
define spir_kernel void @texels(%image %from, %output %to) {
  %texel = call <4 x i32> @__spirv_ImageRead(%image %from, <2 x i32> zeroinitializer)
  call void @__spirv_ImageWrite(%output %to, <2 x i32> zeroinitializer, <4 x i32> %texel)
  ret void
}

define internal <4 x float> @sample(%pair %p) noinline {
  %texel = call <4 x float> @__spirv_ImageSampleExplicitLod(%pair %p, <2 x float> zeroinitializer, i32 2, float 0.0)
  ret <4 x float> %texel
}

; A sampled image that is passed on, and the size of level 1.
; LAUNCH: kernel=passed image:2d:1,1:f32:1..4 sampler:0,1,0 out:f32:4 image:2darray:4,1,3:u8:1..48 out:i32:3
; VALUE: passed[2]: 1 2 3 4{{$}}
; VALUE: passed[4]: 2 1 3{{$}}
define spir_kernel void @passed(%image %picture, %sampler %filter, ptr addrspace(1) %out, %layers %stack,
                                ptr addrspace(1) %size) {
  %p = call %pair @__spirv_SampledImage(%image %picture, %sampler %filter)
  %texel = call <4 x float> @sample(%pair %p)
  store <4 x float> %texel, ptr addrspace(1) %out
  %halved = call <3 x i32> @__spirv_ImageQuerySizeLod(%layers %stack, i32 1)
  store <3 x i32> %halved, ptr addrspace(1) %size
  ret void
}
