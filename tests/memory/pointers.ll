; Pointers that are merged, stored, compared and cast give the same values in every form of access.
; RUN: llspv %s -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s
; RUN: llspv --force-word-access %s -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s

target triple = "spirv1.6-unknown-vulkan1.3-compute"
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
%Slice = type { ptr addrspace(10), i32 }

@primes = internal addrspace(10) constant [5 x i32] [i32 2, i32 3, i32 5, i32 7, i32 11]
@pairs = internal addrspace(10) global [3 x { float, i32 }] [{ float, i32 } { float 1.0, i32 100 },
    { float, i32 } { float 2.0, i32 200 }, { float, i32 } { float 3.0, i32 300 }]
@slices = internal addrspace(10) global [3 x %Slice] [%Slice { ptr addrspace(10) @primes, i32 1 },
    %Slice { ptr addrspace(10) getelementptr (i8, ptr addrspace(10) @pairs, i64 4), i32 2 }, %Slice zeroinitializer]
@kept = internal addrspace(10) global ptr null

define internal ptr addrspace(11) @word(i32 %index) {
  %words = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %words, i32 %index)
  ret ptr addrspace(11) %word
}

; A pointer walks down to just before its array.
; LAUNCH: entry=walk 0=inout:i32:4
; CHECK: walk[0]: 28
define void @walk() #0 {
entry:
  %word = call ptr addrspace(11) @word(i32 0)
  %last = load i32, ptr addrspace(11) %word
  %start = getelementptr i32, ptr addrspace(10) @primes, i32 %last
  br label %loop
loop:
  %p = phi ptr addrspace(10) [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %x = load i32, ptr addrspace(10) %p
  %more = add i32 %sum, %x
  %next = getelementptr i8, ptr addrspace(10) %p, i64 -4
  %inside = icmp uge ptr addrspace(10) %next, @primes
  br i1 %inside, label %loop, label %done
done:
  store i32 %more, ptr addrspace(11) %word
  ret void
}

; Pointers in an initialiser and in aggregates, null among them.
; LAUNCH: entry=table groups=3 0=out:i32:3
; CHECK: table[0]: 3 200 -1
define void @table() #0 {
entry:
  %id = call i32 @llvm.spv.group.id.i32(i32 0)
  %at = getelementptr %Slice, ptr addrspace(10) @slices, i32 %id
  %loaded = load %Slice, ptr addrspace(10) %at
  %is.first = icmp eq i32 %id, 0
  %built = insertvalue %Slice { ptr addrspace(10) null, i32 1 }, ptr addrspace(10) @primes, 0
  %slice = select i1 %is.first, %Slice %built, %Slice %loaded
  %base = extractvalue %Slice %slice, 0
  %is.null = icmp eq ptr addrspace(10) %base, null
  br i1 %is.null, label %done, label %read
read:
  %index = extractvalue %Slice %slice, 1
  %element = getelementptr i32, ptr addrspace(10) %base, i32 %index
  %x = load i32, ptr addrspace(10) %element
  br label %done
done:
  %result = phi i32 [ -1, %entry ], [ %x, %read ]
  %word = call ptr addrspace(11) @word(i32 %id)
  store i32 %result, ptr addrspace(11) %word
  ret void
}

; A local is reached from another function, through a global.
; LAUNCH: entry=escape 0=inout:i32:20
; CHECK: escape[0]: 21
define internal void @increment() noinline {
  %p = load ptr, ptr addrspace(10) @kept
  %x = load i32, ptr %p
  %more = add i32 %x, 1
  store i32 %more, ptr %p
  ret void
}

define void @escape() #0 {
  %local = alloca i32
  %word = call ptr addrspace(11) @word(i32 0)
  %x = load i32, ptr addrspace(11) %word
  store i32 %x, ptr %local
  store ptr %local, ptr addrspace(10) @kept
  call void @increment()
  %y = load i32, ptr %local
  store i32 %y, ptr addrspace(11) %word
  ret void
}

; A pointer's bytes are copied as words, and pointers are subtracted.
; LAUNCH: entry=bytes 0=inout:i32:1,0
; CHECK: bytes[0]: 7 12
define void @bytes() #0 {
  %from = alloca [2 x ptr addrspace(10)]
  %to = alloca [2 x ptr addrspace(10)]
  %first = call ptr addrspace(11) @word(i32 0)
  %one = load i32, ptr addrspace(11) %first
  %slot = getelementptr ptr addrspace(10), ptr %from, i32 %one
  store ptr addrspace(10) @pairs, ptr %from
  store ptr addrspace(10) getelementptr (i32, ptr addrspace(10) @primes, i32 3), ptr %slot
  %length = shl i32 %one, 4
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 %length, i1 false)
  %copied = getelementptr ptr addrspace(10), ptr %to, i32 %one
  %p = load ptr addrspace(10), ptr %copied
  %x = load i32, ptr addrspace(10) %p
  store i32 %x, ptr addrspace(11) %first
  %number = ptrtoint ptr addrspace(10) %p to i32
  %distance = sub i32 %number, ptrtoint (ptr addrspace(10) @primes to i32)
  %second = call ptr addrspace(11) @word(i32 1)
  store i32 %distance, ptr addrspace(11) %second
  ret void
}

