; Without OpDemoteToHelperInvocation, discard ends its block, and nothing after it runs.
; RUN: llspv %s -o %t.spv
; RUN: spirv-val --target-env vulkan1.0 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=OpExtension
; RUN: llspv %s --ext=+SPV_EXT_demote_to_helper_invocation -o - | spirv-dis - | FileCheck %s --check-prefix=DEMOTE

; CHECK: OpKill
; CHECK-NOT: OpKill
; CHECK: OpStore %target %float_1
; DEMOTE-COUNT-2: OpDemoteToHelperInvocation

target triple = "spirv1.0-unknown-vulkan1.0-pixel"

@alpha = external hidden addrspace(7) constant float, !spirv.Decorations !{!{i32 30, i32 0}}
@target = external hidden addrspace(8) global float, !spirv.Decorations !{!{i32 30, i32 0}}

define void @main() "hlsl.shader"="pixel" {
entry:
  %alpha = load float, ptr addrspace(7) @alpha
  %is_clear = fcmp fast olt float %alpha, 0.5
  br i1 %is_clear, label %clear, label %done
clear:
  call void @llvm.spv.discard()
  call void @llvm.spv.discard()
  br label %done
done:
  %colour = phi float [ 0.0, %clear ], [ 1.0, %entry ]
  store float %colour, ptr addrspace(8) @target
  ret void
}
