; Under the llvm-spirv name, intrinsics that SPIR-V lacks travel as helper functions, which compute the right values
; and come back as the intrinsics.
; RUN: llvm-spirv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s --check-prefix=SPIRV
; RUN: run-opencl %t.spv script=%s | FileCheck %s
; RUN: llvm-spirv -r %t.spv -o - | opt -passes=verify -S | FileCheck %s --check-prefix=BACK
; RUN: llvm-spirv -r %t.spv -o %t.bc && llspv %t.bc -o %t.again.spv && run-opencl %t.again.spv script=%s | FileCheck %s

; SPIRV-DAG: OpName %{{.*}} "spirv.llvm_fshl_i32"
; SPIRV-DAG: OpName %{{.*}} "spirv.llvm_memset_p1_i32"
; BACK-DAG: call i32 @llvm.fshl.i32(
; BACK-DAG: call i32 @llvm.bswap.i32(
; BACK-DAG: call { i32, i1 } @llvm.umul.with.overflow.i32(
; BACK-DAG: call void @llvm.memset.p1.i32({{.*}}, i1 false)

; LAUNCH: kernel=bits global=1 inout:x32:0*4 x32:80000003 i32:3
; CHECK: bits[0]: {{0*}}1c {{0*}}3000080 {{0*}}1 {{0*}}30303
target triple = "spir64"

define spir_kernel void @bits(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %rotated = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %n)
  %swapped = call i32 @llvm.bswap.i32(i32 %x)
  %product = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 %n)
  %overflow = extractvalue { i32, i1 } %product, 1
  %flag = zext i1 %overflow to i32
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  %third = getelementptr i32, ptr addrspace(1) %out, i64 2
  %fourth = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i32 %rotated, ptr addrspace(1) %out
  store i32 %swapped, ptr addrspace(1) %second
  store i32 %flag, ptr addrspace(1) %third
  %byte = trunc i32 %x to i8
  call void @llvm.memset.p1.i32(ptr addrspace(1) %fourth, i8 %byte, i32 %n, i1 false)
  ret void
}

declare i32 @llvm.fshl.i32(i32, i32, i32)
declare i32 @llvm.bswap.i32(i32)
declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32)
declare void @llvm.memset.p1.i32(ptr addrspace(1), i8, i32, i1)
