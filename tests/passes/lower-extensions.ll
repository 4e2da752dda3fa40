; Metadata becomes decorations.
; RUN: llspv --passes=lower-extensions %s | FileCheck %s
target triple = "spirv64"

; CHECK: @g = {{.*}} decorated(Volatile)
@g = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 21}}
