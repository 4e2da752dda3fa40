; With 32-bit pointers, objects still have addresses that differ from each other and from null.
; RUN: cat %S/../vulkan/Inputs/results.ll %s | llspv - -o %t.spv
; RUN: run-vulkan %t.spv entry=main 0=out:i32:3 | FileCheck %s
; CHECK: main[0]: 0 0 4

target datalayout = "e-p3:32:32"
@first = internal addrspace(3) global [2 x i32] [i32 6, i32 7]
@second = internal addrspace(3) global i32 undef

define void @main() #1 {
  %a = ptrtoint ptr addrspace(3) @first to i32
  %b = ptrtoint ptr addrspace(3) @second to i32
  %is_null = icmp eq i32 %a, 0
  %is_same = icmp eq i32 %a, %b
  call void @bool(i1 %is_null)
  call void @bool(i1 %is_same)
  %c = ptrtoint ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @first, i32 1) to i32
  %distance = sub i32 %c, %a
  call void @int(i32 %distance)
  ret void
}
