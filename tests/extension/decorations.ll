; Decorations and execution modes that metadata states by number.
; RUN: split-file %s %t
; RUN: llspv --all-names --ext=+all --emit=spvasm %t/good.ll -o - | FileCheck %s
; RUN: llspv --ext=+all %t/good.ll -o - | spirv-val
; RUN: not llspv %t/good.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=MISSING

; CHECK-DAG: OpEntryPoint Kernel [[K:%[0-9]+]] "k"
; CHECK-DAG: OpExecutionMode [[K]] LocalSize 8 4 2
; CHECK-NOT: LocalSize 1
; CHECK-DAG: OpExecutionMode [[K]] DenormPreserve 32
; CHECK-DAG: OpExecutionMode [[K]] DenormPreserve 64
; CHECK-DAG: OpExecutionMode [[K]] NamedMaximumRegistersINTEL AutoINTEL
; CHECK-DAG: OpExecutionModeId [[K]] LocalSizeHintId [[TWO:%[0-9]+]] [[TWO]] [[TWO]]
; CHECK-DAG: OpName [[G:%[0-9]+]] "g"
; CHECK-DAG: OpName [[P:%[0-9]+]] "p"
; CHECK-DAG: OpName [[NEXT:%[0-9]+]] "next"
; CHECK-DAG: OpDecorate [[G]] Alignment 64
; CHECK-DAG: OpDecorate [[G]] UserSemantic "text"
; CHECK-DAG: OpDecorate [[P]] Restrict
; CHECK-DAG: OpDecorate [[NEXT]] CacheControlLoadINTEL 1 StreamingINTEL
; CHECK-DAG: OpDecorate [[OWN:%[0-9]+]] CacheControlStoreINTEL 0 WriteBackINTEL
; CHECK-NOT: {{Volatile|Alignment 4}}
; CHECK: [[TWO]] = OpConstant %{{[0-9]+}} 2
; CHECK: OpLoad %{{[0-9]+}} [[NEXT]]
; CHECK: [[OWN]] = OpPtrAccessChain %{{[0-9]+}} [[P]]
; CHECK: OpStore [[OWN]]
; MISSING: OpDecorate with CacheControlLoadINTEL needs the capability CacheControlsINTEL, which needs the extension SPV_INTEL_cache_controls

; RUN: sed 's/NODE/i32 44/' %t/bad.ll | not llspv - -o %t/out 2>&1 | FileCheck %s --check-prefix=BAD "-DWHY=the decoration Alignment has too few operands"
; RUN: sed 's/NODE/i32 44, i32 4, i32 4/' %t/bad.ll | not llspv - -o %t/out 2>&1 | FileCheck %s --check-prefix=BAD "-DWHY=the decoration Alignment has too many operands"
; RUN: sed 's/NODE/i32 5635, i32 4/' %t/bad.ll | not llspv - -o %t/out 2>&1 | FileCheck %s --check-prefix=BAD "-DWHY=operand 1 of the decoration UserSemantic is no LiteralString"
; RUN: sed 's/NODE/i32 39, i32 9/' %t/bad.ll | not llspv - -o %t/out 2>&1 | FileCheck %s --check-prefix=BAD "-DWHY=operand 1 of the decoration FPRoundingMode is no FPRoundingMode"
; RUN: sed 's/NODE//' %t/bad.ll | not llspv - -o %t/out 2>&1 | FileCheck %s --check-prefix=BAD "-DWHY=the metadata for a SPIR-V decoration lacks its number"
; RUN: not llspv %t/mode.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=BAD "-DWHY=the execution mode ContractionOff is for a function that is no entry point"
; RUN: not llspv %t/store.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=BAD "-DWHY=a cache control must end in the index of a pointer operand"
; BAD: [[WHY]]

;--- good.ll
@g = addrspace(1) global i32 0, align 4, !spirv.Decorations !{!{i32 44, i32 64}, !{i32 5635, !"text"}}

define spir_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !{i32 1, i32 1, i32 1}
    !spirv.ParameterDecorations !{!{!{i32 19, i32 1}, !{i32 21, i32 0}}} {
  %next = getelementptr i32, ptr addrspace(1) %p, i64 1, !spirv.Decorations !{!{i32 6442, i32 1, i32 2}}
  %x = load i32, ptr addrspace(1) %next
  store i32 %x, ptr addrspace(1) %p, !spirv.DecorationCacheControlINTEL !{!{i32 6443, i32 0, i32 2, i32 1}}
  ret void
}

!spirv.ExecutionMode = !{!0, !1, !2, !3, !4}
!0 = !{ptr @k, i32 17, i32 8, i32 4, i32 2}
!1 = !{ptr @k, i32 4459, i32 32}
!2 = !{ptr @k, i32 4459, i32 64}
!3 = !{ptr @k, i32 6463, !"AutoINTEL"}
!4 = !{ptr @k, i32 39, i32 2, !{i32 2}, i32 2}
;--- bad.ll
@g = addrspace(1) global i32 0, !spirv.Decorations !{!{NODE}}
;--- mode.ll
define void @f() {
  ret void
}
!spirv.ExecutionMode = !{!0}
!0 = !{ptr @f, i32 31}
;--- store.ll
define void @f(ptr %p) {
  store i32 0, ptr %p, !spirv.DecorationCacheControlINTEL !{!{i32 6443, i32 0, i32 2, i32 0}}
  ret void
}
