; A trap stops its invocation, in functions that are inlined and in those that stay.
; RUN: llspv %s -o %t.spv
; RUN: spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv entry=main 0=inout:i32:0*8 | FileCheck %s --match-full-lines
; CHECK: main[0]: 30 1 2 1 31 1 3 1

target triple = "spirv1.6-unknown-vulkan1.3-compute"
@name = private constant [2 x i8] c"b\00"

define internal void @fail() noreturn {
  call void @llvm.trap()
  unreachable
}

define internal i32 @half(i32 %n) {
  %odd = trunc i32 %n to i1
  br i1 %odd, label %bad, label %good
bad:
  call void @fail()
  unreachable
good:
  %half = lshr i32 %n, 1
  ret i32 %half
}

define internal void @reject_six(i32 %n) {
  %six = icmp eq i32 %n, 6
  br i1 %six, label %bad, label %good
bad:
  call void @llvm.ubsantrap(i8 1)
  br label %good
good:
  ret void
}

; Its pointer has it inlined.
define internal void @store_unless_two(ptr addrspace(11) %place, i32 %n) {
  store i32 2, ptr addrspace(11) %place
  %two = icmp eq i32 %n, 2
  br i1 %two, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  store i32 3, ptr addrspace(11) %place
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %buffer = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %mine = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer, i32 %id)
  store i32 1, ptr addrspace(11) %mine
  %half = call i32 @half(i32 %id)
  call void @store_unless_two(ptr addrspace(11) %mine, i32 %id)
  call void @reject_six(i32 %id)
  %quarter = call i32 @half(i32 %half)
  %result = add i32 %quarter, 30
  store i32 %result, ptr addrspace(11) %mine
  ret void
}
