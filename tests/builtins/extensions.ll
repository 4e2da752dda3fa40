; Builtins of extensions that spirv-val does not know, or whose operands are types, both ways.
; RUN: llspv --all-names %s --ext=all -o %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: llspv --all-names %s --ext=all,SPV_KHR_untyped_pointers -o - | spirv-dis | FileCheck %s --check-prefix=UNTYPED
; RUN: llvm-spirv -r -emit-opaque-pointers %t.spv -o - | opt -S | FileCheck %s --check-prefix=BACK
target triple = "spirv64-unknown-unknown"

%pair = type { i32, i32 }

; CHECK-LABEL: %matrices = OpFunction
; CHECK: %[[#ELEMENTS:]] = OpBitcast %_ptr_CrossWorkgroup_float %bytes
; CHECK: %matrix = OpCooperativeMatrixLoadKHR %[[#MATRIX:]] %[[#ELEMENTS]] %uint_0 %ulong_8
; CHECK: OpCooperativeMatrixLengthKHR %uint %[[#MATRIX]]
; CHECK: OpAccessChain %_ptr_Function_float %slot %uint_3
; UNTYPED: OpUntypedAccessChainKHR %_ptr_Function {{%[0-9]+ %[a-z0-9]+}} %uint_3
; BACK-LABEL: @matrices(
; BACK: @_Z85__spirv_CooperativeMatrixLoadKHR_RPU3AS143__spirv_CooperativeMatrixKHR__float_3_8_8_2PU3AS1fil(
; BACK: @_Z34__spirv_CooperativeMatrixLengthKHRPU3AS143__spirv_CooperativeMatrixKHR__float_3_8_8_2(
; BACK: @_Z19__spirv_AccessChainPPU3AS143__spirv_CooperativeMatrixKHR__float_3_8_8_2i(ptr %slot, i32 3)
define spir_func float @matrices(ptr addrspace(1) %p) {
  %slot = alloca target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)
  %bytes = getelementptr i8, ptr addrspace(1) %p, i64 64
  %matrix = call target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) @_Z32__spirv_CooperativeMatrixLoadKHRI7WrapperLm8EEvPU3AS1T_im(ptr addrspace(1) %bytes, i32 0, i64 8)
  store target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) %matrix, ptr %slot
  call i32 @__spirv_CooperativeMatrixLengthKHR(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) %matrix)
  %element = call ptr @__spirv_UntypedAccessChainKHR(ptr %slot, i32 3)
  %value = load float, ptr %element
  ret float %value
}

; CHECK-LABEL: %motion = OpFunction
; CHECK: %[[#COMMON:]] = OpSubgroupAvcImeConvertToMcePayloadINTEL {{.*}} %payload
; CHECK: %[[#SET:]] = OpSubgroupAvcMceSetInterShapePenaltyINTEL {{.*}} %ulong_5 %[[#COMMON]]
; CHECK: %penalised = OpSubgroupAvcMceConvertToImePayloadINTEL {{.*}} %[[#SET]]
; CHECK: %[[#SOURCE:]] = OpVmeImageINTEL {{.*}} %source %sampler
; CHECK: %[[#REFERENCE:]] = OpVmeImageINTEL {{.*}} %reference %sampler
; CHECK: OpSubgroupAvcImeEvaluateWithSingleReferenceINTEL {{.*}} %[[#SOURCE]] %[[#REFERENCE]] %penalised
; BACK-LABEL: @motion(
; BACK: evaluate_with_single_reference14ocl_image2d_roS_11ocl_sampler{{.*}} %source, {{.*}} %reference, {{.*}} %sampler, {{.*}} %penalised)
define spir_func void @motion(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %reference, target("spirv.Sampler") %sampler, target("spirv.AvcImePayloadINTEL") %payload) {
  %penalised = call target("spirv.AvcImePayloadINTEL") @_Z47intel_sub_group_avc_ime_set_inter_shape_penaltym(i64 5, target("spirv.AvcImePayloadINTEL") %payload)
  call target("spirv.AvcImeResultINTEL") @_Z54intel_sub_group_avc_ime_evaluate_with_single_referencev(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %reference, target("spirv.Sampler") %sampler, target("spirv.AvcImePayloadINTEL") %penalised)
  ret void
}

; What OpenCL C lacks comes back as LLVM's own, and a builtin whose address is used stays declared.
; CHECK-LABEL: %rest = OpFunction
; CHECK: OpExtInst %float {{.*}} cos %x
; CHECK: OpExtInst %float {{.*}} cos %float_1
; BACK-LABEL: @rest(
; BACK: call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %n, i32 1)
; BACK: call float @llvm.fma.f32(float %x, float %x, float 1.0
; BACK: store {{.*}}@_Z3cosf
define spir_func void @rest(i32 %n, float %x, ptr %out) {
  call %pair @__spirv_ISubBorrow(i32 %n, i32 1)
  call float @__spirv_FmaKHR(float %x, float %x, float 1.0)
  call float @_Z3cosf(float %x)
  call float @_Z3cosf(float 1.0)
  store ptr @_Z3cosf, ptr %out
  ret void
}

; The module's own function must not be taken for the builtin that it uses.
; BACK: define internal spir_func float @own._Z3sinf(
; BACK: call spir_func float @_Z3sinf(float %x)
define internal spir_func float @_Z3sinf(float %x) {
  %sine = call float @__spirv_ocl_sin(float %x)
  ret float %sine
}

declare target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) @_Z32__spirv_CooperativeMatrixLoadKHRI7WrapperLm8EEvPU3AS1T_im(ptr addrspace(1), i32, i64)
declare i32 @__spirv_CooperativeMatrixLengthKHR(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2))
declare ptr @__spirv_UntypedAccessChainKHR(ptr, i32)
declare target("spirv.AvcImePayloadINTEL") @_Z47intel_sub_group_avc_ime_set_inter_shape_penaltym(i64, target("spirv.AvcImePayloadINTEL"))
declare target("spirv.AvcImeResultINTEL") @_Z54intel_sub_group_avc_ime_evaluate_with_single_referencev(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), target("spirv.AvcImePayloadINTEL"))
declare %pair @__spirv_ISubBorrow(i32, i32)
declare float @__spirv_FmaKHR(float, float, float)
declare float @_Z3cosf(float)
declare float @__spirv_ocl_sin(float)
