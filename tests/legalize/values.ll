; What the host cannot compute for comparison, against values worked out from the LangRef.
; LLVM 22 allows neither a variable splice nor a call of a kernel, which other releases do.
; RUN: opt -disable-verify %s -o %t.bc
; RUN: llspv %t.bc -o %t.spv
; RUN: spirv-val %t.spv
; RUN: run-opencl %t.spv script=%s | FileCheck %s --match-full-lines

target triple = "spirv64-unknown-unknown"

; 1 + 2^-8 + 2^-40 is just above a tie of bfloats, but a tie as a float. So is 2^30 + 2^22 + 1.
; LAUNCH: kernel=rounds_once x64:3ff0100000001000 x32:40400001 out:x16:2
; CHECK: rounds_once[2]: 3f81 4e81
define spir_kernel void @rounds_once(double %x, i32 %n, ptr addrspace(1) %out) {
  %a = fptrunc double %x to bfloat
  %b = sitofp i32 %n to bfloat
  %first = insertelement <2 x bfloat> poison, bfloat %a, i32 0
  %both = insertelement <2 x bfloat> %first, bfloat %b, i32 1
  store <2 x bfloat> %both, ptr addrspace(1) %out
  ret void
}

; Just above 1, just below -1, past the largest half, and below the smallest.
; LAUNCH: kernel=directed f32:1.0001,-1.0001,70000,1e-10 out:x16:16
; CHECK: directed[1]: 3c00 bc00 7c00 0000 3c00 bc00 7bff 0000 3c01 bc00 7c00 0001 3c00 bc01 7bff 0000
define spir_kernel void @directed(<4 x float> %x, ptr addrspace(1) %out) {
  %nearest = call <4 x half> @llvm.fptrunc.round(<4 x float> %x, metadata !"round.tonearest")
  %zero = call <4 x half> @llvm.fptrunc.round(<4 x float> %x, metadata !"round.towardzero")
  %up = call <4 x half> @llvm.fptrunc.round(<4 x float> %x, metadata !"round.upward")
  %down = call <4 x half> @llvm.fptrunc.round(<4 x float> %x, metadata !"round.downward")
  %a = insertvalue [4 x <4 x half>] poison, <4 x half> %nearest, 0
  %b = insertvalue [4 x <4 x half>] %a, <4 x half> %zero, 1
  %c = insertvalue [4 x <4 x half>] %b, <4 x half> %up, 2
  %d = insertvalue [4 x <4 x half>] %c, <4 x half> %down, 3
  store [4 x <4 x half>] %d, ptr addrspace(1) %out
  ret void
}

; LAUNCH: kernel=exponents f32:3 i64:4294967297 out:f32:4
; CHECK: exponents[2]: inf -1 1 -0
define spir_kernel void @exponents(float %x, i64 %n, ptr addrspace(1) %out) {
  %huge = call float @llvm.ldexp(float %x, i64 %n)
  %odd = call float @llvm.powi(float -1.0, i64 %n)
  %angle = fsub float %x, 2.5
  %pair = call {float, float} @llvm.sincospi(float %angle)
  %sine = extractvalue {float, float} %pair, 0
  %cosine = extractvalue {float, float} %pair, 1
  %signed = call float @llvm.copysign(float %cosine, float -1.0)
  %a = insertelement <4 x float> poison, float %huge, i32 0
  %b = insertelement <4 x float> %a, float %odd, i32 1
  %c = insertelement <4 x float> %b, float %sine, i32 2
  %d = insertelement <4 x float> %c, float %signed, i32 3
  store <4 x float> %d, ptr addrspace(1) %out
  ret void
}

; The columns of a 2x3 matrix are three apart. Its product with its transpose is stored likewise.
; LAUNCH: kernel=matrices in:i32:1,2,0,3,4,0,5,6 inout:i32:0*5
; CHECK: matrices[1]: 35 44 0 44 56
define spir_kernel void @matrices(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %source = alloca [8 x i32]
  %result = alloca [5 x i32]
  call void @llvm.memcpy(ptr %source, ptr addrspace(1) %in, i64 32, i1 false)
  store [5 x i32] zeroinitializer, ptr %result
  %m = call <6 x i32> @llvm.matrix.column.major.load.v6i32.i64(ptr %source, i64 3, i1 false, i32 2, i32 3)
  %t = call <6 x i32> @llvm.matrix.transpose(<6 x i32> %m, i32 2, i32 3)
  %p = call <4 x i32> @llvm.matrix.multiply(<6 x i32> %m, <6 x i32> %t, i32 2, i32 3, i32 2)
  call void @llvm.matrix.column.major.store.v4i32.i64(<4 x i32> %p, ptr %result, i64 3, i1 true, i32 2, i32 2)
  call void @llvm.memcpy(ptr addrspace(1) %out, ptr %result, i64 20, i1 false)
  ret void
}

