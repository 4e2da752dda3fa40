; Debug nodes and records are printed as they were written, in the form of the LLVM that is asked for.
; RUN: llspv --emit=ll --llvm-version=22 %s -o %t.ll
; RUN: grep -v -e '^;' -e '^$' %s > %t.expected
; RUN: grep -v '^$' %t.ll | diff %t.expected -
; RUN: llvm-as %t.ll -o %t.bc 2>&1 | count 0
; RUN: llspv --emit=ll %s -o %t.calls.ll && FileCheck %s < %t.calls.ll
; RUN: llspv --emit=ll --llvm-version=22 %t.calls.ll -o - | diff %t.ll -
; Without -g they change nothing.
; RUN: llspv %s -o %t.spv && llspv %t.calls.ll -o - | cmp %t.spv -
; RUN: spirv-dis %t.spv | not grep -e Debug -e OpLine
; CHECK: call void @llvm.dbg.value(metadata i32 %x, metadata !{{[0-9]+}}, metadata !DIExpression()), !dbg
; CHECK: call void @llvm.dbg.label(metadata !{{[0-9]+}}), !dbg
; CHECK: declare void @llvm.dbg.declare(metadata, metadata, metadata)
target datalayout = "e-i64:64"
target triple = "spirv64-unknown-unknown"

@g = addrspace(1) global i32 0, !dbg !0

define void @f(i32 %x, ptr %p) !dbg !1 {
    #dbg_value(i32 %x, !2, !DIExpression(), !3)
    #dbg_value(!DIArgList(i32 %x, i32 7), !2, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !3)
    #dbg_declare(ptr %p, !4, !DIExpression(DW_OP_LLVM_fragment, 0, 8), !3)
    #dbg_label(!5, !3)
  ret void, !dbg !3
}

!llvm.dbg.cu = !{!6}
!llvm.module.flags = !{!7}

!0 = !DIGlobalVariableExpression(var: !8, expr: !DIExpression())
!1 = distinct !DISubprogram(scope: !9, name: "f", file: !9, line: 2, type: !10, spFlags: DISPFlagDefinition | DISPFlagOptimized, flags: DIFlagProtected | DIFlagPrototyped, unit: !6, thisAdjustment: -8)
!2 = !DILocalVariable(scope: !1, name: "x", type: !11, arg: 1)
!3 = !DILocation(line: 3, column: 4, scope: !1)
!4 = !DILocalVariable(scope: !1, name: "a;)", type: !12)
!5 = !DILabel(scope: !1, name: "top", file: !9, line: 3)
!6 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !9, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !13, splitDebugInlining: false, nameTableKind: None)
!7 = !{i32 2, !"Debug Info Version", i32 3}
!8 = distinct !DIGlobalVariable(scope: !6, name: "g", type: !14, isLocal: false, isDefinition: true)
!9 = !DIFile(filename: "a.cl", directory: "", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f")
!10 = !DISubroutineType(types: !15, cc: DW_CC_LLVM_SpirFunction)
!11 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!12 = !DICompositeType(tag: DW_TAG_array_type, baseType: !11, size: 64, elements: !16)
!13 = !{!17}
!14 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64, dwarfAddressSpace: 0)
!15 = !{null, !11}
!16 = !{!18}
!17 = !DICompositeType(tag: DW_TAG_enumeration_type, size: 64, flags: DIFlagPublic | DIFlagVirtualInheritance, elements: !19)
!18 = !DISubrange(count: !2, lowerBound: -1)
!19 = !{!20, !21}
!20 = !DIEnumerator(isUnsigned: true, name: "most", value: 18446744073709551615)
!21 = !DIEnumerator(name: "less", value: -1)
