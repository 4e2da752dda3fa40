; As much of LLVM's OpenMP run time as a single thread needs. No package has the real one for SPIR-V.
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1-P9-A0"
target triple = "spirv64-intel"

%any = type ptr addrspace(4)
%code = type ptr addrspace(9)

define spir_func i32 @__kmpc_target_init(%any, %any) { ret i32 -1 }
define spir_func void @__kmpc_target_deinit() { ret void }
define spir_func i32 @__kmpc_global_thread_num(%any) { ret i32 0 }
define spir_func i32 @__kmpc_get_hardware_thread_id_in_block() { ret i32 0 }
define i32 @__kmpc_get_hardware_num_threads_in_block() { ret i32 1 }
define spir_func i32 @__kmpc_get_warp_size() { ret i32 1 }
define spir_func void @__kmpc_barrier(%any, i32) { ret void }
define spir_func void @__kmpc_barrier_simple_spmd(%any, i32) { ret void }
define spir_func i32 @__kmpc_shuffle_int32(i32 %x, i16, i16) { ret i32 %x }
define spir_func i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(%any, i64, %any, %code, %code) { ret i32 1 }
define spir_func void @__kmpc_get_shared_variables(%any) { ret void }
define spir_func void @__kmpc_for_static_fini(%any, i32) { ret void }
define spir_func void @__kmpc_distribute_static_fini(%any, i32) { ret void }

@heap = internal addrspace(1) global [8192 x i64] zeroinitializer, align 16
@used = internal addrspace(1) global i64 0

define spir_func %any @__kmpc_alloc_shared(i64 %size) {
  %index = atomicrmw add ptr addrspace(1) @used, i64 %size monotonic
  %place = getelementptr i64, %any addrspacecast (ptr addrspace(1) @heap to %any), i64 %index
  ret %any %place
}

define spir_func void @__kmpc_free_shared(%any, i64 %size) {
  atomicrmw sub ptr addrspace(1) @used, i64 %size monotonic
  ret void
}

; The one chunk is the whole loop.
define spir_func void @__kmpc_for_static_init_4(%any, i32, i32, %any %is_last, %any, %any %upper, %any %stride, i32, i32) {
  %last = load i32, %any %upper
  %count = add i32 %last, 1
  store i32 %count, %any %stride
  store i32 1, %any %is_last
  ret void
}
@__kmpc_distribute_static_init_4u = alias void (), %code @__kmpc_for_static_init_4

; A thread steps through its team's chunk.
define spir_func void @__kmpc_for_static_init_4u(%any, i32, i32, %any, %any, %any, %any %stride, i32, i32) {
  store i32 1, %any %stride
  ret void
}

; As the real one does, this passes each captured value as a pointer, whatever the region takes.
define spir_func void @__kmpc_parallel_60(%any, i32, i32, i32, i32, %code %region, %code, %any %captured, i64 %count, i32) {
  %variable = alloca i32
  store i32 0, ptr %variable
  %thread = addrspacecast ptr %variable to %any
  %three = load [3 x %any], %any %captured
  %a = extractvalue [3 x %any] %three, 0
  %b = extractvalue [3 x %any] %three, 1
  %c = extractvalue [3 x %any] %three, 2
  %has_five = icmp eq i64 %count, 5
  br i1 %has_five, label %long, label %short
short:
  call spir_func void %region(%any %thread, %any %thread, %any %a, %any %b, %any %c)
  ret void
long:
  %five = load [5 x %any], %any %captured
  %d = extractvalue [5 x %any] %five, 3
  %e = extractvalue [5 x %any] %five, 4
  call spir_func void %region(%any %thread, %any %thread, %any %a, %any %b, %any %c, %any %d, %any %e)
  ret void
}
