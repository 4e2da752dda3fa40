; A constant that one input defines decides a branch in a library, whose other arm then needs no capability.
; RUN: split-file %s %t
; RUN: llspv %t/main.ll --library=%t/library.ll -o %t/k.spv && spirv-val %t/k.spv
; RUN: run-opencl %t/k.spv kernel=k out:f32:1 f32:3 | FileCheck %s
; RUN: spirv-dis %t/k.spv | FileCheck %s --check-prefix=CODE --implicit-check-not=Float64 --implicit-check-not=OpBranch
; CHECK: k[0]: 6
; CODE: OpFAdd

; A definition that another module may replace decides nothing.
; RUN: sed 's/= addrspace/= weak addrspace/' %t/main.ll > %t/weak.ll
; RUN: llspv %t/weak.ll --library=%t/library.ll --ext=+all --emit=spvasm -o - | FileCheck %s --check-prefix=WEAK
; WEAK: OpBranchConditional

;--- main.ll
target triple = "spirv64-unknown-unknown"
@is_precise = addrspace(2) constant i32 0
declare float @twice(float)
define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %y = call float @twice(float %x)
  store float %y, ptr addrspace(1) %out
  ret void
}

;--- library.ll
target triple = "spirv64-unknown-unknown"
@is_precise = external addrspace(2) constant i32
define float @twice_precisely(float %x) {
  %wide = fpext float %x to double
  %sum = fadd double %wide, %wide
  %y = fptrunc double %sum to float
  ret float %y
}
define float @twice(float %x) {
  %flag = load i32, ptr addrspace(2) @is_precise
  %is_set = icmp ne i32 %flag, 0
  br i1 %is_set, label %precise, label %quick
precise:
  %a = call float @twice_precisely(float %x)
  ret float %a
quick:
  %b = fadd float %x, %x
  ret float %b
}
