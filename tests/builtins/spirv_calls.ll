; __spirv_* functions, both ways.
; RUN: llspv --all-names %s --spirv-version=1.4 -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: llvm-spirv -r --spirv-target-env=SPV-IR %t.spv -o %t.bc && llvm-dis %t.bc -o - | FileCheck %s --check-prefix=BACK
target triple = "spirv64-unknown-unknown"

%pair = type { i32, i32 }
%half = type { half }
%settings = type { i32, i1, double }

; CHECK-DAG: OpDecorate %[[#BYTE:]] SaturatedConversion
; CHECK-DAG: OpDecorate %[[#BYTE]] FPRoundingMode RTP
; CHECK-DAG: OpDecorate %[[#COUNT:]] SpecId 3
; CHECK-DAG: %[[#COUNT]] = OpSpecConstant %uint 12
; CHECK-DAG: %[[#FLAG:]] = OpSpecConstantTrue
; CHECK-DAG: %[[#SCALE:]] = OpSpecConstant %double 0.5
; CHECK-DAG: OpSpecConstantComposite %settings %[[#COUNT]] %[[#FLAG]] %[[#SCALE]]
; CHECK-DAG: OpConstantSampler {{%[0-9]+}} Repeat 1 Linear

; CHECK-LABEL: %literals = OpFunction
; CHECK: OpGroupIAdd %uint %uint_2 InclusiveScan %n
; CHECK: OpLoad %uint {{.*}} Volatile|Aligned 8
; CHECK: OpStore {{.*}} Aligned|Nontemporal 4
; CHECK: %[[#BYTE]] = OpConvertFToU %uchar %x
; CHECK: OpExtInst %v2uint {{.*}} vloadn %ulong_1 {{.*}} 2
; CHECK: OpExtInst %uint {{.*}} u_max %n %n
; CHECK: OpExtInst %float {{.*}} frexp %x
; BACK-LABEL: @literals(
; BACK: @_Z17__spirv_GroupIAddiii(i32 2, i32 1, i32 %n)
; BACK: @_Z34__spirv_ConvertFToU_Ruchar_sat_rtpf(float %x)
; BACK: @_Z24__spirv_ocl_vloadn_Rint2mPU3AS1Kii(i64 1, {{.*}}, i32 2)
; BACK: @_Z17__spirv_ocl_u_maxjj(i32 %n, i32 %n)
; BACK: @_Z17__spirv_ocl_frexpfPU3AS1i(
define spir_func void @literals(i32 %n, float %x, ptr addrspace(1) %p) {
  call i32 @__spirv_GroupIAdd(i32 2, i32 1, i32 %n)
  call i32 @__spirv_Load(ptr addrspace(1) %p, i32 3, i32 8)
  call void @__spirv_Store(ptr addrspace(1) %p, i32 %n, i32 6, i32 4)
  call i8 @_Z34__spirv_ConvertFToU_Ruchar_sat_rtpf(float %x)
  call <2 x i32> @_Z24__spirv_ocl_vloadn_Rint2mPU3AS1Kii(i64 1, ptr addrspace(1) %p, i32 2)
  call i32 @_Z17__spirv_ocl_u_maxii(i32 %n, i32 %n)
  call float @__spirv_ocl_frexp(float %x, ptr addrspace(1) %p)
  ret void
}

; CHECK-LABEL: %bools = OpFunction
; CHECK: %[[#NAN:]] = OpIsNan %v2bool %v
; CHECK: OpSelect %v2uchar %[[#NAN]]
; CHECK: OpAny %bool
; BACK-LABEL: @bools(
; BACK: call spir_func <2 x i8> @_Z13__spirv_IsNanDv2_f(
; BACK: call spir_func i1 @_Z11__spirv_AnyDv2_c(
define spir_func i1 @bools(<2 x float> %v) {
  %bytes = call <2 x i8> @_Z13__spirv_IsNanIDv2_aDv2_fET_T0_(<2 x float> %v)
  %any = call i1 @_Z11__spirv_AnyDv2_a(<2 x i8> %bytes)
  ret i1 %any
}

; CHECK-LABEL: %in_memory = OpFunction
; CHECK: %[[#SUM:]] = OpIAddCarry %pair %n_0 %n_0
; CHECK: OpStore {{.*}} %[[#SUM]]
; CHECK: %[[#HALF:]] = OpLoad %half
; CHECK: OpGroupNonUniformShuffle %half %uint_3 %[[#HALF]] %n_0
; BACK-LABEL: @in_memory(
; BACK: call spir_func void @_Z17__spirv_IAddCarryii(ptr sret(%pair)
; BACK: @_Z30__spirv_GroupNonUniformShuffleiDhj(i32 3,
define spir_func void @in_memory(i32 %n, ptr %sum, ptr %h) {
  call void @__spirv_IAddCarry(ptr sret(%pair) %sum, i32 %n, i32 %n)
  call void @__spirv_GroupNonUniformShuffle(ptr sret(%half) %h, i32 3, ptr byval(%half) %h, i32 %n)
  ret void
}

; CHECK-LABEL: %pointers = OpFunction
; CHECK: OpAtomicUMax %ulong {{.*}} %uint_1 %uint_16 %ulong_9
; CHECK: OpGenericCastToPtrExplicit %_ptr_Workgroup_uchar {{.*}} Workgroup
; CHECK: OpPtrEqual
; CHECK: %[[#COPY:]] = OpGroupAsyncCopy
; CHECK: OpGroupWaitEvents %uint_2 %uint_1
; BACK-LABEL: @pointers(
; BACK: @_Z18__spirv_AtomicUMaxPU3AS4miim(
; BACK: @_Z40__spirv_GenericCastToPtrExplicit_ToLocalPU3AS4ci({{.*}}, i32 4)
; BACK: @_Z22__spirv_GroupAsyncCopyiPU3AS3fPU3AS1KfmmP13__spirv_Event(
define spir_func void @pointers(ptr addrspace(4) %p, ptr addrspace(1) %from) {
  call i64 @__spirv_AtomicUMax(ptr addrspace(4) %p, i32 1, i32 16, i64 9)
  %to = call ptr addrspace(3) @__spirv_GenericCastToPtrExplicit_ToLocal(ptr addrspace(4) %p, i32 4)
  call i1 @__spirv_PtrEqual(ptr addrspace(4) %p, ptr addrspace(4) %p)
  call target("spirv.Event") @_Z22__spirv_GroupAsyncCopyiPU3AS3fPU3AS1Kfmm9ocl_event(i32 2, ptr addrspace(3) %to, ptr addrspace(1) %from, i64 4, i64 1, target("spirv.Event") zeroinitializer)
  call void @__spirv_GroupWaitEvents(i32 2, i32 1, ptr addrspace(4) %p)
  ret void
}

; The image, the sampler and their pair are all bare pointers here.
; CHECK-LABEL: %texels = OpFunction
; CHECK: %both = OpSampledImage
; CHECK: OpImageSampleExplicitLod %v4uint %both %at Lod|ZeroExtend %float_0
; BACK-LABEL: @texels(
; BACK: @__translate_sampler_initializer(i32 39)
; BACK: @_Z20__spirv_SampledImagePU3AS133__spirv_Image__void_0_0_0_0_0_0_0PU3AS215__spirv_Sampler(
; BACK: @_Z37__spirv_ImageSampleExplicitLod_Ruint4PU3AS140__spirv_SampledImage__void_0_0_0_0_0_0_0fif(
define spir_func <4 x i32> @texels(ptr addrspace(1) %image, float %at) {
  %sampler = call target("spirv.Sampler") @__spirv_ConstantSampler(i32 3, i32 1, i32 1)
  %both = call ptr @_Z20__spirv_SampledImage14ocl_image1d_ro11ocl_sampler(ptr addrspace(1) %image, target("spirv.Sampler") %sampler)
  %texel = call <4 x i32> @__spirv_ImageSampleExplicitLod_Ruint4(ptr %both, float %at, i32 2, float 0.0)
  ret <4 x i32> %texel
}

; CHECK-LABEL: %specialised = OpFunction
; CHECK: OpIAdd %uint %[[#COUNT]] %[[#COUNT]]
define spir_func %settings @specialised() {
  %count = call i32 @_Z20__spirv_SpecConstantii(i32 3, i32 12)
  %again = call i32 @_Z20__spirv_SpecConstantii(i32 3, i32 12)
  %twice = add i32 %count, %again
  %flag = call i1 @_Z20__spirv_SpecConstantib(i32 4, i1 true)
  %scale = call double @_Z20__spirv_SpecConstantid(i32 5, double 0.5)
  %all = call %settings @__spirv_SpecConstantComposite(i32 %count, i1 %flag, double %scale)
  ret %settings %all
}

declare i32 @__spirv_GroupIAdd(i32, i32, i32)
declare i32 @__spirv_Load(ptr addrspace(1), i32, i32)
declare void @__spirv_Store(ptr addrspace(1), i32, i32, i32)
declare i8 @_Z34__spirv_ConvertFToU_Ruchar_sat_rtpf(float)
declare <2 x i32> @_Z24__spirv_ocl_vloadn_Rint2mPU3AS1Kii(i64, ptr addrspace(1), i32)
declare i32 @_Z17__spirv_ocl_u_maxii(i32, i32)
declare float @__spirv_ocl_frexp(float, ptr addrspace(1))
declare <2 x i8> @_Z13__spirv_IsNanIDv2_aDv2_fET_T0_(<2 x float>)
declare i1 @_Z11__spirv_AnyDv2_a(<2 x i8>)
declare void @__spirv_IAddCarry(ptr sret(%pair), i32, i32)
declare void @__spirv_GroupNonUniformShuffle(ptr sret(%half), i32, ptr byval(%half), i32)
declare i64 @__spirv_AtomicUMax(ptr addrspace(4), i32, i32, i64)
declare ptr addrspace(3) @__spirv_GenericCastToPtrExplicit_ToLocal(ptr addrspace(4), i32)
declare i1 @__spirv_PtrEqual(ptr addrspace(4), ptr addrspace(4))
declare target("spirv.Event") @_Z22__spirv_GroupAsyncCopyiPU3AS3fPU3AS1Kfmm9ocl_event(i32, ptr addrspace(3), ptr addrspace(1), i64, i64, target("spirv.Event"))
declare void @__spirv_GroupWaitEvents(i32, i32, ptr addrspace(4))
declare target("spirv.Sampler") @__spirv_ConstantSampler(i32, i32, i32)
declare ptr @_Z20__spirv_SampledImage14ocl_image1d_ro11ocl_sampler(ptr addrspace(1), target("spirv.Sampler"))
declare <4 x i32> @__spirv_ImageSampleExplicitLod_Ruint4(ptr, float, i32, float)
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare i1 @_Z20__spirv_SpecConstantib(i32, i1)
declare double @_Z20__spirv_SpecConstantid(i32, double)
declare %settings @__spirv_SpecConstantComposite(i32, i1, double)
