; A bfloat's product is rounded before the sum: 7 * 37 = 259 becomes 260, and so does 260 - 1. Fused it would be 258.
; RUN: llspv %s -o %t.spv && run-opencl %t.spv kernel=k out:f32:1 f32:7 f32:37 f32:-1 | FileCheck %s
; CHECK: k[0]: 260
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, float %x, float %y, float %z) {
  %a = fptrunc float %x to bfloat
  %b = fptrunc float %y to bfloat
  %c = fptrunc float %z to bfloat
  %result = call bfloat @llvm.fmuladd.bf16(bfloat %a, bfloat %b, bfloat %c)
  %wide = fpext bfloat %result to float
  store float %wide, ptr addrspace(1) %out
  ret void
}
