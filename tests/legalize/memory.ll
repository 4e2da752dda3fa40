; Memory keeps LLVM's layout, whatever types are in it. Each function looks at the bytes another way than it wrote them.
; REQUIRES: spirv-tools, opencl, vulkan
; RUN: %python %S/Inputs/compare.py opencl %s %t.opencl --spirv-version=1.0
; RUN: env LD_LIBRARY_PATH=%tools/vulkan/lib GALLIVM_PERF=nopt %python %S/Inputs/compare.py vulkan %s %t.vulkan

%record = type {i8, i24, <5 x i16>, i1, i128, [2 x bfloat]}
%packed = type <{i8, i48, [0 x i64], <3 x i8>, i16}>
%marked = type {i16, [0 x i64], i16, {}, [0 x i32]}
@records = internal addrspace($G) constant [2 x %record] [
  %record {i8 1, i24 -2, <5 x i16> <i16 3, i16 4, i16 5, i16 6, i16 7>, i1 true, i128 -81985529216486895000, [2 x bfloat] [bfloat 1.0, bfloat -2.0]},
  %record {i8 8, i24 9, <5 x i16> zeroinitializer, i1 false, i128 10, [2 x bfloat] zeroinitializer}]
@nibbles = internal addrspace($G) constant <6 x i4> <i4 1, i4 2, i4 3, i4 4, i4 5, i4 -1>
@marks = internal addrspace($G) constant [2 x %marked] [%marked {i16 1, [0 x i64] undef, i16 2, {} zeroinitializer, [0 x i32] undef},
                                                        %marked {i16 3, [0 x i64] undef, i16 4, {} zeroinitializer, [0 x i32] undef}]
@other_name = private alias [2 x %record], ptr addrspace($G) @records

; FOR T: i8, i24, <5 x i16>, i128
define $T @same_bytes($T %x, <8 x i64> %y) {
  %memory = alloca <8 x i64>
  store <8 x i64> %y, ptr %memory
  %inside = getelementptr i8, ptr %memory, i32 6
  store $T %x, ptr %inside, align 2
  %later = getelementptr i8, ptr %memory, i32 7
  %r = load $T, ptr %later, align 1
  ret $T %r
}

define {i24, <5 x i16>, i1, i128} @initialised(i1 %x) {
  %index = zext i1 %x to i32
  %place = getelementptr [2 x %record], ptr addrspace($G) @records, i32 0, i32 %index
  %record = load %record, ptr addrspace($G) %place
  %a = extractvalue %record %record, 1
  %b = extractvalue %record %record, 2
  %c = extractvalue %record %record, 3
  %field = getelementptr [2 x %record], ptr addrspace($G) @records, i32 0, i32 %index, i32 4
  %d = load i128, ptr addrspace($G) %field
  %r0 = insertvalue {i24, <5 x i16>, i1, i128} poison, i24 %a, 0
  %r1 = insertvalue {i24, <5 x i16>, i1, i128} %r0, <5 x i16> %b, 1
  %r2 = insertvalue {i24, <5 x i16>, i1, i128} %r1, i1 %c, 2
  %r3 = insertvalue {i24, <5 x i16>, i1, i128} %r2, i128 %d, 3
  ret {i24, <5 x i16>, i1, i128} %r3
}

; An i1 index is 0 or -1.
define bfloat @through_alias(i1 %x) {
  %place = getelementptr %record, ptr addrspace($G) getelementptr (%record, ptr addrspace($G) @other_name, i32 1), i1 %x, i32 5, i3 1
  %r = load bfloat, ptr addrspace($G) %place
  ret bfloat %r
}

define i8 @packed_lanes(i1 %x) {
  %index = select i1 %x, i32 2, i32 1
  %place = getelementptr i8, ptr addrspace($G) @nibbles, i32 %index
  %r = load i8, ptr addrspace($G) %place
  ret i8 %r
}

define i16 @empty_arrays(i1 %x) {
  %index = zext i1 %x to i64
  %place = getelementptr [2 x %marked], ptr addrspace($G) @marks, i64 0, i64 %index, i32 1, i64 0
  %r = load i16, ptr addrspace($G) %place
  ret i16 %r
}

