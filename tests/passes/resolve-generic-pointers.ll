; Without the generic address space, each of its pointers takes the space that it came from.
; RUN: llspv --passes=move-globals,resolve-generic-pointers --avoid-capability=GenericPointer %s | FileCheck %s
; RUN: llspv --avoid-capability=GenericPointer %s -o - | spirv-val
target triple = "spirv64"

; CHECK: [[NEXT:%.*]] = getelementptr i32, ptr addrspace(3) %shared, i64 1
; CHECK-NEXT: [[P:%.*]] = select i1 %c, ptr addrspace(3) [[NEXT]], ptr addrspace(3) null
; CHECK-NEXT: call void @llvm.memset{{.*}}(ptr addrspace(3) [[P]],
; CHECK-NEXT: ret void
define spir_func void @clear(ptr addrspace(3) %shared, i1 %c) {
  %generic = addrspacecast ptr addrspace(3) %shared to ptr addrspace(4)
  %next = getelementptr i32, ptr addrspace(4) %generic, i64 1
  %p = select i1 %c, ptr addrspace(4) %next, ptr addrspace(4) null
  call void @llvm.memset.p4.i64(ptr addrspace(4) %p, i8 0, i64 64, i1 false)
  ret void
}
