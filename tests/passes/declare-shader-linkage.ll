; A library exports and imports.
; RUN: llspv --passes=declare-shader-linkage %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK: @f() decorated(LinkageAttributes "f" 0)
; CHECK: @g() decorated(LinkageAttributes "g" 1)
define void @f() {
  call void @g()
  ret void
}
declare void @g()
