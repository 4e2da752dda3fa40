; Generic casts and atomics take the device's and the host's memory by way of global memory.
; RUN: llspv --ext=+SPV_INTEL_usm_storage_classes %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
target triple = "spirv64-unknown-unknown"

; CHECK: [[GLOBAL:%.+]] = OpPtrCastToCrossWorkgroup
; CHECK-NEXT: OpPtrCastToGeneric {{%.+}} [[GLOBAL]]
; CHECK: [[BACK:%.+]] = OpGenericCastToPtr %_ptr_CrossWorkgroup
; CHECK-NEXT: OpCrossWorkgroupCastToPtr{{.*}} [[BACK]]
; CHECK: OpPtrCastToCrossWorkgroup
; CHECK: OpAtomicIAdd
define spir_kernel void @k(ptr addrspace(5) %device) {
  %generic = addrspacecast ptr addrspace(5) %device to ptr addrspace(4)
  %host = addrspacecast ptr addrspace(4) %generic to ptr addrspace(6)
  %old = atomicrmw add ptr addrspace(6) %host, i32 1 monotonic
  ret void
}
