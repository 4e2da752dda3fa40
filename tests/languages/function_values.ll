; Addresses of functions that leave the kernel: through a buffer to a later launch, or only to be compared.
; RUN: split-file %s %t
; RUN: llspv %t/launches.ll -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv kernel=choose out:u64:1 kernel=apply inout:u64:8 kernel=apply inout:u64:4 | FileCheck %s
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=EXPORT
; RUN: llspv %t/compared.ll -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv kernel=compare global=2 out:u32:2 | FileCheck %s --check-prefix=COMPARED

; CHECK: choose[0]: 8
; CHECK: apply[0]: 22
; CHECK: apply[0]: 11
; EXPORT: LinkageAttributes "for_host" Export
; COMPARED: compare[0]: 1 0

;--- launches.ll
target triple = "spirv64-unknown-unknown"
@for_host = addrspace(1) externally_initialized global ptr @eleven
define internal i64 @eleven() { ret i64 11 }
define internal i64 @twenty_two() { ret i64 22 }

define spir_kernel void @choose(ptr addrspace(1) %place) {
  store ptr @twenty_two, ptr addrspace(1) %place
  ret void
}
define spir_kernel void @apply(ptr addrspace(1) %place) {
  %f = load ptr, ptr addrspace(1) %place
  %result = call i64 %f()
  store i64 %result, ptr addrspace(1) %place
  ret void
}

;--- compared.ll
target triple = "spirv64-unknown-unknown"
define internal void @first() { ret void }
define internal void @second() { ret void }

define spir_kernel void @compare(ptr addrspace(1) %out) {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %is_odd = trunc i32 %id to i1
  %f = select i1 %is_odd, ptr @second, ptr @first
  %is_first = icmp eq ptr %f, @first
  %result = zext i1 %is_first to i32
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %place
  ret void
}
