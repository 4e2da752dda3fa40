; A decoration that is left becomes metadata.
; RUN: llspv --passes=remove-spirv-forms %s | FileCheck %s
lowered

; CHECK: @g = addrspace(1) global i32 0, !spirv.Decorations
; CHECK: !{i32 19}
@g = addrspace(1) global i32 0 decorated(Restrict)
