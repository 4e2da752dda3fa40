; An alloca whose count is a specialisation constant becomes a variable of an array type of that length.
; RUN: llspv %s --print-after=place-allocas -o %t.spv 2> %t.ll && spirv-val %t.spv
; RUN: FileCheck %s < %t.ll
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=SPIRV
; RUN: sed 's/length(i32 .0)/length(i32 3)/' %t.ll | not llspv - --passes=none 2>&1 | FileCheck %s --check-prefix=NUMBER

; CHECK: %array = alloca [1 x i32] length(i32 $0)
; SPIRV: %[[LENGTH:.*]] = OpSpecConstant %uint 3
; SPIRV: %[[ARRAY:.*]] = OpTypeArray %uint %[[LENGTH]]
; SPIRV: %[[POINTER:.*]] = OpTypePointer Function %[[ARRAY]]
; SPIRV: %array = OpVariable %[[POINTER]] Function
; NUMBER: error: expected an integer specialisation constant

target triple = "spirv64"
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)

define spir_kernel void @k(i32 %i) {
  %length = call i32 @_Z20__spirv_SpecConstantii(i32 0, i32 3)
  %array = alloca i32, i32 %length
  %element = getelementptr i32, ptr %array, i32 %i
  store volatile i32 5, ptr %element
  ret void
}
