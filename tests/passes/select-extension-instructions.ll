; Inline assembly becomes its extension's instructions.
; RUN: llspv --passes=select-extension-instructions --ext=+all %s | FileCheck %s
target triple = "spirv64"

; CHECK: spirv OpAsmCallINTEL(
; CHECK: spirv OpAsmINTEL({{.*}}"nop"
define void @f() {
  call void asm sideeffect "nop", ""()
  ret void
}
