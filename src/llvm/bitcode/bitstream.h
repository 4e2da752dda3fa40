// Reads LLVM's bitstream container: nested blocks of records, which are rows of numbers. It knows nothing of IR,
// and fails on any malformed stream.
#ifndef LLSPV_LLVM_BITCODE_BITSTREAM_H
#define LLSPV_LLVM_BITCODE_BITSTREAM_H

#include "base/context.h"
#include "llvm/bitcode/codes.h"

typedef struct Abbreviation Abbreviation;
typedef VEC(const Abbreviation *) AbbreviationVec;

// The entry width and the abbreviations that apply inside one block.
typedef struct BitScope {
  uint32_t entry_width;
  const Abbreviation *const *shared; // from the block-info block
  uint32_t shared_count;
  uint32_t first_own; // in the stream's list
} BitScope;

typedef struct Bitstream {
  Context *ctx;
  Arena *arena;
  const unsigned char *bytes;
  size_t size;
  uint64_t position; // in bits
  uint64_t near_end; // from this position on, fewer than eight bytes are left
  BitScope scope;
  AbbreviationVec own, shared[BLOCK_KNOWN_COUNT];

  // The latest record, valid until the next. For a block, `code` is its id.
  uint32_t code;
  uint32_t count;
  uint64_t *fields;
  uint32_t capacity;
  Str blob;
} Bitstream;

typedef enum BitEntry { BIT_END, BIT_BLOCK, BIT_RECORD } BitEntry;

// Starts reading `bytes` just past the magic number.
Bitstream bitstream_open(Arena *arena, Str bytes);
// Another stream over the same bytes, in the scratch arena. It knows the abbreviations that blocks share.
Bitstream bitstream_reopen(Context *ctx, const Bitstream *earlier);
// After BIT_BLOCK, the caller either skips the block or enters it. Block-info blocks are dealt with inside.
BitEntry bitstream_next(Bitstream *s);
// As bitstream_next, but a record whose code has a bit in `codes` may lack the fields after the first `wanted`.
BitEntry bitstream_skim(Bitstream *s, uint64_t codes, uint32_t wanted);
void bitstream_skip_block(Bitstream *s);
// Returns the enclosing scope, to give to bitstream_leave at BIT_END.
BitScope bitstream_enter(Bitstream *s);
void bitstream_leave(Bitstream *s, BitScope outer);
// The current block's abbreviations so far, as a scope in which another stream can read its records again.
BitScope bitstream_save_scope(Bitstream *s);
// Skips name records (a value's number, then its name) while the number is at least `first_unwanted`. This is only a
// shortcut past names that would be dropped, so it may stop sooner.
void bitstream_skip_numbered_from(Bitstream *s, uint64_t first_unwanted);

// A stream over bare numbers, with no blocks or records, to be read with bitstream_read_vbr.
Bitstream bitstream_of_numbers(Context *ctx, Str bytes);
// A number in chunks of `width` bits, outside any record.
uint64_t bitstream_read_vbr(Bitstream *s, uint32_t width);
static inline uint64_t bitstream_bits_left(const Bitstream *s) {
  return s->position < (uint64_t)s->size * 8 ? (uint64_t)s->size * 8 - s->position : 0;
}

#endif
