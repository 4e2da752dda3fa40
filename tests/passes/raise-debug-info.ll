; OpLine becomes a location.
; RUN: llspv --passes=raise-debug-info %s | FileCheck %s
lowered

; CHECK: ret void, !dbg [[PLACE:![0-9]+]]
; CHECK: [[PLACE]] = !DILocation(line: 3, column: 5,
define void @f() {
  spirv OpLine($0, 3, 5)
  ret void
}
roots($0)
$0 = spirv OpString("f.cl")
