; Typed pointers, constant expressions that LLVM has since dropped, and old and new spellings of debug nodes.
; RUN: llspv --emit=ll %s -o - | FileCheck %s
; RUN: llspv --emit=ll --llvm-version=14 %s -o %t.ll && FileCheck %s --check-prefix=TYPED < %t.ll
; RUN: llvm-as-14 %t.ll -o %t.bc
target triple = "spir64-unknown-unknown"

%opencl.image2d_ro_t = type opaque
%list = type { i32, %list addrspace(1)* }

; CHECK: %list = type { i32, ptr addrspace(1) }
; CHECK: @head = addrspace(1) global %list { i32 1, ptr addrspace(1) @head }
@head = addrspace(1) global %list { i32 1, %list addrspace(1)* @head }
; CHECK: @pick = addrspace(1) global i32 select (i1 icmp eq (ptr addrspace(1) @head, ptr addrspace(1) null), i32 1, i32 2)
@pick = addrspace(1) global i32 select (i1 icmp eq (%list addrspace(1)* @head, %list addrspace(1)* null), i32 1, i32 2)

; CHECK: define spir_kernel void @k(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, ptr addrspace(1) nocapture %out)
; CHECK-NEXT: %v = load i32, ptr addrspace(1) getelementptr inbounds (%list, ptr addrspace(1) @head, i64 0, i32 0)
; CHECK-NEXT: call void @llvm.dbg.value(metadata i32 %v, metadata
; CHECK-NEXT: store
; TYPED: %opencl.image2d_ro_t = type opaque
; TYPED: define spir_kernel void @k(%opencl.image2d_ro_t addrspace(1)* %image, i32 addrspace(1)* nocapture %out)
define spir_kernel void @k(%opencl.image2d_ro_t addrspace(1)* nocapture %image, i32 addrspace(1)* nocapture %out) !dbg !3 {
  %v = load i32, i32 addrspace(1)* getelementptr inbounds (%list, %list addrspace(1)* @head, i64 0, inrange i32 0)
  call void @llvm.dbg.value(metadata i32 %v, i64 0, metadata !4, metadata !DIExpression()), !dbg !DILocation(line: 1, scope: !3, atomGroup: 1)
  call void @llvm.dbg.value(metadata i32 %v, i64 4, metadata !4, metadata !DIExpression()), !dbg !DILocation(line: 1, scope: !3)
  store i32 %v, i32 addrspace(1)* %out
  ret void
}
declare void @llvm.dbg.value(metadata, i64, metadata, metadata)

; CHECK-DAG: !DISubprogram({{.*}}spFlags: DISPFlagVirtual | DISPFlagLocalToUnit | DISPFlagDefinition, unit:
; CHECK-DAG: !DIBasicType(name: "fixed", size: 32)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: 1)
!1 = !DIFile(filename: "a.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", isLocal: true, isOptimized: false, virtuality: DW_VIRTUALITY_virtual, unit: !0, unheardOf: !{!GenericDINode(tag: 1), !1})
!4 = !DILocalVariable(name: "v", scope: !3, type: !DIFixedPointType(name: "fixed", size: i64 32, kind: Binary, factor: -4))
