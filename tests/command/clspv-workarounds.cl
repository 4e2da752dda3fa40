// What clvk asks for on Intel's devices.
// DEFINE: %{run} = spirv-val --target-env vulkan1.3 %t.spv && run-vulkan %t.spv script=%s | FileCheck %s
// RUN: clspv %s -spv-version=1.6 -hack-mul-extended -hack-convert-to-float -hack-image1d-buffer-bgra -o %t.spv && %{run}
// RUN: spirv-dis %t.spv | not grep MulExtended
// RUN: clspv %s -spv-version=1.6 -o - | spirv-dis | grep MulExtended

// LAUNCH: entry=products 0=out:i32:6 push=i32:-2,0 push=i64:-4
// CHECK: products[0]: -2 -3 -2 -6 2 -8
kernel void products(global int *out, int x, long y) {
  out[0] = mul_hi(x, INT_MAX) - 1;
  out[1] = mul_hi((uint)x, UINT_MAX);
  out[2] = mul_hi(y, LONG_MAX);
  out[3] = mad_hi((ulong)y, ULONG_MAX, -1UL);
  out[4] = mul_hi((int2)(x, 2 * x), (int2)INT_MIN).y;
  out[5] = mul_hi((uint)y, (uint)y);
}

// The words are each image's order and type: CL_BGRA is 4278, CL_RGBA 4277, and CL_UNORM_INT8 4306. The test's host binds
// floats, whatever they say.
// LAUNCH: entry=copy 0=texels:rgba:in:f32:1,2,3,4 1=rwtexels:rgba:out:f32:4 push=u32:4278,4306,4277,4306
// CHECK: copy[1]: 3 2 1 4
// LAUNCH: entry=copy 0=texels:rgba:in:f32:1,2,3,4 1=rwtexels:rgba:out:f32:4 push=u32:4277,4306,4278,4306
// CHECK: copy[1]: 3 2 1 4
// LAUNCH: entry=copy 0=texels:rgba:in:f32:1,2,3,4 1=rwtexels:rgba:out:f32:4 push=u32:4277,4306,4278,4304
// CHECK: copy[1]: 1 2 3 4
kernel void copy(read_only image1d_buffer_t in, write_only image1d_buffer_t out) {
  write_imagef(out, 0, read_imagef(in, 0));
}
