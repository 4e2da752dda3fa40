[[vk::binding(0)]] RWStructuredBuffer<float> inputs;
[[vk::binding(1)]] RWStructuredBuffer<float> results;
[[vk::binding(2)]] RWStructuredBuffer<uint> rounds;

#define INPUTS
#define INPUT(i) inputs[i]
#include "work.inc"

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) { results[id.x] = WORK(id.x, rounds[0]); }
