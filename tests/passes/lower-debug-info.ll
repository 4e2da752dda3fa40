; A location becomes OpLine.
; RUN: llspv --passes=lower-debug-info --debug-info=lines %s | FileCheck %s
target triple = "spirv64"

; CHECK: spirv OpLine($0, 3, 5)
; CHECK: $0 = spirv OpString("/src/f.cl")
define void @f() !dbg !1 {
  ret void, !dbg !DILocation(line: 3, column: 5, scope: !1)
}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!1 = distinct !DISubprogram(name: "f", file: !2, unit: !0)
!2 = !DIFile(filename: "f.cl", directory: "/src")
