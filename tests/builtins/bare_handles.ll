; Handles that arrive as bare pointers, and samplers as integers.
; RUN: llspv %s -o %t.spv && spirv-val %t.spv && run-opencl %t.spv script=%s | FileCheck %s
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=TYPES
target triple = "spirv64-unknown-unknown"

; TYPES-DAG: OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
; TYPES-DAG: OpTypeImage %void 1D 0 0 0 0 Unknown WriteOnly
; TYPES-NOT: Import

define internal spir_func ptr addrspace(1) @same(ptr addrspace(1) %image) {
  ret ptr addrspace(1) %image
}

define internal spir_func <4 x float> @fetch(ptr addrspace(1) %image, ptr addrspace(2) %sampler, i32 %x) {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %image, ptr %slot
  %loaded = load ptr addrspace(1), ptr %slot
  %returned = call spir_func ptr addrspace(1) @same(ptr addrspace(1) %loaded)
  %at = insertelement <2 x i32> zeroinitializer, i32 %x, i32 0
  %texel = call <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(ptr addrspace(1) %returned, ptr addrspace(2) %sampler, <2 x i32> %at)
  ret <4 x float> %texel
}

; Only the metadata says what the last argument is.
; LAUNCH: kernel=pointers out:f32:4 image:2d:2,1:f32:1..8 outimage:1d:1:u8
; CHECK: pointers[0]: 5 6 7 8{{$}}
define spir_kernel void @pointers(ptr addrspace(1) %out, ptr addrspace(1) %image, ptr addrspace(1) %unused) !kernel_arg_base_type !0 !kernel_arg_access_qual !1 {
  %sampler = call ptr addrspace(2) @__translate_sampler_initializer(i32 18)
  %texel = call spir_func <4 x float> @fetch(ptr addrspace(1) %image, ptr addrspace(2) %sampler, i32 9)
  store <4 x float> %texel, ptr addrspace(1) %out
  ret void
}

@clamped = internal addrspace(2) constant i32 18

; LAUNCH: kernel=integers out:f32:4 image:1d:2:f32:1..8 sampler:0,1,0
; CHECK: integers[0]: 6 8 10 12{{$}}
define spir_kernel void @integers(ptr addrspace(1) %out, ptr addrspace(1) %image, i32 %sampler) !kernel_arg_base_type !2 {
  %flags = load i32, ptr addrspace(2) @clamped
  %last = call <4 x float> @_Z11read_imagef14ocl_image1d_ro11ocl_sampleri(ptr addrspace(1) %image, i32 %flags, i32 9)
  %first = call <4 x float> @_Z11read_imagef14ocl_image1d_ro11ocl_sampleri(ptr addrspace(1) %image, i32 %sampler, i32 -9)
  %sum = fadd <4 x float> %first, %last
  store <4 x float> %sum, ptr addrspace(1) %out
  ret void
}

; LAUNCH: kernel=events out:i32:2 in:i32:7,8 local:8 i32:1
; CHECK: events[0]: 7 8{{$}}
define spir_kernel void @events(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(3) %shared, i32 %n) {
entry:
  %list = alloca [2 x ptr]
  %second = getelementptr [2 x ptr], ptr %list, i32 0, i32 1
  store ptr null, ptr %list
  br label %copy
copy:
  %i = phi i64 [ 0, %entry ], [ %next, %copy ]
  %previous = phi ptr [ null, %entry ], [ %event, %copy ]
  %to = getelementptr i32, ptr addrspace(3) %shared, i64 %i
  %from = getelementptr i32, ptr addrspace(1) %in, i64 %i
  %event = call ptr @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(ptr addrspace(3) %to, ptr addrspace(1) %from, i64 1, ptr %previous)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 2
  br i1 %more, label %copy, label %wait
wait:
  store ptr %event, ptr %second
  %generic = addrspacecast ptr %second to ptr addrspace(4)
  call void @_Z17wait_group_eventsiPU3AS49ocl_event(i32 1, ptr addrspace(4) %generic)
  %both = load <2 x i32>, ptr addrspace(3) %shared, align 4
  store <2 x i32> %both, ptr addrspace(1) %out, align 4
  ret void
}

declare ptr addrspace(2) @__translate_sampler_initializer(i32)
declare <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(ptr addrspace(1), ptr addrspace(2), <2 x i32>)
declare <4 x float> @_Z11read_imagef14ocl_image1d_ro11ocl_sampleri(ptr addrspace(1), i32, i32)
declare ptr @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(ptr addrspace(3), ptr addrspace(1), i64, ptr)
declare void @_Z17wait_group_eventsiPU3AS49ocl_event(i32, ptr addrspace(4))

!0 = !{!"float __attribute__((ext_vector_type(4)))*", !"image2d_t", !"image1d_t"}
!1 = !{!"none", !"read_only", !"write_only"}
!2 = !{!"float4*", !"image1d_t", !"sampler_t"}
