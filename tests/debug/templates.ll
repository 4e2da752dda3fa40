; Packs and template templates travel as plain parameters, which spirv-val and every driver take.
; RUN: llspv -g %s -o %t.spv && spirv-val %t.spv && run-opencl %t.spv kernel=k
; RUN: llspv %t.spv -o - | opt -S | FileCheck %s
; RUN: llspv --debug-info=nonsemantic-shader-100 --ext=+SPV_KHR_non_semantic_info %s -o %t.spv && spirv-val %t.spv
; RUN: llspv %t.spv -o - | opt -S | FileCheck %s
; CHECK: !DISubprogram(name: "k"{{.*}} templateParams: [[ALL:![0-9]+]]
; CHECK: [[ALL]] = !{[[BOX:![0-9]+]], [[TS:![0-9]+]], [[NONE:![0-9]+]]}
; CHECK: [[BOX]] = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, name: "C", value: !"Box")
; CHECK: [[TS]] = !DITemplateValueParameter(tag: DW_TAG_GNU_template_parameter_pack, name: "Ts", value: [[LIST:![0-9]+]])
; CHECK: [[LIST]] = !{[[TYPE:![0-9]+]], [[THREE:![0-9]+]]}
; CHECK: [[TYPE]] = !DITemplateTypeParameter(type:
; CHECK: [[THREE]] = !DITemplateValueParameter(type: {{.*}}, value: i32 3)
; CHECK: [[NONE]] = !DITemplateValueParameter(tag: DW_TAG_GNU_template_parameter_pack, name: "Us", value:

; A global that is gone keeps an expression that no constant can say, where more than spirv-val accepts is allowed.
; RUN: llspv --debug-info=nonsemantic-shader-200 --ext=+SPV_KHR_non_semantic_info %s -o %t.spv
; RUN: llspv %t.spv -o - | opt -S | FileCheck %s --check-prefix=GLOBAL
; GLOBAL: !DIGlobalVariableExpression({{.*}}!DIExpression(DW_OP_constu, 6, DW_OP_constu, 7, DW_OP_mul, DW_OP_stack_value))
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k() !dbg !3 {
  ret void, !dbg !DILocation(line: 2, scope: !3)
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!{i32 2, !"Debug Info Version", i32 3}}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: FullDebug, globals: !{!7})
!1 = !DIFile(filename: "box.cpp", directory: "/")
!2 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0, templateParams: !{!4, !5, !6})
!4 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, name: "C", value: !"Box")
!5 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_parameter_pack, name: "Ts", value: !{!DITemplateTypeParameter(type: !2), !DITemplateValueParameter(type: !2, value: i32 3)})
!6 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_parameter_pack, name: "Us", value: !{})
!7 = !DIGlobalVariableExpression(var: !8, expr: !DIExpression(DW_OP_constu, 6, DW_OP_constu, 7, DW_OP_mul, DW_OP_stack_value))
!8 = distinct !DIGlobalVariable(name: "answer", scope: !0, file: !1, line: 1, type: !2, isDefinition: true)
