; Alias scopes, accuracy, auxiliary data, and the instructions that are LLVM's intrinsics, there and back.
; RUN: llspv --all-names --ext=+all --auxiliary-data %s -o %t.spv
; RUN: sed '/^define void @gather/,/^}/d' %s | llspv --ext=+all --auxiliary-data - -o - | spirv-val
; RUN: llspv --emit=spvasm %t.spv -o - | FileCheck %s
; RUN: llspv --auxiliary-data %t.spv -o %t.ll && opt -passes=verify -disable-output %t.ll
; RUN: FileCheck %s --check-prefix=BACK --input-file %t.ll
; RUN: not llspv %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=MISSING
; RUN: sed 's/fpbuiltin.sin\./fpbuiltin.shuffle./' %s | not llspv --ext=+all - -o %t.spv 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; MISSING: needs the extension SPV_INTEL_fp_max_error
; UNKNOWN: the target has no llvm.fpbuiltin.shuffle of these types

; CHECK-DAG: OpName [[QUOTIENT:%[0-9]+]] "quotient"
; CHECK-DAG: OpName [[SINE:%[0-9]+]] "sine"
; CHECK-DAG: OpName [[SCOPED:%[0-9]+]] "scoped"
; CHECK-DAG: [[KEY:%[0-9]+]] = OpString "origin"
; CHECK-DAG: [[VALUE:%[0-9]+]] = OpString "here"
; CHECK: [[DOMAIN:%[0-9]+]] = OpAliasDomainDeclINTEL
; CHECK: [[SCOPE:%[0-9]+]] = OpAliasScopeDeclINTEL [[DOMAIN]]
; CHECK: [[LIST:%[0-9]+]] = OpAliasScopeListDeclINTEL [[SCOPE]]
; CHECK-DAG: OpDecorateId %{{[0-9]+}} NoAliasINTEL [[LIST]]
; CHECK-DAG: OpDecorate [[QUOTIENT]] FPMaxErrorDecorationINTEL 2.5
; CHECK-DAG: OpDecorate [[SINE]] FPMaxErrorDecorationINTEL 0.5
; CHECK: OpLoad %{{[0-9]+}} %{{[0-9]+}} Aligned|AliasScopeINTELMask 4 [[LIST]]
; CHECK: OpStore %{{[0-9]+}} %{{[0-9]+}} Aligned|NoAliasINTELMask 4 [[LIST]]
; CHECK: [[SINE]] = OpExtInst {{.*}} sin [[QUOTIENT]]
; CHECK: OpExtInst {{.*}} sincos
; CHECK: OpMaskedGatherINTEL
; CHECK: OpExtInst %{{[0-9]+}} %{{[0-9]+}} 1 [[SCOPED]] [[KEY]] [[VALUE]]

; BACK: @g = {{.*}} #[[#G:]]
; BACK: define {{.*}}@scoped({{.*}}) #[[#F:]] {{.*}}!note ![[#NOTE:]]
; BACK: load i32, {{.*}}!alias.scope ![[#LIST:]]
; BACK: store i32 {{.*}}!noalias ![[#LIST]]
; BACK: call {{.*}}@other({{.*}}!noalias ![[#LIST]]
; BACK: %quotient = fdiv float %x, %x, !fpbuiltin-max-error ![[#ERROR:]]
; BACK: %sine = call {{.*}}@_Z3sinf(float %quotient) #[[#CALL:]]
; BACK: call float @llvm.arithmetic.fence.f32(
; BACK: call <2 x i32> @llvm.masked.gather.v2i32.v2p1(
; BACK: call void @llvm.masked.scatter.v2i32.v2p1(
; BACK-DAG: attributes #[[#G]] = { "size"="4" }
; BACK-DAG: attributes #[[#F]] = { {{.*}}convergent {{.*}}"origin"="here"
; BACK-DAG: attributes #[[#CALL]] = { {{.*}}"fpbuiltin-max-error"="0.5"
; BACK-DAG: ![[#NOTE]] = !{!"text", i32 3}
; BACK-DAG: ![[#LIST]] = !{![[#SCOPE:]]}
; BACK-DAG: ![[#SCOPE]] = distinct !{![[#SCOPE]], ![[#]]}
; BACK-DAG: ![[#ERROR]] = !{!"2.5"}

target triple = "spir64"

@g = addrspace(1) global i32 0 "size"="4"

define void @scoped(ptr %p, ptr %q) convergent "origin"="here" !note !{!"text", i32 3} {
  %x = load i32, ptr %p, align 4, !alias.scope !2
  store i32 %x, ptr %q, align 4, !noalias !2, !alias.scope !{}
  call void @other(ptr %q), !noalias !2
  ret void
}

define float @accurate(float %x, ptr %s, ptr %c) {
  %quotient = fdiv float %x, %x, !fpmath !{float 2.5}
  %sine = call float @llvm.fpbuiltin.sin.f32(float %quotient) "fpbuiltin-max-error"="0.5"
  call void @llvm.fpbuiltin.sincos.f32(float %x, ptr %s, ptr %c) "fpbuiltin-max-error"="1"
  %sum = call float @llvm.fpbuiltin.fadd.f32(float %sine, float %x)
  %fenced = call float @llvm.arithmetic.fence.f32(float %sum)
  ret float %fenced
}

define void @gather(<2 x ptr addrspace(1)> %p, <2 x i1> %mask) {
  %x = call <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)> %p, i32 4, <2 x i1> %mask, <2 x i32> zeroinitializer)
  call void @llvm.masked.scatter.v2i32.v2p1(<2 x i32> %x, <2 x ptr addrspace(1)> %p, i32 4, <2 x i1> %mask)
  ret void
}

declare void @other(ptr)
declare float @llvm.fpbuiltin.sin.f32(float)
declare float @llvm.fpbuiltin.fadd.f32(float, float)
declare void @llvm.fpbuiltin.sincos.f32(float, ptr, ptr)
declare float @llvm.arithmetic.fence.f32(float)
declare <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)>, i32, <2 x i1>, <2 x i32>)
declare void @llvm.masked.scatter.v2i32.v2p1(<2 x i32>, <2 x ptr addrspace(1)>, i32, <2 x i1>)

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
