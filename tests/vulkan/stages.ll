; Entry points, their modes, and their inputs and outputs.
; RUN: llspv %s -o %t.spv
; RUN: spirv-val --target-env vulkan1.3 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=Linkage --implicit-check-not=unused
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=NOT

; CHECK-DAG: OpEntryPoint Vertex %vertex "vertex"
; CHECK-DAG: OpEntryPoint Fragment %pixel "pixel"
; CHECK-DAG: OpEntryPoint GLCompute %compute "compute"
; CHECK-DAG: OpExecutionMode %pixel OriginUpperLeft
; CHECK-DAG: OpExecutionMode %pixel DepthReplacing
; CHECK-DAG: OpExecutionMode %pixel DepthGreater
; CHECK-DAG: OpExecutionMode %pixel StencilRefReplacingEXT
; CHECK-DAG: OpExecutionMode %compute LocalSize 8 4 2
; CHECK-DAG: OpExecutionMode %compute MaximallyReconvergesKHR
; CHECK-DAG: OpExecutionMode %compute DerivativeGroupQuadsKHR
; CHECK-DAG: OpDecorate %position BuiltIn Position
; CHECK-DAG: OpDecorate %colour NoPerspective
; CHECK-DAG: OpDecorate %material Flat
; CHECK-DAG: OpDecorate %precise Flat
; CHECK-DAG: OpDecorate %is_lit Flat
; CHECK-DAG: OpDecorate %is_lit Component 1
; CHECK-DAG: OpDecorate %helper Volatile
; CHECK-DAG: %is_lit = OpVariable %_ptr_Input_uint Input
; CHECK-DAG: %lights = OpVariable %_ptr_Output_v2uint Output
; CHECK-DAG: %front = OpVariable %_ptr_Input_bool Input
; CHECK-DAG: OpDemoteToHelperInvocation

; A vertex input is never interpolated, and a second variable for one built-in is merged with the first.
; NOT-NOT: OpDecorate %corner Centroid
; NOT-NOT: OpDecorate %colour Flat
; NOT: BuiltIn GlobalInvocationId
; NOT-NOT: BuiltIn GlobalInvocationId

target triple = "spirv1.6-unknown-vulkan1.3-library"

@corner = external hidden addrspace(7) constant <4 x float>, !spirv.Decorations !{!{i32 30, i32 0}, !{i32 16}}
@position = external hidden addrspace(8) global <4 x float>, !spirv.Decorations !{!{i32 11, i32 0}}
@lights = external hidden addrspace(8) global <2 x i1>, !spirv.Decorations !{!{i32 30, i32 0}}
@lane = external hidden addrspace(8) global i32, !spirv.Decorations !{!{i32 30, i32 1}}

@colour = external hidden addrspace(7) constant [2 x <4 x float>], !spirv.Decorations !{!{i32 30, i32 0}, !{i32 13}}
@material = external hidden addrspace(7) constant i32, !spirv.Decorations !{!{i32 30, i32 2}}
@is_lit = external hidden addrspace(7) constant i1, !spirv.Decorations !{!{i32 30, i32 2}, !{i32 31, i32 1}}
@precise = external hidden addrspace(7) constant double, !spirv.Decorations !{!{i32 30, i32 3}}
@front = external hidden addrspace(7) constant i32, !spirv.Decorations !{!{i32 11, i32 17}}
@helper = external hidden addrspace(7) constant i1, !spirv.Decorations !{!{i32 11, i32 23}}
@target = external hidden addrspace(8) global <4 x float>, !spirv.Decorations !{!{i32 30, i32 0}}
@depth = external hidden addrspace(8) global float, !spirv.Decorations !{!{i32 11, i32 22}}
@stencil = external hidden addrspace(8) global i32, !spirv.Decorations !{!{i32 11, i32 5014}}

@id = external hidden addrspace(7) constant <3 x i32>, !spirv.Decorations !{!{i32 11, i32 28}}
@tile = external hidden addrspace(3) global [8 x float]
@unused = external hidden addrspace(7) constant float, !spirv.Decorations !{!{i32 30, i32 9}}

; The lane index must be Flat in the pixel shader, and must not be in the vertex shader.
define void @vertex() "hlsl.shader"="vertex" {
  %corner = load <4 x float>, ptr addrspace(7) @corner
  store <4 x float> %corner, ptr addrspace(8) @position
  store <2 x i1> <i1 true, i1 false>, ptr addrspace(8) @lights
  %lane = call i32 @llvm.spv.subgroup.local.invocation.id()
  store i32 %lane, ptr addrspace(8) @lane
  ret void
}

define void @pixel() "hlsl.shader"="pixel" {
  %material = load i32, ptr addrspace(7) @material
  %front = load i32, ptr addrspace(7) @front
  %lane = call i32 @llvm.spv.subgroup.local.invocation.id()
  %some = xor i32 %material, %front
  %index = and i32 %some, %lane
  %place = getelementptr <4 x float>, ptr addrspace(7) @colour, i32 %index
  %colour = load <4 x float>, ptr addrspace(7) %place
  %is_lit = load i1, ptr addrspace(7) @is_lit
  br i1 %is_lit, label %shade, label %dark
dark:
  call void @llvm.spv.discard()
  br label %shade
shade:
  %helper = load i1, ptr addrspace(7) @helper
  %shown = select i1 %helper, <4 x float> zeroinitializer, <4 x float> %colour
  store <4 x float> %shown, ptr addrspace(8) @target
  store i32 %material, ptr addrspace(8) @stencil
  call void @write_depth()
  ret void
}

define hidden void @write_depth() noinline {
  %precise = load double, ptr addrspace(7) @precise
  %depth = fptrunc double %precise to float
  store float %depth, ptr addrspace(8) @depth
  ret void
}

define void @compute() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,2" "enable-maximal-reconvergence"="true" {
  %x = load i32, ptr addrspace(7) @id
  %y = call i32 @llvm.spv.thread.id.i32(i32 1)
  %value = uitofp i32 %y to float
  %slope = call float @llvm.spv.ddy.f32(float %value)
  %place = getelementptr float, ptr addrspace(3) @tile, i32 %x
  store float %slope, ptr addrspace(3) %place
  ret void
}

define hidden void @unused_function() {
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @pixel, i32 14}
