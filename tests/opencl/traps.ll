; A trap stops its work-item, however deep in calls it is. Each kernel stores 1 before a check and the result after it.
; RUN: llspv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: run-opencl %t.spv script=%s | FileCheck %s --match-full-lines
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=EXPORT
; RUN: llvm-spirv %s -o %t.spv
; RUN: run-opencl %t.spv script=%s | FileCheck %s --match-full-lines

target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func ptr addrspace(1) @begin(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %mine = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 1, ptr addrspace(1) %mine
  ret ptr addrspace(1) %mine
}

define internal spir_func i32 @index() {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %index = trunc i64 %id to i32
  ret i32 %index
}

; Nothing says that it does not return.
define internal spir_func void @fail() noinline {
  call void @llvm.trap()
  unreachable
}

define internal spir_func void @require_even(i32 %n) noinline {
  %odd = trunc i32 %n to i1
  br i1 %odd, label %bad, label %good
bad:
  call spir_func void @fail()
  br label %good
good:
  ret void
}

; LAUNCH: kernel=sometimes global=4 out:i32:4
; CHECK: sometimes[0]: 7 1 7 1
define spir_kernel void @sometimes(ptr addrspace(1) %out) {
  %mine = call spir_func ptr addrspace(1) @begin(ptr addrspace(1) %out)
  %n = call spir_func i32 @index()
  call spir_func void @require_even(i32 %n)
  store i32 7, ptr addrspace(1) %mine
  ret void
}

; Other modules still see its own signature.
; EXPORT: OpDecorate [[HALF:%.*]] LinkageAttributes "half" Export
; EXPORT: [[HALF]] = OpFunction %uchar
define spir_func signext i8 @half(i32 %n) noinline {
  call spir_func void @require_even(i32 %n)
  %half = lshr i32 %n, 1
  %byte = trunc i32 %half to i8
  ret i8 %byte
}

; LAUNCH: kernel=exported global=6 out:i32:6
; CHECK: exported[0]: 10 1 1 1 11 1
define spir_kernel void @exported(ptr addrspace(1) %out) {
  %mine = call spir_func ptr addrspace(1) @begin(ptr addrspace(1) %out)
  %n = call spir_func i32 @index()
  %half = call spir_func signext i8 @half(i32 %n)
  %wide = sext i8 %half to i32
  %quarter = call spir_func signext i8 @half(i32 %wide)
  %sum = add i8 %quarter, 10
  %result = sext i8 %sum to i32
  store i32 %result, ptr addrspace(1) %mine
  ret void
}

define internal spir_func void @pair(ptr sret({i32, i32}) %result, i32 %n) noinline {
  call spir_func void @require_even(i32 %n)
  store {i32, i32} {i32 5, i32 6}, ptr %result
  ret void
}

define internal spir_func ptr @second(ptr %pair, i32 %n) noinline {
  %half = lshr i32 %n, 1
  call spir_func void @require_even(i32 %half)
  %second = getelementptr i32, ptr %pair, i32 1
  ret ptr %second
}

define internal spir_func i1 @is_small(i32 %n) noinline {
  call spir_func void @require_even(i32 %n)
  %small = icmp ult i32 %n, 2
  ret i1 %small
}

; LAUNCH: kernel=other_results global=5 out:i32:5
; CHECK: other_results[0]: 6 1 1 1 8
define spir_kernel void @other_results(ptr addrspace(1) %out) {
  %mine = call spir_func ptr addrspace(1) @begin(ptr addrspace(1) %out)
  %n = call spir_func i32 @index()
  %small = call spir_func i1 @is_small(i32 %n)
  %pair = alloca {i32, i32}
  call spir_func void @pair(ptr sret({i32, i32}) %pair, i32 %n)
  %second = call spir_func ptr @second(ptr %pair, i32 %n)
  %six = load i32, ptr %second
  %result = select i1 %small, i32 %six, i32 8
  store i32 %result, ptr addrspace(1) %mine
  ret void
}

; The trap comes in the third round of a loop.
; LAUNCH: kernel=in_loop inout:i32:0
; CHECK: in_loop[0]: 2
define spir_kernel void @in_loop(ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %half = lshr i32 %i, 1
  call spir_func void @require_even(i32 %half)
  %next = add i32 %i, 1
  store i32 %next, ptr addrspace(1) %out
  %again = icmp ult i32 %next, 9
  br i1 %again, label %loop, label %done
done:
  ret void
}
