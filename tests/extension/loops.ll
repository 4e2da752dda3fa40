; Loop hints, in each shape of loop.
; RUN: llspv --all-names %s -o %t.spv && spirv-val %t.spv
; RUN: llspv --emit=spvasm %t.spv -o - | FileCheck %s --check-prefixes=CHECK,CORE
; RUN: llspv --all-names --ext=+all --emit=spvasm %s -o - | FileCheck %s --check-prefixes=CHECK,FPGA
; RUN: llspv --all-names --spirv-version=1.0 --emit=spvasm %s -o - | FileCheck %s --check-prefix=OLD --implicit-check-not=PartialCount --implicit-check-not=Dependency
; RUN: run-opencl %t.spv kernel=nested out:i32:1 i32:5 kernel=broken out:i32:1 i32:7 | FileCheck %s --check-prefix=VALUE
; VALUE: nested[0]: 25
; VALUE: broken[0]: 7
; OLD: OpLoopMerge %{{[0-9]+}} %{{[0-9]+}} DontUnroll

; CHECK-DAG: OpName [[P:%[0-9]+]] "array"
; CHECK-DAG: OpName [[INNER:%[0-9]+]] "inner"
; CHECK-DAG: OpName [[LATCH:%[0-9]+]] "latch"
; CHECK-DAG: OpName [[DONE:%[0-9]+]] "done"
; CHECK-DAG: OpName [[AGAIN:%[0-9]+]] "again"

target triple = "spir64"

; CHECK: OpLoopMerge [[DONE]] [[LATCH]] DontUnroll{{$}}
; CHECK-NEXT: OpBranchConditional
; CORE: OpLoopMerge [[LATCH]] [[INNER]] DependencyLength|PartialCount 3 2{{$}}
; FPGA: OpLoopMerge [[LATCH]] [[INNER]] DependencyLength|PartialCount|InitiationIntervalALTERA|LoopCoalesceALTERA|LoopCountALTERA 3 2 7 0 4294967295 4294967295 0 1 4294967295 4294967295{{$}}
define spir_kernel void @nested(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %total = phi i32 [ 0, %entry ], [ %sum.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %inner, label %done
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %sum.next, %inner ]
  %sum.next = add i32 %sum, 1
  %j.next = add i32 %j, 1
  %stays = icmp slt i32 %j.next, %n
  br i1 %stays, label %inner, label %latch, !llvm.loop !0
latch:
  %i.next = add i32 %i, 1
  br label %outer, !llvm.loop !1
done:
  store i32 %total, ptr addrspace(1) %out
  ret void
}

; Neither the header nor the latch leaves this one.
; CORE: OpLoopMerge [[NOWHERE:%[0-9]+]] [[AGAIN]] Unroll{{$}}
; CORE: [[NOWHERE]] = OpLabel
; CORE-NEXT: OpUnreachable
; FPGA: OpLoopControlINTEL 262145 1 {{[0-9]+}} 6{{$}}
define spir_kernel void @broken(ptr addrspace(1) %array, i32 %n) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  br label %body
body:
  %place = getelementptr i32, ptr addrspace(1) %array, i32 0, !llvm.index.group !3
  store i32 %i, ptr addrspace(1) %place
  %ends = icmp eq i32 %i, %n
  br i1 %ends, label %exit, label %again
again:
  %next = add i32 %i, 1
  br label %header, !llvm.loop !2
exit:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.intel.loopcount_max", i64 4294967296}, !{!"llvm.loop.coalesce.enable"},
    !{!"llvm.loop.ii.count", i32 7}, !{!"llvm.loop.unroll.count", i32 2}, !{!"llvm.loop.ivdep.safelen", i32 3}}
!1 = distinct !{!1, !{!"llvm.loop.mustprogress"}, !{!"llvm.loop.unroll.count", i32 2}, !{!"llvm.loop.unroll.disable"}}
!2 = distinct !{!2, !{!"llvm.loop.unroll.enable"}, !{!"llvm.loop.parallel_access_indices", !3, i32 6}}
!3 = distinct !{}
