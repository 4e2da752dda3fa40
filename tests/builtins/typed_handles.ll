; What typed pointers allowed: every spelling of a handle, casts of handles, SPIR 1.2's images and OpenCL C++'s samplers.
; RUN: llspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: llvm-spirv -r %t.spv -o - | llvm-dis-14 | FileCheck %s --check-prefix=BACK
target triple = "spir64-unknown-unknown"

%opencl.image2d_array_msaa_depth_ro_t = type opaque
%opencl.image1d_buffer_rw_t.3 = type opaque
%opencl.image3d_t = type opaque
%opencl.clk_event_t = type opaque
%opencl.pipe_wo_t = type opaque
%spirv.Image._void_1_0_1_0_0_0_1 = type opaque
%spirv.Sampler = type opaque
%spirv.ConstantSampler = type { i32, i32, i32 }

; CHECK-DAG: OpTypeImage %void 2D 1 1 1 0 Unknown ReadOnly
; CHECK-DAG: OpTypeImage %void Buffer 0 0 0 0 Unknown ReadWrite
; CHECK-DAG: OpTypeImage %void 2D 0 1 0 0 Unknown WriteOnly
; CHECK-DAG: OpTypeImage %void 3D 0 0 0 0 Unknown WriteOnly
; CHECK-DAG: OpTypePipe WriteOnly
; CHECK-DAG: OpConstantSampler {{%[0-9]+}} Clamp 0 Linear
@modes = internal addrspace(2) constant %spirv.ConstantSampler { i32 2, i32 0, i32 1 }

; BACK: @spellings(%opencl.image2d_array_msaa_depth_ro_t addrspace(1)* %a, %opencl.image1d_buffer_rw_t addrspace(1)* %b, %opencl.image2d_array_wo_t addrspace(1)* %c, %opencl.pipe_wo_t addrspace(1)* %d)
define spir_func %spirv.Sampler addrspace(2)* @spellings(%opencl.image2d_array_msaa_depth_ro_t addrspace(1)* %a, %opencl.image1d_buffer_rw_t.3 addrspace(1)* %b, %spirv.Image._void_1_0_1_0_0_0_1 addrspace(1)* %c, %opencl.pipe_wo_t addrspace(1)* %d) {
  ret %spirv.Sampler addrspace(2)* bitcast (%spirv.ConstantSampler addrspace(2)* @modes to %spirv.Sampler addrspace(2)*)
}

; CHECK-LABEL: %casts = OpFunction
; CHECK: OpStore {{.*}} %event
; CHECK: OpLoad %ulong
; CHECK: OpStore {{.*}} %ulong_18446744073709551615
; CHECK: OpReleaseEvent
define spir_func i32 @casts(%opencl.clk_event_t* %event) {
  %bits = ptrtoint %opencl.clk_event_t* %event to i32
  call void @_Z13release_event12ocl_clkevent(%opencl.clk_event_t* inttoptr (i64 -1 to %opencl.clk_event_t*))
  ret i32 %bits
}

; BACK: call spir_func void @_Z12write_imagef14ocl_image3d_woDv4_iDv4_f(
define spir_kernel void @unqualified(%opencl.image3d_t addrspace(1)* %image) !kernel_arg_type !0 !kernel_arg_access_qual !1 {
  %slot = alloca %opencl.image3d_t addrspace(1)*
  store %opencl.image3d_t addrspace(1)* %image, %opencl.image3d_t addrspace(1)** %slot
  %loaded = load %opencl.image3d_t addrspace(1)*, %opencl.image3d_t addrspace(1)** %slot
  call void @_Z12write_imagef11ocl_image3dDv4_iDv4_f(%opencl.image3d_t addrspace(1)* %loaded, <4 x i32> zeroinitializer, <4 x float> zeroinitializer)
  ret void
}

declare void @_Z13release_event12ocl_clkevent(%opencl.clk_event_t*)
declare void @_Z12write_imagef11ocl_image3dDv4_iDv4_f(%opencl.image3d_t addrspace(1)*, <4 x i32>, <4 x float>)

!0 = !{!"image3d_t"}
!1 = !{!"write_only"}
