// Builtins whose lowering does more than pick an instruction, run on a driver.
// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.bc && llspv %t.bc -o %t.spv && spirv-val %t.spv
// RUN: run-opencl options=-cl-std=CL2.0 %t.spv script=%s | FileCheck %s
// And again after a round trip through each dialect.
// RUN: llvm-spirv -r --spirv-target-env=CL2.0 %t.spv -o %t.20.bc && llspv %t.20.bc -o %t.20.spv
// RUN: run-opencl options=-cl-std=CL2.0 %t.20.spv script=%s | FileCheck %s
// RUN: llvm-spirv -r --spirv-target-env=CL1.2 %t.spv -o %t.12.bc && llspv %t.12.bc -o %t.12.spv
// RUN: run-opencl options=-cl-std=CL2.0 %t.12.spv script=%s | FileCheck %s
// RUN: llvm-spirv -r --spirv-target-env=SPV-IR %t.spv -o %t.ir.bc && llspv %t.ir.bc -o %t.ir.spv
// RUN: run-opencl options=-cl-std=CL2.0 %t.ir.spv script=%s | FileCheck %s

// LAUNCH: kernel=work_items global=4,2 local=2,1 offset=10,20 out:i32:13 u32:1 u32:3
// CHECK: work_items[0]: 13 21 1 1 4 2 2 10 2 0 1 0 1{{$}}
kernel void work_items(global int *out, uint one, uint three) {
  if (get_global_id(0) != 13 || get_global_id(1) != 21) return;
  *out++ = get_global_id(0);
  *out++ = get_global_id(one);
  *out++ = get_local_id(0);
  *out++ = get_group_id(0);
  *out++ = get_global_size(0);
  *out++ = get_local_size(0);
  *out++ = get_num_groups(one);
  *out++ = get_global_offset(0);
  *out++ = get_work_dim();
  *out++ = get_global_id(3);
  *out++ = get_global_size(3);
  *out++ = get_group_id(three);
  *out++ = get_local_size(three);
}

// LAUNCH: kernel=signs out:i32:8 i32:-8
// CHECK: signs[0]: -8 3 8 -8 -1 2 -3 2147483645{{$}}
kernel void signs(global int *out, int n) {
  *out++ = min(n, 3);
  *out++ = min((uint)n, 3u);
  *out++ = abs(n);
  *out++ = abs((uint)n);
  *out++ = mul_hi(n, 3);
  *out++ = mul_hi((uint)n, 3u);
  *out++ = hadd(n, 2);
  *out++ = hadd((uint)n, 2u);
}

// LAUNCH: kernel=splats out:f32:12 f32:-1,0.5,2,8
// CHECK: splats[0]: 0 0.5 1 1 0 0 1 1 -4 2 8 32{{$}}
kernel void splats(global float4 *out, float4 v) {
  out[0] = clamp(v, 0.0f, 1.0f);
  out[1] = step(1.0f, v);
  out[2] = ldexp(v, 2);
}

// LAUNCH: kernel=second_results out:f32:6 f32:10.25
// CHECK: second_results[0]: 0.25 10 0.640625 4 32.75 20.5{{$}}
kernel void second_results(global float *out, float x) {
  int exponent;
  out[0] = fract(x, out + 1);
  out[2] = frexp(x, &exponent);
  out[3] = exponent;
  out[4] = dot((float2)(x, 1), (float2)(3, 2));
  out[5] = dot(x, 2.0f);
}

// LAUNCH: kernel=relations out:i32:10 f32:1,nan i32:-1,1
// CHECK: relations[0]: 0 -1 1 -1 0 0 -1 1 0 1{{$}}
kernel void relations(global int *out, float2 v, int2 mask) {
  vstore2(isnan(v), 0, out);
  out[2] = isnan(v.y);
  vstore2(islessgreater(v, (float2)(2)), 0, out + 3);
  vstore2(isnotequal(v, v), 0, out + 5);
  out[7] = any(mask);
  out[8] = all(mask);
  out[9] = all(mask.x);
}

