; Parameters become a buffer and push constants.
; RUN: llspv --print-after=bind-kernel-arguments %s -o %t.spv 2>&1 | FileCheck %s
target triple = "spirv1.6-unknown-vulkan1.3-compute"

; CHECK: @arguments = {{.*}}addrspace(13) {{.*}}[2 x i32]
; CHECK: define {{.*}}@k()
; CHECK: call target("spirv.VulkanBuffer", [0 x float], 12, 1) {{.*}}(i32 0, i32 0, i32 1, i32 0) decorated(Aliased)
; CHECK: getelementptr i8, ptr addrspace(13) @arguments, i32 4
define spir_kernel void @k(i8 %unused, ptr addrspace(1) %out, float %x) {
  store float %x, ptr addrspace(1) %out
  ret void
}
