// A byte offset in normal form: a constant plus a sum of index * stride. It is never computed as a whole unless it
// must be, so the indices that a front end wrote come out again in the access chain.
//
// Where a builder may be NULL, the function then works out everything but the values. Planning relies on that
// to take the same decisions as lowering.
#ifndef LLSPV_VULKAN_MEMORY_OFFSET_H
#define LLSPV_VULKAN_MEMORY_OFFSET_H

#include "ir/builder.h"
#include "ir/known_bits.h"

enum { OFFSET_TERMS = 3 };

typedef struct Term {
  Value *index; // an i32
  int64_t stride;
  uint32_t max; // the index is proved to be from 0 to this, unless it is UNBOUNDED
} Term;

typedef struct Offset {
  int64_t constant;
  uint32_t count;
  bool wraps; // the sum may be wrong by a multiple of 4 GiB
  Term terms[OFFSET_TERMS];
} Offset;

// Never negative.
int64_t stride_gcd(int64_t a, int64_t b);
// What is left of a stride where sums wrap: the power of two in it.
static inline int64_t wrapping_stride(int64_t stride) { return stride ? stride_gcd(stride, (int64_t)1 << 31) : 0; }
static inline int64_t floor_div(int64_t a, int64_t b) { return a / b - (a % b < 0); }
static inline int64_t floor_mod(int64_t a, int64_t b) { return a - floor_div(a, b) * b; }

void offset_add_constant(Offset *offset, uint64_t bytes);
// The builder may be NULL.
void offset_add_term(Builder *b, Offset *offset, Term term);
// `index` is any integer. The builder may be NULL if it is a constant.
void offset_add_index(Builder *b, Offset *offset, Value *index, uint64_t stride, bool is_signed);

static inline Offset offset_plus(Offset offset, uint64_t bytes) {
  offset_add_constant(&offset, bytes);
  return offset;
}

static inline bool offset_is_zero(const Offset *offset) { return offset->constant == 0 && offset->count == 0; }
// What the variable part is a multiple of; 0 if there is none.
int64_t offset_step(const Offset *offset);
// False if an index is unbounded.
bool offset_bounds(const Offset *offset, int64_t *lowest, int64_t *highest);
// The offset divided by a divisor of its step, rounded down. The builder may be NULL.
Value *offset_in_units(Builder *b, const Offset *offset, int64_t unit);
// Brings it below 4 GiB, where the offset of any access is. The builder may be NULL.
void offset_unwrap(Builder *b, Offset *offset);
// Takes it as given that the offset is a multiple of a power of two. The builder may be NULL.
void offset_assume_aligned(Builder *b, Offset *offset, uint64_t alignment);

// Any integer as an i32.
Value *build_word_index(Builder *b, Value *index, bool is_signed);

#endif
