; Pointers keep their addresses whatever pointees they are given.
; RUN: llspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv script=%s | FileCheck %s
; RUN: llspv %s --target=spirv32 -o - | spirv-val
; The typed form is also what old LLVM needs.
; RUN: llspv %s -o %t.bc && opt-14 -passes=verify -disable-output %t.bc

target triple = "spirv64-unknown-unknown"

%pair = type { i16, float }
%holder = type { i32, ptr addrspace(1) }

@numbers = internal addrspace(2) constant [4 x i32] [i32 10, i32 20, i32 30, i32 40]
@table = internal addrspace(2) constant [2 x ptr addrspace(2)] [
  ptr addrspace(2) @numbers, ptr addrspace(2) getelementptr ([4 x i32], ptr addrspace(2) @numbers, i64 0, i64 2)]

; A phi whose inputs suggest different pointees, one of them from later in the loop.
; LAUNCH: kernel=walk inout:i32:0*5
; CHECK: walk[0]: 0 1 2 3 1065353216
define spir_kernel void @walk(ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %at = phi ptr addrspace(1) [%out, %entry], [%next, %loop]
  %i = phi i32 [0, %entry], [%i.next, %loop]
  store i32 %i, ptr addrspace(1) %at
  %next = getelementptr i16, ptr addrspace(1) %at, i64 2
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 4
  br i1 %more, label %loop, label %done
done:
  store float 1.0, ptr addrspace(1) %next
  ret void
}

define internal ptr addrspace(1) @second(ptr addrspace(1) %p) noinline {
  %member = getelementptr %pair, ptr addrspace(1) %p, i64 0, i32 1
  ret ptr addrspace(1) %member
}

; Through a select, a call, a result, a struct, memory and the generic space.
; LAUNCH: kernel=travel inout:i32:0*4 i32:1
; CHECK: travel[0]: 0 0 0 7
define spir_kernel void @travel(ptr addrspace(1) %out, i32 %which) {
  %slot = alloca %holder
  %far = getelementptr i64, ptr addrspace(1) %out, i64 1
  %is_far = icmp ne i32 %which, 0
  %chosen = select i1 %is_far, ptr addrspace(1) %far, ptr addrspace(1) null
  %member = call ptr addrspace(1) @second(ptr addrspace(1) %chosen)
  %held = insertvalue %holder poison, ptr addrspace(1) %member, 1
  store %holder %held, ptr %slot
  %field = getelementptr %holder, ptr %slot, i64 0, i32 1
  %again = load ptr addrspace(1), ptr %field
  %generic = addrspacecast ptr addrspace(1) %again to ptr addrspace(4)
  store i32 7, ptr addrspace(4) %generic
  ret void
}

; LAUNCH: kernel=look_up out:i32:1 i32:1
; CHECK: look_up[0]: 30
define spir_kernel void @look_up(ptr addrspace(1) %out, i32 %i) {
  %entry = getelementptr [2 x ptr addrspace(2)], ptr addrspace(2) @table, i32 0, i32 %i
  %p = load ptr addrspace(2), ptr addrspace(2) %entry
  %n = load i32, ptr addrspace(2) %p
  store i32 %n, ptr addrspace(1) %out
  ret void
}

; An argument by value that is no struct.
; LAUNCH: kernel=by_value out:i32:1 i32:5,6,7
; CHECK: by_value[0]: 7
define spir_kernel void @by_value(ptr addrspace(1) %out, ptr byval([3 x i32]) align 4 %three) {
  %last = getelementptr i32, ptr %three, i64 2
  %n = load i32, ptr %last
  store i32 %n, ptr addrspace(1) %out
  ret void
}

; A kernel that is called, and an alloca in a loop.
; LAUNCH: kernel=calls_kernel inout:i32:9*6
; CHECK: calls_kernel[0]: 0 1 2 3 1065353216 2
define spir_kernel void @calls_kernel(ptr addrspace(1) %out) {
entry:
  call spir_kernel void @walk(ptr addrspace(1) %out)
  %last = getelementptr i32, ptr addrspace(1) %out, i64 5
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i.next, %loop]
  %local = alloca [2 x i32]
  %part = getelementptr i32, ptr %local, i64 1
  store i32 %i, ptr %part
  %n = load i32, ptr %part
  store i32 %n, ptr addrspace(1) %last
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}
