// A small kernel that takes four functions from a library.
kernel void maths(global float4 *out, global const float *in) {
  size_t i = get_global_id(0);
  float x = in[i];
  out[i] = (float4)(sin(x), exp(x), log(x), pow(x, 2.5f));
}
