; What cannot be emulated is an error at its place, which names the capability.
; DEFINE: %{refuse} = not llspv --avoid-capability=Int8,Int16,Int64 -o %t/out.spv
; RUN: split-file %s %t

;--- atomic.ll
; RUN: %{refuse} %t/atomic.ll 2>&1 | FileCheck %t/atomic.ll
; RUN: %{refuse} %t/atomic.ll --target=spirv32 2>&1 | FileCheck %t/atomic.ll
target triple = "spirv1.6-unknown-vulkan1.3-library"
@count = internal addrspace(3) global i64 undef
define void @f() {
; CHECK: atomic.ll:[[@LINE+1]]:3: error: {{.*}}a 64-bit atomic cannot be emulated: it needs the capabilities Int64 and Int64Atomics
  %old = atomicrmw add ptr addrspace(3) @count, i64 1 monotonic
  ret void
}

;--- texel.ll
; RUN: %{refuse} %t/texel.ll 2>&1 | FileCheck %t/texel.ll
target triple = "spirv1.6-unknown-vulkan1.3-library"
%Image = type target("spirv.Image", i64, 5, 2, 0, 0, 2, 40)
define i64 @f() {
  %image = call %Image @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %texel = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Image %image, i32 0)
; CHECK: texel.ll:[[@LINE+1]]:3: error: {{.*}}a texel or a coordinate of <4 x i64> cannot be emulated: it needs the capability Int64
  %x = load i64, ptr addrspace(11) %texel
  ret i64 %x
}

;--- attribute.ll
; RUN: %{refuse} %t/attribute.ll 2>&1 | FileCheck %t/attribute.ll
target triple = "spirv1.6-unknown-vulkan1.3-vertex"
; CHECK: attribute.ll:[[@LINE+1]]:1: error: {{.*}}a vertex attribute of i64 cannot be emulated: it needs the capability Int64
@in = external addrspace(7) global i64, !spirv.Decorations !{!0}
@out = external addrspace(8) global i64, !spirv.Decorations !{!0}
define void @main() "hlsl.shader"="vertex" {
  %x = load i64, ptr addrspace(7) @in
  store i64 %x, ptr addrspace(8) @out
  ret void
}
!0 = !{i32 30, i32 0}

;--- specialised.ll
; RUN: %{refuse} %t/specialised.ll 2>&1 | FileCheck %t/specialised.ll
target triple = "spirv1.6-unknown-vulkan1.3-library"
declare i64 @_Z20__spirv_SpecConstantil(i32, i64)
define i64 @f() {
; CHECK: specialised.ll:[[@LINE+1]]:3: error: {{.*}}a 64-bit specialisation constant cannot be emulated: it needs the capability Int64
  %x = call i64 @_Z20__spirv_SpecConstantil(i32 1, i64 2)
  ret i64 %x
}

;--- import.ll
; RUN: %{refuse} %t/import.ll 2>&1 | FileCheck %t/import.ll
target triple = "spirv1.6-unknown-vulkan1.3-library"
declare void @fill(ptr)
define i64 @f() {
  %variable = alloca i64
  call void @fill(ptr %variable)
; CHECK: import.ll:[[@LINE+1]]:3: error: {{.*}}this object cannot change its type, so i64 cannot be emulated in it: it needs the capability Int64
  %x = load i64, ptr %variable
  ret i64 %x
}

;--- printf.ll
; RUN: %{refuse} %t/printf.ll 2>&1 | FileCheck %t/printf.ll
target triple = "spirv32-unknown-unknown"
@format = internal addrspace(2) constant [4 x i8] c"%ld\00"
declare i32 @printf(ptr addrspace(2), ...)
define spir_kernel void @k(i64 %x) {
; CHECK: printf.ll:[[@LINE+1]]:3: error: {{.*}}printf of i64 cannot be emulated: it needs the capability Int64
  %r = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i64 %x)
  ret void
}
