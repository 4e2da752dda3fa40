; The forms of a kernel's images that OpenCL C's core does not give, and what Vulkan cannot do with them.
; RUN: split-file %s %t
; DEFINE: %{vulkan} = --target=spirv1.6-vulkan1.3-compute
; DEFINE: %{run} = spirv-val --target-env vulkan1.3 %t.spv && run-vulkan --no-validation %t.spv script=%s | FileCheck %s
; RUN: llspv %t/forms.ll %{vulkan} -o %t.spv && %{run}
; RUN: llspv %t/forms.ll -o %t.kernel.spv && llspv %t.kernel.spv %{vulkan} -o %t.spv && %{run}

; An access that does not state its sign goes by the image's format. The validation layer would object to the access
; that does not run.
; LAUNCH: entry=signless 1.0=image:1d:1:r:in:i8:-2 1.1=rwimage:1d:1:r:out:i16:1 push=u32:0x10d7,0x10d8
; CHECK: signless[1.1]: -2
; LAUNCH: entry=signless 1.0=image:1d:1:r:in:u8:254 1.1=rwimage:1d:1:r:out:u16:1 push=u32:0x10da,0x10db
; CHECK: signless[1.1]: 254

; The first round takes `a` and the literal, and the others `b` and the argument.
; LAUNCH: entry=rounds 0.0=sampler 1.0=image:1darray:2,1:r:in:f32:1,2 1.1=image:1darray:4,1:r:in:f32:10,20,30,40
; LAUNCH: 1.2=sampler:linear 1.3=out:f32:3 push=u32:3,0x22
; CHECK: rounds[1.3]: 2 15 15

; run-vulkan makes no image with several levels or samples.
; RUN: %clang-cl -cl-std=CL2.0 -O2 %t/levels.cl -o %t.bc && llspv %t.bc %{vulkan} -o %t.spv
; RUN: spirv-val --target-env vulkan1.3 %t.spv && spirv-dis %t.spv | FileCheck %s --check-prefix=LEVELS
; LEVELS: OpImageSampleExplicitLod {{.*}} Lod %float_2
; LEVELS: OpImageSampleExplicitLod {{.*}} Grad %float_3 %float_4
; LEVELS: OpImageFetch {{.*}} Sample %uint_5
; LEVELS: OpImageQueryLevels
; LEVELS: OpImageQuerySamples

; RUN: not llspv %t/mismatch.ll %{vulkan} -o %t.spv 2>&1 | FileCheck %s --check-prefix=PAIR
; PAIR: mismatch.ll:5:3: error: {{.*}} only to OpenCL's image functions
; RUN: not llspv %t/stored.ll %{vulkan} -o %t.spv 2>&1 | FileCheck %s --check-prefix=STORED
; STORED: stored.ll:3:3: error: {{.*}} can give an image or a sampler only to OpenCL's image functions
; RUN: not llspv %t/loaded.ll %{vulkan} -o %t.spv 2>&1 | FileCheck %s --check-prefix=LOADED
; LOADED: loaded.ll:4:3: error: {{.*}} must come from the kernel's arguments, and not through memory
; RUN: not llspv %t/level.ll %{vulkan} -o %t.spv 2>&1 | FileCheck %s --check-prefix=LEVEL
; LEVEL: level.ll:3:3: error: {{.*}} cannot use the levels of an image that it writes
; RUN: not llspv %t/read_only.ll %{vulkan} -o %t.spv 2>&1 | FileCheck %s --check-prefix=FORM
; FORM: read_only.ll:3:3: error: {{.*}} cannot use an image of this type with these operands
; RUN: not llspv %t/forms.ll %{vulkan} --push-constant-bytes=4 -o %t.spv 2>&1 | FileCheck %s --check-prefix=ROOM
; ROOM: error: {{.*}}what this kernel asks of its images and samplers does not fit in 4 bytes of push constants

