; OpenCL.std has no bfloat, so its functions compute in float.
; RUN: llspv --ext=+SPV_KHR_bfloat16 %s -o %t.spv && spirv-val %t.spv
; RUN: llspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
target triple = "spirv64-unknown-unknown"

; CHECK: OpConstant %ushort 32704
; CHECK: OpExtInst %v2float {{%.+}} pown
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, <2 x i32> %n) {
  %x = load <2 x bfloat>, ptr addrspace(1) %p
  %y = call <2 x bfloat> @__spirv_ocl_pown(<2 x bfloat> %x, <2 x i32> %n)
  store <2 x bfloat> %y, ptr addrspace(1) %p
  %nan = call bfloat @__spirv_ocl_nan(i16 1)
  store bfloat %nan, ptr addrspace(1) %q
  ret void
}

declare <2 x bfloat> @__spirv_ocl_pown(<2 x bfloat>, <2 x i32>)
declare bfloat @__spirv_ocl_nan(i16)
