; A vector getelementptr keeps its stride in SPIR-V. For LLVM 14, it has its pointees, as do a gather and a scatter.
; RUN: llspv %s --ext=+SPV_INTEL_masked_gather_scatter -o %t.spv
; RUN: llspv %t.spv --llvm-version=14 -o %t.bc && opt-14 -verify -S %t.bc | FileCheck %s
; RUN: llspv %t.spv --llvm-version=14 -o %t.ll && opt-14 -verify -S %t.ll | FileCheck %s
; RUN: llspv %s --llvm-version=14 -o %t.bc && opt-14 -verify -S %t.bc | FileCheck %s
; CHECK: getelementptr float, float addrspace(1)* %base, <2 x i64>
; CHECK: call <2 x float> @llvm.masked.gather.v2f32.v2p1f32(<2 x float addrspace(1)*>
; CHECK: getelementptr [2 x i32], <2 x [2 x i32] addrspace(1)*> %{{.*}}, i64 1, i64 1
; CHECK: call void @llvm.masked.scatter.v2i32.v2p1i32(<2 x i32> %{{.*}}, <2 x i32 addrspace(1)*>
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %base, <2 x i64> %indices, <2 x i32> %wanted) {
  %from = getelementptr float, ptr addrspace(1) %base, <2 x i64> %indices
  %mask = icmp ne <2 x i32> %wanted, zeroinitializer
  %x = call <2 x float> @llvm.masked.gather.v2f32.v2p1(<2 x ptr addrspace(1)> %from, i32 4, <2 x i1> %mask, <2 x float> zeroinitializer)
  %bits = bitcast <2 x float> %x to <2 x i32>
  %to = getelementptr [2 x i32], <2 x ptr addrspace(1)> %from, i64 1, i64 1
  call void @llvm.masked.scatter.v2i32.v2p1(<2 x i32> %bits, <2 x ptr addrspace(1)> %to, i32 4, <2 x i1> %mask)
  ret void
}