; LAUNCH: kernel=lanes inout:i32:1..8 i32:3
; CHECK: lanes[0]: 4 5 6 7 2 6 7 8
define spir_kernel void @lanes(ptr addrspace(1) %data, i32 %n) {
  %later = getelementptr i32, ptr addrspace(1) %data, i32 4
  %x = load <4 x i32>, ptr addrspace(1) %data
  %y = call <4 x i32> @llvm.vp.load(ptr addrspace(1) align 4 %later, <4 x i1> splat (i1 true), i32 %n)
  %spliced = call <4 x i32> @llvm.vector.splice.left(<4 x i32> %x, <4 x i32> %y, i32 %n)
  call void @llvm.vp.store(<4 x i32> %spliced, ptr addrspace(1) align 4 %data, <4 x i1> splat (i1 true), i32 4)
  %small = icmp ult <4 x i32> %x, splat (i32 3)
  %last = call i32 @llvm.experimental.vector.extract.last.active(<4 x i32> %x, <4 x i1> %small, i32 77)
  store i32 %last, ptr addrspace(1) %later
  ret void
}

; LAUNCH: kernel=elements inout:x16:1..9 i64:2
; CHECK: elements[0]: 0001 0001 0002 abcd abcd 0707 0001 0001 0009
define spir_kernel void @elements(ptr addrspace(1) %data, i64 %n) {
  %at1 = getelementptr i16, ptr addrspace(1) %data, i32 1
  %at3 = getelementptr i16, ptr addrspace(1) %data, i32 3
  %at5 = getelementptr i16, ptr addrspace(1) %data, i32 5
  %at6 = getelementptr i16, ptr addrspace(1) %data, i32 6
  call void @llvm.memmove.element.unordered.atomic(ptr addrspace(1) align 2 %at1, ptr addrspace(1) align 2 %data, i64 4, i32 2)
  call void @llvm.experimental.memset.pattern(ptr addrspace(1) align 2 %at3, i16 43981, i64 %n, i1 false)
  call void @llvm.memset.element.unordered.atomic(ptr addrspace(1) align 2 %at5, i8 7, i64 %n, i32 2)
  call void @llvm.memcpy.element.unordered.atomic(ptr addrspace(1) align 4 %at6, ptr addrspace(1) align 4 %data, i64 4, i32 4)
  ret void
}

; Arguments arrive in LLVM's layout, with anything in their padding.
; LAUNCH: kernel=arguments x8:fd x64:5,6 i16:1,2,3,4,5,9,9,9 x8:1,9,9,9,2,0,0,9 out:i64:4
; CHECK: arguments[4]: 5 6 15 2
define spir_kernel void @arguments(i3 %a, i128 %b, <5 x i16> %c, {i1, i24} %d, ptr addrspace(1) %out) {
  %w = zext i3 %a to i64
  %high = lshr i128 %b, 64
  %x = trunc i128 %high to i64
  %sum = call i16 @llvm.vector.reduce.add(<5 x i16> %c)
  %y = zext i16 %sum to i64
  %flag = extractvalue {i1, i24} %d, 0
  %field = extractvalue {i1, i24} %d, 1
  %chosen = select i1 %flag, i24 %field, i24 0
  %z = zext i24 %chosen to i64
  %r0 = insertelement <4 x i64> poison, i64 %w, i32 0
  %r1 = insertelement <4 x i64> %r0, i64 %x, i32 1
  %r2 = insertelement <4 x i64> %r1, i64 %y, i32 2
  %r3 = insertelement <4 x i64> %r2, i64 %z, i32 3
  store <4 x i64> %r3, ptr addrspace(1) %out
  ret void
}

; LAUNCH: kernel=calls_kernel out:i64:4
; CHECK: calls_kernel[0]: 7 1 10 8
define spir_kernel void @calls_kernel(ptr addrspace(1) %out) {
  call spir_kernel void @arguments(i3 -1, i128 18446744073709551616, <5 x i16> splat (i16 2), {i1, i24} {i1 true, i24 8}, ptr addrspace(1) %out)
  ret void
}

