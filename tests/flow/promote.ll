; Only the last kernel keeps its variables, and promotion changes no result.
; RUN: llspv --promote-allocas %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=KEPT
; RUN: run-opencl %t.spv script=%s | FileCheck %s

; KEPT-NOT:     OpVariable
; KEPT:         %stays = OpFunction
; KEPT-COUNT-4: OpVariable

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spirv64-unknown-unknown"

; LAUNCH: kernel=loop inout:i32:10
; CHECK: loop[0]: 55
define spir_kernel void @loop(ptr addrspace(1) %io) {
entry:
  %pair = alloca [2 x i32]
  %to.pair = alloca ptr
  %to.to.pair = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %pair)
  store ptr %pair, ptr %to.pair
  store ptr %to.pair, ptr %to.to.pair
  store [2 x i32] [i32 0, i32 1], ptr %pair
  br label %body
body:
  %outer = load ptr, ptr %to.to.pair
  %first = load ptr, ptr %outer
  %second = getelementptr i8, ptr %first, i64 4
  %a = load i32, ptr %first
  %b = load i32, ptr %second
  %sum = add i32 %a, %b
  store i32 %b, ptr %first
  store i32 %sum, ptr %second
  %n = load i32, ptr addrspace(1) %io
  %left = sub i32 %n, 1
  store i32 %left, ptr addrspace(1) %io
  %more = icmp ne i32 %left, 0
  br i1 %more, label %body, label %done
done:
  %result = load i32, ptr %pair
  call void @llvm.lifetime.end.p0(ptr %pair)
  store i32 %result, ptr addrspace(1) %io
  ret void
}

; LAUNCH: kernel=puns inout:x32:3f800000,0*7
; CHECK: puns[0]: 01010101 3f800000 01010101 00000007 00000008 3f800000 00000007 00000009
define spir_kernel void @puns(ptr addrspace(1) %io) {
  %mixed = alloca {<3 x float>, [2 x i32], i64}
  call void @llvm.memset.p0.i64(ptr %mixed, i8 1, i64 32, i1 false)
  %word = load i32, ptr addrspace(1) %io
  %lane = getelementptr <3 x float>, ptr %mixed, i32 0, i32 1
  store i32 %word, ptr %lane
  %padding = getelementptr i32, ptr %mixed, i32 3
  store i32 7, ptr %padding
  %array = getelementptr {<3 x float>, [2 x i32], i64}, ptr %mixed, i32 0, i32 1
  store <2 x i32> <i32 8, i32 9>, ptr %array
  %four = load <4 x i32>, ptr %mixed
  store <4 x i32> %four, ptr addrspace(1) %io
  %two = load [2 x i32], ptr %array
  %eight = extractvalue [2 x i32] %two, 0
  %nine = extractvalue [2 x i32] %two, 1
  %a = insertelement <4 x i32> <i32 0, i32 0, i32 7, i32 0>, i32 %eight, i32 0
  %b = insertelement <4 x i32> %a, i32 %word, i32 1
  %c = insertelement <4 x i32> %b, i32 %nine, i32 3
  %rest = getelementptr i32, ptr addrspace(1) %io, i32 4
  store <4 x i32> %c, ptr addrspace(1) %rest
  ret void
}

; LAUNCH: kernel=copies inout:i32:1..4
; CHECK: copies[0]: 1 1 2 3
define spir_kernel void @copies(ptr addrspace(1) %io) {
  %vector = alloca <4 x i32>
  %array = alloca [4 x float]
  call void @llvm.memcpy.p0.p1.i64(ptr %vector, ptr addrspace(1) align 4 %io, i64 16, i1 false)
  %next = getelementptr i8, ptr %vector, i64 4
  call void @llvm.memmove.p0.p0.i64(ptr %next, ptr %vector, i64 12, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %array, ptr %vector, i64 16, i1 false)
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 4 %io, ptr %array, i64 16, i1 false)
  ret void
}

; A variable index, a volatile access, part of a scalar, and padding that is copied in and out.
; LAUNCH: kernel=stays inout:x32:1,aabbccdd,11223344,0
; CHECK: stays[0]: 00000007 aabbccdd 00000001 aabbccdd
define spir_kernel void @stays(ptr addrspace(1) %io) {
  %indexed = alloca [2 x i32]
  %watched = alloca i32
  %wide = alloca i64
  %padded = alloca {i8, i32}
  call void @llvm.memcpy.p0.p1.i64(ptr %padded, ptr addrspace(1) %io, i64 8, i1 false)
  %half = getelementptr i32, ptr addrspace(1) %io, i32 2
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %half, ptr %padded, i64 8, i1 false)
  store [2 x i32] [i32 6, i32 7], ptr %indexed
  %index = load i32, ptr addrspace(1) %io
  %place = getelementptr i32, ptr %indexed, i32 %index
  %picked = load i32, ptr %place
  store volatile i32 %picked, ptr %watched
  %seen = load i32, ptr %watched
  %long = zext i32 %seen to i64
  store i64 %long, ptr %wide
  %low = load i32, ptr %wide
  store i32 %low, ptr addrspace(1) %io
  ret void
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)
declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
