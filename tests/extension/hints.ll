; Metadata and string attributes of symbols: there and back with their extensions, and dropped without.
; RUN: llspv --ext=+all %s -o %t.spv
; RUN: llspv --emit=spvasm %t.spv -o - | FileCheck %s
; RUN: llspv %t.spv -o %t.ll
; RUN: FileCheck %s --check-prefix=BACK --input-file %t.ll
; RUN: opt -passes=verify -disable-output %t.ll
; The sub-group size is no hint.
; RUN: sed 's/!intel_reqd_sub_group_size !{i32 -1}//' %s | llspv -o %t.plain.spv && spirv-val %t.plain.spv
; RUN: llspv --emit=spvasm %t.plain.spv -o - | FileCheck %s --check-prefix=PLAIN --implicit-check-not=INTEL --implicit-check-not=ALTERA

; CHECK-DAG: OpEntryPoint Kernel [[K:%[0-9]+]] "k"
; CHECK-DAG: OpEntryPoint Kernel [[VC:%[0-9]+]] "vector_kernel"
; CHECK-DAG: OpExecutionMode [[K]] MaxWorkgroupSizeINTEL 8 4 1
; CHECK-DAG: OpExecutionMode [[K]] NoGlobalOffsetINTEL
; CHECK-DAG: OpExecutionMode [[K]] RegisterMapInterfaceINTEL 1
; CHECK-DAG: OpExecutionMode [[K]] MaximumRegistersINTEL 2
; CHECK-DAG: OpExecutionMode [[K]] NamedSubgroupSizeINTEL 0
; CHECK-DAG: OpExecutionMode [[VC]] SharedLocalMemorySizeINTEL 256
; CHECK-DAG: OpExecutionMode [[VC]] RoundingModeRTPINTEL 64
; CHECK-DAG: OpExecutionMode [[VC]] DenormPreserve 32
; CHECK-DAG: OpExecutionMode [[VC]] DenormFlushToZero 16
; CHECK-DAG: OpExecutionMode [[VC]] FloatingPointModeIEEEINTEL 16
; CHECK-DAG: OpExecutionModeId [[VC]] MaximumRegistersIdINTEL %
; CHECK-DAG: OpName [[A:%[0-9]+]] "a"
; CHECK-DAG: OpName [[B:%[0-9]+]] "b"
; CHECK-DAG: OpName [[F:%[0-9]+]] "f"
; CHECK-DAG: OpName [[G:%[0-9]+]] "g"
; CHECK-DAG: OpName [[X:%[0-9]+]] "x"
; CHECK-DAG: OpDecorate [[K]] FuseLoopsInFunctionALTERA 3 1
; CHECK-DAG: OpDecorate [[K]] StallEnableALTERA
; CHECK-DAG: OpDecorate [[K]] PipelineEnableALTERA 0
; CHECK-DAG: OpDecorate [[B]] BufferLocationALTERA 5
; CHECK-DAG: OpDecorate [[A]] FuncParamAttr RuntimeAlignedALTERA
; CHECK-DAG: OpDecorate [[F]] MathOpDSPModeALTERA 1 1
; CHECK-DAG: OpDecorate [[F]] ReferencedIndirectlyINTEL
; CHECK-DAG: OpDecorate [[F]] SIMTCallINTEL 5
; CHECK-DAG: OpDecorate [[F]] FunctionRoundingModeINTEL 32 RTZ
; CHECK-DAG: OpDecorate [[F]] FunctionFloatingPointModeINTEL 64 ALT
; CHECK-DAG: OpDecorate [[X]] FuncParamIOKindINTEL 1
; CHECK-DAG: OpDecorate [[G]] GlobalVariableOffsetINTEL 8
; CHECK-DAG: OpDecorate [[G]] SingleElementVectorINTEL 2
; CHECK-DAG: OpDecorate [[G]] Volatile
; CHECK-DAG: OpDecorate [[G]] IOPipeStorageALTERA 7
; CHECK: [[F]] = OpFunction %{{[0-9]+}} DontInline|OptNoneEXT

; BACK: @g = {{.*}}!io_pipe_id {{.*}}#[[#G:]]
; BACK: define {{.*}}@k({{.*}} !stall_enable ![[#ONE:]] !loop_fuse ![[#FUSE:]] !pipeline_kernel ![[#ZERO:]] !max_work_group_size ![[#SIZE:]] !no_global_work_offset
; BACK-SAME: !ip_interface ![[#INTERFACE:]] !intel_reqd_sub_group_size ![[#NAMED:]] !kernel_arg_buffer_location ![[#LOCATIONS:]] !kernel_arg_runtime_aligned ![[#ALIGNED:]]
; BACK: define {{.*}}@vector_kernel() #[[#VC:]]
; BACK: define {{.*}}@f(i32 "VCArgumentIOKind"="1" %x) #[[#F:]] !prefer_dsp {{.*}} !propagate_dsp_preference
; BACK-DAG: attributes #[[#G]] = { "VCSingleElementVector"="2" "VCByteOffset"="8" "VCGlobalVariable" "VCVolatile" }
; BACK-DAG: attributes #[[#VC]] = {{.*}}"VCFunction" "VCSLMSize"="256" "VCFloatControl"="144"
; BACK-DAG: attributes #[[#F]] = {{.*}}"referenced-indirectly" "VCFunction" "VCSIMTCall"="5" "VCFloatControl"="49"
; BACK-DAG: ![[#FUSE]] = !{i32 3, i32 1}
; BACK-DAG: ![[#SIZE]] = !{i32 8, i32 4, i32 1}
; BACK-DAG: ![[#INTERFACE]] = !{!"csr", !"wait_for_done_write"}
; BACK-DAG: ![[#NAMED]] = !{i32 -1}
; BACK-DAG: ![[#LOCATIONS]] = !{i32 -1, i32 5}
; BACK-DAG: ![[#ALIGNED]] = !{i1 true, i1 false}

; PLAIN: UserSemantic "num-thread-per-eu 4"

target triple = "spir64"

@g = addrspace(1) global i32 0, !io_pipe_id !{i32 7} #0

define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) !max_work_group_size !{i32 8, i32 4}
    !no_global_work_offset !{} !ip_interface !{!"csr", !"wait_for_done_write"} !RegisterAllocMode !{i32 2}
    !intel_reqd_sub_group_size !{i32 -1} !loop_fuse !{i32 3, i32 1} !stall_enable !{i32 1} !stall_free !{i32 0}
    !disable_loop_pipelining !{i32 1} !kernel_arg_buffer_location !{i32 -1, i32 5}
    !kernel_arg_runtime_aligned !{i1 true, i1 false} {
  ret void
}

define spir_kernel void @vector_kernel() "VCFunction" "VCSLMSize"="256" "VCFloatControl"="144"
    !MaximumRegisters !{!{i32 3}} {
  ret void
}

define void @f(i32 "VCArgumentIOKind"="1" %x) noinline optnone "referenced-indirectly" "VCFunction" "VCSIMTCall"="5"
    "VCFloatControl"="49" !prefer_dsp !{i32 1} !propagate_dsp_preference !{i32 1} {
  ret void
}

attributes #0 = { "VCGlobalVariable" "VCByteOffset"="8" "VCVolatile" "VCSingleElementVector"="2" }
