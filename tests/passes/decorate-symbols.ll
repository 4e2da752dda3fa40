; Linkage and attributes become decorations.
; RUN: llspv --passes=decorate-symbols %s | FileCheck %s
target triple = "spirv64"

; CHECK: @f(ptr noalias decorated(FuncParamAttr 4)) decorated(LinkageAttributes "f" 1)
declare void @f(ptr noalias)
