; HIP's triple needs no flags, and passes on to AMD's run time what SPIR-V has no form for.
; RUN: llspv --passes=adapt-to-amd-runtime %s | FileCheck %s
; RUN: llspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s --check-prefix=WHOLE
; RUN: not llspv %s --target=spirv64 -o %t.spv
target triple = "spirv64-amd-amdhsa"

; WHOLE:     Version: 1.6
; WHOLE:     Generator: {{.*}}; 65535
; WHOLE-DAG: OpDecorate %table HostAccessINTEL ReadWriteINTEL "table"
; WHOLE-DAG: OpName {{.*}} "llvm.cmdline"
; WHOLE-DAG: LinkageAttributes "llvm.amdgcn.feature.predicate.ids" Export
; WHOLE-DAG: LinkageAttributes "spirv.llvm_amdgcn_workitem_id_x" Import
; WHOLE-DAG: LinkageAttributes "spirv.llvm_trap" Import
; WHOLE-DAG: SpecId 1
@table = addrspace(1) externally_initialized constant i32 1
@llvm.cmdline = private addrspace(1) constant [4 x i8] c"-O2\00", section ".llvmcmd"

; The run time knows the local memory that a launch sizes by its size of 0.
; WHOLE-DAG: [[EMPTY:%[^ ]+]] = OpTypeArray %uint %ulong_18446744073709551615
; WHOLE-DAG: [[POINTER:%[^ ]+]] = OpTypePointer Workgroup [[EMPTY]]
; WHOLE-DAG: %dynamic = OpVariable [[POINTER]] Workgroup
@dynamic = external addrspace(3) global [0 x i32], align 4

; CHECK: @llvm.amdgcn.feature.predicate.ids = {{.*}}c"is.gfx900 0\00has.dpp 1\00"
; CHECK: @spirv.llvm_amdgcn_workitem_id_x()
; CHECK: spec.constant(i32 0,
; CHECK: spec.constant(i32 1,
; CHECK: spec.constant(i32 0,
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is = call i1 @llvm.spv.named.boolean.spec.constant(i32 -1, i1 false, metadata !0)
  %has = call i1 @llvm.spv.named.boolean.spec.constant(i32 -1, i1 false, metadata !1)
  %again = call i1 @llvm.spv.named.boolean.spec.constant(i32 -1, i1 false, metadata !0)
  %both = and i1 %is, %has
  %either = or i1 %both, %again
  %at = getelementptr [0 x i32], ptr addrspace(3) @dynamic, i32 0, i32 %id
  %shared = load i32, ptr addrspace(3) %at
  %result = select i1 %either, i32 %id, i32 %shared
  store i32 %result, ptr addrspace(1) %out
  call void @llvm.trap()
  unreachable
}

!0 = !{!"is.gfx900"}
!1 = !{!"has.dpp"}