%odd = type {i1, i24, [3 x i48]}
@odds = internal addrspace(1) global [2 x %odd] [%odd zeroinitializer, %odd {i1 true, i24 1, [3 x i48] [i48 2, i48 3, i48 4]}]
@table = internal addrspace(1) global <2 x ptr addrspace(1)> <
  ptr addrspace(1) getelementptr ([2 x %odd], ptr addrspace(1) @odds, i3 0, i3 1, i32 2, i3 2),
  ptr addrspace(1) getelementptr (%odd, ptr addrspace(1) @odds, i64 1, i32 1)>

; LAUNCH: kernel=initialisers i32:0 out:i16:1 kernel=initialisers i32:1 out:i16:1
; CHECK: initialisers[1]: 4
; CHECK: initialisers[1]: 1
define spir_kernel void @initialisers(i32 %n, ptr addrspace(1) %out) {
  %pointers = load <2 x ptr addrspace(1)>, ptr addrspace(1) @table
  %pointer = extractelement <2 x ptr addrspace(1)> %pointers, i32 %n
  %value = load i16, ptr addrspace(1) %pointer
  store i16 %value, ptr addrspace(1) %out
  ret void
}

; Neighbours in one word, from many work-groups at once.
; LAUNCH: kernel=contention global=1000 local=10 inout:u8:0*4 inout:f32:0
; CHECK: contention[0]: 232 6 0 0
; CHECK: contention[1]: 500
define spir_kernel void @contention(ptr addrspace(1) %bytes, ptr addrspace(1) %sum) {
  %second = getelementptr i8, ptr addrspace(1) %bytes, i32 1
  atomicrmw add ptr addrspace(1) %bytes, i8 1 monotonic
  atomicrmw uinc_wrap ptr addrspace(1) %second, i8 6 monotonic
  atomicrmw fadd ptr addrspace(1) %sum, float 0.5 monotonic
  ret void
}

; A driver would drop a test that leads only to `unreachable`.
; LAUNCH: kernel=trap i32:0 inout:i32:5
; CHECK: trap[1]: 5
define spir_kernel void @trap(i32 %n, ptr addrspace(1) %out) {
entry:
  %bad = icmp eq i32 %n, 0
  br i1 %bad, label %stop, label %go
stop:
  call void @llvm.trap()
  unreachable
go:
  store i32 9, ptr addrspace(1) %out
  ret void
}

@numbers = internal addrspace(1) constant [2 x i32] [i32 30, i32 40]

; LAUNCH: kernel=exchanges_pointers in:x64:0 out:i32:1
; CHECK: exchanges_pointers[1]: 40
define spir_kernel void @exchanges_pointers(ptr addrspace(1) %cell, ptr addrspace(1) %out) {
  %pair = insertvalue {ptr addrspace(1), i32} {ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @numbers, i32 1), i32 0}, i32 1, 1
  %wanted = extractvalue {ptr addrspace(1), i32} %pair, 0
  cmpxchg ptr addrspace(1) %cell, ptr addrspace(1) null, ptr addrspace(1) %wanted syncscope("device") seq_cst seq_cst
  %failed = cmpxchg ptr addrspace(1) %cell, ptr addrspace(1) null, ptr addrspace(1) @numbers seq_cst seq_cst
  %found = extractvalue {ptr addrspace(1), i1} %failed, 0
  %value = load i32, ptr addrspace(1) %found
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; The struct is legal as a value, but not in memory. The move overlaps, between two address spaces.
; LAUNCH: kernel=flagged i32:1,3 inout:u8:1..5
; CHECK: flagged[1]: 1 1 2 3 5
define spir_kernel void @flagged({i1, i32} %argument, ptr addrspace(1) %data) {
  %flag = extractvalue {i1, i32} %argument, 0
  %length = extractvalue {i1, i32} %argument, 1
  %offset = zext i1 %flag to i32
  %generic = addrspacecast ptr addrspace(1) %data to ptr addrspace(4)
  %to = getelementptr i8, ptr addrspace(4) %generic, i32 %offset
  call void @llvm.memmove(ptr addrspace(4) %to, ptr addrspace(1) %data, i32 %length, i1 false)
  ret void
}
