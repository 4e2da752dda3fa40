; A builtin's name shows that a pointer is an image.
; RUN: llspv --passes=recover-handles %s | FileCheck %s
target triple = "spirv64"

; CHECK: define i32 @f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image
define i32 @f(ptr addrspace(1) %image) {
  %r = call i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1) %image)
  ret i32 %r
}
declare i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1))
