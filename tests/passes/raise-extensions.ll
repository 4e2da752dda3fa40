; An extension's decoration becomes its LLVM form.
; RUN: llspv --passes=raise-extensions %s | FileCheck %s
lowered

; CHECK: c"note\00"
; CHECK: @llvm.global.annotations = appending global
@g = addrspace(1) global i32 0 decorated(UserSemantic "note")
