; The scope and memory semantics of atomics, by profile and target.
; RUN: split-file %s %t
; RUN: llspv %t/kernel.ll -o - | spirv-dis | FileCheck %s --check-prefixes=OPENCL,NATIVE
; RUN: llc %t/kernel.ll -filetype=obj -o - | spirv-dis | FileCheck %s --check-prefixes=OPENCL,LLC
; RUN: llvm-spirv %t/kernel.ll -o - | spirv-dis | FileCheck %s --check-prefixes=OPENCL,TRANSLATOR
; RUN: llspv %t/shader.ll -o %t/shader.spv
; RUN: spirv-val --target-env vulkan1.3 %t/shader.spv
; RUN: spirv-dis %t/shader.spv | FileCheck %s --check-prefix=VULKAN

;--- kernel.ll
target triple = "spirv64-unknown-unknown"
define spir_kernel void @operands(ptr addrspace(1) %global, ptr addrspace(3) %local, i32 %x, i32 %y) {
; NATIVE:     OpAtomicIAdd %uint %global %uint_0 %uint_784 %x
; LLC:        OpAtomicIAdd %uint %global %uint_0 %uint_784 %x
; TRANSLATOR: OpAtomicIAdd %uint %global %uint_1 %uint_784 %x
  atomicrmw add ptr addrspace(1) %global, i32 %x seq_cst
; OPENCL: OpAtomicUMin %uint %local %uint_3 %uint_0 %x
  atomicrmw umin ptr addrspace(3) %local, i32 %x syncscope("subgroup") monotonic
; OPENCL: OpAtomicCompareExchange %uint %local %uint_2 %uint_776 %uint_770 %y %x
  cmpxchg ptr addrspace(3) %local, i32 %x, i32 %y syncscope("workgroup") release acquire
; OPENCL: OpMemoryBarrier %uint_2 %uint_772
  fence syncscope("singlethread") release
; The other bytes of the word may belong to another work-group.
; OPENCL: OpAtomicCompareExchange %uint %{{[0-9a-z]+}} %uint_1
  atomicrmw add ptr addrspace(1) %global, i8 1 syncscope("workgroup") monotonic, align 4
  ret void
}

;--- shader.ll
target triple = "spirv1.6-unknown-vulkan1.3-compute"
@shared = internal addrspace(3) global i32 undef
@own = internal addrspace(10) global i32 0
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
; VULKAN: OpAtomicOr %uint %shared %uint_1 %uint_2376 %uint_0
  %x = load atomic i32, ptr addrspace(3) @shared seq_cst, align 4
; VULKAN-NOT: {{OpAtomicSMax|OpMemoryBarrier}}
  %y = atomicrmw max ptr addrspace(10) @own, i32 %x seq_cst
  fence syncscope("singlethread") seq_cst
; VULKAN: OpAtomicExchange %uint %shared %uint_2 %uint_2376
  store atomic i32 %y, ptr addrspace(3) @shared syncscope("workgroup") seq_cst, align 4
; VULKAN: OpAtomicOr %uint %shared %uint_1 %uint_0
  atomicrmw or ptr addrspace(3) @shared, i32 %x monotonic
; VULKAN: OpMemoryBarrier %uint_1 %uint_2376
  fence seq_cst
  ret void
}
