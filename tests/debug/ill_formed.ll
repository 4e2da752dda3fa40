; Debug nodes of the wrong kinds, or in cycles, still give a valid module, and valid IR from that.
; RUN: llspv -g %s -o %t.spv && spirv-val %t.spv
; RUN: llspv %t.spv --emit=ll -o - | llvm-as -o %t.bc 2>&1 | count 0
; RUN: llspv --debug-info=nonsemantic-shader-100 %s -o %t.spv && spirv-val %t.spv
; RUN: llspv %t.spv --emit=ll -o - | llvm-as -o %t.bc 2>&1 | count 0
target triple = "spirv64-unknown-unknown"

define void @f(i32 %x) !dbg !2 {
    #dbg_value(i32 %x, !3, !1, !7)
    #dbg_value(i32 %x, !1, !DIExpression(), !7)
    #dbg_value(!1, !3, !DIExpression(DW_OP_constu), !1)
  ret void, !dbg !7
}

!llvm.dbg.cu = !{!1, !0}
!0 = distinct !DICompileUnit(language: 999, file: !0, retainedTypes: !{!4, !5, !8, !9, null, !"text"}, globals: !{!1, !10})
!1 = !{!1}
!2 = distinct !DISubprogram(scope: !2, type: !5, declaration: !2, unit: !1, templateParams: !{null, !2}, spFlags: DISPFlagDefinition)
!3 = !DILocalVariable(scope: !6, type: !3)
!4 = !DIDerivedType(tag: DW_TAG_typedef, name: "a\00b", baseType: !4, scope: !4)
!5 = !DISubroutineType(types: !{!5, !5, !5, !2})
!6 = distinct !DILexicalBlock(scope: !6)
!7 = !DILocation(line: 1, scope: !6, inlinedAt: !7)
!8 = !DICompositeType(tag: DW_TAG_union_type, scope: !8, elements: !{!8, !DIDerivedType(tag: DW_TAG_inheritance, baseType: !8), !2})
!9 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, flags: DIFlagVector, elements: !1)
!10 = !DIGlobalVariableExpression(var: !10, expr: !10)
