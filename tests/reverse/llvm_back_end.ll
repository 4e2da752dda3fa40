; LLVM's own back end departs from the specification in ways that drivers accept.
; RUN: llc-22 -O0 -filetype=obj %s -o %t.spv
; RUN: llspv %t.spv --emit=bc -o %t.bc && opt -S %t.bc | FileCheck %s
; RUN: opt -passes='default<O2>' -S %t.bc | FileCheck %s --check-prefix=VALUE
target triple = "spirv64-unknown-unknown"

declare spir_func i32 @_Z3anyDv4_i(<4 x i32>)
declare spir_func <4 x float> @_Z5ldexpDv4_fi(<4 x float>, i32)
declare spir_func i32 @peek(ptr addrspace(1)) memory(read)

; OpAny gets integers.
; CHECK-LABEL: @any_sign(
; CHECK: call spir_func i32 @_Z3anyDv4_i(<4 x i32> %
define spir_func i32 @any_sign(<4 x i32> %v) {
  %r = call spir_func i32 @_Z3anyDv4_i(<4 x i32> %v)
  ret i32 %r
}

; The exponent stays a scalar.
; CHECK-LABEL: @scale(
; CHECK: call spir_func <4 x float> @_Z5ldexpDv4_fDv4_i(
define spir_func <4 x float> @scale(<4 x float> %v, i32 %n) {
  %r = call spir_func <4 x float> @_Z5ldexpDv4_fi(<4 x float> %v, i32 %n)
  ret <4 x float> %r
}

; An alignment of 128 is sign-extended from a byte.
; CHECK-LABEL: @aligned(
; CHECK: alloca i32, align 128
define spir_func void @aligned() {
  %slot = alloca i32, align 128
  store volatile i32 1, ptr %slot
  ret void
}

; A function that reads memory is marked Const.
; VALUE-LABEL: @change(
; VALUE: call {{.*}} @peek(
; VALUE: store i32 9
; VALUE: call {{.*}} @peek(
define spir_func i32 @change(ptr addrspace(1) %p) {
  %before = call spir_func i32 @peek(ptr addrspace(1) %p)
  store i32 9, ptr addrspace(1) %p
  %after = call spir_func i32 @peek(ptr addrspace(1) %p)
  %r = sub i32 %after, %before
  ret i32 %r
}
