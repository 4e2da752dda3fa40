#include "llvm/bitcode/bitstream_writer.h"

#include "base/bits.h"

enum { OUTERMOST_ENTRY_WIDTH = 2, MAX_VBR6_BYTES = 10, WORD_BYTES = 4 };

// A copy of the writer's place, with room reserved ahead of it. Being a local, it can stay in registers.
typedef struct WriteCursor {
  unsigned char *next;
  uint64_t bits;
  uint32_t count;
} WriteCursor;

static inline WriteCursor open_cursor(BitWriter *w, size_t room) {
  room += sizeof(uint64_t);
  if (room >= w->bytes.capacity - w->bytes.size) buffer_grow(&w->bytes, room);
  return (WriteCursor){(unsigned char *)w->bytes.data + w->bytes.size, w->pending, w->pending_count};
}

static inline void store_word(unsigned char *to, uint32_t word) {
  to[0] = (unsigned char)word;
  to[1] = (unsigned char)(word >> 8);
  to[2] = (unsigned char)(word >> 16);
  to[3] = (unsigned char)(word >> 24);
}

// All eight bytes are stored, whether or not they are full.
static inline void flush(WriteCursor *c) {
  store_word(c->next, (uint32_t)c->bits);
  store_word(c->next + WORD_BYTES, (uint32_t)(c->bits >> 32));
  c->next += c->count / 8;
  c->bits >>= c->count & ~7U;
  c->count &= 7;
}

static inline void close_cursor(BitWriter *w, WriteCursor *c) {
  flush(c);
  w->bytes.size = (size_t)((char *)c->next - w->bytes.data);
  w->pending = (uint32_t)c->bits;
  w->pending_count = c->count;
}

// The caller must flush before the cursor holds 64 bits.
static inline void put(WriteCursor *c, uint32_t value, uint32_t width) {
  c->bits |= (uint64_t)value << c->count;
  c->count += width;
}

// Whether a number needs a second chunk is hard to predict, so the last two are put without a branch.
static inline void put_vbr6(WriteCursor *c, uint64_t value) {
  for (; value >= 32 * 32; value >>= 5) {
    put(c, (uint32_t)(value & 31) | 32, 6);
    flush(c);
  }
  uint32_t low = (uint32_t)value, has_high = low >= 32;
  put(c, low + (low & ~31U) + (has_high << 5), 6 + 6 * has_high);
}

void bits_put(BitWriter *w, uint32_t value, uint32_t width) {
  WriteCursor c = open_cursor(w, WORD_BYTES);
  put(&c, value, width);
  close_cursor(w, &c);
}

void bits_put_vbr6(BitWriter *w, uint64_t value) {
  WriteCursor c = open_cursor(w, MAX_VBR6_BYTES);
  put_vbr6(&c, value);
  close_cursor(w, &c);
}

void bits_align(BitWriter *w) {
  uint32_t used = (uint32_t)(w->bytes.size % WORD_BYTES) * 8 + w->pending_count;
  if (used) bits_put(w, 0, 32 - used);
}

void bits_put_record(BitWriter *w, uint32_t code, const uint64_t *fields, uint32_t count) {
  WriteCursor c = open_cursor(w, arena_array_size((uint64_t)count + 3, MAX_VBR6_BYTES));
  put(&c, ENTRY_PLAIN_RECORD, ENTRY_WIDTH);
  put_vbr6(&c, code);
  put_vbr6(&c, count);
  // There is room for two fields between flushes.
  if (count % 2) put_vbr6(&c, fields[0]);
  for (uint32_t i = count % 2; i < count; i += 2) {
    flush(&c);
    put_vbr6(&c, fields[i]);
    put_vbr6(&c, fields[i + 1]);
  }
  close_cursor(w, &c);
}

// A byte record's header holds its count in chunks of 6 bits. With each further chunk the code is 2 bits wider, so that
// the header still ends on a byte. After four chunks that repeats, so there are four abbreviations.
enum { BYTE_ABBREVIATION_COUNT = 4 };

static uint32_t byte_record_code_width(uint32_t abbreviation) { return BYTE_RECORD_CODE_WIDTH + 2 * abbreviation; }

// Each number in a definition fits one chunk of its variable-width field, so it is put as a fixed one.
static void describe_field(BitWriter *w, uint32_t encoding, uint32_t width) {
  bits_put(w, encoding << 1, 1 + 3);
  if (width) bits_put(w, width, 5);
}

void bits_allow_byte_records(BitWriter *w, uint32_t block) {
  size_t start = bits_start_block(w, BLOCK_INFO, false);
  bits_put_record(w, INFO_SET_BLOCK, &(uint64_t){block}, 1);
  for (uint32_t i = 0; i < BYTE_ABBREVIATION_COUNT; i++) {
    bits_put(w, ENTRY_ABBREVIATION, ENTRY_WIDTH);
    bits_put(w, 3, 5);
    describe_field(w, ENCODING_FIXED, byte_record_code_width(i));
    describe_field(w, ENCODING_ARRAY, 0);
    describe_field(w, ENCODING_VBR, 8);
  }
  bits_end_block(w, start);
}

