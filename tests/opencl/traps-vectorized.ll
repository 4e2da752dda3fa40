; A function that may trap has no phi of structs once the driver has inlined it. Intel's vectoriser crashes on those.
; RUN: llspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv kernel=k global=16 inout:i32:0..15 | FileCheck %s
; CHECK: k[0]: 0 77 38 25 4 5 6 7 8 9 10 11 12 13 14 15
target triple = "spirv64-unknown-unknown"

define internal spir_func i32 @divide(i32 %i) {
  %less = add i32 %i, -1
  %fits = icmp ult i32 %less, 3
  br i1 %fits, label %good, label %bad
bad:
  call void @llvm.trap()
  unreachable
good:
  %quotient = udiv i32 77, %i
  ret i32 %quotient
}

define spir_kernel void @k(ptr addrspace(1) %data) {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %quotient = call spir_func i32 @divide(i32 %id)
  %place = getelementptr i32, ptr addrspace(1) %data, i32 %id
  store i32 %quotient, ptr addrspace(1) %place
  ret void
}
