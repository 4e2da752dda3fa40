; RUN: split-file %s %t
; RUN: llspv %t/calls.ll -o %t.spv
; RUN: run-vulkan %t.spv entry=main 0=inout:i32:5,0*5 | FileCheck %s --check-prefix=RESULT
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not='= OpFunction '
; RUN: not llspv %t/recursive.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=RECURSIVE
; RUN: not llspv %t/hidden.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=HIDDEN
; RUN: not llspv %t/pointer.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=POINTER
; RUN: %python %t/doubling.py 12 internal > %t/doubling.ll
; RUN: llspv %t/doubling.ll -o %t.spv && run-vulkan %t.spv entry=top 0=inout:i32:5 | FileCheck %s --check-prefix=DOUBLED
; RUN: spirv-dis %t.spv | grep OpFunctionCall
; RUN: %python %t/doubling.py 40 internal > %t/doubling.ll
; RUN: llspv %t/doubling.ll -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: %python %t/doubling.py 30 external > %t/doubling.ll
; RUN: not llspv --target=spirv1.6-vulkan1.3-library %t/doubling.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=LARGE

; RESULT: main[0]: 5 106 6 24 49 15
; CHECK-DAG: %main = OpFunction
; CHECK-DAG: %square = OpFunction

; RECURSIVE: recursive.ll:7:{{.*}} error: in function 'odd': 'even' is recursive, and Vulkan has no recursion
; HIDDEN: error: in function 'spin': 'spin' is recursive
; POINTER: pointer.ll:10:{{.*}} error: in function 'pick': the call is through a function pointer, and Vulkan has none
; DOUBLED: top[0]: 4101
; LARGE: error: in function 'top': inlining 'f30', as Vulkan requires, would copy more than 2097152 instructions

;--- calls.ll
target triple = "spirv1.6-unknown-vulkan1.3-compute"
@name = private constant [2 x i8] c"b\00"

define internal i32 @by_value(ptr byval({i32, i32}) %pair) {
  %second = getelementptr {i32, i32}, ptr %pair, i32 0, i32 1
  %old = load i32, ptr %second
  %new = add i32 %old, 100
  store i32 %new, ptr %second
  ret i32 %new
}

define internal ptr addrspace(11) @element(ptr addrspace(11) %base, i32 %index) {
  %inside = icmp ult i32 %index, 6
  br i1 %inside, label %yes, label %no
yes:
  %place = getelementptr i32, ptr addrspace(11) %base, i32 %index
  ret ptr addrspace(11) %place
no:
  ret ptr addrspace(11) %base
}

define internal void @put(ptr addrspace(11) %base, i32 %index, i32 %value) {
  %place = call ptr addrspace(11) @element(ptr addrspace(11) %base, i32 %index)
  store i32 %value, ptr addrspace(11) %place
  ret void
}

define internal i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}

define internal i32 @times_four(i32 %x) alwaysinline {
  %y = shl i32 %x, 2
  ret i32 %y
}

; As unoptimised code has it.
define internal i32 @apply(ptr %function, i32 %x) {
  %held = alloca ptr
  store ptr %function, ptr %held
  %callee = load ptr, ptr %held
  %y = call i32 %callee(i32 %x)
  ret i32 %y
}

define internal void @stop(ptr %unused) {
  unreachable
}

define internal void @never_called() {
  call void @never_called()
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %pair = alloca {i32, i32}
  %buffer = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %base = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer, i32 0)
  %five = load i32, ptr addrspace(11) %base
  store {i32, i32} {i32 1, i32 6}, ptr %pair
  %changed = call i32 @by_value(ptr byval({i32, i32}) %pair)
  call void @put(ptr addrspace(11) %base, i32 1, i32 %changed)
  %second = getelementptr i8, ptr %pair, i32 4
  %kept = load i32, ptr %second
  call void @put(ptr addrspace(11) %base, i32 2, i32 %kept)
  %quadrupled = call i32 @apply(ptr @times_four, i32 %kept)
  call void @put(ptr addrspace(11) %base, i32 3, i32 %quadrupled)
  %squared = call i32 @apply(ptr @square, i32 7)
  call void @put(ptr addrspace(11) %base, i32 4, i32 %squared)
  br label %loop
loop:
  %i = phi i32 [1, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%total, %loop]
  %total = add i32 %sum, %i
  call void @put(ptr addrspace(11) %base, i32 %five, i32 %total)
  %next = add i32 %i, 1
  switch i32 %i, label %loop [i32 5, label %done i32 9, label %impossible]
impossible:
  call void @stop(ptr %pair)
  br label %done
done:
  ret void
}

declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32)

;--- recursive.ll
target triple = "spirv1.6-unknown-vulkan1.3-library"
define i1 @even(i32 %n) {
  %r = call i1 @odd(i32 %n)
  ret i1 %r
}
define internal i1 @odd(i32 %n) {
  %r = call i1 @even(i32 %n)
  ret i1 %r
}

;--- hidden.ll
target triple = "spirv1.6-unknown-vulkan1.3-library"
define void @spin() {
  call void @apply(ptr @spin)
  ret void
}
define internal void @apply(ptr %function) {
  call void %function()
  ret void
}

;--- pointer.ll
target triple = "spirv1.6-unknown-vulkan1.3-library"
define internal i32 @one() {
  ret i32 1
}
define internal i32 @two() {
  ret i32 2
}
define i32 @pick(i1 %c) {
  %function = select i1 %c, ptr @one, ptr @two
  %r = call i32 %function()
  ret i32 %r
}

;--- doubling.py
import sys

depth, linkage = int(sys.argv[1]), sys.argv[2]
buffer = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'
print(f"""target triple = "spirv1.6-unknown-vulkan1.3-compute"
define void @top() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
  %p = alloca i32
  %buffer = call {buffer} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer({buffer} %buffer, i32 0)
  %start = load i32, ptr addrspace(11) %word
  store i32 %start, ptr %p
  call void @f{depth}(ptr %p)
  %end = load i32, ptr %p
  store i32 %end, ptr addrspace(11) %word
  ret void
}}
define internal void @f0(ptr %p) {{ %x = load i32, ptr %p %y = add i32 %x, 1 store i32 %y, ptr %p ret void }}""")
for n in range(depth):
    print(f"define {linkage} void @f{n + 1}(ptr %p) {{ call void @f{n}(ptr %p) call void @f{n}(ptr %p) ret void }}")
