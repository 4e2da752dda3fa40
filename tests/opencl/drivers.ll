; Valid IR whose plain translation a driver refuses, or runs with another meaning.
; RUN: llspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv script=%s | FileCheck %s
; RUN: llspv %s --spirv-version=1.6 -o %t.16.spv && spirv-val %t.16.spv

target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i32 @printf(ptr addrspace(4), ...)

; LAUNCH: kernel=aggregates i32:1,0,2,0 i32:3,4 i32:5,6 out:i32:1
; CHECK: aggregates[3]: 12
define spir_kernel void @aggregates({ i32, i64 } %s, [2 x i32] %a, ptr addrspace(2) byref([2 x i32]) %r,
                                    ptr addrspace(1) %out) {
  %wide = extractvalue { i32, i64 } %s, 1
  %x = trunc i64 %wide to i32
  %y = extractvalue [2 x i32] %a, 1
  %z.at = getelementptr i32, ptr addrspace(2) %r, i32 1
  %z = load i32, ptr addrspace(2) %z.at
  %xy = add i32 %x, %y
  %sum = add i32 %xy, %z
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

@numbers = internal addrspace(3) global [5 x i16] [i16 1, i16 2, i16 3, i16 4, i16 5]
@zeros = internal addrspace(3) global [5 x i16] zeroinitializer
@arrays = private addrspace(2) constant [2 x ptr addrspace(3)] [ptr addrspace(3) @numbers, ptr addrspace(3) @zeros]

; Each work-group finds the first values, whatever the one before it left.
; LAUNCH: kernel=local_memory global=10 local=2 out:i16:10
; CHECK: local_memory[0]: 1 0 2 0 3 0 4 0 5 0
define spir_kernel void @local_memory(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %which = and i64 %id, 1
  %index = lshr i64 %id, 1
  %array.at = getelementptr ptr addrspace(3), ptr addrspace(2) @arrays, i64 %which
  %array = load ptr addrspace(3), ptr addrspace(2) %array.at
  %at = getelementptr i16, ptr addrspace(3) %array, i64 %index
  %value = load i16, ptr addrspace(3) %at
  call void @llvm.memset.p3.i64(ptr addrspace(3) %array, i8 1, i64 10, i1 true)
  %to = getelementptr i16, ptr addrspace(1) %out, i64 %id
  store i16 %value, ptr addrspace(1) %to
  ret void
}

define linkonce_odr spir_func i32 @_Z3maxii(i32 %x, i32 %y) noinline {
  %larger = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  %more = add i32 %larger, 100
  ret i32 %more
}

; LAUNCH: kernel=own_max i32:7 out:i32:1
; CHECK: own_max[1]: 107
define spir_kernel void @own_max(i32 %x, ptr addrspace(1) %out) {
  %larger = call spir_func i32 @_Z3maxii(i32 %x, i32 5)
  store i32 %larger, ptr addrspace(1) %out
  ret void
}

@amounts = internal addrspace(2) constant [2 x i32] [i32 0, i32 11]
@amount = addrspace(1) global ptr addrspace(4)
  addrspacecast (ptr addrspace(2) getelementptr (i32, ptr addrspace(2) @amounts, i32 1) to ptr addrspace(4))

define internal void @accumulate(ptr addrspace(4) %to, ptr addrspace(4) %from) noinline {
  %value = load i32, ptr addrspace(4) %from
  atomicrmw add ptr addrspace(4) %to, i32 %value monotonic
  ret void
}

; LAUNCH: kernel=generic global=3 inout:i32:1
; CHECK: generic[0]: 34
define spir_kernel void @generic(ptr addrspace(1) %out) {
  %to = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %amount = load ptr addrspace(4), ptr addrspace(1) @amount
  call void @accumulate(ptr addrspace(4) %to, ptr addrspace(4) %amount)
  call void @accumulate(ptr addrspace(4) %to, ptr addrspace(4) addrspacecast (ptr addrspace(2) @amounts to ptr addrspace(4)))
  ret void
}

@format = private addrspace(1) constant [7 x i8] c"%s %d\0A\00"
@word = private addrspace(1) constant [6 x i8] c"value\00"

; LAUNCH: kernel=print in:i32:8
; CHECK: value 8
define spir_kernel void @print(ptr addrspace(2) %in) {
  %value = load atomic i32, ptr addrspace(2) %in acquire, align 4
  %is_zero = icmp eq i32 %value, 0
  br i1 %is_zero, label %either, label %either

either:
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) addrspacecast (ptr addrspace(1) @format to ptr addrspace(4)),
                                           ptr addrspace(1) @word, i32 %value)
  ret void
}
