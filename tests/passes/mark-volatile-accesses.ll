; Each access to volatile memory is volatile.
; RUN: llspv --passes=mark-volatile-accesses %s | FileCheck %s
lowered

; CHECK: load volatile i32
define i32 @f(ptr addrspace(1) %p decorated(Volatile)) {
  %x = load i32, ptr addrspace(1) %p, align 4
  ret i32 %x
}
