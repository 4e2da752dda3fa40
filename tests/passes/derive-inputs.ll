; A shader works out its global size from the number of groups.
; RUN: llspv --passes=choose-entry-points,lower-builtins,derive-inputs %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3"

; CHECK: load {{.*}}NumWorkgroups
; CHECK: mul <3 x i32> {{.*}}, <i32 64, i32 1, i32 1>
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %size = call i64 @_Z15get_global_sizej(i32 0)
  store i64 %size, ptr addrspace(3) @out
  ret void
}
@out = internal addrspace(3) global i64 undef
declare i64 @_Z15get_global_sizej(i32)
