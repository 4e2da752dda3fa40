; Nothing can throw, so an invoke is a call. What only an exception reaches goes, with its imports.
; Rust's precompiled `core` has such code, even in a program that aborts on a panic.
; RUN: cat %s %S/Inputs/kernel.ll | llspv - --target=spirv64 -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv kernel=main global=4 out:i32:4 | FileCheck %s
; RUN: cat %s %S/Inputs/shader.ll | llvm-as | llspv - --target=spirv1.6-unknown-vulkan1.3-compute -o %t.spv
; RUN: spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv entry=main 0=out:i32:4 | FileCheck %s
; CHECK: main[0]: 10 11 12 13

@type = external constant ptr
declare i32 @personality(...)
declare i32 @handle(ptr)

define internal fastcc i32 @add(i32 %x, i32 %y) {
  %sum = add i32 %x, %y
  ret i32 %sum
}

define internal void @nothing() {
  ret void
}

define hidden spir_func i32 @program(i32 %id, i32 %n) personality ptr @personality {
entry:
  %first = invoke fastcc noundef i32 @add(i32 %id, i32 %n) #0
      to label %second unwind label %caught, !prof !0
caught:
  %progress = phi i32 [ 0, %entry ], [ %next, %second ]
  %pad = landingpad { ptr, i32 }
      cleanup
      catch ptr @type
      filter [0 x ptr] zeroinitializer
  %exception = extractvalue { ptr, i32 } %pad, 0
  %handled = invoke i32 @handle(ptr %exception) to label %done unwind label %again
again:
  %other.pad = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %other.pad
second:
  %next = add i32 %first, 1, !note !1
  invoke void @nothing() to label %done unwind label %caught
done:
  %result = phi i32 [ %next, %second ], [ %handled, %caught ]
  ret i32 %result
}

attributes #0 = { cold }
!0 = !{!"branch_weights", i32 1, i32 0}
!1 = !{}
