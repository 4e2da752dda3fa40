; Fast-math flags, under each extension that can say more about them.
; RUN: llspv --all-names --ext=+SPV_KHR_float_controls2 %s -o %t.spv && spirv-val %t.spv
; RUN: llspv --emit=spvasm %t.spv -o - | FileCheck %s --check-prefixes=CHECK,KHR --implicit-check-not=ContractionOff
; RUN: llspv --all-names --ext=+all --emit=spvasm %s -o - | FileCheck %s --check-prefixes=CHECK,INTEL --implicit-check-not=SPV_KHR
; RUN: llspv --all-names --emit=spvasm %s -o - | FileCheck %s --check-prefixes=CHECK,CORE --implicit-check-not=Allow
; RUN: llvm-spirv -spirv-text %s -o - | FileCheck %s --check-prefix=NEWEST

; KHR: OpExecutionModeId %{{[0-9]+}} FPFastMathDefault [[FLOAT:%[0-9]+]] [[NOTHING:%[0-9]+]]
; CORE: ContractionOff
; CHECK: OpName [[FUSED:%[0-9]+]] "fused"
; CHECK: OpName [[FAST:%[0-9]+]] "fast"
; CHECK: OpName [[NEGATED:%[0-9]+]] "negated"
; KHR: OpDecorate [[FUSED]] FPFastMathMode NotNaN|AllowContract{{$}}
; KHR: OpDecorate [[FAST]] FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|AllowContract|AllowReassoc|AllowTransform
; KHR: OpDecorate [[NEGATED]] FPFastMathMode NSZ
; KHR: [[NOTHING]] = OpConstant %{{[0-9]+}} 0
; KHR: [[FLOAT]] = OpTypeFloat 32
; INTEL: OpDecorate [[FUSED]] FPFastMathMode NotNaN|AllowContract{{$}}
; CORE: OpDecorate [[FUSED]] FPFastMathMode NotNaN{{$}}
; CORE: OpDecorate [[FAST]] FPFastMathMode Fast
; CORE-NOT: OpDecorate [[NEGATED]]

; Only SPIR-V 1.6 has flags on a negation.
; NEWEST: 119734787 67072

target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %exact = fmul float %x, %x
  %fused = fadd nnan contract float %exact, %x
  %fast = fdiv fast float %fused, %x
  %negated = fneg nsz float %fast
  %pair = insertelement <2 x float> poison, float %negated, i32 0
  store <2 x float> %pair, ptr addrspace(1) %out
  ret void
}
