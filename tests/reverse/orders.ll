; OpenCL 1.2's functions take no order and no scope. Fences, or LLVM's own atomics, say what they cannot.
; RUN: llspv %s --ext=all -o %t.spv
; RUN: llvm-spirv -r %t.spv -o %t.bc && opt-14 -verify -disable-output %t.bc
; RUN: llvm-dis %t.bc -o - | FileCheck %s
; RUN: llvm-spirv -r --spirv-target-env=CL2.0 %t.spv -o - | llvm-dis | FileCheck %s --check-prefix=NEW
; RUN: llspv %t.bc -o %t.again.spv
; RUN: run-opencl %t.spv script=%s | FileCheck %s --check-prefix=VALUE
; RUN: run-opencl %t.again.spv script=%s | FileCheck %s --check-prefix=VALUE

target triple = "spirv64-unknown-unknown"

declare void @__spirv_ControlBarrier(i32, i32, i32)
declare void @__spirv_MemoryBarrier(i32, i32)
declare i32 @__spirv_AtomicIDecrement(ptr addrspace(1), i32, i32)
declare i1 @__spirv_AtomicFlagTestAndSet(ptr addrspace(1), i32, i32)
declare void @__spirv_AtomicFlagClear(ptr addrspace(1), i32, i32)

; CHECK-LABEL: @on_device(
; CHECK-NOT:  fence
; CHECK:      @_Z10atomic_addPU3AS1Vii({{.*}}, i32 1)
; CHECK-NEXT: fence release
; CHECK-NEXT: @_Z11atomic_xchgPU3AS1Vii({{.*}}, i32 2)
; CHECK-NEXT: @_Z10atomic_addPU3AS1Vii({{.*}}, i32 0)
; CHECK-NEXT: fence acquire
; CHECK-NEXT: fence seq_cst
; CHECK-NEXT: @_Z9atomic_orPU3AS1Vii({{.*}}, i32 4)
; CHECK-NEXT: fence seq_cst
; CHECK-NEXT: @_Z14atomic_cmpxchgPU3AS1Viii({{.*}}, i32 6, i32 7)
; CHECK-NEXT: fence acquire
; CHECK:      @_Z9mem_fencej(i32 3)
; CHECK-NEXT: @_Z10atomic_subPU3AS1Vii({{.*}}, i32 2)
; CHECK-NEXT: @_Z9mem_fencej(i32 3)
; LAUNCH: kernel=on_device inout:i32:0
; VALUE: on_device[0]: 5{{$}}
define spir_kernel void @on_device(ptr addrspace(1) %p) {
  atomicrmw add ptr addrspace(1) %p, i32 1 syncscope("device") monotonic
  store atomic i32 2, ptr addrspace(1) %p syncscope("device") release, align 4
  load atomic volatile i32, ptr addrspace(1) %p syncscope("device") acquire, align 4
  atomicrmw or ptr addrspace(1) %p, i32 4 syncscope("device") seq_cst
  cmpxchg ptr addrspace(1) %p, i32 6, i32 7 syncscope("device") monotonic acquire
  atomicrmw sub ptr addrspace(1) %p, i32 2 syncscope("workgroup") acq_rel
  ret void
}

; CHECK-LABEL: @across_devices(
; CHECK: store atomic i32 9, {{.*}} release
; CHECK: atomicrmw umin {{.*}}, i32 8 monotonic
; CHECK: cmpxchg {{.*}}, i32 8, i32 20 acq_rel acquire
; CHECK: atomicrmw sub {{.*}}, i32 1 acq_rel
; CHECK: load atomic i32, {{.*}} acquire
; CHECK: store atomic i32 0, {{.*}} seq_cst
; CHECK: atomicrmw xchg {{.*}}, i32 1 acquire
; LAUNCH: kernel=across_devices inout:i32:0 inout:i32:5 out:i32:1
; VALUE: across_devices[0]: 19{{$}}
; VALUE: across_devices[1]: 1{{$}}
; VALUE: across_devices[2]: 19{{$}}
define spir_kernel void @across_devices(ptr addrspace(1) %p, ptr addrspace(1) %flag, ptr addrspace(1) %out) {
  store atomic i32 9, ptr addrspace(1) %p release, align 4
  atomicrmw umin ptr addrspace(1) %p, i32 8 monotonic
  cmpxchg ptr addrspace(1) %p, i32 8, i32 20 acq_rel acquire
  call i32 @__spirv_AtomicIDecrement(ptr addrspace(1) %p, i32 0, i32 520)
  %last = load atomic i32, ptr addrspace(1) %p acquire, align 4
  call void @__spirv_AtomicFlagClear(ptr addrspace(1) %flag, i32 0, i32 528)
  %was_set = call i1 @__spirv_AtomicFlagTestAndSet(ptr addrspace(1) %flag, i32 0, i32 514)
  %result = select i1 %was_set, i32 -1, i32 %last
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; OpenCL 2.0's functions order only the memory that their object is in.
; NEW-LABEL: @other_memory(
; NEW-NOT:  fence
; NEW:      @_Z25atomic_fetch_sub_explicit
; NEW-NEXT: @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 3, i32 3, i32 1)
; NEW:      @_Z25atomic_fetch_sub_explicit
; NEW-NEXT: @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 3, i32 2, i32 1)
define void @other_memory(ptr addrspace(1) %p) {
  call i32 @__spirv_AtomicIDecrement(ptr addrspace(1) %p, i32 2, i32 520) ; global memory
  call i32 @__spirv_AtomicIDecrement(ptr addrspace(1) %p, i32 2, i32 776) ; and local
  ret void
}

; CHECK-LABEL: @barriers(
; CHECK-NOT:  fence
; CHECK:      @_Z7barrierj(i32 2)
; CHECK-NEXT: @_Z7barrierj(i32 1)
; CHECK-NEXT: fence release
; CHECK-NEXT: @_Z7barrierj(i32 2)
; CHECK-NEXT: fence acquire
; CHECK-NEXT: @_Z9mem_fencej(i32 3)
; CHECK-NEXT: @_Z17sub_group_barrierj(i32 1)
; CHECK-NEXT: @_Z9mem_fencej(i32 3)
; CHECK-NEXT: @_Z9mem_fencej(i32 2)
; CHECK-NEXT: fence release
; CHECK-NEXT: @_Z9mem_fencej(i32 2)
; CHECK-NEXT: fence seq_cst
; CHECK-NEXT: @_Z9mem_fencej(i32 3)
; CHECK-NEXT: @_Z9mem_fencej(i32 1)
; CHECK-NEXT: ret void
; NEW: @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 3, i32 5, i32 3)
define void @barriers() {
  call void @__spirv_ControlBarrier(i32 2, i32 2, i32 528) ; the work-group's global memory
  call void @__spirv_ControlBarrier(i32 2, i32 1, i32 272) ; the device's local memory
  call void @__spirv_ControlBarrier(i32 2, i32 1, i32 520) ; the device's global memory
  call void @__spirv_ControlBarrier(i32 3, i32 2, i32 264) ; a sub-group, and the work-group's local memory
  call void @__spirv_MemoryBarrier(i32 2, i32 528)
  call void @__spirv_MemoryBarrier(i32 1, i32 516)
  call void @__spirv_MemoryBarrier(i32 0, i32 16)          ; an order, and no memory
  call void @__spirv_ControlBarrier(i32 4, i32 2, i32 272) ; one work-item
  ret void
}
