; Symbols, arguments and variables keep their names. Instructions and blocks do so only on request.
; RUN: llvm-as %s -o %t.bc
; RUN: llspv %s --emit=spvasm -o - | FileCheck %s --implicit-check-not=OpName
; RUN: llspv %t.bc --emit=spvasm -o - | FileCheck %s --implicit-check-not=OpName
; RUN: llspv %s --all-names --emit=spvasm -o - | FileCheck %s --check-prefixes=CHECK,ALL
; RUN: llc %t.bc --spirv-emit-op-names -o - | FileCheck %s --check-prefixes=CHECK,ALL
; RUN: llvm-spirv %t.bc -o - | spirv-dis | FileCheck %s --check-prefixes=CHECK,ALL

; A message has them all the same.
; RUN: not llspv %t.bc --avoid-capability=Int16 -o %t.spv 2>&1 | FileCheck %s --check-prefix=ERROR
; ERROR: %narrow = trunc i32 %first to i16

; CHECK-DAG: OpName {{.*}} "k"
; CHECK-DAG: OpName {{.*}} "out"
; CHECK-DAG: OpName {{.*}} "variable"
; ALL-DAG: OpName {{.*}} "start"
; ALL-DAG: OpName {{.*}} "first"

target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
start:
  %first = load i32, ptr addrspace(1) %out
  %variable = alloca i32
  store i32 %first, ptr %variable
  %narrow = trunc i32 %first to i16
  %wide = sext i16 %narrow to i32
  store i32 %wide, ptr addrspace(1) %out
  ret void
}
