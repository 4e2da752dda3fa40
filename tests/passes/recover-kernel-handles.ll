; On Vulkan too, a builtin's name shows that a kernel's pointer is an image.
; RUN: llspv --print-after=recover-kernel-handles %s -o %t.spv 2>&1 | FileCheck %s
target triple = "spirv1.6-unknown-vulkan1.3-compute"

; CHECK: define {{.*}}@k(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image
define spir_kernel void @k(ptr addrspace(1) %image, ptr addrspace(1) %out) {
  %width = call i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1) %image)
  store i32 %width, ptr addrspace(1) %out
  ret void
}
declare i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1))
