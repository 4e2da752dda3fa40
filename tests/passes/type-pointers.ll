; LLVM 14 needs pointees.
; RUN: llspv --passes=type-pointers --llvm-version=14 %s | FileCheck %s
lowered

; CHECK: load float, float* %v
define float @f() {
  %v = alloca float, align 4
  %x = load float, ptr %v, align 4
  ret float %x
}
