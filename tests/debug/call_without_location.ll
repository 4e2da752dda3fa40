; A call that has no location, as those that lowering adds, still has its function's scope.
; RUN: llspv -g %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; CHECK: [[KERNEL:%.*]] = OpExtInst {{.*}} DebugFunction {{.*}} %k
; CHECK: %k = OpFunction
; CHECK: DebugScope [[KERNEL]]
; CHECK-NEXT: OpFunctionCall
target triple = "spirv64"

define spir_kernel void @k() !dbg !3 {
  call void @undescribed()
  ret void, !dbg !DILocation(line: 2, scope: !3)
}

define void @undescribed() {
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "k.cl", directory: "")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 1, type: !DISubroutineType(types: !{}), unit: !1, spFlags: DISPFlagDefinition)
