// A shader from clang, with the examples' header, gives the same values optimised or not.
// DEFINE: %{clang} = %clang-23 -cc1 -triple spirv1.6-unknown-vulkan1.3-compute -x hlsl -finclude-default-header -I %examples -hlsl-entry main -w %s
// RUN: %{clang} -O2 -emit-llvm-bc -o - | llspv - -o %t.O2.spv
// RUN: %{clang} -O0 -emit-llvm -o - | llspv - -o %t.O0.spv
// RUN: run-vulkan %t.O2.spv script=%s %t.O0.spv script=%s | FileCheck %s --match-full-lines

// LAUNCH: entry=main 0=in:f32:3,4,1,2 1=out:f32:4 2=inout:u64:1 spec=5:i32:10
// CHECK-COUNT-2: main[1]: 50 11 19 10{{[[:space:]]}}main[2]: 25769803777

[[vk::binding(0)]] StructuredBuffer<float2> points;
[[vk::binding(1)]] RWStructuredBuffer<float> results;
[[vk::binding(2)]] RWStructuredBuffer<uint64_t> total;
[[vk::constant_id(5)]] const int scale = 1;

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  InterlockedAdd(total[0], uint64_t(thread) << 32);
  uint sum = WaveActiveSum(thread + 1);
  if (!WaveIsFirstLane()) return;
  float2x2 transform = {3, 4, 5, 7};
  float2 moved = mul(transform, points[1]);
  results[0] = length(points[0]) * scale;
  results[1] = moved.x;
  results[2] = moved.y;
  results[3] = sum;
}
