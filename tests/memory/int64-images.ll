; A 64-bit image of one lane stays 64-bit, and takes atomics.
; RUN: llspv --ext=+SPV_EXT_shader_image_int64 %s -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=TYPES
; RUN: run-vulkan %t.spv entry=main 0=rwimage:2d:2,1:r:inout:u64:4294967294,0 | FileCheck %s

; TYPES-DAG: OpCapability Int64Atomics
; TYPES-DAG: OpCapability Int64ImageEXT
; TYPES-DAG: OpTypeImage %ulong 2D 2 0 0 2 R64ui
; CHECK: main[0]: 4294967298 0

target triple = "spirv1.6-unknown-vulkan1.3-compute"
%Longs = type target("spirv.Image", i64, 1, 2, 0, 0, 2, 0)

define void @main() "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" {
  %longs = call %Longs @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %texel = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Longs %longs, <2 x i32> zeroinitializer)
  atomicrmw add ptr addrspace(11) %texel, i64 1 monotonic
  ret void
}
