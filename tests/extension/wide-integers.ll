; With the extension an integer needs no lowering, so it may be wider than the limit for splitting one.
; RUN: llspv %s --ext=+SPV_INTEL_arbitrary_precision_integers -o %t.spv && spirv-val %t.spv
; RUN: llvm-as %s -o %t.bc && llspv %t.bc --ext=+SPV_INTEL_arbitrary_precision_integers -o %t.bc.spv
; RUN: llspv %t.spv -o - | FileCheck %s
; RUN: llspv %t.bc.spv --emit=bc -o - | llvm-dis | FileCheck %s
; CHECK: @g = addrspace(1) global i65536 -340282366920938463463374607431768211457
; CHECK: mul i9001 {{%.*}}, -3
; CHECK: lshr i9001 {{%.*}}, 9000
; CHECK: store i9001 -5,

; RUN: not llspv %s 2>&1 | FileCheck %s --check-prefix=ERROR
; ERROR: error: {{.*}}an integer type has 65536 bits, and the limit is 4096 without SPV_INTEL_arbitrary_precision_integers
target triple = "spirv64-unknown-unknown"

@g = addrspace(1) global i65536 -340282366920938463463374607431768211457

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load i9001, ptr addrspace(1) %p
  %product = mul i9001 %x, -3
  %top = lshr i9001 %product, 9000
  %size = call i9001 @llvm.abs(i9001 %top, i1 false)
  store volatile i9001 %size, ptr addrspace(1) %p
  store i9001 -5, ptr addrspace(1) %p
  ret void
}
