; With no argument to bind, the variables take set 0 and printf the next. The host may set @given and @named, so they
; are in the buffer.
; RUN: llspv %s -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: llspv %s --reflect | FileCheck %s --check-prefix=HOST
; RUN: llspv %s --clspv-reflection --printf-buffer-bytes=64 -o - | spirv-dis | FileCheck %s --check-prefix=CLVK
target triple = "spirv1.6-unknown-vulkan1.3-compute"

; CHECK-DAG: OpDecorate %variables DescriptorSet 0
; CHECK-DAG: OpDecorate %printf DescriptorSet 1
; HOST: "initial_bytes": "0500000008000000",
; HOST: "name": "given",
; HOST-NOT: "fixed"
; HOST: "name": "for_host",
; HOST: "name": "written",
; CLVK-DAG: [[BYTES:%.*]] = OpString "05000000080000000000000000000000"
; CLVK-DAG: [[FORMAT:%.*]] = OpString "%d"
; CLVK: ConstantDataStorageBuffer %uint_0 %uint_0 [[BYTES]]
; CLVK: PrintfBufferStorageBuffer %uint_1 %uint_0 %uint_64
; CLVK: PrintfInfo %uint_0 [[FORMAT]] %uint_4
; CLVK: Kernel %k {{%.*}} %uint_0 %uint_1
@written = global i32 0
@given = addrspace(1) externally_initialized global i32 5
@fixed = addrspace(1) global i32 6
@named = addrspace(1) global i32 8, !spirv.Decorations !{!{i32 6147, i32 3, !"for_host"}}
@llvm.global.annotations = appending global [1 x { ptr addrspace(1), ptr addrspace(2), ptr, i32 }]
    [{ ptr addrspace(1), ptr addrspace(2), ptr, i32 } { ptr addrspace(1) @unused, ptr addrspace(2) @format, ptr null, i32 1 }]
@unused = addrspace(1) constant i32 9
@format = private addrspace(2) constant [3 x i8] c"%d\00"

define spir_kernel void @k() {
  %x = load i32, ptr addrspace(1) @given
  %y = load i32, ptr addrspace(1) @fixed
  %z = load i32, ptr addrspace(1) @named
  %sum = add i32 %x, %z
  store i32 %sum, ptr @written
  call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %y)
  ret void
}
declare i32 @printf(ptr addrspace(2), ...)