// LAUNCH: kernel=conversions out:i32:12 f32:2.5 i32:-300
// CHECK: conversions[0]: 2 2 3 -3 255 -128 0 127 -44 255 -300 16777218{{$}}
kernel void conversions(global int *out, float x, int n) {
  *out++ = convert_int(x);
  *out++ = convert_int_rte(x);
  *out++ = convert_int_rtp(x);
  *out++ = convert_int_rtn(-x);
  *out++ = convert_uchar_sat(x * 1000);
  *out++ = convert_char_sat(n);
  *out++ = convert_uint_sat(n);
  *out++ = convert_char_sat((uint)n);
  *out++ = convert_char_rte(n);
  *out++ = convert_uchar_sat((uint)n);
  *out++ = convert_long_sat(n);
  *out++ = convert_float_rtp(16777217 + n + 300);
}

// LAUNCH: kernel=vector_memory out:i32:6 in:i32:0..8 out:x16:6 f32:1.0001
// CHECK: vector_memory[0]: 6 7 8 2 3 6{{$}}
// CHECK: vector_memory[2]: 3c00 3c01 cdcd cdcd 4000 4200{{$}}
kernel void vector_memory(global int *out, global const int *in, global half *halves, float x) {
  vstore3(vload3(2, in), 0, out);
  vstore_half(x, 0, halves);
  vstore_half_rtp(x, 1, halves);
  vstorea_half2((float2)(2, 3), 2, halves);
  vstore2(convert_int2(vload_half2(2, halves)), 0, out + 3);
  out[5] = vload_half(4, halves) * vload_half(5, halves);
}

// LAUNCH: kernel=bit_fields out:x32:7 x32:12345a78 u32:0
// CHECK: bit_fields[0]: 0000000a fffffffa 12345f78 12345a78 00000000 12345a78 1e5a2c48{{$}}
kernel void bit_fields(global uint *out, uint x, uint zero) {
  *out++ = bitfield_extract_unsigned(x, 8, 4);
  *out++ = bitfield_extract_signed(x, 8, 4);
  *out++ = bitfield_insert(x, 0xffu, 8, 4);
  *out++ = bitfield_insert(x, 0xffu, 32, zero);
  *out++ = bitfield_extract_signed(x, 4, zero);
  *out++ = bitfield_extract_unsigned(x, zero, 32);
  *out++ = bit_reverse(x);
}

// LAUNCH: kernel=integer_dots out:i32:7 x32:010203ff x32:fe010101
// CHECK: integer_dots[0]: 2 514 258 258 2147483647 -1 258{{$}}
kernel void integer_dots(global int *out, uint a, uint b) {
  *out++ = dot(as_char4(a), as_char4(b));
  *out++ = dot(as_uchar4(a), as_uchar4(b));
  *out++ = dot(as_uchar4(a), as_char4(b));
  *out++ = dot_4x8packed_su_int(a, b);
  *out++ = dot_acc_sat(as_char4(a), as_char4(b), INT_MAX);
  *out++ = dot_acc_sat_4x8packed_uu_uint(a, b, UINT_MAX - 1);
  *out++ = dot_4x8packed_us_int(a, b);
}

// LAUNCH: kernel=old_atomics global=8 local=4 inout:i32:0,0,100,0,0,5 inout:u32:100
// CHECK: old_atomics[0]: 28 8 -3 255 -8 9{{$}}
// CHECK: old_atomics[1]: 0{{$}}
kernel void old_atomics(global int *s, global uint *u) {
  int id = get_global_id(0);
  atomic_add(s, id);
  atomic_inc(s + 1);
  atomic_min(s + 2, id - 3);
  atomic_or(s + 3, 1 << id);
  atom_dec(s + 4);
  atomic_cmpxchg(s + 5, 5, 9);
  atomic_min(u, (uint)(id - 3));
}

