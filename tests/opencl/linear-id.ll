; Intel's run time has OpenCL 2.0's work-item functions only for a module that names a language which has them.
; RUN: llspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv kernel=places global=2,2 local=2,2 out:u32:4 | FileCheck %s
; CHECK: places[0]: 0 1 2 3
target triple = "spirv64-unknown-unknown"

define spir_kernel void @places(ptr addrspace(1) %out) {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %place
  ret void
}
