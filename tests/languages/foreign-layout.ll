; AMD's data layout has address spaces with wide pointers. They do no harm to a module that does not use them.
; RUN: llspv %s --target=spirv64 -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv kernel=k out:i32:1 | FileCheck %s
; CHECK: k[0]: 7
target datalayout = "e-p:64:64-p1:64:64-p7:160:256:256:32-p8:128:128-p9:192:256:256:32-i64:64-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out
  ret void
}
