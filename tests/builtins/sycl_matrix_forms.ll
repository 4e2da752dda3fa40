; SYCL's first matrix calls put the stride before the layout and repeat the scope, and its halves come in a class.
; RUN: llspv --ext=+SPV_KHR_cooperative_matrix %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
target triple = "spirv64v1.6-unknown-unknown"

%wrapper = type { i16 }

; CHECK: OpCooperativeMatrixLoadKHR {{.*}} %uint_1 %ulong_256 Volatile{{$}}
; CHECK: OpCooperativeMatrixStoreKHR {{.*}} %uint_0 %ulong_64 None{{$}}
define spir_kernel void @early(ptr addrspace(1) %p) {
  %m = call target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0) @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1) %p, i64 256, i32 1, i32 3, i32 1)
  call void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1) %p, target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0) %m, i64 64, i32 0, i32 3, i32 0)
  ret void
}

; CHECK: [[X:%.+]] = OpLoad %ushort
; CHECK: OpCompositeConstruct {{%.+}} [[X]]
define spir_func target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0) @filled(ptr %x) {
  %m = call target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0) @__spirv_CompositeConstruct(ptr byval(%wrapper) %x)
  ret target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0) %m
}

declare target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0) @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1), i64, i32, i32, i32)
declare void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1), target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0), i64, i32, i32, i32)
declare target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0) @__spirv_CompositeConstruct(ptr byval(%wrapper))
