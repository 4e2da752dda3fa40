; A variable's own address leaves its initialiser for a constructor.
; RUN: llspv --passes=declare-kernels,break-circular-initializers %s | FileCheck %s
target triple = "spirv64"

; CHECK: @self = addrspace(1) global ptr addrspace(1) null
; CHECK: @llvm.global_ctors = {{.*}} @link_variables
; CHECK: store ptr addrspace(1) @self, ptr addrspace(1) @self
@self = addrspace(1) constant ptr addrspace(1) @self

define spir_kernel void @k() { ret void }
