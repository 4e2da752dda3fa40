// A device with only the reported features builds the pipeline, with the reported layout, and needs each of them.
// RUN: %clang-23 -cc1 -triple spirv1.6-unknown-vulkan1.3-compute -x hlsl -finclude-default-header -I %examples -hlsl-entry main -fnative-half-type -fnative-int16-type -w -O2 -emit-llvm-bc %s -o %t.bc
// RUN: llspv %t.bc -o %t.spv
// RUN: llspv --reflect %t.bc -o %t.json
// RUN: %python %S/build_from_reflection.py %t.spv %t.json build-pipeline | FileCheck %s

// CHECK: with all: silent
// CHECK-NEXT: without scalarBlockLayout: complains of it
// CHECK-NEXT: without shaderBufferInt64Atomics: complains of it
// CHECK-NEXT: without shaderFloat16: complains of it
// CHECK-NEXT: without shaderInt64: complains of it
// CHECK-NEXT: without shaderIntegerDotProduct: complains of it
// CHECK-NEXT: without shaderSharedInt64Atomics: complains of it
// CHECK-NEXT: without shaderStorageBufferArrayDynamicIndexing: complains of it
// CHECK-NEXT: without shaderSubgroupExtendedTypes: complains of it
// CHECK-NEXT: without storageBuffer16BitAccess: complains of it
// CHECK-NOT: without

struct Step {
  uint2 weights;
  uint which;
};

[[vk::push_constant]] Step settings;
RWStructuredBuffer<uint64_t> totals[2] : register(u0);
[[vk::binding(1)]] RWStructuredBuffer<half> halves;
[[vk::binding(2)]] StructuredBuffer<float3> points;
[[vk::binding(3)]] RWBuffer<uint64_t2> pairs;
[[vk::binding(0, 1)]] Texture2D<float4> picture;
[[vk::binding(1, 1)]] SamplerState nearest;
cbuffer Constants : register(b2, space1) { float level; }
groupshared uint64_t partial;

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  InterlockedOr(partial, uint64_t(dot(settings.weights, uint2(thread, 1))));
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(totals[settings.which][0], partial);
  halves[thread] = WaveActiveSum(halves[thread]) * half(picture.SampleLevel(nearest, points[thread].xy, level).x);
  pairs[thread] = pairs[0].yx;
}
