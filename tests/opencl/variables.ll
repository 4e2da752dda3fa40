; RUN: llspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv script=%s | FileCheck %s
; RUN: llspv %s --ext=+SPV_KHR_untyped_pointers -o %t.untyped.spv && spirv-val %t.untyped.spv

target triple = "spirv64-unknown-unknown"

@fixed = internal addrspace(2) constant [3 x i32] poison
@changing = internal addrspace(1) global [3 x i32] undef
@into_fixed = addrspace(1) global ptr addrspace(2) getelementptr (i32, ptr addrspace(2) @fixed, i32 2)
@into_changing = addrspace(1) global ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @changing, i32 1)

; Variables whose contents are undefined are still definitions, in every address space.
; LAUNCH: kernel=distances out:x32:2
; CHECK: distances[0]: 00000008 00000004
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

@byte = addrspace(1) global i8 9
@table = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) null, ptr addrspace(1) @byte]

; This address has the type of the table's elements already.
; LAUNCH: kernel=look_up i32:1 out:u8:1
; CHECK: look_up[1]: 9
define spir_kernel void @look_up(i32 %index, ptr addrspace(1) %out) {
  %at = getelementptr ptr addrspace(1), ptr addrspace(1) @table, i32 %index
  %address = load ptr addrspace(1), ptr addrspace(1) %at
  %value = load i8, ptr addrspace(1) %address
  store i8 %value, ptr addrspace(1) %out
  ret void
}
