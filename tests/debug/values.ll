; What each kind of debug record, expression and global becomes.
; RUN: llspv -g %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: llspv %t.spv --emit=ll --llvm-version=22 -o %t.ll && FileCheck %s --check-prefix=BACK < %t.ll
; RUN: llvm-as %t.ll -o %t.bc 2>&1 | count 0
; RUN: llspv --debug-info=nonsemantic-shader-200 %s -o - | llspv - --emit=ll --llvm-version=22 -o %t.ll
; RUN: FileCheck %s --check-prefix=EXTRA < %t.ll && llvm-as %t.ll -o %t.bc 2>&1 | count 0
; RUN: llspv --debug-info=lines %s -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=LINES --implicit-check-not=Debug
; RUN: llspv %t.spv --emit=ll -o %t.ll && FileCheck %s --check-prefix=LINES-BACK < %t.ll
; RUN: llvm-as %t.ll -o %t.bc 2>&1 | count 0
; RUN: llvm-spirv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s --check-prefix=KHRONOS
target triple = "spirv64-unknown-unknown"

; CHECK-NOT: Float64
; CHECK-DAG: [[MAIN:%[0-9]+]] = OpString "/src/main.cl"
; CHECK-DAG: [[HEADER:%[0-9]+]] = OpString "C:/include/header.h"
; CHECK-DAG: DebugGlobalVariable {{.*}} %uint_42 FlagIsLocal|FlagIsDefinition
; CHECK-DAG: [[X:%[0-9]+]] = OpExtInst %void {{%[0-9]+}} DebugLocalVariable
; CHECK-DAG: [[EMPTY:%[0-9]+]] = OpExtInst %void {{%[0-9]+}} DebugExpression{{$}}
; CHECK-DAG: [[DEREF:%[0-9]+]] = OpExtInst %void {{%[0-9]+}} DebugOperation Deref
; CHECK-DAG: [[LOAD:%[0-9]+]] = OpExtInst %void {{%[0-9]+}} DebugExpression [[DEREF]]{{$}}
; CHECK-DAG: [[PART:%[0-9]+]] = OpExtInst %void {{%[0-9]+}} DebugOperation Fragment 0 16
; CHECK-DAG: [[HALF:%[0-9]+]] = OpExtInst %void {{%[0-9]+}} DebugExpression [[PART]]{{$}}
; CHECK-DAG: [[UNDEF:%[0-9]+]] = OpUndef %uint
; CHECK:      OpLine [[MAIN]] 3 4
; CHECK:      DebugDeclare [[X]] %slot [[EMPTY]]
; CHECK:      DebugValue [[X]] %field [[LOAD]]
; CHECK-NEXT: DebugValue [[X]] [[UNDEF]] [[EMPTY]]
; CHECK-NEXT: DebugValue [[X]] %n [[EMPTY]]
; CHECK-NEXT: DebugValue [[X]] [[UNDEF]] [[HALF]]
; CHECK-NEXT: DebugValue [[X]] %ulong_4607182418800017408 [[EMPTY]]
; CHECK-NEXT: DebugValue [[X]] [[UNDEF]] [[EMPTY]]
; CHECK-NEXT: OpLine [[HEADER]] 20 1
; CHECK-NEXT: %later = OpIAdd
; CHECK-NEXT: OpNoLine
; CHECK-NEXT: OpStore

; BACK:      #dbg_declare(ptr %slot, ![[X:[0-9]+]], !DIExpression(), ![[AT:[0-9]+]])
; BACK:      #dbg_value(ptr addrspace(1) %field, ![[X]], !DIExpression(DW_OP_deref)
; BACK:      #dbg_value(i32 undef, ![[X]], !DIExpression(DW_OP_LLVM_fragment, 0, 16)
; BACK:      %later = add i32 %n, 1, !dbg ![[ELSEWHERE:[0-9]+]]
; BACK-DAG:  ![[AT]] = !DILocation(line: 3, column: 4,
; BACK-DAG:  ![[ELSEWHERE]] = !DILocation(line: 20, column: 1, scope: ![[SCOPE:[0-9]+]])
; BACK-DAG:  ![[SCOPE]] = !DILexicalBlockFile({{.*}} file: ![[HEADER:[0-9]+]],
; BACK-DAG:  ![[HEADER]] = !DIFile(filename: "header.h", directory: "C:/include")
; BACK-DAG:  expr: !DIExpression(DW_OP_constu, 42, DW_OP_stack_value)
; EXTRA:     #dbg_value(!DIArgList(i32 %n), !{{[0-9]+}}, !DIExpression(DW_OP_LLVM_arg, 0)
; EXTRA:     #dbg_value(i32 %n, !{{[0-9]+}}, !DIExpression(DW_OP_consts, 18446744073709551614, DW_OP_mul, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 16)
; LINES:     OpLine {{%[0-9]+}} 20 1
; LINES-BACK-DAG: emissionKind: LineTablesOnly
; LINES-BACK-DAG: !DILocation(line: 20, column: 1
; KHRONOS:   OpModuleProcessed "Debug info producer: a compiler"
; KHRONOS-COUNT-2: DebugDeclare

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) !dbg !3 {
  %slot = alloca i32
  %field = getelementptr i32, ptr addrspace(1) %p, i64 1
  %generic = addrspacecast ptr %slot to ptr addrspace(4)
    #dbg_declare(ptr addrspace(4) %generic, !4, !DIExpression(), !6)
    #dbg_declare(ptr addrspace(1) %field, !4, !DIExpression(), !6)
    #dbg_declare(ptr poison, !4, !DIExpression(), !6)
    #dbg_value(!DIArgList(i32 %n), !4, !DIExpression(DW_OP_LLVM_arg, 0), !6)
    #dbg_value(i32 %n, !4, !DIExpression(DW_OP_consts, 18446744073709551614, DW_OP_mul, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 16), !6)
    #dbg_assign(double 1.0, !4, !DIExpression(), !DIAssignID(), ptr %slot, !DIExpression(), !6)
    #dbg_value(i32 %later, !4, !DIExpression(), !6)
    #dbg_label(!DILabel(scope: !3, name: "top", file: !1, line: 3), !6)
  %later = add i32 %n, 1, !dbg !7
  store i32 %later, ptr addrspace(1) %field
  store i32 %later, ptr addrspace(4) %generic
  ret void, !dbg !6
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, producer: "a compiler", emissionKind: FullDebug, globals: !{!8})
!1 = !DIFile(filename: "main.cl", directory: "/src/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 2, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3, file: !1, line: 3, type: !5)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocation(line: 3, column: 4, scope: !3)
!7 = !DILocation(line: 20, column: 1, scope: !DILexicalBlockFile(scope: !3, file: !DIFile(filename: "C:/include/header.h", directory: "/src"), discriminator: 0))
!8 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression(DW_OP_constu, 42, DW_OP_stack_value))
!9 = distinct !DIGlobalVariable(name: "folded", scope: !0, file: !1, line: 1, type: !5, isLocal: true)