unsigned char *store_vbr8(unsigned char *to, uint64_t number) {
  for (; number >= 128; number >>= 7) *to++ = (unsigned char)(number | 128);
  *to = (unsigned char)number;
  return to + 1;
}

// The header needs more room than was left for it, so the fields move.
void byte_record_end_long(BitWriter *w, ByteRecord record, uint32_t code) {
  enum { WIDEST_HEADER = 8 };
  size_t first = w->bytes.size + BYTE_RECORD_HEADER_SIZE, size = (size_t)((char *)record.next - w->bytes.data) - first;
  uint32_t abbreviation = log2_floor(record.count) / 5 % BYTE_ABBREVIATION_COUNT;
  unsigned char header[WIDEST_HEADER + sizeof(uint64_t)];
  WriteCursor c = {header};
  put(&c, ENTRY_FIRST_ABBREVIATED + abbreviation, ENTRY_WIDTH);
  put(&c, code, byte_record_code_width(abbreviation));
  put_vbr6(&c, record.count);
  flush(&c);
  size_t header_size = (size_t)(c.next - header);
  char *start = buffer_extend(&w->bytes, header_size + size);
  memmove(start + header_size, start + BYTE_RECORD_HEADER_SIZE, size);
  memcpy(start, header, header_size);
}

void bits_put_byte_record(BitWriter *w, uint32_t code, const uint64_t *fields, uint32_t count) {
  ByteRecord record = byte_record_start(w, count);
  for (uint32_t i = 0; i < count; i++) byte_record_put(&record, fields[i]);
  byte_record_end(w, record, code);
}

// Defines an abbreviation for the record, then writes the record.
void bits_put_blob_record(BitWriter *w, uint32_t code, const uint64_t *fields, uint32_t count, Str blob) {
  bits_put(w, ENTRY_ABBREVIATION, ENTRY_WIDTH);
  bits_put(w, count + 2, 5);
  bits_put(w, code << 1 | 1, 1 + 8);
  for (uint32_t i = 0; i < count; i++) describe_field(w, ENCODING_VBR, 6);
  describe_field(w, ENCODING_BLOB, 0);

  bits_put(w, ENTRY_FIRST_ABBREVIATED, ENTRY_WIDTH);
  for (uint32_t i = 0; i < count; i++) bits_put_vbr6(w, fields[i]);
  bits_put_vbr6(w, blob.size);
  bits_align(w);
  buffer_str(&w->bytes, blob);
  bits_align(w);
}

size_t bits_start_block(BitWriter *w, uint32_t id, bool is_outermost) {
  bits_put(w, ENTRY_BLOCK, is_outermost ? OUTERMOST_ENTRY_WIDTH : ENTRY_WIDTH);
  bits_put(w, id, 8);
  bits_put(w, ENTRY_WIDTH, 4);
  bits_align(w);
  bits_put(w, 0, 32);
  return w->bytes.size;
}

static void end_contents(BitWriter *w) {
  bits_put(w, ENTRY_END_BLOCK, ENTRY_WIDTH);
  bits_align(w);
}

static void set_block_size(BitWriter *w, size_t start, size_t bytes) {
  store_word((unsigned char *)w->bytes.data + start - WORD_BYTES, (uint32_t)(bytes / WORD_BYTES));
}

void bits_end_block(BitWriter *w, size_t start) {
  end_contents(w);
  set_block_size(w, start, w->bytes.size - start);
}

void bits_end_split_block(BitWriter *w, size_t start, BitWriter *last_part) {
  end_contents(last_part);
  size_t last_size = last_part->bytes.size;
  set_block_size(w, start, w->bytes.size - start + last_size);
  buffer_extend(&last_part->bytes, w->bytes.size);
  memmove(last_part->bytes.data + w->bytes.size, last_part->bytes.data, last_size);
  memcpy(last_part->bytes.data, w->bytes.data, w->bytes.size);
}

void bits_append(BitWriter *w, const BitWriter *more) {
  if (w->pending_count == 0) {
    buffer_str(&w->bytes, (Str){more->bytes.data, more->bytes.size});
  } else {
    for (size_t i = 0; i < more->bytes.size; i++) bits_put(w, (unsigned char)more->bytes.data[i], 8);
  }
  bits_put(w, more->pending, more->pending_count);
}

void bits_put_block(BitWriter *w, uint32_t id, const BitWriter *contents) {
  if (contents->bytes.size == 0 && contents->pending_count == 0) return;
  size_t start = bits_start_block(w, id, false);
  bits_append(w, contents);
  bits_end_block(w, start);
}
