; Vectors of bools are compared by selects, since Intel's GPU compiler crashes on the instructions for that.
; RUN: llspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | not grep OpLogical
; RUN: run-opencl %t.spv kernel=k inout:u32:0,0,1,1,0,1,0,1,0,0,0,0,0,0,0,0 | FileCheck %s
; CHECK: k[0]: 0 1 1 0 1 0 0 1 0 1 1 0 1 1 0 0
; RUN: llvm-spirv %s -o - | spirv-dis | grep OpLogicalNotEqual
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %data) {
  %second = getelementptr <4 x i32>, ptr addrspace(1) %data, i32 1
  %left = load <4 x i32>, ptr addrspace(1) %data
  %right = load <4 x i32>, ptr addrspace(1) %second
  %x = icmp ne <4 x i32> %left, zeroinitializer
  %y = icmp ne <4 x i32> %right, zeroinitializer
  %either = xor <4 x i1> %x, %y
  %same = icmp eq <4 x i1> %x, %y
  %differs = icmp ne <4 x i1> %x, %y
  %not = xor <4 x i1> %x, splat (i1 true)
  %low = shufflevector <4 x i1> %either, <4 x i1> %same, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %high = shufflevector <4 x i1> %differs, <4 x i1> %not, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %low_words = zext <8 x i1> %low to <8 x i32>
  %high_words = zext <8 x i1> %high to <8 x i32>
  %third = getelementptr <4 x i32>, ptr addrspace(1) %data, i32 2
  store <8 x i32> %low_words, ptr addrspace(1) %data, align 16
  store <8 x i32> %high_words, ptr addrspace(1) %third, align 16
  ret void
}
