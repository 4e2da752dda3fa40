; A host may give one buffer for two of a kernel's arguments, unless one is said not to alias.
; RUN: llspv %s --target=spirv1.6-vulkan1.3-compute -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=Aliased
; CHECK-DAG: OpDecorate %plain Aliased
; CHECK-DAG: OpDecorate %uncaptured Aliased
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %plain, ptr addrspace(1) %uncaptured, ptr addrspace(1) %decorated,
                           ptr addrspace(1) noalias %attributed)
    !spirv.ParameterDecorations !{!{}, !{!{i32 38, i32 5}}, !{!{i32 38, i32 4}, !{i32 38, i32 5}}, !{}} {
  store i32 1, ptr addrspace(1) %plain
  store i32 2, ptr addrspace(1) %uncaptured
  store i32 3, ptr addrspace(1) %decorated
  store i32 4, ptr addrspace(1) %attributed
  ret void
}
