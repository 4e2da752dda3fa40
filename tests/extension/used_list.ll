; For Intel's vector compiler, a list with "VCGlobalVariable" is a variable like any other, and comes back.
; RUN: llvm-spirv --spirv-ext=+SPV_INTEL_vector_compute %s -o %t.spv
; RUN: llvm-spirv -r %t.spv -o - | opt -S | FileCheck %s
target triple = "spir64"

; CHECK: @llvm.used = appending {{.*}}[2 x ptr{{.*}}] [ptr{{.*}} @first, ptr{{.*}} @second], section "llvm.metadata"
@first = internal global i32 1 "VCGlobalVariable"
@second = internal global i64 2 "VCGlobalVariable"
@llvm.used = appending global [2 x ptr] [ptr @first, ptr @second] "VCGlobalVariable"
