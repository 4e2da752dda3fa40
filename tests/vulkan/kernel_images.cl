// A kernel's images and samplers on Vulkan, at each level, and as the typed and the bare pointers of older clangs.
// DEFINE: %{vulkan} = --target=spirv1.6-vulkan1.3-compute
// DEFINE: %{run} = spirv-val --target-env vulkan1.3 %t.spv && run-vulkan %t.spv script=%s | FileCheck %s
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc && llspv %t.bc %{vulkan} -o %t.spv && %{run}
// RUN: %clang-cl -cl-std=CL2.0 -O0 -g %s -o %t.0.bc && llspv %t.0.bc -g %{vulkan} -o %t.spv && %{run}
// RUN: llspv %t.bc --target=spirv1.3-vulkan1.1-compute --avoid-capability=Float16 -o %t.spv && %{run}
// RUN: %if llvm-14 %{ clang-14 --target=spir64 -c -emit-llvm -cl-std=CL2.0 -O0 %s -o %t.14.bc && \
// RUN:   llspv %t.14.bc %{vulkan} -o %t.spv && %{run} %}
// RUN: %if llvm-15 %{ clang-15 --target=spir -c -emit-llvm -cl-std=CL2.0 -O2 %s -o %t.15.bc && \
// RUN:   llspv %t.15.bc %{vulkan} -o %t.spv && %{run} %}
// Also from SPIR-V that states the texels' signs, and from the IR that comes back from it.
// RUN: llvm-spirv %t.bc -o %t.kernel.spv && llspv %t.kernel.spv %{vulkan} -o %t.spv && %{run}
// RUN: llvm-spirv -r --spirv-target-env=SPV-IR %t.kernel.spv -o %t.back.bc && llspv %t.back.bc %{vulkan} -o %t.spv && %{run}
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// Literal samplers are in set 0, and so the arguments are in set 1.
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

// This sampler only clamps, so it needs no descriptor.
// LAUNCH: entry=shift groups=4 1.0=image:2d:2,2:r:in:f32:1,2,3,4 1.1=rwimage:2d:4,1:rg:out:f32:8
// CHECK: shift[1.1]: 3 1 3 1 4 1 4 1
__attribute__((noinline)) float4 pixel(read_only image2d_t in, sampler_t s, int2 at) { return read_imagef(in, s, at); }
kernel void shift(read_only image2d_t in, write_only image2d_t out) {
  int x = get_global_id(0);
  write_imagef(out, (int2)(x, 0), pixel(in, edge, (int2)(x - 1, INT_MAX)).xwyz);
}

// A border's alpha is 1 if the image has none.
// LAUNCH: entry=outside 0.0=sampler:border:unnormalized 1.0=image:2d:2,1:r:in:f32:5,6
// LAUNCH: 1.1=image:2d:1,1:rgba:in:f32:1,2,3,4 1.2=out:f32:12
// CHECK: outside[1.2]: 6 0 0 1 0 0 0 1 0 0 0 0
kernel void outside(read_only image2d_t red, read_only image2d_t full, global float4 *out) {
  out[0] = read_imagef(red, border, (int2)(1, 0));
  out[1] = read_imagef(red, border, (float2)(-0.25f, 0));
  out[2] = read_imagef(full, border, (int2)(0, 1));
}

// LAUNCH: entry=blend 0.1=sampler:linear:repeat 1.0=image:1d:2:r:in:f32:8,16 1.1=out:f32:2
// CHECK: blend[1.1]: 12 16
kernel void blend(read_only image1d_t in, global float *out) {
  out[0] = read_imagef(in, tiled, 0.0f).x;
  out[1] = read_imagef(in, tiled, 2.75f).x;
}

// A 3D image takes a normalised sampler. A coordinate on the edge between two texels must still pick the second.
// LAUNCH: entry=volume groups=7 0.2=sampler:border 1.0=image:3d:1,1,7:r:in:f32:1,2,3,4,5,6,7 1.1=out:f32:14
// CHECK: volume[1.1]: 1 2 2 3 3 4 4 5 5 6 6 7 7 0
kernel void volume(read_only image3d_t in, global float2 *out) {
  int z = get_global_id(0);
  out[z] = (float2)(read_imagef(in, border, (float4)(0, 0, z, 0)).x, read_imagef(in, border, (int4)(0, 0, z + 1, 0)).x);
}

