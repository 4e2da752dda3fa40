; Inputs and outputs get 32-bit components at the same locations, and a narrow specialisation constant gets a word.
; RUN: llspv %s --avoid-capability=Int8,Int16,Int64,StorageInputOutput16 -o %t.spv
; RUN: spirv-val --target-env vulkan1.3 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; CHECK-DAG: %tint = OpVariable %_ptr_Input_v2float Input
; CHECK-DAG: %index = OpVariable %_ptr_Input_uint Input
; CHECK-DAG: OpDecorate %index Flat
; CHECK-DAG: [[KEYS:%.*]] = OpTypeStruct %v4uint %v2uint
; CHECK-DAG: OpTypePointer Input [[KEYS]]
; CHECK-DAG: OpDecorate %keys Location 2
; CHECK-DAG: %color = OpVariable %_ptr_Output__arr_float_uint_2 Output
; CHECK-DAG: %picked = OpVariable %_ptr_Output_uint Output
; CHECK-DAG: OpSpecConstant %uint 65534
target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@tint = external addrspace(7) global <2 x half>, !spirv.Decorations !{!0}
@index = external addrspace(7) global i16, !spirv.Decorations !{!1}
@keys = external addrspace(7) global <3 x i64>, !spirv.Decorations !{!2}
@color = external addrspace(8) global [2 x half], !spirv.Decorations !{!0}
@picked = external addrspace(8) global i16, !spirv.Decorations !{!2}

declare i16 @_Z20__spirv_SpecConstantis(i32, i16)

define void @main() "hlsl.shader"="pixel" {
  %index = load i16, ptr addrspace(7) @index
  %from = getelementptr half, ptr addrspace(7) @tint, i16 %index
  %tint = load half, ptr addrspace(7) %from
  %to = getelementptr half, ptr addrspace(8) @color, i16 %index
  store half %tint, ptr addrspace(8) %to
  %keys = load <3 x i64>, ptr addrspace(7) @keys
  %key = extractelement <3 x i64> %keys, i16 %index
  %low = trunc i64 %key to i16
  %bias = call i16 @_Z20__spirv_SpecConstantis(i32 1, i16 -2)
  %sum = add i16 %low, %bias
  store i16 %sum, ptr addrspace(8) @picked
  ret void
}

!0 = !{i32 30, i32 0}
!1 = !{i32 30, i32 1}
!2 = !{i32 30, i32 2}
