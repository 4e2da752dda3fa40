// Writes LLVM's bitstream container. A block's contents start on a word boundary, so they can be written apart, in
// any order, and put together afterwards.
#ifndef LLSPV_LLVM_BITCODE_BITSTREAM_WRITER_H
#define LLSPV_LLVM_BITCODE_BITSTREAM_WRITER_H

#include "base/buffer.h"

// `BitWriter bits = {.bytes.arena = arena};` is empty.
typedef struct BitWriter {
  Buffer bytes;
  uint32_t pending, pending_count; // less than a byte
} BitWriter;

void bits_put(BitWriter *w, uint32_t value, uint32_t width);
void bits_put_vbr6(BitWriter *w, uint64_t value);
void bits_align(BitWriter *w);

void bits_put_record(BitWriter *w, uint32_t code, const uint64_t *fields, uint32_t count);
// A packed record gives all its fields one width, which is quicker to write. It uses abbreviations, which the first
// function defines for a kind of block. Call that before any such block.
void bits_put_packed_abbreviations(BitWriter *w, uint32_t block);
void bits_put_packed_record(BitWriter *w, uint32_t code, const uint64_t *fields, uint32_t count);
// Only one for each block, since it defines the block's first abbreviation.
void bits_put_blob_record(BitWriter *w, uint32_t code, const uint64_t *fields, uint32_t count, Str blob);

// Returns what bits_end_block needs. The file's outermost blocks start with shorter codes.
size_t bits_start_block(BitWriter *w, uint32_t id, bool is_outermost);
void bits_end_block(BitWriter *w, size_t start);
// Ends a block that starts in `w` and continues in `last_part`, and moves all of `w` to the front of `last_part`.
// `w` must end on a word boundary.
void bits_end_split_block(BitWriter *w, size_t start, BitWriter *last_part);
// Adds the plain records that another writer holds.
void bits_append(BitWriter *w, const BitWriter *more);
// Writes `contents` as a whole block. If it is empty, nothing is written.
void bits_put_block(BitWriter *w, uint32_t id, const BitWriter *contents);

#endif
