; A graphics stage needs a feature to write through a device address, as it does for a buffer. It may read without one.
; RUN: llspv %s --device-addresses --explain | FileCheck %s --check-prefix=READS
; RUN: sed 's/^;STORE//' %s | llspv - --device-addresses --explain | FileCheck %s
; RUN: sed 's/^;ATOMIC//' %s | llspv - --device-addresses --explain | FileCheck %s
; RUN: sed 's/^;STORE//; s/pixel/vertex/' %s | llspv - --device-addresses --explain | FileCheck %s --check-prefix=VERTEX
; READS-NOT: StoresAndAtomics
; CHECK: feature fragmentStoresAndAtomics
; CHECK: through a device address in a graphics stage
; VERTEX: feature vertexPipelineStoresAndAtomics
target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@address = external addrspace(13) global { ptr addrspace(1) }

define void @main() "hlsl.shader"="pixel" {
  %p = load ptr addrspace(1), ptr addrspace(13) @address
  %x = load atomic i32, ptr addrspace(1) %p monotonic, align 4
;STORE  store i32 1, ptr addrspace(1) %p
;ATOMIC  %old = atomicrmw add ptr addrspace(1) %p, i32 %x monotonic
  ret void
}
