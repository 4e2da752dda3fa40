// Writes LLVM's bitstream container. A block's contents start on a word boundary, so they can be written apart, in
// any order, and put together afterwards.
#ifndef LLSPV_LLVM_BITCODE_BITSTREAM_WRITER_H
#define LLSPV_LLVM_BITCODE_BITSTREAM_WRITER_H

#include "base/buffer.h"
#include "llvm/bitcode/codes.h"

// `BitWriter bits = {.bytes.arena = arena};` is empty.
typedef struct BitWriter {
  Buffer bytes;
  uint32_t pending, pending_count; // less than a byte
} BitWriter;

void bits_put(BitWriter *w, uint32_t value, uint32_t width);
void bits_put_vbr6(BitWriter *w, uint64_t value);
void bits_align(BitWriter *w);

void bits_put_record(BitWriter *w, uint32_t code, const uint64_t *fields, uint32_t count);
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

// A byte record is the quickest kind to write, since it starts and ends on a byte, and so does each field. It is an
// abbreviated record: a code, and an array of numbers in chunks of 8 bits. The block must hold no plain records.
//
//   ByteRecord record = byte_record_start(w, 2);
//   byte_record_put(&record, x);
//   byte_record_end(w, record, code);
typedef struct ByteRecord {
  unsigned char *next;
  uint32_t count;
} ByteRecord;

enum { ENTRY_WIDTH = 3, BYTE_RECORD_CODE_WIDTH = 7, BYTE_RECORD_HEADER_SIZE = 2, MAX_VBR8_BYTES = 10 };

// Defines the abbreviations for a kind of block. Call it before any such block.
void bits_allow_byte_records(BitWriter *w, uint32_t block);
unsigned char *store_vbr8(unsigned char *to, uint64_t number);
void byte_record_end_long(BitWriter *w, ByteRecord record, uint32_t code);

static inline ByteRecord byte_record_start(BitWriter *w, uint64_t most_fields) {
  uint64_t room = (most_fields + 1) * MAX_VBR8_BYTES;
  if (room >= w->bytes.capacity - w->bytes.size) buffer_grow(&w->bytes, arena_array_size(room, 1));
  return (ByteRecord){(unsigned char *)w->bytes.data + w->bytes.size + BYTE_RECORD_HEADER_SIZE};
}

// For a field that is known to be under 128.
static ALWAYS_INLINE void byte_record_put_small(ByteRecord *record, uint32_t field) {
  *record->next++ = (unsigned char)field;
  record->count++;
}

// Whether a number needs a second chunk is hard to predict, so two are stored without a branch.
static ALWAYS_INLINE void byte_record_put(ByteRecord *record, uint64_t field) {
  record->count++;
  if (field >= 128 * 128) {
    record->next = store_vbr8(record->next, field);
    return;
  }
  uint32_t has_second = field >= 128, chunks = (uint32_t)(field + (field & 127 << 7)) + (has_second << 7);
  record->next[0] = (unsigned char)chunks;
  record->next[1] = (unsigned char)(chunks >> 8);
  record->next += 1 + has_second;
}

static ALWAYS_INLINE void byte_record_end(BitWriter *w, ByteRecord record, uint32_t code) {
  if (record.count >= 32) {
    byte_record_end_long(w, record, code);
    return;
  }
  unsigned char *data = (unsigned char *)w->bytes.data, *start = data + w->bytes.size;
  uint32_t header = ENTRY_FIRST_ABBREVIATED | (code | record.count << BYTE_RECORD_CODE_WIDTH) << ENTRY_WIDTH;
  w->bytes.size = (size_t)(record.next - data);
  start[0] = (unsigned char)header;
  start[1] = (unsigned char)(header >> 8);
}

void bits_put_byte_record(BitWriter *w, uint32_t code, const uint64_t *fields, uint32_t count);

#endif
