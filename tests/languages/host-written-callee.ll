; HIP's host may copy a function's address from one variable into a __constant__ one, so a call through that reaches it.
; RUN: llspv %s --emit=spvasm -o - | FileCheck %s
; CHECK: OpName [[TWICE:%.*]] "twice"
; CHECK: OpFunctionCall {{%.*}} [[TWICE]]
target triple = "spirv64-unknown-unknown"

@offered = addrspace(1) externally_initialized global ptr @twice
@chosen = addrspace(1) externally_initialized constant ptr null

define internal spir_func i32 @twice(i32 %x) {
  %result = shl i32 %x, 1
  ret i32 %result
}

define spir_kernel void @apply(ptr addrspace(1) %out) {
  %callee = load ptr, ptr addrspace(1) @chosen
  %result = call spir_func i32 %callee(i32 4)
  store i32 %result, ptr addrspace(1) %out
  ret void
}
