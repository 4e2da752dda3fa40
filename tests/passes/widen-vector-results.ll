; A called function gives four lanes for three, which Intel's CPU runtime would mix up.
; RUN: llspv --passes=declare-kernels,widen-vector-results %s | FileCheck %s
; RUN: llspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv kernel=last global=8 local=8 out:u32:8 | FileCheck %s --check-prefix=VALUES
; VALUES: last[0]: 0 1 2 3 4 5 6 7
target triple = "spirv64-unknown-unknown"

; CHECK: define {{.*}}<3 x i32> @triple(
; CHECK-NEXT: call {{.*}}<4 x i32> @triple.body(
define spir_func <3 x i32> @triple(i32 %x) noinline {
  %result = insertelement <3 x i32> <i32 100, i32 200, i32 0>, i32 %x, i32 2
  ret <3 x i32> %result
}

define spir_kernel void @last(ptr addrspace(1) %out) {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %lanes = call spir_func <3 x i32> @triple(i32 %id)
  %lane = extractelement <3 x i32> %lanes, i32 2
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %lane, ptr addrspace(1) %place
  ret void
}
