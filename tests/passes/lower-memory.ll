; An offset in bytes becomes an access chain.
; RUN: llspv --passes=lower-memory %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

@pair = internal addrspace(3) global { i32, float } undef
; CHECK: [[MEMBER:%.*]] = spirv OpAccessChain({{.*}} @pair, i32 1) to float addrspace(3)*
; CHECK: load float, float addrspace(3)* [[MEMBER]]
define float @f() {
  %second = getelementptr i8, ptr addrspace(3) @pair, i32 4
  %x = load float, ptr addrspace(3) %second
  ret float %x
}
