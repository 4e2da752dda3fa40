// rsqrt keeps a zero's sign and gives a NaN below it. A sum of squares needs neither step, and has the same results.
// RUN: %clang-cl -O2 %s -o %t.bc && llspv %t.bc --target=spirv1.6-vulkan1.3-compute -o %t.spv
// RUN: run-vulkan %t.spv script=%s | FileCheck %s
// RUN: llspv %t.bc --target=spirv1.6-vulkan1.3-compute --entry=squares -o - | spirv-dis | not grep 'OpBitcast\|LessThan'

// LAUNCH: entry=plain groups=5 0=inout:f32:4,0,-0,-1,inf
// CHECK: plain[0]: 0.5 inf -inf {{-?}}nan 0
kernel void plain(global float *x) { x[get_global_id(0)] = rsqrt(x[get_global_id(0)]); }

// LAUNCH: entry=squares groups=4 0=in:f32:-2,0,-0,-0,-inf,1,nan,1 1=out:f32:4
// CHECK: squares[1]: 0.5 inf 0 {{-?}}nan
kernel void squares(global const float2 *points, global float *out) {
  float2 p = points[get_global_id(0)];
  out[get_global_id(0)] = rsqrt(p.x * p.x + p.y * p.y);
}

// LAUNCH: entry=difference groups=2 0=in:f32:-2,0,1,2 1=out:f32:2
// CHECK: difference[1]: 0.5 {{-?}}nan
kernel void difference(global const float2 *points, global float *out) {
  float2 p = points[get_global_id(0)];
  out[get_global_id(0)] = rsqrt(p.x * p.x - p.y * p.y);
}
