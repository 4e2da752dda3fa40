; Pointers in space 0 that reach any memory, as front ends for C and Rust make them.
; RUN: llspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv script=%s | FileCheck %s
; RUN: llspv %s --ext=+SPV_KHR_untyped_pointers -o %t.untyped.spv && spirv-val %t.untyped.spv

target triple = "spirv64-unknown-unknown"

%Slice = type { ptr, i32 }

@first = private constant [2 x i32] [i32 7, i32 8]
@second = private constant [2 x i32] [i32 9, i32 10]
@slices = private constant [2 x %Slice] [%Slice { ptr @first, i32 2 }, %Slice { ptr @second, i32 2 }]
@counter = internal global i32 20

define internal void @copy(ptr %to, i32 %index, ptr %from) noinline {
  %value = load i32, ptr %from
  %at = getelementptr i32, ptr %to, i32 %index
  store i32 %value, ptr %at
  ret void
}

; LAUNCH: kernel=flat inout:i32:1,0,0,0,0,0 i32:40,50
; CHECK: flat[0]: 4 9 20 3 50 1{{$}}
define spir_kernel void @flat(ptr addrspace(1) %buffer, ptr byval([2 x i32]) %pair) {
  %variable = alloca i32
  call void @llvm.lifetime.start.p0(ptr %variable)
  store i32 3, ptr %variable
  %out = addrspacecast ptr addrspace(1) %buffer to ptr
  %index = atomicrmw add ptr %out, i32 3 monotonic
  %words = mul i32 %index, 2
  %slice.at = getelementptr ptr, ptr @slices, i32 %words
  %slice = load %Slice, ptr %slice.at
  %data = extractvalue %Slice %slice, 0
  call void @copy(ptr %out, i32 1, ptr %data)
  call void @copy(ptr %out, i32 2, ptr @counter)
  call void @copy(ptr %out, i32 3, ptr %variable)
  %member = getelementptr i32, ptr %pair, i32 %index
  call void @copy(ptr %out, i32 4, ptr %member)
  %same = icmp eq ptr %data, @second
  %number = zext i1 %same to i32
  %last = getelementptr i32, ptr %out, i32 5
  store i32 %number, ptr %last
  ret void
}

; LAUNCH: kernel=overlap inout:u8:1,2,3,4 i64:3
; CHECK: overlap[0]: 1 1 2 3{{$}}
define spir_kernel void @overlap(ptr addrspace(1) %buffer, i64 %size) {
  %start = addrspacecast ptr addrspace(1) %buffer to ptr
  %to = getelementptr i8, ptr %start, i32 1
  call void @llvm.memmove.p0.p1.i64(ptr %to, ptr addrspace(1) %buffer, i64 %size, i1 false)
  ret void
}

; LAUNCH: kernel=count global=30000 local=10 inout:u16:7,0
; CHECK: count[0]: 7 30000{{$}}
define spir_kernel void @count(ptr addrspace(1) %buffer) {
  %start = addrspacecast ptr addrspace(1) %buffer to ptr
  %second = getelementptr i16, ptr %start, i32 1
  atomicrmw add ptr %second, i16 1 monotonic
  ret void
}
