// The builtins and interfaces of a kernel give the same values with real halves and doubles as with emulated ones.
// REQUIRES: spirv-tools, opencl
// RUN: %clang-cl -cl-std=CL2.0 -O2 -g %s -o %t.bc
// RUN: llspv %t.bc -o %t.real.spv && run-opencl %t.real.spv script=%s | FileCheck %s
// RUN: llspv -g --avoid-capability=Float16,Float16Buffer,Float64 %t.bc -o %t.debug.spv && spirv-val %t.debug.spv
// RUN: llspv --avoid-capability=Float16,Float16Buffer,Float64 %t.bc -o %t.spv && spirv-val %t.spv
// RUN: run-opencl %t.spv script=%s | FileCheck %s
//
// With Float16Buffer, vload_half and vstore_half of floats stay the instructions that they are.
// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.bc
// RUN: llspv --avoid-capability=Float16,Float64 %t.bc -o %t.buffer.spv && spirv-val %t.buffer.spv
// RUN: run-opencl %t.buffer.spv script=%s | FileCheck %s
// RUN: spirv-dis %t.buffer.spv | FileCheck %s --check-prefix=BUFFER
// BUFFER: OpCapability Float16Buffer
// BUFFER: vload_half
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

typedef struct {
  half small;
  double large;
} Pair;

// LAUNCH: kernel=arguments out:f64:4 f64:0.25 x16:3e00 f64:1,2,3,0 x64:4000,4010000000000000
// CHECK: arguments[0]: 1.75 6 2 4
kernel void arguments(global double *out, double d, half h, double3 v, Pair p) {
  vstore4((double4)(d + h, v.x + v.y + v.z, p.small, p.large), 0, out);
}

// 1 + 2^-11 + 2^-40 is just above a tie between two halves, and a float would make it the tie.
// LAUNCH: kernel=halves out:x16:8 out:f32:2 in:x16:1,fbff x64:3ff0020000001000
// CHECK: halves[0]: 3c01 3c00 3c01 3c00 bc01 0001 7bff 3c00
// CHECK: halves[1]: 1 -65504
kernel void halves(global half *out, global float *wide, global half *in, double x) {
  vstore_half(x, 0, out);
  vstore_half_rtz(x, 1, out);
  vstore_half_rtp(x, 2, out);
  vstore_half_rtn(x, 3, out);
  vstore_half_rtn(-x, 4, out);
  vstore_half_rtp(x * 1e-300, 5, out);
  vstore_half_rtz((float)x * 1e30f, 6, out);
  vstore_half((float)x, 7, out);
  vstore2(vload_half2(0, in) * (float2)(0x1p24f, 1), 0, wide);
}

// LAUNCH: kernel=conversions out:i32:6 out:x64:2 out:x32:2 f64:-2.5 x64:20000000000001
// CHECK: conversions[0]: -2 -3 -2 0 -128 2147483647
// CHECK: conversions[1]: 4340000000000001 4340000000000000
// CHECK: conversions[2]: bf555555 bf555556
kernel void conversions(global int *whole, global double *wide, global float *narrow, double x, long n) {
  whole[0] = convert_int_rte(x);
  whole[1] = convert_int_rtn(x);
  whole[2] = convert_int_rtp((half)x);
  whole[3] = convert_uint_sat(x);
  whole[4] = convert_char_sat(x * 100);
  whole[5] = convert_int_sat_rtn(x * -1e100);
  wide[0] = convert_double_rtp(n);
  wide[1] = convert_double(n);
  narrow[0] = convert_float_rtz(x / 3);
  narrow[1] = convert_float_rtn(x / 3);
}

// LAUNCH: kernel=geometry out:f64:12 f64:3,4,12,0 f64:1,2,2,0
// CHECK: geometry[0]: -16 6 2 0 13 35 0.5 0.15625 3.5 1 12 0.75
kernel void geometry(global double *out, double4 x, double4 y) {
  vstore4(cross(x, y), 0, out);
  vstore4((double4)(length(x), dot(x, y), rsqrt(x.y), smoothstep(y.x, y.x + x.y, y.y)), 1, out);
  double picked = shuffle(x, as_ulong4(y.wwww) + 2).x, whole;
  vstore4((double4)(mix(x.x, x.y, 0.5), sign(x.x), picked, fract(x.x / x.y, &whole)), 2, out);
}

// LAUNCH: kernel=relations out:i64:4 out:i16:4 f64:inf,nan f64:-0,1
// CHECK: relations[0]: 0 -1 -1 0
// CHECK: relations[1]: -1 0 -1 0
kernel void relations(global long2 *wide, global short2 *narrow, double2 x, double2 y) {
  wide[0] = isnan(x);
  wide[1] = isgreater(x, y) & signbit(y);
  narrow[0] = isinf(convert_half2(x));
  narrow[1] = isordered(convert_half2(x), convert_half2(y));
}

// LAUNCH: kernel=groups global=4 local=4 out:f64:20 in:f64:0.5,-2,8,0.25
// CHECK: groups[0]: 6.75 0.5 inf 8 1 6.75 -1.5 0.5 8 1 6.75 6.5 -2 8 1 6.75 6.75 -2 8 1
kernel void groups(global double *out, global double *in) {
  local double copy[4];
  event_t event = async_work_group_copy(copy, in, 4, 0);
  wait_group_events(1, &event);
  double x = copy[get_local_id(0)];
  out += 5 * get_local_id(0);
  out[0] = work_group_reduce_add(x);
  out[1] = work_group_scan_inclusive_add(x);
  out[2] = work_group_scan_exclusive_min(x);
  out[3] = work_group_broadcast(x, 2);
  out[4] = sub_group_broadcast((half)x, 0) * 2;
}

// LAUNCH: kernel=atomics global=8 inout:f64:1,2
// CHECK: atomics[0]: 5 0.25
kernel void atomics(global atomic_double *cells) {
  __opencl_atomic_fetch_add(cells, 0.5, memory_order_relaxed, memory_scope_device);
  __opencl_atomic_exchange(cells + 1, 0.25, memory_order_relaxed, memory_scope_device);
}

// LAUNCH: kernel=prints f32:1.5
// CHECK: 1.50 3.00 0.25
// CHECK: 100% 7 1.5,2.0
kernel void prints(float x) {
  printf("%.2f %.2f %.2f\n", x, (half)x + (half)x, 0.25);
  printf("100%% %d %.1v2lf\n", 7, convert_double2((float2)(x, 2)));
}
