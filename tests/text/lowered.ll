; Lowered IR prints with its typed pointers, SPIR-V instructions and decorations; a message quotes one instruction.
; RUN: llspv --print-after=lower-debug-info %s -o %t.spv 2>&1 | FileCheck %s
; RUN: sed 's/^;BAD//' %s | llvm-as -o %t.bc && not llspv %t.bc -o %t.spv 2>&1 | FileCheck %s --check-prefix=MESSAGE
target triple = "spirv64-unknown-unknown"

; CHECK: = external {{.*}} decorated({{.*}}BuiltIn 28
; CHECK: define {{.*}} @k(float addrspace(1)* %p{{.*}} entry_point Kernel "k"
; CHECK: %root = extinst OpenCL.std sqrt(float %x) to float
; CHECK: %dot = spirv OpDot(<2 x float> %v, <2 x float> %v) to float
; CHECK: (target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") $0)
; CHECK: $0 = spirv OpConstantSampler(2, 0, 0) to target("spirv.Sampler")
; MESSAGE: %wide = fpext float %x to fp128
define spir_kernel void @k(ptr addrspace(1) %p, float %x, <2 x float> %v, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %root = call spir_func float @_Z4sqrtf(float %x)
  %dot = call spir_func float @_Z3dotDv2_fS_(<2 x float> %v, <2 x float> %v)
  %sampler = call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 20)
  %texel = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, <2 x float> %v)
  %1 = getelementptr float, ptr addrspace(1) %p, i64 %id
  store float %dot, ptr addrspace(1) %1
  store float %root, ptr addrspace(1) %p
  store <4 x float> %texel, ptr addrspace(1) %p
;BAD %wide = fpext float %x to fp128
;BAD store fp128 %wide, ptr addrspace(1) %p
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func float @_Z4sqrtf(float)
declare spir_func float @_Z3dotDv2_fS_(<2 x float>, <2 x float>)
declare spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32)
declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x float>)
