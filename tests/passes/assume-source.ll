; An atomic on a generic pointer needs a language that has one.
; RUN: llspv --passes=declare-source,select-operations,assume-source %s | FileCheck %s
target triple = "spirv64"

; CHECK: spirv OpSource(4, 100000)
define i32 @f(ptr addrspace(4) %p) {
  %old = atomicrmw add ptr addrspace(4) %p, i32 1 monotonic
  ret i32 %old
}