// LAUNCH: kernel=new_atomics inout:i32:5 inout:f32:1.5 inout:i32:0 out:i32:8 i32:5 i32:2
// CHECK: new_atomics[0]: 3{{$}}
// CHECK: new_atomics[1]: 7{{$}}
// CHECK: new_atomics[3]: 0 5 1 7 0 1 0 1{{$}}
kernel void new_atomics(global atomic_int *n, global atomic_float *x, global atomic_flag *flag, global int *out,
                        int order, int scope) {
  int expected = 4;
  *out++ = atomic_compare_exchange_strong(n, &expected, 7);
  *out++ = expected;
  *out++ = atomic_compare_exchange_weak_explicit(n, &expected, 7, order, memory_order_relaxed, scope);
  *out++ = atomic_load_explicit(n, memory_order_acquire);
  atomic_init(n, 2);
  atomic_store(n, atomic_fetch_add_explicit(n, 0, order, scope) + 1);
  *out++ = atomic_flag_test_and_set(flag);
  *out++ = atomic_flag_test_and_set(flag);
  atomic_flag_clear(flag);
  *out++ = atomic_flag_test_and_set(flag);
  float wanted = 1.5f;
  *out++ = atomic_compare_exchange_strong(x, &wanted, 4.0f);
  atomic_fetch_add(x, 5.0f);
  atomic_fetch_sub(x, 1.0f);
  atomic_fetch_min(x, 7.0f);
}

// LAUNCH: kernel=groups global=2,2 local=2,2 out:i32:24 local:16
// CHECK: groups[0]: 6 0 1 0 1 3 6 0 1 0 1 2 6 1 1 0 1 1 6 3 1 0 1 0{{$}}
kernel void groups(global int *out, local int *shared) {
  int id = get_local_linear_id();
  out += 6 * id;
  *out++ = work_group_reduce_add(id);
  *out++ = work_group_scan_exclusive_add(id);
  *out++ = work_group_broadcast(id, 1, 0);
  *out++ = work_group_all(id);
  *out++ = work_group_any(id) != 0;
  shared[id] = id;
  mem_fence(CLK_LOCAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
  *out++ = shared[3 - id];
}

// LAUNCH: kernel=copies global=2 local=2 out:i32:4 in:i32:1..8 local:16
// CHECK: copies[0]: 1 2 5 6{{$}}
kernel void copies(global int2 *out, global const int2 *in, local int2 *shared) {
  prefetch(in, 4);
  event_t event = async_work_group_strided_copy(shared, in, 2, 2, 0);
  wait_group_events(1, &event);
  event = async_work_group_copy(out, shared, 2, 0);
  wait_group_events(1, &event);
}

// LAUNCH: kernel=spaces out:i32:3 local:4
// CHECK: spaces[0]: 1 1 1{{$}}
kernel void spaces(global int *out, local int *shared) {
  int *p = out, *q = shared, own = 0;
  out[0] = to_global(p) == out;
  out[1] = to_local(q) == shared;
  out[2] = to_private(&own) == &own;
}

// LAUNCH: kernel=images out:f32:4 out:u32:10 image:2d:2,1:f32:1..8 image:3d:2,3,4:u8:200*96 image:2darray:1,2,3:i32:0*24
// LAUNCH:   outimage:2d:1,1:i32
// CHECK: images[0]: 3 4 5 6{{$}}
// CHECK: images[1]: 200 2 1 4 3 3 0 4277 4314 2{{$}}
// CHECK: images[5]: -5 -6 -7 -8{{$}}
kernel void images(global float4 *texel, global uint *out, read_only image2d_t flat, read_only image3d_t solid,
                   read_only image2d_array_t layers, write_only image2d_t written) {
  const sampler_t linear = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_NORMALIZED_COORDS_TRUE;
  *texel = read_imagef(flat, linear, (float2)(0.5f, 0.5f));
  *out++ = read_imageui(solid, (int4)(1)).x;
  *out++ = get_image_width(flat);
  *out++ = get_image_height(flat);
  *out++ = get_image_depth(solid);
  *out++ = get_image_array_size(layers);
  *out++ = get_image_dim(solid).y;
  *out++ = get_image_dim(solid).w;
  *out++ = get_image_channel_order(flat);
  *out++ = get_image_channel_data_type(solid);
  *out++ = get_image_dim(layers).y;
  write_imagei(written, (int2)(0), -convert_int4(read_imagef(flat, (int2)(1, 0))));
}

// LAUNCH: kernel=prints i32:7
// CHECK: 7 text 1.5 1,2
kernel void prints(int n) { printf("%d %s %.1f %v2d\n", n, "text", 1.5f, (int2)(1, 2)); }
