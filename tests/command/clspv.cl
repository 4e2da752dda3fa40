// The clspv name compiles OpenCL C with the flags that clvk passes, and the module says how to launch each kernel.
// DEFINE: %{clvk} = -cl-single-precision-constant -cl-kernel-arg-info -rounding-mode-rte=16,32,64 \
// DEFINE:   -rewrite-packed-structs -std430-ubo-layout -decorate-nonuniform -arch=spir -cl-arm-integer-dot-product \
// DEFINE:   --use-native-builtins=fma,sqrt, -spv-version=1.6 -max-pushconstant-size=64 -max-ubo-size=65536 -global-offset \
// DEFINE:   -long-vector -module-constants-in-storage-buffer -enable-printf -printf-buffer-size=1024
// DEFINE: %{run} = spirv-val --target-env vulkan1.3 %t.spv && run-vulkan %t.spv script=%s | FileCheck %s --check-prefix=RESULT
// DEFINE: %{show} = spirv-dis %t.spv | FileCheck %s
// RUN: clspv %s %{clvk} -o %t.spv && %{run}
// RUN: %{show} --check-prefixes=CHECK,SOURCE --implicit-check-not=BitAccess --implicit-check-not=SignedZero
// RUN: clspv %s %{clvk} -O0 -g -int8=0 -fp16=0 -fp64=0 -no-16bit-storage=ssbo,ubo -o %t.spv && %{run}
// RUN: spirv-dis %t.spv | not grep -E 'Capability (Int8|Float16|Float64|.*BitAccess)'

// clvk takes a kernel's SPIR-V through llvm-spirv -r, which knows less of the arguments' types.
// RUN: %clang-cl -O2 -cl-kernel-arg-info %s -o %t.bc && llvm-spirv %t.bc -o %t.il && llvm-spirv -r %t.il -o %t.back
// RUN: clspv %t.back -x ir %{clvk} -o %t.spv && %{run} && %{show}

// Each version of SPIR-V is for the oldest Vulkan that takes it.
// RUN: clspv %s -o %t.spv && spirv-val --target-env vulkan1.0 %t.spv
// RUN: clspv %s -spv-version=1.3 -o %t.spv && spirv-val --target-env vulkan1.1 %t.spv
// RUN: clspv %s -spv-version=1.4 -o %t.spv && spirv-val --target-env vulkan1.1spv1.4 %t.spv
// RUN: clspv %s -spv-version 1.5 -o %t.spv && spirv-val --target-env vulkan1.2 %t.spv

// CHECK: OpExtInstImport "NonSemantic.ClspvReflection.7"
// CHECK: OpExecutionMode %scale RoundingModeRTE 32
// CHECK-DAG: [[SCALE_NAME:%.*]] = OpString "scale"
// CHECK-DAG: [[OUT_NAME:%.*]] = OpString "out"
// CHECK-DAG: [[FLOATS:%.*]] = OpString "float*"
// SOURCE-DAG: [[ATTRIBUTES:%.*]] = OpString "reqd_work_group_size(2,1,1) vec_type_hint(uint4)"
// CHECK: SpecConstantWorkgroupSize %uint_0 %uint_1 %uint_2
// CHECK: SpecConstantGlobalOffset %uint_3 %uint_4 %uint_5
// CHECK: SpecConstantWorkDim %uint_6
// CHECK: WorkgroupVariableSize {{%.*}} %uint_12

// CHECK: [[SCALE:%.*]] = OpExtInst %void {{%.*}} Kernel %scale [[SCALE_NAME]] %uint_4 %uint_0
// SOURCE-SAME: [[ATTRIBUTES]]
// CHECK-NEXT: PropertyRequiredWorkgroupSize [[SCALE]] %uint_2 %uint_1 %uint_1
// CHECK: ArgumentPodPushConstant [[SCALE]] %uint_0 %uint_0 %uint_1
// CHECK-NEXT: [[OUT:%.*]] = OpExtInst %void {{%.*}} ArgumentInfo [[OUT_NAME]] [[FLOATS]] %uint_4507 %uint_4515 %uint_2
// CHECK-NEXT: ArgumentStorageBuffer [[SCALE]] %uint_1 %uint_0 %uint_0 [[OUT]]
// CHECK: ArgumentPodPushConstant [[SCALE]] %uint_2 %uint_4 %uint_4
// CHECK: ArgumentWorkgroup [[SCALE]] %uint_3 %uint_7 %uint_1
// LAUNCH: entry=scale spec=0:u32:2 spec=6:u32:1 spec=7:u32:8 push=i8:3,0,0,0 push=f32:0.5 0=out:f32:2
// RESULT: scale[0]: 3 1.5
__attribute__((reqd_work_group_size(2, 1, 1), vec_type_hint(uint4)))
kernel void scale(char c, global float *restrict out, float factor, local int *tile) {
  local volatile int more[3];
  uint i = get_global_id(0);
  more[i] = c;
  tile[i] = i + get_work_dim();
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = tile[1 - i] * more[1 - i] * factor;
}

// Values that do not fit in the push constants.
// CHECK: Kernel %many
// CHECK: ArgumentPodStorageBuffer {{%.*}} %uint_0 %uint_0 %uint_2 %uint_0 %uint_64
// CHECK: ArgumentPodStorageBuffer {{%.*}} %uint_1 %uint_0 %uint_2 %uint_64 %uint_2
// LAUNCH: entry=many 0=out:u8:4 1=in:u16:15360,16896 2=in:i32:1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,2,1
// RESULT: many[0]: 1 2 3 0
kernel void many(int16 a, short b, global uchar *bytes, global half *halves) {
  bytes[0] = a.s0;
  bytes[b] = a.sf;
  bytes[2] = vload_half(b, halves);
  bytes[3] = 0;
}
