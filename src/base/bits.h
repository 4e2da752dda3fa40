// Integer helpers.
#ifndef LLSPV_BASE_BITS_H
#define LLSPV_BASE_BITS_H

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t min_u64(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t max_u64(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline bool is_power_of_two(uint64_t n) { return n != 0 && (n & (n - 1)) == 0; }
static inline uint64_t low_bits_mask(uint32_t bits) { return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1; }

// `alignment` is a power of two.
static inline uint64_t align_up(uint64_t n, uint64_t alignment) { return (n + alignment - 1) & ~(alignment - 1); }

static inline uint32_t log2_floor(uint64_t n) {
  uint32_t log = 0;
  while (n >>= 1) log++;
  return log;
}

static inline uint64_t power_of_two_at_least(uint64_t n) { return n <= 1 ? 1 : (uint64_t)2 << log2_floor(n - 1); }

static inline int64_t sign_extend(uint64_t value, uint32_t bits) {
  if (bits >= 64) return (int64_t)value;
  uint64_t sign = (uint64_t)1 << (bits - 1);
  return (int64_t)(((value & low_bits_mask(bits)) ^ sign) - sign);
}

// It cannot tell (a, b) from (b, a). Where a hash stands for its key, start with two numbers that share no bits.
static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 32);
}

#endif
