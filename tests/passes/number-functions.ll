; An indirect call becomes a choice among the functions whose address is used.
; RUN: llspv --passes=choose-entry-points,number-functions %s | FileCheck %s
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@chosen = internal addrspace(3) global i32 undef
define internal i32 @one() { ret i32 1 }
define internal i32 @two() { ret i32 2 }

; CHECK: select i1 %c, ptr inttoptr (i64 4 to ptr), ptr inttoptr (i64 8 to ptr)
; CHECK: icmp ult i32 %{{.*}}, 8
; CHECK: call i32 @one()
; CHECK: call i32 @two()
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %c = load i1, ptr addrspace(3) @chosen
  %f = select i1 %c, ptr @one, ptr @two
  %r = call i32 %f()
  store i32 %r, ptr addrspace(3) @chosen
  ret void
}
