; A pointer that may be an address or a variable's is the same for all invocations here. lavapipe would load through it
; as an address in any case, if that branch held only the load.
; RUN: llspv %s --target=spirv1.6-vulkan1.3-compute --device-addresses -o %t.spv
; RUN: spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s
; LAUNCH: entry=k address=inout:u32:5,6 push=u32:0,1
; LAUNCH: entry=k address=inout:u32:5,6 push=u32:1,1
; LAUNCH: entry=tested address=inout:u32:5,6 push=u32:1
; CHECK:      k[@0]: 6 6
; CHECK-NEXT: k[@0]: 20 6
; CHECK-NEXT: tested[@0]: 10 6
target triple = "spirv64-unknown-unknown"

@table = internal addrspace(1) constant [2 x i32] [i32 10, i32 20]

define spir_kernel void @k(ptr addrspace(1) %data, i32 %way, i32 %index) {
  %is_table = icmp ne i32 %way, 0
  %start = select i1 %is_table, ptr addrspace(1) @table, ptr addrspace(1) %data
  %at = getelementptr i32, ptr addrspace(1) %start, i32 %index
  %x = load i32, ptr addrspace(1) %at
  store i32 %x, ptr addrspace(1) %data
  ret void
}

define spir_kernel void @tested(ptr addrspace(1) %data, i32 %way) {
  %is_table = icmp ne i32 %way, 0
  %at = select i1 %is_table, ptr addrspace(1) @table, ptr addrspace(1) %data
  %is_null = icmp eq ptr addrspace(1) %at, null
  br i1 %is_null, label %done, label %load
load:
  %x = load i32, ptr addrspace(1) %at
  store i32 %x, ptr addrspace(1) %data
  br label %done
done:
  ret void
}
