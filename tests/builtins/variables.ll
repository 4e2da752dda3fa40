; Builtin variables, read through every kind of pointer, and the intrinsics that stand for them.
; RUN: llspv %s -o %t.spv && spirv-val %t.spv && run-opencl %t.spv script=%s | FileCheck %s
; RUN: llvm-spirv -r %t.spv -o %t.bc && llspv %t.bc -o %t.again.spv && run-opencl %t.again.spv script=%s | FileCheck %s
; RUN: llvm-dis %t.bc -o - | FileCheck %s --check-prefix=OPENCL
; RUN: llvm-spirv -r --spirv-target-env=SPV-IR %t.spv -o - | llvm-dis | FileCheck %s --check-prefix=FUNCTIONS
; RUN: llvm-spirv -r --spirv-target-env=SPV-IR --spirv-builtin-format=global %t.spv -o - | llvm-dis | FileCheck %s --check-prefix=GLOBALS
target triple = "spirv64-unknown-unknown"

; OPENCL-DAG: @_Z17get_global_offsetj(i32 1)
; OPENCL-DAG: @_Z12get_work_dimv()
; FUNCTIONS-DAG: @_Z27__spirv_BuiltInGlobalOffseti(i32 1)
; FUNCTIONS-DAG: @_Z22__spirv_BuiltInWorkDimv()
; GLOBALS: @__spirv_BuiltInGlobalOffset = external addrspace(7) constant <3 x i64>
@__spirv_BuiltInGlobalOffset = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInWorkDim = external addrspace(1) constant i32

; LAUNCH: kernel=reads global=1,1,1 offset=10,20,30 out:u64:9 i32:2
; CHECK: reads[0]: 30 20 30 30 20 3 20 30 10{{$}}
define spir_kernel void @reads(ptr addrspace(1) %out, i32 %two) {
entry:
  %whole = load <3 x i64>, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInGlobalOffset to ptr addrspace(4))
  %v0 = extractelement <3 x i64> %whole, i32 2
  %v1 = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalOffset, i64 8)
  %lane = getelementptr <3 x i64>, ptr addrspace(1) @__spirv_BuiltInGlobalOffset, i32 0, i32 %two
  %v2 = load i64, ptr addrspace(1) %lane
  %is_two = icmp eq i32 %two, 2
  %either = select i1 %is_two, ptr addrspace(1) %lane, ptr addrspace(1) @__spirv_BuiltInGlobalOffset
  %v3 = load i64, ptr addrspace(1) %either
  br i1 %is_two, label %second, label %join
second:
  %field = getelementptr { i64, i64 }, ptr addrspace(1) @__spirv_BuiltInGlobalOffset, i32 0, i32 1
  br label %join
join:
  %merged = phi ptr addrspace(1) [ %lane, %entry ], [ %field, %second ]
  %v4 = load i64, ptr addrspace(1) %merged
  %dimensions = load i32, ptr addrspace(1) @__spirv_BuiltInWorkDim
  %v5 = zext i32 %dimensions to i64
  %v6 = call i64 @__spirv_BuiltInGlobalInvocationId(i32 1)
  %v7 = call i64 @llvm.spv.thread.id.i64(i32 2)
  %narrow = call i32 @llvm.spv.global.offset.i32(i32 0)
  %v8 = zext i32 %narrow to i64
  %a0 = insertvalue [9 x i64] poison, i64 %v0, 0
  %a1 = insertvalue [9 x i64] %a0, i64 %v1, 1
  %a2 = insertvalue [9 x i64] %a1, i64 %v2, 2
  %a3 = insertvalue [9 x i64] %a2, i64 %v3, 3
  %a4 = insertvalue [9 x i64] %a3, i64 %v4, 4
  %a5 = insertvalue [9 x i64] %a4, i64 %v5, 5
  %a6 = insertvalue [9 x i64] %a5, i64 %v6, 6
  %a7 = insertvalue [9 x i64] %a6, i64 %v7, 7
  %a8 = insertvalue [9 x i64] %a7, i64 %v8, 8
  store [9 x i64] %a8, ptr addrspace(1) %out
  ret void
}

declare i64 @__spirv_BuiltInGlobalInvocationId(i32)
declare i64 @llvm.spv.thread.id.i64(i32)
declare i32 @llvm.spv.global.offset.i32(i32)
