; Vulkan's vectors have at most four lanes, also in the instructions of its own intrinsics.
; RUN: llspv %s -o %t.spv
; RUN: spirv-val --target-env spv1.6 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s

target triple = "spirv1.6-unknown-vulkan1.3-library"

declare <6 x float> @llvm.spv.frac.v6f32(<6 x float>)
declare <6 x i1> @llvm.spv.isnan.v6f32(<6 x float>)

; CHECK: OpExtInst %v4float {{.*}} Fract
; CHECK: OpExtInst %v2float {{.*}} Fract
; CHECK: OpFRem %v4float
; CHECK: OpFRem %v2float
; CHECK: OpIsNan %v4bool
; CHECK: OpIsNan %v2bool
define <6 x i1> @lanes(<6 x float> %x) {
  %fraction = call <6 x float> @llvm.spv.frac.v6f32(<6 x float> %x)
  %rest = frem fast <6 x float> %x, %fraction
  %r = call <6 x i1> @llvm.spv.isnan.v6f32(<6 x float> %rest)
  ret <6 x i1> %r
}
