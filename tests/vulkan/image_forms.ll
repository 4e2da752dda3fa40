; The images and operands that the test driver has no words for, and inline SPIR-V types.
; RUN: llspv %s -o %t.spv
; RUN: spirv-val --target-env spv1.6 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s

target triple = "spirv1.6-unknown-vulkan1.3-library"

; CHECK: OpTypeArray %float %uint_4
define void @inline_type(target("spirv.Type", float, target("spirv.IntegralConstant", i32, 4), 28, 16, 4) %array) {
  ret void
}

; CHECK: %load_level_ms = OpFunction
; CHECK: OpImageFetch {{.*}} Sample %
define <4 x float> @load_level_ms(target("spirv.Image", float, 1, 2, 0, 1, 1, 0) %t, target("spirv.Sampler") %s, i32 %i, <2 x i32> %i2) {
  %r = call <4 x float> @llvm.spv.resource.load.level.ms(target("spirv.Image", float, 1, 2, 0, 1, 1, 0) %t, <2 x i32> %i2, i32 %i, <2 x i32> zeroinitializer)
  ret <4 x float> %r
}

; CHECK: %load_level_storage = OpFunction
; CHECK: OpImageRead
define <4 x float> @load_level_storage(target("spirv.Image", float, 1, 2, 0, 0, 2, 0) %t, target("spirv.Sampler") %s, <2 x i32> %i2) {
  %r = call <4 x float> @llvm.spv.resource.load.level.storage(target("spirv.Image", float, 1, 2, 0, 0, 2, 0) %t, <2 x i32> %i2, i32 0, <2 x i32> %i2)
  ret <4 x float> %r
}

; CHECK: %getdimensions_ms_xy = OpFunction
; CHECK: OpImageQuerySamples
define <3 x i32> @getdimensions_ms_xy(target("spirv.Image", float, 1, 2, 0, 1, 1, 0) %t, target("spirv.Sampler") %s) {
  %r = call <3 x i32> @llvm.spv.resource.getdimensions.ms.xy(target("spirv.Image", float, 1, 2, 0, 1, 1, 0) %t)
  ret <3 x i32> %r
}

; CHECK: %getdimensions_ms_xyz = OpFunction
; CHECK: OpImageQuerySize %v3uint
define <4 x i32> @getdimensions_ms_xyz(target("spirv.Image", float, 1, 2, 1, 1, 1, 0) %t, target("spirv.Sampler") %s) {
  %r = call <4 x i32> @llvm.spv.resource.getdimensions.ms.xyz(target("spirv.Image", float, 1, 2, 1, 1, 1, 0) %t)
  ret <4 x i32> %r
}

; CHECK: %getdimensions_levels_x = OpFunction
; CHECK: OpImageQuerySizeLod %uint
define <2 x i32> @getdimensions_levels_x(target("spirv.Image", float, 0, 2, 0, 0, 1, 0) %t, target("spirv.Sampler") %s, i32 %i) {
  %r = call <2 x i32> @llvm.spv.resource.getdimensions.levels.x(target("spirv.Image", float, 0, 2, 0, 0, 1, 0) %t, i32 %i)
  ret <2 x i32> %r
}

; CHECK: %getdimensions_xyz = OpFunction
; CHECK: OpImageQuerySizeLod %v3uint
define <3 x i32> @getdimensions_xyz(target("spirv.Image", float, 2, 2, 0, 0, 1, 0) %t, target("spirv.Sampler") %s) {
  %r = call <3 x i32> @llvm.spv.resource.getdimensions.xyz(target("spirv.Image", float, 2, 2, 0, 0, 1, 0) %t)
  ret <3 x i32> %r
}

; CHECK: %samplebias_clamp = OpFunction
; CHECK: OpImageSampleImplicitLod {{.*}} Bias|ConstOffset|MinLod %f{{.*}} %int_n2 %f
define float @samplebias_clamp(target("spirv.Image", float, 0, 2, 0, 0, 1, 0) %t, target("spirv.Sampler") %s, float %f) {
  %r = call float @llvm.spv.resource.samplebias.clamp(target("spirv.Image", float, 0, 2, 0, 0, 1, 0) %t, target("spirv.Sampler") %s, <1 x float> splat (float 0.5), float %f, i32 -2, float %f)
  ret float %r
}

; CHECK: %samplegrad_clamp = OpFunction
; CHECK: OpImageSampleExplicitLod {{.*}} Grad|MinLod
define <4 x float> @samplegrad_clamp(target("spirv.Image", float, 3, 2, 1, 0, 1, 0) %t, target("spirv.Sampler") %s, float %f, <4 x float> %f4) {
  %r = call <4 x float> @llvm.spv.resource.samplegrad.clamp(target("spirv.Image", float, 3, 2, 1, 0, 1, 0) %t, target("spirv.Sampler") %s, <4 x float> %f4, <4 x float> %f4, <4 x float> %f4, <2 x i32> zeroinitializer, float %f)
  ret <4 x float> %r
}

; CHECK: %sample_clamp = OpFunction
; CHECK: OpImageSampleImplicitLod {{.*}} MinLod
define <2 x float> @sample_clamp(target("spirv.Image", float, 1, 2, 0, 0, 1, 0) %t, target("spirv.Sampler") %s, float %f, <4 x float> %f4) {
  %r = call <2 x float> @llvm.spv.resource.sample.clamp(target("spirv.Image", float, 1, 2, 0, 0, 1, 0) %t, target("spirv.Sampler") %s, <4 x float> %f4, <2 x i32> zeroinitializer, float %f)
  ret <2 x float> %r
}

; CHECK: %samplecmp_clamp = OpFunction
; CHECK: OpImageSampleDrefImplicitLod %float {{.*}} MinLod
define float @samplecmp_clamp(target("spirv.Image", float, 3, 2, 1, 0, 1, 0) %t, target("spirv.Sampler") %s, float %f, <4 x float> %f4) {
  %r = call float @llvm.spv.resource.samplecmp.clamp(target("spirv.Image", float, 3, 2, 1, 0, 1, 0) %t, target("spirv.Sampler") %s, <4 x float> %f4, float %f, <2 x i32> zeroinitializer, float %f)
  ret float %r
}
