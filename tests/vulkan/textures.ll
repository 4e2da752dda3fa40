; Sampling, gathering, fetches and queries, on a texture that holds 1 and 2 above 3 and 4.
; RUN: cat %S/Inputs/results.ll %s | sed 's/!Plane/target("spirv.Image", float, 1, 2, 0, 0, 1, 0)/g; s/!Layers/target("spirv.SignedImage", i32, 1, 2, 1, 0, 1, 0)/g; s/!Sampler/target("spirv.Sampler")/g' > %t.ll
; RUN: llspv %t.ll -o %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s --match-full-lines
; RUN: llspv %t.ll --target spirv1.3-vulkan1.1-compute -o %t.old.spv
; RUN: spirv-val --target-env vulkan1.1 %t.old.spv
; RUN: run-vulkan %t.old.spv script=%s | FileCheck %s --match-full-lines

define internal !Plane @plane() {
  %handle = call !Plane @llvm.spv.resource.handlefrombinding.plane(i32 0, i32 2, i32 1, i32 0, ptr @name)
  ret !Plane %handle
}

define internal !Sampler @sampler() {
  %handle = call !Sampler @llvm.spv.resource.handlefrombinding.sampler(i32 0, i32 3, i32 1, i32 0, ptr @name)
  ret !Sampler %handle
}

; LAUNCH: entry=explicit 1=out:f32:12 2=image:2d:2,2:r:in:f32:1..4 3=sampler
; CHECK: explicit[1]: 2 0 0 1 1 4 3 4 2 1 4 3
define void @explicit() #1 {
  %t = call !Plane @plane()
  %s = call !Sampler @sampler()
  %level = call <4 x float> @llvm.spv.resource.samplelevel.v4f32(!Plane %t, !Sampler %s, <2 x float> <float 0.75, float 0.25>, float 0.0, <2 x i32> zeroinitializer)
  call void @float4(<4 x float> %level)
  %back = call <1 x float> @llvm.spv.resource.samplelevel.v1f32(!Plane %t, !Sampler %s, <2 x float> splat (float 0.75), float 0.0, <2 x i32> splat (i32 -1))
  %back.x = extractelement <1 x float> %back, i32 0
  call void @float(float %back.x)
  %grad = call half @llvm.spv.resource.samplegrad.f16(!Plane %t, !Sampler %s, <2 x float> splat (float 0.25), <2 x float> zeroinitializer, <2 x float> zeroinitializer, <2 x i32> splat (i32 1))
  %grad32 = fpext half %grad to float
  call void @float(float %grad32)
  %gather = call <4 x float> @llvm.spv.resource.gather.v4f32(!Plane %t, !Sampler %s, <2 x float> splat (float 0.5), i32 0, <2 x i32> zeroinitializer)
  call void @float4(<4 x float> %gather)
  %one = call i32 @llvm.spv.num.workgroups.i32(i32 0)
  %right = insertelement <2 x i32> zeroinitializer, i32 %one, i32 0
  %moved = call float @llvm.spv.resource.gather.f32(!Plane %t, !Sampler %s, <2 x float> splat (float 0.5), i32 0, <2 x i32> %right)
  call void @float(float %moved)
  %fetch = call float @llvm.spv.resource.load.level.f32(!Plane %t, <2 x i32> splat (i32 1), i32 0, <2 x i32> <i32 -1, i32 0>)
  call void @float(float %fetch)
  ret void
}

; All four threads write the same.
; LAUNCH: entry=implicit 1=out:f32:4 2=image:2d:2,2:r:in:f32:1..4 3=sampler
; CHECK: implicit[1]: 3 4 0 1
define void @implicit() #4 {
  %t = call !Plane @plane()
  %s = call !Sampler @sampler()
  %plain = call float @llvm.spv.resource.sample.f32(!Plane %t, !Sampler %s, <2 x float> <float 0.25, float 0.75>, <2 x i32> zeroinitializer)
  call void @float(float %plain)
  %bias = call float @llvm.spv.resource.samplebias.f32(!Plane %t, !Sampler %s, <2 x float> <float 0.25, float 0.75>, float 1.0, <2 x i32> <i32 1, i32 0>)
  call void @float(float %bias)
  ; Neighbours are two texels apart, which is level 1, and there is only level 0.
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %column = and i32 %id, 1
  %u = uitofp i32 %column to float
  %uv = insertelement <2 x float> zeroinitializer, float %u, i32 0
  %level = call float @llvm.spv.resource.calculate.lod.f32(!Plane %t, !Sampler %s, <2 x float> %uv)
  call void @float(float %level)
  %wanted = call float @llvm.spv.resource.calculate.lod.unclamped.f32(!Plane %t, !Sampler %s, <2 x float> %uv)
  %rounded = call float @llvm.roundeven.f32(float %wanted)
  call void @float(float %rounded)
  ret void
}

; LAUNCH: entry=compare 1=out:f32:6 5=image:2d:2,2:depth:in:f32:0.125,0.25,0.75,1 3=sampler:less
; CHECK: compare[1]: 0 1 1 1 0 0
define void @compare() #4 {
  %t = call !Plane @llvm.spv.resource.handlefrombinding.plane(i32 0, i32 5, i32 1, i32 0, ptr @name)
  %s = call !Sampler @sampler()
  %near = call float @llvm.spv.resource.samplecmplevelzero.f32(!Plane %t, !Sampler %s, <2 x float> splat (float 0.25), float 0.5, <2 x i32> zeroinitializer)
  call void @float(float %near)
  %far = call float @llvm.spv.resource.samplecmp.f32(!Plane %t, !Sampler %s, <2 x float> splat (float 0.25), float 0.5, <2 x i32> <i32 0, i32 1>)
  call void @float(float %far)
  %four = call <4 x float> @llvm.spv.resource.gather.cmp.v4f32(!Plane %t, !Sampler %s, <2 x float> splat (float 0.5), float 0.5, <2 x i32> zeroinitializer)
  call void @float4(<4 x float> %four)
  ret void
}

; LAUNCH: entry=layers 0=out:i32:7 4=image:2darray:2,1,3:r:in:i32:-1,-2,-3,-4,-5,-6
; CHECK: layers[0]: -6 -3 2 1 2 3 1
define void @layers() #1 {
  %t = call !Layers @llvm.spv.resource.handlefrombinding.layers(i32 0, i32 4, i32 1, i32 0, ptr @name)
  %texel = call i32 @llvm.spv.resource.load.level.i32(!Layers %t, <3 x i32> <i32 0, i32 0, i32 2>, i32 0, <2 x i32> <i32 1, i32 0>)
  call void @int(i32 %texel)
  %short = call i16 @llvm.spv.resource.load.level.i16(!Layers %t, <3 x i32> <i32 0, i32 0, i32 1>, i32 0, <2 x i32> zeroinitializer)
  %wide = sext i16 %short to i32
  call void @int(i32 %wide)
  %size = call <2 x i32> @llvm.spv.resource.getdimensions.xy(!Layers %t)
  call void @int2(<2 x i32> %size)
  %all = call <4 x i32> @llvm.spv.resource.getdimensions.levels.xyz(!Layers %t, i32 0)
  %width = extractelement <4 x i32> %all, i32 0
  call void @int(i32 %width)
  %rest = shufflevector <4 x i32> %all, <4 x i32> poison, <2 x i32> <i32 2, i32 3>
  call void @int2(<2 x i32> %rest)
  ret void
}