; An index runs from one member of a struct into the next, and from one row into the next.
; LAUNCH: entry=overrun 0=inout:i32:3,4
; CHECK: overrun[0]: 4 50
@members = internal addrspace(10) global { [2 x i32], [2 x i32] } { [2 x i32] [i32 1, i32 2], [2 x i32] [i32 3, i32 4] }
@rows = internal addrspace(10) global [2 x [3 x i32]] [[3 x i32] [i32 10, i32 20, i32 30], [3 x i32] [i32 40, i32 50, i32 60]]

define void @overrun() #0 {
  %first = call ptr addrspace(11) @word(i32 0)
  %second = call ptr addrspace(11) @word(i32 1)
  %i = load i32, ptr addrspace(11) %first
  %j = load i32, ptr addrspace(11) %second
  %member = getelementptr inbounds { [2 x i32], [2 x i32] }, ptr addrspace(10) @members, i32 0, i32 0, i32 %i
  %cell = getelementptr inbounds [2 x [3 x i32]], ptr addrspace(10) @rows, i32 0, i32 0, i32 %j
  %x = load i32, ptr addrspace(10) %member
  %y = load i32, ptr addrspace(10) %cell
  store i32 %x, ptr addrspace(11) %first
  store i32 %y, ptr addrspace(11) %second
  ret void
}

; Long copies are loops. The memmove overlaps, and the padding of a copied struct keeps its bytes.
; LAUNCH: entry=copies 0=inout:i32:0..47
; CHECK: copies[0]: 0 0 1 2 3 4 5 {{.*}} 38 39 41 42 43 0 1 2 16843009{{$}}
define void @copies() #0 {
  %local = alloca [20 x { i16, i32 }]
  %start = call ptr addrspace(11) @word(i32 0)
  %second = call ptr addrspace(11) @word(i32 1)
  %tail = call ptr addrspace(11) @word(i32 44)
  %last = call ptr addrspace(11) @word(i32 47)
  call void @llvm.memcpy.p0.p11.i64(ptr align 4 %local, ptr addrspace(11) align 4 %start, i64 160, i1 false)
  call void @llvm.memmove.p11.p11.i64(ptr addrspace(11) align 4 %second, ptr addrspace(11) align 4 %start, i64 160, i1 false)
  call void @llvm.memcpy.p11.p0.i64(ptr addrspace(11) align 4 %tail, ptr align 4 %local, i64 12, i1 false)
  %one = load i8, ptr addrspace(11) %last
  %byte = sub i8 %one, 46
  call void @llvm.memset.p11.i64(ptr addrspace(11) align 4 %last, i8 %byte, i64 4, i1 false)
  ret void
}

; A number that is loaded as a pointer, as a union's is when it is copied, comes out as it went in.
; LAUNCH: entry=numbers 0=inout:i32:1,77,5,0,0,0,0,0,0
; CHECK: numbers[0]: 1 77 5 77 5 -2 -1 0 1{{$}}
@unions = internal addrspace(10) global [2 x i64] [i64 8, i64 -2]
define void @numbers() #0 {
  %word = call ptr addrspace(11) @word(i32 0)
  %i = load i32, ptr addrspace(11) %word
  %given = getelementptr i32, ptr addrspace(11) %word, i32 1
  %from.host = load ptr, ptr addrspace(11) %given, align 4
  %copy = getelementptr i32, ptr addrspace(11) %word, i32 3
  store ptr %from.host, ptr addrspace(11) %copy, align 4
  %union = getelementptr i64, ptr addrspace(10) @unions, i32 %i
  %large = load ptr, ptr addrspace(10) %union
  %other.copy = getelementptr i32, ptr addrspace(11) %word, i32 5
  store ptr %large, ptr addrspace(11) %other.copy, align 4
  %is.null = icmp eq ptr %large, null
  %null.flag = zext i1 %is.null to i32
  %null.word = getelementptr i32, ptr addrspace(11) %word, i32 7
  store i32 %null.flag, ptr addrspace(11) %null.word
  %small = inttoptr i32 %i to ptr
  %is.above = icmp ugt ptr %large, %small
  %above.flag = zext i1 %is.above to i32
  %above.word = getelementptr i32, ptr addrspace(11) %word, i32 8
  store i32 %above.flag, ptr addrspace(11) %above.word
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
