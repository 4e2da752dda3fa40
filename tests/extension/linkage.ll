; Definitions that another module may repeat or replace: each extension gives them its linkage, there and back.
; RUN: llspv --ext=+SPV_AMD_weak_linkage %s -o %t.spv
; RUN: llspv --emit=spvasm %t.spv -o - | FileCheck %s --check-prefixes=CHECK,WEAK -DANY=WeakAMD -DODR=WeakAMD
; RUN: llspv %t.spv -o - | FileCheck %s --check-prefix=BACK
; RUN: llspv --ext=+all --emit=spvasm %s -o - | FileCheck %s --check-prefixes=CHECK,WEAK -DANY=WeakAMD -DODR=LinkOnceODR
; RUN: llspv --emit=spvasm %s -o - | FileCheck %s -DANY=Export -DODR=Export --implicit-check-not=AMD

; WEAK:      OpCapability WeakLinkageAMD
; WEAK:      OpExtension "SPV_AMD_weak_linkage"
; CHECK-DAG: LinkageAttributes "limit" [[ANY]]
; CHECK-DAG: LinkageAttributes "hook" [[ANY]]
; CHECK-DAG: LinkageAttributes "once" [[ANY]]
; CHECK-DAG: LinkageAttributes "same" [[ODR]]
; CHECK-DAG: LinkageAttributes "strong" Export

; BACK: @limit = weak addrspace(1) global i32 7
; BACK: define weak spir_func void @hook(
; BACK: define spir_func void @strong(

target triple = "spirv64"

@limit = weak addrspace(1) global i32 7

define weak spir_func void @hook() {
  ret void
}

define linkonce spir_func void @once() {
  ret void
}

define weak_odr spir_func void @same() {
  ret void
}

define spir_func void @strong() {
  ret void
}
