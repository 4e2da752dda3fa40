; An access needs no cast that SPIR-V lacks.
; RUN: llspv --passes=resolve-address-spaces %s | FileCheck %s
target triple = "spirv64"

; CHECK-NOT: addrspacecast
; CHECK: load i32, ptr addrspace(2) %p
define i32 @f(ptr addrspace(2) %p) {
  %q = addrspacecast ptr addrspace(2) %p to ptr addrspace(4)
  %x = load i32, ptr addrspace(4) %q
  ret i32 %x
}
