; A sampled image may be used wherever LLVM lets a value be.
; RUN: llspv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; The driver takes no sampled image that has been passed on, merged or stored.
; RUN: opt -passes=internalize,globaldce -internalize-public-api-list=hoisted %s | llspv - -o %t.hoisted.spv
; RUN: run-opencl %t.hoisted.spv script=%s | FileCheck %s --check-prefix=VALUE

target triple = "spirv64-unknown-unknown"

%image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
%sampler = type target("spirv.Sampler")
%pair = type target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0)

declare %pair @__spirv_SampledImage(%image, %sampler)
declare <4 x float> @__spirv_ImageSampleExplicitLod(%pair, <2 x float>, i32, float)

define internal <4 x float> @sample(%pair %p) {
  %texel = call <4 x float> @__spirv_ImageSampleExplicitLod(%pair %p, <2 x float> zeroinitializer, i32 2, float 0.0)
  ret <4 x float> %texel
}

; LAUNCH: kernel=hoisted image:2d:1,1:f32:1..4 sampler:0,1,0 out:f32:4 i32:0
; VALUE: hoisted[2]: 1 2 3 4{{$}}
; CHECK-LABEL: %hoisted = OpFunction
; CHECK: OpBranchConditional
; CHECK-NEXT: OpLabel
; CHECK-NEXT: [[NEAR:%[0-9]+]] = OpSampledImage {{.*}} %picture %filter
; CHECK-NEXT: OpImageSampleExplicitLod %v4float [[NEAR]]
define spir_kernel void @hoisted(%image %picture, %sampler %filter, ptr addrspace(1) %out, i32 %n) {
  %p = call %pair @__spirv_SampledImage(%image %picture, %sampler %filter)
  %wanted = icmp eq i32 %n, 0
  br i1 %wanted, label %read, label %end
read:
  %texel = call <4 x float> @__spirv_ImageSampleExplicitLod(%pair %p, <2 x float> zeroinitializer, i32 2, float 0.0)
  store <4 x float> %texel, ptr addrspace(1) %out
  br label %end
end:
  ret void
}

; CHECK-LABEL: %passed = OpFunction
; CHECK: [[PAIR:%[0-9]+]] = OpSampledImage {{.*}} %a %s
; CHECK-NEXT: [[COPY:%[0-9]+]] = OpCopyObject {{.*}} [[PAIR]]
; CHECK-NEXT: OpFunctionCall %v4float %sample [[COPY]]
define spir_kernel void @passed(%image %a, %sampler %s, ptr addrspace(1) %out) {
  %p = call %pair @__spirv_SampledImage(%image %a, %sampler %s)
  %texel = call <4 x float> @sample(%pair %p)
  store <4 x float> %texel, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @chosen_and_stored(%image %a, %image %b, %sampler %s, ptr addrspace(1) %out, i32 %n) {
  %slot = alloca %pair
  %first = call %pair @__spirv_SampledImage(%image %a, %sampler %s)
  %second = call %pair @__spirv_SampledImage(%image %b, %sampler %s)
  %wanted = icmp eq i32 %n, 0
  %chosen = select i1 %wanted, %pair %first, %pair %second
  store %pair %first, ptr %slot
  %loaded = load %pair, ptr %slot
  %x = call <4 x float> @sample(%pair %chosen)
  %y = call <4 x float> @sample(%pair %loaded)
  %sum = fadd <4 x float> %x, %y
  store <4 x float> %sum, ptr addrspace(1) %out
  ret void
}
