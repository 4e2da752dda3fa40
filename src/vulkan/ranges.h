// The values that a function's 64-bit integers can take, where those are few enough for a word to tell them apart.
#ifndef LLSPV_VULKAN_RANGES_H
#define LLSPV_VULKAN_RANGES_H

#include "ir/cfg.h"

// Of a signed number, with both ends.
typedef struct Range {
  int64_t low, high;
} Range;

typedef struct Ranges {
  Module *m;
  Function *fn;
  Range *by_id;
  Cfg cfg;           // once a counter has needed it
  Value **loop_seen; // by block id: the last counter whose loop was found to hold the block
} Ranges;

// In the scratch arena.
Ranges ranges_begin(Module *m, Function *fn);
// Call it on each i64 instruction, in the order of ordered blocks.
void ranges_add(Ranges *ranges, Value *inst);
// For a constant, an argument, or an instruction that was added.
Range range_of(const Ranges *ranges, const Value *v);

static inline bool is_unsigned_word(Range r) { return r.low >= 0 && r.high <= UINT32_MAX; }
static inline bool is_signed_word(Range r) { return r.low >= INT32_MIN && r.high <= INT32_MAX; }
static inline Range range_union(Range a, Range b) {
  return (Range){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

#endif