define {i48, i16} @packed_struct(i48 %x, i16 %y, i1 %which) {
  %memory = alloca [2 x %packed]
  %first = insertvalue %packed zeroinitializer, i48 %x, 1
  %second = insertvalue %packed %first, i16 %y, 4
  %chosen = select i1 %which, %packed %first, %packed %second
  %place = getelementptr %packed, ptr %memory, i32 1
  store %packed %chosen, ptr %place
  %at.a = getelementptr i8, ptr %memory, i32 16
  %a = load i48, ptr %at.a, align 1
  %at.b = getelementptr %packed, ptr %place, i32 0, i32 4
  %b = load i16, ptr %at.b, align 1
  %r0 = insertvalue {i48, i16} poison, i48 %a, 0
  %r = insertvalue {i48, i16} %r0, i16 %b, 1
  ret {i48, i16} %r
}

define i32 @large_select(i32 %x, i1 %which) {
  %changed = insertvalue [40 x i32] zeroinitializer, i32 %x, 33
  %chosen = select i1 %which, [40 x i32] %changed, [40 x i32] zeroinitializer
  %r = extractvalue [40 x i32] %chosen, 33
  ret i32 %r
}

; FOR N: 0, 7, %n
define <8 x i32> @move(<8 x i32> %x, i3 %a, i3 %b, i4 %c) {
  %memory = alloca <8 x i32>
  store <8 x i32> %x, ptr %memory
  %i = zext i3 %a to i32
  %j = zext i3 %b to i32
  %n = zext i4 %c to i32
  %to = getelementptr i8, ptr %memory, i32 %i
  %from = getelementptr i8, ptr %memory, i32 %j
  call void @llvm.memmove(ptr %to, ptr %from, i32 $N, i1 false)
  %r = load <8 x i32>, ptr %memory
  ret <8 x i32> %r
}

; FOR V: 0, -86, %y
; FOR N: 0, 1, 24, %n
define <8 x i32> @fill(<8 x i32> %x, i8 %y, i4 %c) {
  %memory = alloca <8 x i32>
  store <8 x i32> %x, ptr %memory
  %n = zext i4 %c to i32
  %to = getelementptr i8, ptr %memory, i32 4
  call void @llvm.memset(ptr align 4 %to, i8 $V, i32 $N, i1 false)
  %r = load <8 x i32>, ptr %memory
  ret <8 x i32> %r
}

define <4 x i32> @long_blocks(<4 x i32> %x, i8 %y) {
  %memory = alloca [100 x i32], align 16
  call void @llvm.lifetime.start(ptr %memory)
  call void @llvm.memset.inline(ptr align 4 %memory, i8 %y, i64 400, i1 false)
  %middle = getelementptr i8, ptr %memory, i32 160
  store <4 x i32> %x, ptr %middle
  %to = getelementptr i8, ptr %memory, i32 8
  call void @llvm.memmove(ptr align 4 %to, ptr align 4 %memory, i64 320, i1 false)
  call void @llvm.memcpy.inline(ptr %memory, ptr %middle, i64 16, i1 false)
  %r = load <4 x i32>, ptr %memory
  call void @llvm.lifetime.end(ptr %memory)
  ret <4 x i32> %r
}

; FOR T: <4 x i32>, <5 x i16>
define $T @masked($T %x, $T %y, $Tm %first, $Tm %second) {
  %memory = alloca $T
  store $T %x, ptr %memory
  call void @llvm.masked.store($T %y, ptr %memory, $Tm %first)
  %r = call $T @llvm.masked.load(ptr %memory, $Tm %second, $T zeroinitializer)
  ret $T %r
}

define <4 x i32> @compressed(<4 x i32> %x, <4 x i32> %y, <4 x i1> %first, <4 x i1> %second) {
  %memory = alloca <4 x i32>
  store <4 x i32> %x, ptr %memory
  call void @llvm.masked.compressstore(<4 x i32> %y, ptr %memory, <4 x i1> %first)
  %r = call <4 x i32> @llvm.masked.expandload(ptr %memory, <4 x i1> %second, <4 x i32> %y)
  ret <4 x i32> %r
}

