; Rust and Julia have no address spaces, so their kernels take a plain `ptr` for a buffer.
; DEFINE: %{vulkan} = --target=spirv1.6-vulkan1.3-compute
; RUN: llspv %s %{vulkan} --entry=add -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv entry=add 0=inout:i32:1,2 push=i32:5 | FileCheck %s
; RUN: llspv %s %{vulkan} --device-addresses -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv entry=add address=inout:i32:1,2 push=i32:5 | FileCheck %s
; RUN: run-vulkan %t.spv entry=add_to_slice address=inout:i32:1,2 push=i64:5 | FileCheck %s
; CHECK: [{{@?}}0]: 1 7
target triple = "x86_64-unknown-linux-gnu"

define internal void @add_to_second(ptr %data, i32 %x) noinline {
  %second = getelementptr i32, ptr %data, i64 1
  %old = load i32, ptr %second
  %new = add i32 %old, %x
  store i32 %new, ptr %second
  ret void
}

define spir_kernel void @add(ptr %data, i32 %x) {
  call void @add_to_second(ptr %data, i32 %x)
  ret void
}

define spir_kernel void @add_to_slice(ptr byval({ ptr, i32 }) %slice) {
  %both = load { ptr, i32 }, ptr %slice
  %data = extractvalue { ptr, i32 } %both, 0
  %x = extractvalue { ptr, i32 } %both, 1
  call void @add_to_second(ptr %data, i32 %x)
  ret void
}