;--- forms.ll
target triple = "spirv64-unknown-unknown"
%In = type target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0)
%Out = type target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 1)
%Array = type target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 0)
%Pair = type target("spirv.SampledImage", void, 0, 0, 1, 0, 0, 0, 0)
%Sampler = type target("spirv.Sampler")
declare <4 x i32> @__spirv_ImageRead(%In, i32)
declare void @__spirv_ImageWrite(%Out, i32, <4 x i32>)
declare %Sampler @__translate_sampler_initializer(i32)
declare %Pair @__spirv_SampledImage(%Array, %Sampler)
declare <4 x float> @__spirv_ImageSampleExplicitLod(%Pair, <2 x float>, i32, float)

define spir_kernel void @signless(%In %in, %Out %out) {
  %texel = call <4 x i32> @__spirv_ImageRead(%In %in, i32 0)
  call void @__spirv_ImageWrite(%Out %out, i32 0, <4 x i32> %texel)
  ret void
}

define spir_kernel void @rounds(%Array %a, %Array %b, %Sampler %s, ptr addrspace(1) %out, i32 %count) {
entry:
  %literal = call %Sampler @__translate_sampler_initializer(i32 18)
  %first = call %Pair @__spirv_SampledImage(%Array %a, %Sampler %literal)
  %later = call %Pair @__spirv_SampledImage(%Array %b, %Sampler %s)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %pair = phi %Pair [ %first, %entry ], [ %later, %loop ]
  %texel = call <4 x float> @__spirv_ImageSampleExplicitLod(%Pair %pair, <2 x float> <float 1.0, float 0.0>, i32 2, float 0.0)
  %red = extractelement <4 x float> %texel, i32 0
  %at = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %red, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

;--- levels.cl
kernel void k(read_only image1d_t levels, sampler_t s, read_only image2d_msaa_t samples, global float4 *out) {
  out[0] = read_imagef(levels, s, 0.5f, 2.0f);
  out[1] = read_imagef(levels, s, 0.5f, 3.0f, 4.0f);
  out[2] = read_imagef(samples, (int2)(0), 5);
  out[3] = get_image_num_mip_levels(levels);
  out[4] = get_image_num_samples(samples);
}

;--- mismatch.ll
target triple = "spirv64-unknown-unknown"
%In = type target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0)
%Pair = type target("spirv.SampledImage", void, 0, 1, 0, 0, 0, 0, 0)
define spir_kernel void @k(%In %in, target("spirv.Sampler") %s, float %x) {
  %pair = call %Pair @__spirv_SampledImage(%In %in, target("spirv.Sampler") %s)
  %texel = call <4 x float> @__spirv_ImageSampleExplicitLod(%Pair %pair, float %x, i32 2, float 0.0)
  ret void
}
declare %Pair @__spirv_SampledImage(%In, target("spirv.Sampler"))
declare <4 x float> @__spirv_ImageSampleExplicitLod(%Pair, float, i32, float)

;--- stored.ll
target triple = "spirv64-unknown-unknown"
define spir_kernel void @k(target("spirv.Sampler") %s, ptr addrspace(1) %out) {
  store target("spirv.Sampler") %s, ptr addrspace(1) %out
  ret void
}

;--- loaded.ll
target triple = "spirv64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %data) {
  %image = load target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0), ptr addrspace(1) %data
  %width = call i32 @_Z15get_image_width14ocl_image1d_ro(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %image)
  store i32 %width, ptr addrspace(1) %data
  ret void
}
declare i32 @_Z15get_image_width14ocl_image1d_ro(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0))

;--- level.ll
target triple = "spirv64-unknown-unknown"
define spir_kernel void @k(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 1) %out, <4 x float> %texel) {
  call void @_Z12write_imagef14ocl_image1d_woiiDv4_f(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 1) %out, i32 0, i32 1, <4 x float> %texel)
  ret void
}
declare void @_Z12write_imagef14ocl_image1d_woiiDv4_f(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 1), i32, i32, <4 x float>)

;--- read_only.ll
target triple = "spirv64-unknown-unknown"
define spir_kernel void @k(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %in, <4 x float> %texel) {
  call void @__spirv_ImageWrite(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %in, i32 0, <4 x float> %texel)
  ret void
}
declare void @__spirv_ImageWrite(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0), i32, <4 x float>)
