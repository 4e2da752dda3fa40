// RUN: %clang-cl -O2 -cl-kernel-arg-info %s -o %t.bc
// RUN: llspv %t.bc -o %t.spv && spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=ContractionOff
// RUN: run-opencl %t.spv script=%s | FileCheck %s --check-prefix=VALUES
// RUN: llspv %t.bc --fp-contract=fast --emit=spvasm -o - | not grep ContractionOff
// RUN: llspv %t.bc --fp-contract=off --emit=spvasm -o - | grep ContractionOff | count 2
// RUN: llspv %t.bc --argument-type-strings --emit=spvasm -o - | FileCheck %s --check-prefix=STRINGS

// CHECK:     OpEntryPoint Kernel %[[SIZED:[^ ]+]] "sized"
// CHECK:     OpEntryPoint Kernel %[[EXACT:[^ ]+]] "exact"
// CHECK-DAG: OpExecutionMode %[[SIZED]] LocalSize 2 1 1
// CHECK-DAG: OpExecutionMode %[[SIZED]] LocalSizeHint 4 2 1
// CHECK-DAG: OpExecutionMode %[[SIZED]] VecTypeHint 262149
// CHECK-DAG: OpExecutionMode %[[EXACT]] ContractionOff
// CHECK:     OpSource OpenCL_C 102000
// CHECK:     OpName %[[OUT:[^ ]+]] "sizes"
// CHECK-DAG: OpDecorate %[[OUT]] Volatile
// CHECK-DAG: OpDecorate %[[OUT]] FuncParamAttr NoAlias
// STRINGS:   OpString "kernel_arg_type.sized.int*,"

// LAUNCH: kernel=sized global=2 local=2 out:i32:2
// VALUES: sized[0]: 2 2
__attribute__((reqd_work_group_size(2, 1, 1), work_group_size_hint(4, 2, 1), vec_type_hint(float4))) kernel void
sized(global volatile int *restrict sizes) {
  sizes[get_global_id(0)] = get_local_size(0);
}

// The product is 2^24 + 2^13 + 1, which rounds to 2^24 + 2^13. Fused, the result would be 1.
__attribute__((noinline)) float residue(float a, float b) {
#pragma OPENCL FP_CONTRACT OFF
  return a * a - b;
}

// LAUNCH: kernel=exact inout:f32:4097,16785408
// VALUES: exact[0]: 0 {{.*}}
kernel void exact(global float *p) { p[0] = residue(p[0], p[1]); }
