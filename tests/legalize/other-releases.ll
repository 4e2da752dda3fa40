; Intrinsics that LLVM 22 does not have yet, has no longer, or declares another way.
; RUN: llspv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: run-opencl %t.spv script=%s | FileCheck %s --match-full-lines

target triple = "spirv64-unknown-unknown"

%row = type {i8, [3 x i32]}
declare ptr @llvm.structured.alloca.p0()
declare ptr @llvm.structured.gep.p0(ptr, ...)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)

; The first marker's variable cannot be told, so the second must go too.
; LAUNCH: kernel=structured i32:2 out:i32:1
; CHECK: structured[1]: 7
define spir_kernel void @structured(i32 %index, ptr addrspace(1) %out) {
  %variable = call elementtype(%row) ptr @llvm.structured.alloca.p0()
  call void @llvm.lifetime.end.p0(i64 16, ptr %variable)
  %is_two = icmp eq i32 %index, 2
  %same = select i1 %is_two, ptr %variable, ptr null
  call void @llvm.lifetime.start.p0(i64 16, ptr %same)
  %element = call ptr (ptr, ...) @llvm.structured.gep.p0(ptr elementtype(%row) %variable, i64 1, i32 %index)
  store i32 7, ptr %element
  %last = getelementptr i8, ptr %variable, i32 12
  %value = load i32, ptr %last
  store i32 %value, ptr addrspace(1) %out
  ret void
}

declare float @llvm.convert.from.fp16.f32(i16)
declare i16 @llvm.convert.to.fp16.f32(float)
declare <2 x i16> @llvm.masked.load.v2i16.p1(ptr addrspace(1), i32, <2 x i1>, <2 x i16>)
declare <2 x i16> @llvm.experimental.vector.splice.v2i16(<2 x i16>, <2 x i16>, i32)

; LAUNCH: kernel=older inout:x16:1,4200
; CHECK: older[0]: 4200 4880
define spir_kernel void @older(ptr addrspace(1) %data) {
  %loaded = call <2 x i16> @llvm.masked.load.v2i16.p1(ptr addrspace(1) %data, i32 2, <2 x i1> <i1 false, i1 true>, <2 x i16> zeroinitializer)
  %bits = extractelement <2 x i16> %loaded, i32 1
  %three = call float @llvm.convert.from.fp16.f32(i16 %bits)
  %nine = fmul float %three, %three
  %narrow = call i16 @llvm.convert.to.fp16.f32(float %nine)
  %second = insertelement <2 x i16> %loaded, i16 %narrow, i32 0
  %spliced = call <2 x i16> @llvm.experimental.vector.splice.v2i16(<2 x i16> %loaded, <2 x i16> %second, i32 -1)
  store <2 x i16> %spliced, ptr addrspace(1) %data, align 2
  ret void
}

declare <2 x i24> @llvm.pdep.v2i24(<2 x i24>, <2 x i24>)
declare i128 @llvm.pext.i128(i128, i128)
declare <2 x i32> @llvm.masked.sdiv.v2i32(<2 x i32>, <2 x i32>, <2 x i1>)

; LAUNCH: kernel=newer x32:2d,f000f0 out:x32:4
; CHECK: newer[1]: 002000d0 ffff0f00 0000012d fffffff7
define spir_kernel void @newer(<2 x i32> %in, ptr addrspace(1) %out) {
  %narrow = trunc <2 x i32> %in to <2 x i24>
  %values = insertelement <2 x i24> %narrow, i24 -16, i32 1
  %masks = shufflevector <2 x i24> %narrow, <2 x i24> <i24 -61681, i24 0>, <2 x i32> <i32 1, i32 2>
  %spread = call <2 x i24> @llvm.pdep.v2i24(<2 x i24> %values, <2 x i24> %masks)
  %words = sext <2 x i24> %spread to <2 x i32>
  store <2 x i32> %words, ptr addrspace(1) %out

  %bits = bitcast <2 x i32> %in to i64
  %low = zext i64 %bits to i128
  %wide = or i128 %low, u0x80000000000000000000000000000000
  %packed = call i128 @llvm.pext.i128(i128 %wide, i128 u0x800000000000000000000000000000FF)
  %word = trunc i128 %packed to i32
  %third = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %word, ptr addrspace(1) %third

  %quotients = call <2 x i32> @llvm.masked.sdiv.v2i32(<2 x i32> %in, <2 x i32> <i32 -5, i32 0>, <2 x i1> <i1 true, i1 false>)
  %quotient = extractelement <2 x i32> %quotients, i32 0
  %fourth = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %quotient, ptr addrspace(1) %fourth
  ret void
}
