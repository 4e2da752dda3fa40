; The flags stay on the instructions, and the emitter states those that the pass has chosen.
; RUN: llspv --passes=choose-stated-flags --spirv-version=1.4 %s | FileCheck %s
target triple = "spirv64"

; RUN: llspv --spirv-version=1.4 --emit=spvasm %s -o - | FileCheck %s --check-prefix=STATED
; RUN: llspv --spirv-version=1.3 --emit=spvasm %s -o - | not grep NoSignedWrap
; CHECK: add nsw i32 %i, 1
; STATED: OpDecorate {{.*}} NoSignedWrap
define void @f(ptr addrspace(1) %p, i32 %i) {
  %next = add nsw i32 %i, 1
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %next
  store i32 0, ptr addrspace(1) %q
  ret void
}
