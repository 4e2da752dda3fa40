; The pointer and handle parameters of exports and imports get types.
; RUN: llspv %s -o %t.spv && spirv-val --target-env spv1.6 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s

target triple = "spirv1.6-unknown-vulkan1.3-library"
%Pair = type { i32, float }
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
%Ints = type target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 24)

; CHECK-LABEL: %external = OpFunction
; CHECK-NEXT: OpFunctionParameter %_ptr_Function_Pair
declare void @external(ptr)

; CHECK-LABEL: %pointers = OpFunction
; CHECK-NEXT: %pair = OpFunctionParameter %_ptr_Function_Pair
; CHECK-NEXT: %result = OpFunctionParameter %_ptr_Function_float
; CHECK-NEXT: %array = OpFunctionParameter %_ptr_Function__arr_uint_uint_8
; CHECK-NEXT: %unused = OpFunctionParameter %_ptr_Function_uint
; CHECK: OpAccessChain %_ptr_Function_float %pair %uint_1
; CHECK: OpFunctionCall %void %external %pair
define void @pointers(ptr byval(%Pair) %pair, ptr %result, ptr dereferenceable(32) %array, ptr %unused, i32 %i) {
  %member = getelementptr i8, ptr %pair, i64 4
  %x = load float, ptr %member
  store float %x, ptr %result
  %element = getelementptr [4 x i8], ptr %array, i32 %i
  store i32 %i, ptr %element
  call void @external(ptr %pair)
  ret void
}

; CHECK-LABEL: %handles = OpFunction
; CHECK: OpImageRead %v4int %ints %i_0{{$}}
; CHECK: OpAccessChain %_ptr_StorageBuffer_uint %words %uint_0 %i_0
define void @handles(%Words %words, %Ints %ints, i32 %i) {
  %texel = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Ints %ints, i32 %i)
  %x = load i32, ptr addrspace(11) %texel
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %words, i32 %i)
  store i32 %x, ptr addrspace(11) %word
  ret void
}
