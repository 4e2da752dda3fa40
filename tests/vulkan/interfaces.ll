; What each entry point lists, when several share locations and when stores vanish.
; RUN: llspv %s -o %t.spv
; RUN: spirv-val --target-env vulkan1.3 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=unnamed --implicit-check-not=blank --implicit-check-not=displaced

target triple = "spirv1.6-unknown-vulkan1.3-library"

; CHECK: OpEntryPoint Vertex %unwritten "unwritten" %uv %lit %flags{{$}}
; CHECK: OpEntryPoint Vertex %other "other" %fog %weight_{{[0-9]}} %first_block{{$}}
; CHECK: OpEntryPoint Fragment %pixel "pixel" %preset %weight %second_block %colour{{$}}
; CHECK-DAG: OpDecorate %weight NoPerspective
; CHECK-DAG: %lit = OpVariable %_ptr_Output_uint Output %uint_1
; CHECK-DAG: [[FLAGS:%[0-9]+]] = OpConstantComposite %v2uint %uint_0 %uint_1
; CHECK-DAG: %flags = OpVariable %_ptr_Output_v2uint Output [[FLAGS]]
; CHECK-DAG: %preset = OpVariable %_ptr_Output_float Output %float_2

@uv = external hidden addrspace(8) global <2 x float>, !spirv.Decorations !{!{i32 30, i32 0}}
@lit = hidden addrspace(8) global i1 true, !spirv.Decorations !{!{i32 30, i32 1}}
@flags = hidden addrspace(8) global <2 x i1> <i1 false, i1 true>, !spirv.Decorations !{!{i32 30, i32 2}}
@unnamed = external hidden addrspace(8) global float, !spirv.Decorations !{!{i32 30, i32 3}}

; A pixel shader may declare all three locations.
define void @unwritten() "hlsl.shader"="vertex" {
entry:
  %local = alloca <2 x float>
  %unset = load <2 x float>, ptr %local
  store <2 x float> %unset, ptr addrspace(8) @uv
  br i1 false, label %never, label %done
never:
  store i1 false, ptr addrspace(8) @lit
  store <2 x i1> zeroinitializer, ptr addrspace(8) @flags
  br label %done
done:
  ret void
}

@weight = external hidden addrspace(7) constant float, !spirv.Decorations !{!{i32 30, i32 0}, !{i32 13}}
@fog = external hidden addrspace(8) global float, !spirv.Decorations !{!{i32 30, i32 0}}
@displaced = external hidden addrspace(8) global i32, !spirv.Decorations !{!{i32 30, i32 0}}
@first_block = external hidden addrspace(13) global {float}

; Each shader has its own locations and its own push constants.
define void @other() "hlsl.shader"="vertex" {
  store i32 undef, ptr addrspace(8) @displaced
  %weight = load float, ptr addrspace(7) @weight
  %scale = load float, ptr addrspace(13) @first_block
  %fog = fmul float %weight, %scale
  store float %fog, ptr addrspace(8) @fog
  ret void
}

@colour = external hidden addrspace(8) global float, !spirv.Decorations !{!{i32 30, i32 0}}
@blank = external hidden addrspace(8) global float, !spirv.Decorations !{!{i32 30, i32 1}}
@preset = hidden addrspace(8) global float 2.0, !spirv.Decorations !{!{i32 30, i32 2}}
@second_block = external hidden addrspace(13) global {float}

define void @pixel() "hlsl.shader"="pixel" {
entry:
  %weight = load float, ptr addrspace(7) @weight
  %scale = load float, ptr addrspace(13) @second_block
  %colour = fmul float %weight, %scale
  store float %colour, ptr addrspace(8) @colour
  store float undef, ptr addrspace(8) @blank
  br i1 false, label %never, label %done
never:
  store float 3.0, ptr addrspace(8) @preset
  br label %done
done:
  ret void
}
