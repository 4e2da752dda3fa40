; What OpenMP's target regions bring: an empty object of C++'s library, and a region that takes an integer where the run
; time passes a pointer.
; RUN: llspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv kernel=launch out:u64:1 | FileCheck %s
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=EMPTY
; CHECK: launch[0]: 42
; EMPTY: %tag = OpVariable {{.*}} CrossWorkgroup %
target triple = "spirv64-intel"

@tag = linkonce_odr addrspace(1) constant { i8 } undef

define internal void @region(i64 %captured, ptr addrspace(1) %out) {
  store i64 %captured, ptr addrspace(1) %out
  ret void
}

define internal void @parallel(ptr %region, ptr %captured, ptr addrspace(1) %out) {
  call void %region(ptr %captured, ptr addrspace(1) %out)
  ret void
}

define spir_kernel void @launch(ptr addrspace(1) %out) {
  call void @parallel(ptr @region, ptr inttoptr (i64 42 to ptr), ptr addrspace(1) %out)
  ret void
}
