; Variables whose contents are undefined are still definitions, in every address space.
; RUN: llspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv kernel=distances out:x32:2 | FileCheck %s
; CHECK: distances[0]: 00000008 00000004

target triple = "spirv64-unknown-unknown"

@fixed = internal addrspace(2) constant [3 x i32] poison
@changing = internal addrspace(1) global [3 x i32] undef
@into_fixed = addrspace(1) global ptr addrspace(2) getelementptr (i32, ptr addrspace(2) @fixed, i32 2)
@into_changing = addrspace(1) global ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @changing, i32 1)

define spir_kernel void @distances(ptr addrspace(1) %out) {
  %a = load ptr addrspace(2), ptr addrspace(1) @into_fixed
  %a.end = ptrtoint ptr addrspace(2) %a to i32
  %a.bytes = sub i32 %a.end, ptrtoint (ptr addrspace(2) @fixed to i32)
  store i32 %a.bytes, ptr addrspace(1) %out
  %b = load ptr addrspace(1), ptr addrspace(1) @into_changing
  %b.end = ptrtoint ptr addrspace(1) %b to i32
  %b.bytes = sub i32 %b.end, ptrtoint (ptr addrspace(1) @changing to i32)
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %b.bytes, ptr addrspace(1) %second
  ret void
}
