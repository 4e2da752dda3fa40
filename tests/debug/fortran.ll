; What only NonSemantic.Shader.DebugInfo.200 can hold comes back whole. The other sets stay valid without it.
; RUN: llspv --debug-info=nonsemantic-shader-200 %s -o - | llspv - --emit=ll -o %t.ll
; RUN: FileCheck %s < %t.ll && llvm-as %t.ll -o %t.bc 2>&1 | count 0
; RUN: llspv --debug-info=nonsemantic-shader-100 %s -o %t.spv && spirv-val %t.spv
; RUN: llspv %t.spv --emit=ll -o - | grep -F 'source: "program a'
; RUN: llspv -g --ext=+SPV_INTEL_debug_module %s -o %t.spv && spirv-val %t.spv
; RUN: llspv %t.spv --emit=ll -o - | FileCheck %s --check-prefix=OCL
target triple = "spirv64-unknown-unknown"

; CHECK-DAG: !DICompileUnit(language: DW_LANG_Fortran95, {{.*}}producer: "fc", isOptimized: false, flags: "-g", runtimeVersion: 0, splitDebugFilename: "a.dwo", {{.*}}dwoId: 77
; CHECK-DAG: !DIFile(filename: "a.f90", directory: "")
; CHECK-DAG: targetFuncName: "other"
; CHECK-DAG: !DIModule({{.*}}name: "tools", includePath: "/inc", line: 1, isDecl: true)
; CHECK-DAG: !DIImportedEntity(tag: DW_TAG_imported_module
; CHECK-DAG: !DIBasicType(name: "complex", size: 64, encoding: DW_ATE_complex_float)
; CHECK-DAG: !DIStringType(name: "text", stringLength: !{{[0-9]+}}, stringLocationExpression: !DIExpression(DW_OP_push_object_address))
; CHECK-DAG: dataLocation: !DIExpression(DW_OP_push_object_address, DW_OP_deref), allocated: !{{[0-9]+}}, rank: 2)
; CHECK-DAG: !DISubrange(lowerBound: -2, upperBound: 2)
; CHECK-DAG: !DISubrange(count: !{{[0-9]+}}, stride: 8)
; OCL-DAG: !DIModule({{.*}}name: "tools", includePath: "/inc", line: 1, isDecl: true)
; OCL-DAG: !DISubrange(count: 5)
; OCL-DAG: !DISubrange(count: !{{[0-9]+}})
; OCL-DAG: !DIBasicType(tag: DW_TAG_unspecified_type, name: "complex", size: 64)

define void @main() !dbg !3 {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !1, producer: "fc", flags: "-g", splitDebugFilename: "a.dwo", dwoId: 77, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.f90", directory: "", source: "program a\0Aend\0A")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "a", file: !1, line: 1, spFlags: DISPFlagDefinition | DISPFlagMainSubprogram, unit: !0, retainedNodes: !{!4, !5, !6, !7}, targetFuncName: "other")
!4 = !DILocalVariable(name: "n", scope: !3, type: !DIBasicType(name: "size", size: 64, encoding: DW_ATE_unsigned))
!5 = !DILocalVariable(name: "s", scope: !3, type: !DIStringType(name: "text", stringLength: !4, stringLocationExpression: !DIExpression(DW_OP_push_object_address)))
!6 = !DILocalVariable(name: "grid", scope: !3, type: !8)
!7 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !3, entity: !DIModule(scope: null, name: "tools", includePath: "/inc", file: !1, line: 1, isDecl: true))
!8 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, elements: !10, dataLocation: !DIExpression(DW_OP_push_object_address, DW_OP_deref), allocated: !4, rank: 2)
!9 = !DIBasicType(name: "complex", size: 64, encoding: DW_ATE_complex_float)
!10 = !{!DISubrange(lowerBound: -2, upperBound: 2), !DISubrange(count: !4, stride: 8)}