define <4 x i32> @scattered(<4 x i32> %x, <4 x i2> %y, <4 x i1> %mask) {
  %memory = alloca [4 x i32], align 16
  store <4 x i32> zeroinitializer, ptr %memory
  %middle = getelementptr i32, ptr %memory, i32 2
  %places = getelementptr i32, ptr %middle, <4 x i2> %y
  call void @llvm.masked.scatter(<4 x i32> %x, <4 x ptr> align 4 %places, <4 x i1> %mask)
  %backwards = shufflevector <4 x ptr> %places, <4 x ptr> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %r = call <4 x i32> @llvm.masked.gather(<4 x ptr> align 4 %backwards, <4 x i1> <i1 1, i1 1, i1 0, i1 1>, <4 x i32> %x)
  ret <4 x i32> %r
}

; ON: opencl
; FOR T: i1, i40, i128
define $T @addresses(i3 %x, i3 %y) {
  %memory = alloca [8 x i64], align 64
  %middle = getelementptr i8, ptr %memory, i32 32
  %p = getelementptr i64, ptr %middle, i3 %x
  %q = getelementptr i8, ptr %middle, i3 %y
  %aligned = call ptr @llvm.ptrmask(ptr %q, i64 -4)
  %below = icmp ult ptr %p, %aligned
  %lower = select i1 %below, ptr %p, ptr %q
  %wide = ptrtoint ptr %lower to i100
  %again = inttoptr i100 %wide to ptr
  %a = ptrtoint ptr %again to $T
  %b = ptrtoint ptr %memory to $T
  %r = sub $T %a, %b
  ret $T %r
}

define {{}, i32} @helper_choose(i1 %which, {{}, i32} %x, {} %y) noinline {
  %other = insertvalue {{}, i32} {{} zeroinitializer, i32 7}, {} %y, 0
  %r = select i1 %which, {{}, i32} %x, {{}, i32} %other
  ret {{}, i32} %r
}

define i32 @empty_struct(i32 %x, i1 %which) {
  %pair = insertvalue {{}, i32} poison, i32 %x, 1
  %chosen = call {{}, i32} @helper_choose(i1 %which, {{}, i32} %pair, {} zeroinitializer)
  %r = extractvalue {{}, i32} %chosen, 1
  ret i32 %r
}

; The variable comes after code that becomes a loop, and must stay in the entry block.
define <4 x i32> @late_variable(<4 x i32> %x, i128 %y, i1 %which) {
  %quotient = udiv i128 %y, 1000
  %memory = alloca <4 x i32>
  %chosen = select i1 %which, <4 x i32> %x, <4 x i32> splat (i32 3)
  store <4 x i32> %chosen, ptr %memory
  %low = trunc i128 %quotient to i32
  store i32 %low, ptr %memory
  %r = load <4 x i32>, ptr %memory
  ret <4 x i32> %r
}

define i32 @frozen_lanes(i32 %x, i8 %index) {
  %partly = insertelement <3 x i32> <i32 1, i32 poison, i32 undef>, i32 %x, i8 %index
  %any = freeze <3 x i32> %partly
  %zero = sub <3 x i32> %any, %any
  %r = call i32 @llvm.vector.reduce.or(<3 x i32> %zero)
  ret i32 %r
}

define i24 @helper_by_value(ptr byval({i1, i24}) %copy) noinline {
  %field = getelementptr i8, ptr %copy, i32 4
  %r = load i24, ptr %field
  store i24 0, ptr %field
  ret i24 %r
}

define i24 @by_value(i24 %x) {
  %memory = alloca {i1, i24}
  %field = getelementptr {i1, i24}, ptr %memory, i32 0, i32 1
  store i24 %x, ptr %field
  %first = call i24 @helper_by_value(ptr byval({i1, i24}) %memory)
  %second = load i24, ptr %field
  %r = add i24 %first, %second
  ret i24 %r
}
