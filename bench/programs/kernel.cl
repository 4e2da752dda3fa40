#define INPUTS global const float *inputs,
#define INPUT(i) inputs[i]
#include "work.inc"

kernel void run(global const float *inputs, global float *results, global const uint *rounds) {
  results[get_global_id(0)] = WORK(inputs, get_global_id(0), *rounds);
}
