// The operands that no driver here can show: scopes, semantics, and the order of a vendor's arguments.
// RUN: %clang-cl -cl-std=CL2.0 -O1 -fno-discard-value-names %s -o %t.bc
// RUN: llspv %t.bc --ext=all --spirv-version=1.4 -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
// RUN: llvm-spirv -r --spirv-target-env=CL2.0 %t.spv -o - | llvm-dis | FileCheck %s --check-prefixes=BACK,NEW
// RUN: llvm-spirv -r --spirv-target-env=CL1.2 %t.spv -o - | llvm-dis | FileCheck %s --check-prefixes=BACK,OLD
// RUN: llvm-spirv -r --spirv-target-env=SPV-IR %t.spv -o %t.ir.bc
// RUN: llspv %t.ir.bc --ext=all --spirv-version=1.4 -o - | spirv-dis | FileCheck %s

#define OVERLOAD __attribute__((overloadable))
void OVERLOAD intel_work_group_barrier_arrive(cl_mem_fence_flags, memory_scope);
void OVERLOAD intel_work_group_barrier_wait(cl_mem_fence_flags);
ushort2 OVERLOAD intel_sub_group_media_block_read_us2(int2, int, int, read_only image2d_t);
void OVERLOAD intel_sub_group_media_block_write_ui(int2, int, int, uint, write_only image2d_t);
void OVERLOAD intel_sub_group_block_prefetch_us4(const global ushort *);
int OVERLOAD work_group_reduce_mul(int);
uint OVERLOAD intel_sub_group_shuffle_down(uint, uint, uint);

// CHECK-LABEL: %barriers = OpFunction
// CHECK: OpControlBarrier %uint_2 %uint_2 %uint_272
// CHECK: OpControlBarrier %uint_2 %uint_1 %uint_2576
// CHECK: OpControlBarrier %uint_3 %uint_3 %uint_0
// CHECK: OpMemoryBarrier %uint_2 %uint_514
// CHECK: OpMemoryBarrier %uint_0 %uint_260
// CHECK: OpControlBarrierArrive{{.*}} %uint_2 %uint_1 %uint_260
// CHECK: OpControlBarrierWait{{.*}} %uint_2 %uint_2 %uint_258
// BACK-LABEL: @barriers(
// NEW: @_Z18work_group_barrierj12memory_scope(i32 1, i32 1)
// NEW: @_Z18work_group_barrierj12memory_scope(i32 6, i32 2)
// NEW: @_Z17sub_group_barrierj12memory_scope(i32 0, i32 4)
// NEW: @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 2, i32 2, i32 1)
// NEW: @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 1, i32 3, i32 3)
// NEW: @_Z31intel_work_group_barrier_arrivej12memory_scope(i32 1, i32 2)
// OLD: @_Z7barrierj(i32 1)
// OLD: @_Z7barrierj(i32 6)
// OLD: @_Z17sub_group_barrierj(i32 0)
// OLD: @_Z9mem_fencej(i32 2)
// OLD: @_Z29intel_work_group_barrier_waitj(i32 1)
void barriers(void) {
  barrier(CLK_LOCAL_MEM_FENCE);
  work_group_barrier(CLK_GLOBAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE, memory_scope_device);
  sub_group_barrier(0);
  read_mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_release, memory_scope_all_svm_devices);
  intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE, memory_scope_device);
  intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE);
}

// CHECK-LABEL: %atomics = OpFunction
// CHECK: OpAtomicUMax %uint {{%[a-z_0-9]+}} %uint_2 %uint_0 %uint_7
// CHECK: OpAtomicISub %ulong {{%[a-z_0-9]+}} %uint_1 %uint_0 %ulong_1
// CHECK: OpAtomicSMin %uint {{%[a-z_0-9]+}} %uint_3 %uint_776 %uint_7
// CHECK: OpAtomicCompareExchange %uint {{%[a-z_0-9]+}} %uint_1 %uint_784 %uint_770 %uint_9
// BACK-LABEL: @atomics(
// NEW: @_Z25atomic_fetch_max_explicitPU3AS4VU7_Atomicjj12memory_order12memory_scope({{.*}}, i32 7, i32 0, i32 1)
// NEW: @_Z25atomic_fetch_min_explicitPU3AS4VU7_Atomicii12memory_order12memory_scope({{.*}}, i32 7, i32 4, i32 4)
// NEW: @_Z39atomic_compare_exchange_strong_explicit{{.*}}, i32 9, i32 5, i32 2, i32 2)
// OLD: @_Z10atomic_maxPU3AS3Vjj({{.*}}, i32 7)
// OLD: @_Z8atom_subPU3AS1Vll({{.*}}, i64 1)
// OLD: cmpxchg ptr addrspace(4) {{.*}}, i32 9 seq_cst acquire
void atomics(local uint *old, global long *wide, atomic_int *new, int *expected) {
  atomic_max(old, 7u);
  atom_sub(wide, 1L);
  atomic_fetch_min_explicit(new, 7, memory_order_acq_rel, memory_scope_sub_group);
  atomic_compare_exchange_strong_explicit(new, expected, 9, memory_order_seq_cst, memory_order_acquire);
}

