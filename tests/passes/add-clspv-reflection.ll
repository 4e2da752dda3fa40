; On request, a module describes its kernels. With no kernel_arg_* metadata, an argument has only its name.
; RUN: llspv %s --clspv-reflection -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: llspv %s -o - | spirv-dis | not grep Reflection
target triple = "spirv1.6-unknown-vulkan1.3-compute"

; CHECK: [[NAME:%.*]] = OpString "out"
; CHECK: [[KERNEL:%.*]] = OpExtInst %void {{%.*}} Kernel %k {{%.*}} %uint_1 %uint_0
; CHECK-NEXT: [[INFO:%.*]] = OpExtInst %void {{%.*}} ArgumentInfo [[NAME]]{{$}}
; CHECK-NEXT: ArgumentStorageBuffer [[KERNEL]] %uint_0 %uint_0 %uint_0 [[INFO]]
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
