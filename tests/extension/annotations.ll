; Annotations become decorations and come back. Without the extensions they are plain texts, and the kernel still runs.
; RUN: llspv --all-names --ext=+all %s -o %t.spv && spirv-val %t.spv
; RUN: llspv --emit=spvasm %t.spv -o - | FileCheck %s --implicit-check-not=sizeinfo
; RUN: llspv %t.spv --emit=bc --llvm-version=22 -o - | llvm-dis | FileCheck %s --check-prefix=BACK
; RUN: llspv --all-names --emit=spvasm %s -o - | FileCheck %s --check-prefix=PLAIN --implicit-check-not=ALTERA
; RUN: llspv --spirv-version=1.2 --emit=spvasm %s -o - | not grep UserSemantic
; RUN: llspv --all-names %s -o %t.plain.spv && run-opencl %t.plain.spv kernel=k inout:i32:20 | FileCheck %s --check-prefix=VALUE

; CHECK-DAG: OpName [[G:%[0-9]+]] "g"
; CHECK-DAG: OpName [[BANKED:%[0-9]+]] "banked"
; CHECK-DAG: OpName [[NUMBERED:%[0-9]+]] "numbered"
; CHECK-DAG: OpDecorate [[G]] UserSemantic "custom: 30, 1"
; CHECK-DAG: OpDecorate [[BANKED]] MemoryALTERA "MLAB"
; CHECK-DAG: OpDecorate [[BANKED]] BankBitsALTERA 4 5
; CHECK-DAG: OpDecorate [[BANKED]] DoublepumpALTERA
; CHECK-DAG: OpDecorate [[BANKED]] MergeALTERA "key" "width"
; CHECK-DAG: OpDecorate [[BANKED]] UserSemantic "{other}"
; CHECK-DAG: OpDecorate [[NUMBERED]] MemoryALTERA "A,B"
; CHECK-DAG: OpDecorate [[NUMBERED]] LatencyControlConstraintALTERA 0 1 5
; CHECK-DAG: OpDecorate [[CACHED:%[0-9]+]] BurstCoalesceALTERA
; CHECK-DAG: OpDecorate [[CACHED]] CacheSizeALTERA 128
; CHECK: [[CACHED]] = OpPtrAccessChain
; CHECK: OpFPGARegALTERA

; BACK-DAG: [[CUSTOM:@[0-9]+]] = {{.*}}c"custom: 30, 1\00"
; BACK-DAG: [[BANKED:@[0-9]+]] = {{.*}}c"{memory:MLAB}{pump:2}{merge:key:width}{bank_bits:4,5}\00"
; BACK-DAG: c"{memory:A,B}{sycl-latency-constraint:0,1,5}\00"
; BACK-DAG: [[CACHED:@[0-9]+]] = {{.*}}c"{params:3}{cache-size:128}\00"
; BACK-DAG: [[REGISTER:@[0-9]+]] = {{.*}}c"__builtin_intel_fpga_reg\00"
; BACK-DAG: @llvm.global.annotations = appending global {{.*}}@g to ptr), ptr [[CUSTOM]],
; BACK: call void @llvm.var.annotation.p0.p0(ptr %banked, ptr [[BANKED]],
; BACK: [[P:%[a-z0-9.]+]] = call ptr addrspace(1) @llvm.ptr.annotation.p1.p0(ptr addrspace(1) %{{.*}}, ptr [[CACHED]],
; BACK: load i32, ptr addrspace(1) [[P]]
; BACK: call i32 @llvm.annotation.i32.p0(i32 %x, ptr [[REGISTER]],

; PLAIN: UserSemantic "{params:3}{cache-size:128}"
; VALUE: k[0]: 21

; A member's decorations come back on each pointer to it.
; RUN: spirv-as %S/Inputs/member.spvasm -o %t.member.spv && llspv %t.member.spv --emit=bc --llvm-version=22 -o - | llvm-dis | FileCheck %s --check-prefix=MEMBER
; MEMBER: [[TEXT:@[0-9]+]] = {{.*}}c"{numbanks:4}\00"
; MEMBER: [[FIELD:%[a-z0-9]+]] = getelementptr {{.*}}i32 0, i32 1
; MEMBER-NEXT: call ptr @llvm.ptr.annotation.p0.p0(ptr [[FIELD]], ptr [[TEXT]],

target triple = "spir64"

@g = addrspace(1) global i32 0
@custom = private constant [7 x i8] c"custom\00", section "llvm.metadata"
@arguments = private constant { i32, i1 } { i32 30, i1 true }, section "llvm.metadata"
@named = private constant [72 x i8] c"{memory:MLAB}{sizeinfo:4}{bank_bits:4,5}{other}{pump:2}{merge:key:width}", section "llvm.metadata"
@numbers = private constant [34 x i8] c"{5826:X}{5826:\22A,B\22}{6173:\220,1,5\22}", section "llvm.metadata"
@access = private constant [26 x i8] c"{params:3}{cache-size:128}", section "llvm.metadata"
@register = private constant [25 x i8] c"__builtin_intel_fpga_reg\00", section "llvm.metadata"
@llvm.global.annotations = appending global [1 x { ptr, ptr, ptr, i32, ptr }] [{ ptr, ptr, ptr, i32, ptr }
    { ptr addrspacecast (ptr addrspace(1) @g to ptr), ptr @custom, ptr null, i32 0, ptr @arguments }], section "llvm.metadata"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %banked = alloca i32
  %numbered = alloca i32
  call void @llvm.var.annotation(ptr %banked, ptr @named, ptr null, i32 0, ptr null)
  call void @llvm.var.annotation(ptr %numbered, ptr @numbers, ptr null, i32 0, ptr null)
  %cached = call ptr addrspace(1) @llvm.ptr.annotation.p1.p0(ptr addrspace(1) %p, ptr @access, ptr null, i32 0, ptr null)
  %x = load i32, ptr addrspace(1) %cached
  %y = call i32 @llvm.annotation.i32.p0(i32 %x, ptr @register, ptr null, i32 0)
  %z = add i32 %y, 1
  store i32 %z, ptr addrspace(1) %p
  ret void
}

declare void @llvm.var.annotation(ptr, ptr, ptr, i32, ptr)
declare ptr addrspace(1) @llvm.ptr.annotation.p1.p0(ptr addrspace(1), ptr, ptr, i32, ptr)
declare i32 @llvm.annotation.i32.p0(i32, ptr, ptr, i32)