// CHECK-LABEL: %groups = OpFunction
// CHECK: OpGroupNonUniformUMin %uint %uint_3 ClusteredReduce %x %uint_4
// CHECK: OpGroupNonUniformLogicalXor %bool %uint_3 ExclusiveScan
// CHECK: OpGroupNonUniformBallotBitCount %uint %uint_3 InclusiveScan
// CHECK: OpGroupIMulKHR %uint %uint_2 Reduce
// CHECK: OpSubgroupShuffleDownINTEL %uint %x %uint_1 %uint_2
// CHECK: OpGenericPtrMemSemantics %uint
// CHECK: OpSUDotAccSat %uint %uint_5 %x %uint_6 PackedVectorFormat4x8Bit
// CHECK: OpBitFieldSExtract %uint %x %uint_2 %uint_3
// BACK-LABEL: @groups(
// BACK: @_Z30sub_group_clustered_reduce_minjj(i32 %x, i32 4)
// BACK: @_Z21work_group_reduce_muli(
// BACK: @_Z9get_fencePU3AS4Kv(
// BACK: @_Z28dot_acc_sat_4x8packed_su_intjji(i32 5, i32 %x, i32 6)
void groups(uint x, volatile uint *out) {
  *out = sub_group_clustered_reduce_min(x, 4);
  *out = sub_group_non_uniform_scan_exclusive_logical_xor(x);
  *out = sub_group_ballot_inclusive_scan(sub_group_ballot(x));
  *out = work_group_reduce_mul(x);
  *out = intel_sub_group_shuffle_down(x, 1u, 2u);
  *out = get_fence((void *)out);
  *out = dot_acc_sat_4x8packed_us_int(x, 5, 6);
  *out = bitfield_extract_signed(x, 2, 3);
}

// CHECK-LABEL: %images = OpFunction
// CHECK: OpImageRead %v4uint %samples %at Sample %uint_3
// CHECK: OpImageSampleExplicitLod %v4float {{.*}} Grad %dx %dy
// CHECK: OpImageSampleExplicitLod %v4float {{.*}} Lod %float_2
// CHECK: OpImageWrite %written %at %{{[^ ]+$}}
// CHECK: OpImageQuerySize %v2uint %samples
// CHECK: OpSubgroupImageMediaBlockReadINTEL %v2ushort %flat %at %uint_8 %uint_2
// CHECK: OpSubgroupImageMediaBlockWriteINTEL %written %at %uint_8 %uint_2 %uint_5
// CHECK: OpSubgroupBlockPrefetchINTEL {{.*}} %uint_8
// BACK-LABEL: @images(
// BACK: @_Z11read_imagei19ocl_image2d_msaa_roDv2_ii({{.*}} %at, i32 3)
// BACK: @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_fS1_S1_({{.*}} %dx, <2 x float> %dy)
// BACK: call spir_func float @_Z11read_imagef20ocl_image2d_depth_ro11ocl_samplerDv2_ff({{.*}}, float 2.0
// BACK: @_Z36intel_sub_group_media_block_read_us2Dv2_iii14ocl_image2d_ro(<2 x i32> %at, i32 8, i32 2,
// BACK: @_Z36intel_sub_group_media_block_write_uiDv2_iiij14ocl_image2d_wo(<2 x i32> %at, i32 8, i32 2, i32 5,
#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable
void images(read_only image2d_msaa_t samples, read_only image2d_t flat, read_only image2d_depth_t depth,
            write_only image2d_t written, sampler_t sampler, int2 at, float2 dx, float2 dy, volatile global float4 *out) {
  *out = as_float4(read_imageui(samples, at, 3));
  *out = read_imagef(flat, sampler, dx + dy, dx, dy);
  *out = read_imagef(depth, sampler, dx, 2.0f);
  write_imagei(written, at, (int4)(1));
  *out = get_image_width(samples);
  *out = as_float(intel_sub_group_media_block_read_us2(at, 8, 2, flat));
  intel_sub_group_media_block_write_ui(at, 8, 2, 5, written);
  intel_sub_group_block_prefetch_us4((global ushort *)out);
}
