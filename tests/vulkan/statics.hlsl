// A static local is set once in each invocation. Its guard and a matrix's 64-bit index need neither Int8 nor Int64.
// DEFINE: %{clang} = %clang-23 -cc1 -triple spirv1.6-unknown-vulkan1.3-compute -x hlsl -finclude-default-header -I %examples -hlsl-entry main -w %s
// RUN: %{clang} -O2 -emit-llvm-bc -o - | llspv - --avoid-capability=Int8,Int64 -o %t.O2.spv
// RUN: %{clang} -O0 -emit-llvm -o - | llspv - --avoid-capability=Int8,Int64 -o %t.O0.spv
// RUN: run-vulkan %t.O2.spv script=%s %t.O0.spv script=%s | FileCheck %s --match-full-lines

// LAUNCH: entry=main 0=inout:i32:10,20,0,0
// CHECK-COUNT-2: main[0]: 12 22 3 5

[[vk::binding(0)]] RWStructuredBuffer<int> numbers;

int next(uint thread) {
  static int count = numbers[thread];
  numbers[thread] = 0;
  return ++count;
}

[numthreads(2, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  next(thread);
  numbers[thread] = next(thread);
  matrix<int, 2, 3> table = {1, 2, 3, 4, 5, 6};
  numbers[2 + thread] = table[thread][2 - thread];
}