// The host binds `s` as normalised, and its mask tells the truth: unnormalised and nearest or linear, or normalised.
// LAUNCH: entry=layers 1.0=image:1darray:2,3:r:in:f32:1,2,11,12,21,22 1.1=image:1d:2:r:in:f32:4,8 1.2=sampler
// LAUNCH: 1.3=out:f32:5 push=f32:1 push=u32:0x12
// CHECK: layers[1.3]: 2 22 22 8 11
// LAUNCH: entry=layers 1.0=image:1darray:2,3:r:in:f32:1,2,11,12,21,22 1.1=image:1d:2:r:in:f32:4,8 1.2=sampler:linear
// LAUNCH: 1.3=out:f32:5 push=f32:1 push=u32:0x22
// CHECK: layers[1.3]: 1.5 21.5 21.5 6 11
// LAUNCH: entry=layers 1.0=image:1darray:2,3:r:in:f32:1,2,11,12,21,22 1.1=image:1d:2:r:in:f32:4,8 1.2=sampler
// LAUNCH: 1.3=out:f32:5 push=f32:0.75 push=u32:0x13
// CHECK: layers[1.3]: 2 22 22 8 11
kernel void layers(read_only image1d_array_t in, read_only image1d_t line, sampler_t s, global float *out, float x) {
  out[0] = read_imagef(in, s, (float2)(x, 0.5f)).x;
  out[1] = read_imagef(in, s, (float2)(x, 1.5f)).x;
  out[2] = read_imagef(in, s, (float2)(x, 9)).x;
  out[3] = read_imagef(line, s, x).x;
  out[4] = read_imagef(in, edge, (int2)(-5, 1)).x;
}

// Without such an image, the host binds the sampler as it is.
// LAUNCH: entry=plain 1.0=image:2d:2,2:r:in:u8:1,2,3,250 1.1=sampler:unnormalized 1.2=out:u32:3
// CHECK: plain[1.2]: 250 2 3
kernel void plain(read_only image2d_t in, sampler_t s, global uint *out) {
  out[0] = read_imageui(in, s, (int2)(7, 1)).x;
  out[1] = read_imageui(in, s, (float2)(1, 0.99f)).x;
  out[2] = read_imageui(in, (int2)(0, 1)).x;
}

// LAUNCH: entry=integers 1.0=texels:r:in:i8:1,-2 1.1=rwtexels:r:inout:u16:9,9 1.2=rwimage:2darray:1,1,2:rg:inout:i16:1,2,3,-4
// LAUNCH: 1.3=rwimage:3d:1,1,2:r:inout:u32:0,0
// CHECK: integers[1.1]: 9 65534
// CHECK: integers[1.2]: -6 8 3 -4
// CHECK: integers[1.3]: 0 22
kernel void integers(read_only image1d_buffer_t in, write_only image1d_buffer_t out, read_write image2d_array_t both,
                     write_only image3d_t sizes) {
  int4 texel = read_imagei(in, 1);
  write_imageui(out, 1, (ushort)texel.x);
  write_imagei(both, (int4)(0), read_imagei(both, (int4)(0, 0, 1, 0)) * texel.x);
  write_imageui(sizes, (int4)(0, 0, 1, 0), get_image_width(in) * 10 + get_image_width(out));
}

// LAUNCH: entry=narrow 1.0=image:2d:1,1:rg:in:f32:0.5,3 1.1=rwimage:1d:1:rg:out:f32:2 1.2=image:2d:2,1:depth:in:f32:0.25,0.75
// LAUNCH: 1.3=rwimage:2d:1,1:r:out:f32:1 1.4=sampler:unnormalized
// CHECK: narrow[1.1]: 1 6
// CHECK: narrow[1.3]: 1
kernel void narrow(read_only image2d_t in, write_only image1d_t out, read_only image2d_depth_t near,
                   write_only image2d_depth_t far, sampler_t s) {
  write_imageh(out, 0, read_imageh(in, (int2)(0)) * 2.0h);
  write_imagef(far, (int2)(0), read_imagef(near, (int2)(0)) + read_imagef(near, s, (float2)(1.5f, 0)));
}

