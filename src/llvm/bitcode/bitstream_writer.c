#include "llvm/bitcode/bitstream_writer.h"

#include "llvm/bitcode/codes.h"

enum { OUTERMOST_ENTRY_WIDTH = 2, ENTRY_WIDTH = 3, MAX_VBR6_WORDS = 4 };

// The caller has reserved the room. The last word is stored whether or not it is full, which saves a branch.
static inline void put(BitWriter *w, uint32_t value, uint32_t width) {
  w->pending |= (uint64_t)value << w->pending_count;
  w->pending_count += width;
  uint32_t full_bits = w->pending_count & 32;
  w->words.items[w->words.count] = (uint32_t)w->pending;
  w->words.count += full_bits / 32;
  w->pending >>= full_bits;
  w->pending_count -= full_bits;
}

// Whether a number needs a second chunk is hard to predict, so the last two are put without a branch.
static inline void put_vbr6(BitWriter *w, uint64_t value) {
  for (; value >= 32 * 32; value >>= 5) put(w, (uint32_t)(value & 31) | 32, 6);
  uint32_t high = (uint32_t)value >> 5, has_high = high != 0;
  put(w, ((uint32_t)value & 31) | has_high << 5 | high << 6, 6 + 6 * has_high);
}

void bits_put(BitWriter *w, uint32_t value, uint32_t width) {
  VEC_RESERVE(w->arena, &w->words, 1);
  put(w, value, width);
}

void bits_put_vbr6(BitWriter *w, uint64_t value) {
  VEC_RESERVE(w->arena, &w->words, MAX_VBR6_WORDS);
  put_vbr6(w, value);
}

void bits_align(BitWriter *w) {
  if (w->pending_count) bits_put(w, 0, 32 - w->pending_count);
}

void bits_put_record(BitWriter *w, uint32_t code, const uint64_t *fields, uint32_t count) {
  VEC_RESERVE(w->arena, &w->words, ((uint64_t)count + 3) * MAX_VBR6_WORDS);
  BitWriter local = *w; // which the compiler can keep in registers
  put(&local, ENTRY_PLAIN_RECORD, ENTRY_WIDTH);
  put_vbr6(&local, code);
  put_vbr6(&local, count);
  for (uint32_t i = 0; i < count; i++) put_vbr6(&local, fields[i]);
  *w = local;
}

// Each number in the abbreviation is small enough for one chunk.
void bits_put_blob_record(BitWriter *w, uint32_t code, const uint64_t *fields, uint32_t count, Str blob) {
  bits_put(w, ENTRY_ABBREVIATION, ENTRY_WIDTH);
  bits_put(w, count + 2, 5);
  bits_put(w, code << 1 | 1, 1 + 8);
  for (uint32_t i = 0; i < count; i++) bits_put(w, 6 << 4 | ENCODING_VBR << 1, 1 + 3 + 5);
  bits_put(w, ENCODING_BLOB << 1, 1 + 3);

  bits_put(w, ENTRY_FIRST_ABBREVIATED, ENTRY_WIDTH);
  for (uint32_t i = 0; i < count; i++) bits_put_vbr6(w, fields[i]);
  bits_put_vbr6(w, blob.size);
  bits_align(w);
  for (size_t i = 0; i < blob.size; i++) bits_put(w, (unsigned char)blob.data[i], 8);
  bits_align(w);
}

uint32_t bits_start_block(BitWriter *w, uint32_t id, bool is_outermost) {
  bits_put(w, ENTRY_BLOCK, is_outermost ? OUTERMOST_ENTRY_WIDTH : ENTRY_WIDTH);
  bits_put(w, id, 8);
  bits_put(w, ENTRY_WIDTH, 4);
  bits_align(w);
  bits_put(w, 0, 32);
  return w->words.count;
}

void bits_end_block(BitWriter *w, uint32_t start) {
  bits_put(w, ENTRY_END_BLOCK, ENTRY_WIDTH);
  bits_align(w);
  w->words.items[start - 1] = w->words.count - start;
}

void bits_end_split_block(BitWriter *w, uint32_t start, BitWriter *last_part) {
  bits_put(last_part, ENTRY_END_BLOCK, ENTRY_WIDTH);
  bits_align(last_part);
  w->words.items[start - 1] = w->words.count - start + last_part->words.count;
}

void bits_append(BitWriter *w, const BitWriter *more) {
  VEC_RESERVE(w->arena, &w->words, (uint64_t)more->words.count + 1);
  for (uint32_t i = 0; i < more->words.count; i++) put(w, more->words.items[i], 32);
  put(w, (uint32_t)more->pending, more->pending_count);
}

void bits_put_block(BitWriter *w, uint32_t id, const BitWriter *contents) {
  if (contents->words.count == 0 && contents->pending_count == 0) return;
  uint32_t start = bits_start_block(w, id, false);
  bits_append(w, contents);
  bits_end_block(w, start);
}

void bits_finish(BitWriter *w, Buffer *out) {
  bits_align(w);
  unsigned char *bytes = (unsigned char *)buffer_extend(out, (size_t)w->words.count * 4);
  for (uint32_t i = 0; i < w->words.count; i++, bytes += 4) {
    uint32_t word = w->words.items[i];
    bytes[0] = (unsigned char)word;
    bytes[1] = (unsigned char)(word >> 8);
    bytes[2] = (unsigned char)(word >> 16);
    bytes[3] = (unsigned char)(word >> 24);
  }
}
