; An atomic becomes SPIR-V's instruction.
; RUN: llspv --passes=select-operations %s | FileCheck %s
target triple = "spirv64"

; CHECK: spirv OpAtomicIAdd(i32 addrspace(1)* %{{.*}}, i32 2, i32 0, i32 1) to i32
define i32 @f(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 syncscope("workgroup") monotonic
  ret i32 %old
}