// LAUNCH: entry=sizes 1.0=image:3d:1,2,3:r:in:f32:0,0,0,0,0,0 1.1=rwimage:2darray:3,1,2:r:in:f32:0,0,0,0,0,0
// LAUNCH: 1.2=image:1darray:1,4:r:in:f32:0,0,0,0 1.3=out:i32:12 push=u32:0x10b5,0x10de,0x10b0
// CHECK: sizes[1.3]: 1 2 3 0 3 1 2 4 3 1 1 1
kernel void sizes(read_only image3d_t a, write_only image2d_array_t b, read_only image1d_array_t c, global int4 *out) {
  out[0] = get_image_dim(a);
  out[1] = (int4)(get_image_dim(b), get_image_array_size(b), get_image_array_size(c));
  out[2] = (int4)(get_image_depth(a), get_image_channel_order(a) == CLK_RGBA,
                  get_image_channel_data_type(a) == CLK_FLOAT, get_image_channel_order(b) == CLK_R);
}

// The optimiser makes this a choice between the images. Values that do not fit leave the push constants to the words.
// LAUNCH: entry=choose 1.0=image:1d:1:r:in:i32:-1 1.1=image:1d:2:r:in:i32:-2,-3 1.2=out:i32:3 push=u32:0x10b0,0x10b2
// LAUNCH: 1.3=in:i32:0,0,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0
// CHECK: choose[1.2]: -2 2 4274
typedef struct {
  int flags[33];
} Flags;
int3 describe(read_only image1d_t in) { return (int3)(read_imagei(in, 0).x, get_image_width(in), get_image_channel_order(in)); }
kernel void choose(read_only image1d_t a, read_only image1d_t b, global int *out, Flags f) {
  vstore3(f.flags[0] ? describe(b) : describe(a), 0, out);
}

// RUN: llspv %t.bc %{vulkan} --reflect | FileCheck %s --check-prefix=JSON
// JSON-LABEL: "name": "layers"
// JSON: "kind": "sampled_image",
// JSON-NEXT: "set": 1,
// JSON-NEXT: "binding": 0
// JSON: "kind": "sampler",
// JSON-NEXT: "set": 1,
// JSON-NEXT: "binding": 2,
// JSON-NEXT: "mask_offset": 4
// JSON: "literal_samplers": [
// JSON: "binding": 0,
// JSON-NEXT: "normalized": false,
// JSON-NEXT: "addressing": "clamp",
// JSON-NEXT: "filter": "nearest"
// JSON: "binding": 1,
// JSON-NEXT: "normalized": true,
// JSON-NEXT: "addressing": "repeat",
// JSON-NEXT: "filter": "linear"
// JSON: "binding": 2,
// JSON-NEXT: "normalized": true,
// JSON-NEXT: "addressing": "clamp",
// JSON-LABEL: "name": "integers"
// JSON: "kind": "uniform_texel_buffer",
// JSON: "kind": "storage_texel_buffer",
// JSON: "kind": "storage_image",
// JSON-LABEL: "name": "sizes"
// JSON: "channel_order_offset": 0,
// JSON-NEXT: "channel_data_type_offset": 4
// JSON: "channel_order_offset": 8

// The same for clvk: the ordinal, and then the set and binding or the offset and size.
// RUN: llspv %t.bc %{vulkan} --clspv-reflection -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=CLSPV
// CLSPV-DAG: LiteralSampler %uint_0 %uint_0 %uint_20
// CLSPV-DAG: LiteralSampler %uint_0 %uint_1 %uint_39
// CLSPV-DAG: LiteralSampler %uint_0 %uint_2 %uint_21
// CLSPV-DAG: ArgumentSampler [[LAYERS:%[0-9]+]] %uint_2 %uint_1 %uint_2
// CLSPV-DAG: ArgumentSampledImage [[LAYERS]] %uint_1 %uint_1 %uint_1
// CLSPV-DAG: NormalizedSamplerMaskPushConstant [[LAYERS]] %uint_2 %uint_4 %uint_4
// CLSPV-DAG: ArgumentUniformTexelBuffer [[INTEGERS:%[0-9]+]] %uint_0 %uint_1 %uint_0
// CLSPV-DAG: ArgumentStorageTexelBuffer [[INTEGERS]] %uint_1 %uint_1 %uint_1
// CLSPV-DAG: ArgumentStorageImage [[INTEGERS]] %uint_2 %uint_1 %uint_2
// CLSPV-DAG: ChannelDataTypePushConstant [[SIZES:%[0-9]+]] %uint_0 %uint_4 %uint_4
// CLSPV-DAG: ChannelOrderPushConstant [[SIZES]] %uint_1 %uint_8 %uint_4
