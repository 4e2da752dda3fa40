; The translator's name for an atomic addition of floats is in no OpenCL C library, so the module defines it.
; RUN: llvm-spirv --spirv-ext=+SPV_EXT_shader_atomic_float_add %s -o %t.spv
; RUN: llvm-spirv -r %t.spv -o - | opt -S | FileCheck %s
target triple = "spir64"

; CHECK: fence release
; CHECK: call spir_func double @[[NAME:_Z10atomic_add[^(]*]](ptr addrspace(1) %total, double %x)
; CHECK: define internal spir_func double @[[NAME]](
; CHECK: atomicrmw fadd ptr addrspace(1) %0, double %1 monotonic
define spir_kernel void @sum(ptr addrspace(1) %total, double %x) {
  atomicrmw fadd ptr addrspace(1) %total, double %x release
  ret void
}
