// Adds 64 numbers that do not fit in 32 bits. `llspv --explain` says which device features that takes.
[[vk::binding(0)]] RWStructuredBuffer<uint64_t> total;
groupshared uint64_t partial;

[numthreads(64, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  if (lane == 0) partial = 0;
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(partial, (uint64_t)lane << 32 | 1);
  GroupMemoryBarrierWithGroupSync();
  if (lane == 0) total[0] = partial;
}
