; A record is its format's number and its arguments. A float is not widened.
; RUN: llspv --passes=resolve-aliases,adopt-kernels,choose-entry-points,inline-calls,lower-builtins,lower-printf-calls %s | FileCheck %s
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@format = private addrspace(2) constant [3 x i8] c"%f\00"

; CHECK: [[BITS:%.*]] = bitcast float %x to i32
; CHECK: [[AT:%.*]] = call i32 @printf.reserve(i32 2)
; CHECK: call i1 @printf.put(i32 [[AT]], i32 0)
; CHECK: call i1 @printf.put(i32 {{.*}}, i32 [[BITS]])
define spir_kernel void @k(float %x) {
  %wide = fpext float %x to double
  call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, double %wide)
  ret void
}
declare i32 @printf(ptr addrspace(2), ...)
