; Without the generic address space, its pointers come out of calls and variables.
; RUN: llspv --passes=declare-kernels,expose-generic-pointers --avoid-capability=GenericPointer %s | FileCheck %s
target triple = "spirv64"

; CHECK-NOT: @set
; CHECK: [[P:%.*]] = addrspacecast
; CHECK-NEXT: store i32 1, ptr addrspace(4) [[P]]
define spir_func void @set(ptr addrspace(4) %p) {
  %variable = alloca ptr addrspace(4)
  store ptr addrspace(4) %p, ptr %variable
  %q = load ptr addrspace(4), ptr %variable
  store i32 1, ptr addrspace(4) %q
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %p = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  call spir_func void @set(ptr addrspace(4) %p)
  ret void
}
