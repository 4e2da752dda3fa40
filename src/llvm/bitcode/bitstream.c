// Reads the bitstream container. Each field is cut from one unaligned 64-bit load, so the only state is a bit position.
// Past the end the stream reads as zeros, which lets bounds be checked once a record rather than once a field.
#include "llvm/bitcode/bitstream.h"

#include "base/bits.h"

enum { PEEK_BITS = 57, MAX_FIELD_BITS = 32, MAX_ABBREVIATION_FIELDS = 256 };

// Literals, fixed fields and variable ones share one form, so reading a field does not branch on its encoding.
typedef struct AbbreviationField {
  uint64_t literal;
  uint32_t mask;
  uint32_t continues; // the bit that announces another chunk, if the width is variable
  uint8_t width;
  bool is_char6;
} AbbreviationField;

typedef enum Tail { TAIL_NONE, TAIL_ARRAY, TAIL_BLOB } Tail;

struct Abbreviation {
  Tail tail;
  bool is_unusual;           // the code is not a literal, or a character is outside an array
  AbbreviationField element; // of the array
  uint32_t count;
  AbbreviationField fields[]; // the record's code comes first
};

static const AbbreviationField vbr6 = {.mask = 63, .continues = 32, .width = 6};

static _Noreturn void fail_stream(const Bitstream *s, const char *problem) {
  if (s->position > (uint64_t)s->size * 8) fail(s->ctx, "the bitcode is cut short");
  fail(s->ctx, "the bitcode is damaged near byte %llu: %s", (unsigned long long)(s->position / 8), problem);
}

static uint64_t decode_char6(uint64_t code) {
  return (unsigned char)"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"[code];
}

// A copy of the stream's place, which the compiler can keep in registers while fields are stored.
typedef struct ReadCursor {
  const unsigned char *bytes;
  uint64_t position;
  uint64_t near_end;
} ReadCursor;

static inline ReadCursor cursor_of(const Bitstream *s) { return (ReadCursor){s->bytes, s->position, s->near_end}; }

OUT_OF_LINE static uint64_t peek_near_end(const Bitstream *s, uint64_t position) {
  uint64_t bits = 0;
  for (uint64_t i = position / 8; i < s->size; i++) bits |= (uint64_t)s->bytes[i] << 8 * (i - position / 8);
  return bits >> position % 8;
}

// At least the next PEEK_BITS. Compilers turn the shifts into one load.
static ALWAYS_INLINE uint64_t peek(const Bitstream *s, ReadCursor at) {
  if (at.position >= at.near_end) return peek_near_end(s, at.position);
  const unsigned char *p = at.bytes + at.position / 8;
  uint64_t bits = (uint64_t)p[0] | (uint64_t)p[1] << 8 | (uint64_t)p[2] << 16 | (uint64_t)p[3] << 24 |
                  (uint64_t)p[4] << 32 | (uint64_t)p[5] << 40 | (uint64_t)p[6] << 48 | (uint64_t)p[7] << 56;
  return bits >> at.position % 8;
}

// The slow path: reads a field of any encoding at the stream's position.
OUT_OF_LINE static uint64_t read_chunks(Bitstream *s, const AbbreviationField *field) {
  uint64_t value = field->literal, chunk;
  uint32_t shift = 0;
  do {
    if (shift >= 64) fail_stream(s, "a number has over 64 bits");
    chunk = peek(s, cursor_of(s)) & field->mask;
    s->position += field->width;
    value |= (chunk & ~(uint64_t)field->continues) << shift;
    shift += field->width - 1U;
  } while (chunk & field->continues);
  return field->is_char6 ? decode_char6(value) : value;
}

// Reads a number of several chunks, which `bits` starts with. How many is hard to predict, so up to four are gathered
// without a branch.
static ALWAYS_INLINE uint64_t read_several_chunks(Bitstream *s, ReadCursor *at, const AbbreviationField *field,
                                                  uint64_t bits) {
  enum { WIDEST_CHUNK = PEEK_BITS / 4 };
  uint32_t width = field->width;
  uint64_t payload = field->continues - 1, second = bits >> width, third = second >> width, fourth = third >> width;
  uint64_t has_third = (second & field->continues) != 0, has_fourth = has_third & ((third & field->continues) != 0);
  if (width > WIDEST_CHUNK || (has_fourth & ((fourth & field->continues) != 0))) {
    s->position = at->position;
    uint64_t value = read_chunks(s, field);
    at->position = s->position;
    return value;
  }
  at->position += width * (2 + has_third + has_fourth);
  uint64_t high = (third & payload & (0 - has_third)) | (fourth & payload & (0 - has_fourth)) << (width - 1);
  return (bits & payload) | ((second & payload) | high << (width - 1)) << (width - 1);
}

static ALWAYS_INLINE uint64_t read_field(Bitstream *s, ReadCursor *at, const AbbreviationField *field) {
  uint64_t bits = peek(s, *at);
  if (bits & field->continues)
    return field->width == vbr6.width ? read_several_chunks(s, at, &vbr6, bits)
                                      : read_several_chunks(s, at, field, bits);
  at->position += field->width;
  return (bits & field->mask) + field->literal;
}

// Reads a number in 6-bit chunks. Two chunks are as common as one, so both cases are handled without a branch.
static ALWAYS_INLINE uint64_t read_vbr6(Bitstream *s, ReadCursor *at) {
  uint64_t bits = peek(s, *at), has_second = bits >> 5 & 1;
  if (has_second & bits >> 11) return read_several_chunks(s, at, &vbr6, bits);
  at->position += 6 + 6 * has_second;
  return (bits & 31) | (bits >> 1 & 31 << 5) * has_second;
}

static AbbreviationField fixed_field(uint32_t width) {
  return (AbbreviationField){.mask = (uint32_t)low_bits_mask(width), .width = (uint8_t)width};
}

static AbbreviationField vbr_field(uint32_t width) {
  AbbreviationField field = fixed_field(width);
  field.continues = field.mask - field.mask / 2;
  return field;
}

static inline uint32_t read_fixed(Bitstream *s, uint32_t width) {
  uint64_t bits = peek(s, cursor_of(s)) & (((uint64_t)1 << width) - 1);
  s->position += width;
  return (uint32_t)bits;
}

uint64_t bitstream_read_vbr(Bitstream *s, uint32_t width) {
  AbbreviationField field = vbr_field(width);
  return read_chunks(s, &field);
}

// Records.

// Reads an array's length, and returns the place for its elements, which `count` then includes.
static ALWAYS_INLINE uint64_t *start_array(Bitstream *s, ReadCursor *at) {
  uint64_t length = read_vbr6(s, at);
  if (length > s->capacity - s->count) {
    if (length > bitstream_bits_left(s)) fail(s->ctx, "the bitcode is cut short");
    s->fields = vec_grow(s->arena, s->fields, &s->capacity, s->count + length, sizeof *s->fields);
  }
  s->count += (uint32_t)length;
  return s->fields + s->count - length;
}

static ALWAYS_INLINE void read_plain(Bitstream *s) {
  ReadCursor at = cursor_of(s);
  s->code = (uint32_t)read_vbr6(s, &at);
  s->count = 0;
  uint64_t *next = start_array(s, &at);
  for (const uint64_t *end = s->fields + s->count; next < end; next++) *next = read_vbr6(s, &at);
  s->position = at.position;
}

OUT_OF_LINE static void read_array(Bitstream *s, const AbbreviationField *element) {
  ReadCursor at = cursor_of(s);
  uint64_t *next = start_array(s, &at);
  const uint64_t *end = s->fields + s->count;
  if (element->is_char6)
    for (; next < end; next++, at.position += 6) *next = decode_char6(peek(s, at) & 63);
  for (; next < end; next++) *next = read_field(s, &at, element);
  s->position = at.position;
}

OUT_OF_LINE static void read_blob(Bitstream *s) {
  uint64_t size = read_chunks(s, &vbr6);
  s->position = align_up(s->position, 32);
  if (s->position / 8 > s->size || size > s->size - s->position / 8) fail(s->ctx, "the bitcode is cut short");
  s->blob = (Str){(const char *)s->bytes + s->position / 8, (size_t)size};
  s->position = align_up(s->position + size * 8, 32);
}

static inline void read_abbreviated(Bitstream *s, const Abbreviation *abbreviation) {
  const AbbreviationField *field = abbreviation->fields, *end = field + abbreviation->count;
  uint64_t *next = s->fields;
  s->count = abbreviation->count - 1;
  if (abbreviation->is_unusual) {
    s->code = (uint32_t)read_chunks(s, field);
    while (++field < end) *next++ = read_chunks(s, field);
  } else {
    ReadCursor at = cursor_of(s);
    s->code = (uint32_t)field->literal;
    while (++field < end) *next++ = read_field(s, &at, field);
    s->position = at.position;
  }
  if (abbreviation->tail == TAIL_NONE) return;
  if (abbreviation->tail == TAIL_BLOB)
    read_blob(s);
  else
    read_array(s, &abbreviation->element);
}

// Abbreviations.

// Reads the description of a field. An array or a blob is reported through `tail` instead.
static AbbreviationField read_field_description(Bitstream *s, Tail *tail) {
  if (read_fixed(s, 1)) return (AbbreviationField){.literal = bitstream_read_vbr(s, 8)};
  uint32_t encoding = read_fixed(s, 3);
  switch (encoding) {
  case ENCODING_FIXED:
  case ENCODING_VBR: {
    uint64_t width = bitstream_read_vbr(s, 5);
    if (width > MAX_FIELD_BITS || (encoding == ENCODING_VBR && width == 1)) fail_stream(s, "a field has a bad width");
    return encoding == ENCODING_VBR ? vbr_field((uint32_t)width) : fixed_field((uint32_t)width);
  }
  case ENCODING_CHAR6: return (AbbreviationField){.mask = 63, .width = 6, .is_char6 = true};
  case ENCODING_ARRAY: *tail = TAIL_ARRAY; return (AbbreviationField){0};
  case ENCODING_BLOB: *tail = TAIL_BLOB; return (AbbreviationField){0};
  default: fail_stream(s, "a field has an unknown encoding");
  }
}

OUT_OF_LINE static void read_abbreviation(Bitstream *s, AbbreviationVec *list) {
  uint64_t left = bitstream_read_vbr(s, 5);
  if (left > MAX_ABBREVIATION_FIELDS) fail_stream(s, "an abbreviation is too long");
  Abbreviation *abbreviation = arena_alloc(s->arena, sizeof *abbreviation + (size_t)left * sizeof(AbbreviationField));
  for (; left > 0 && abbreviation->tail == TAIL_NONE; left--) {
    AbbreviationField field = read_field_description(s, &abbreviation->tail);
    abbreviation->is_unusual |= field.is_char6 || (abbreviation->count == 0 && field.width);
    if (abbreviation->tail == TAIL_NONE) abbreviation->fields[abbreviation->count++] = field;
  }
  bool is_array = abbreviation->tail == TAIL_ARRAY;
  if (abbreviation->count == 0 || left != (is_array ? 1 : 0)) fail_stream(s, "an abbreviation is malformed");
  if (is_array) {
    abbreviation->element = read_field_description(s, &abbreviation->tail);
    if (abbreviation->element.width == 0) fail_stream(s, "an array's elements have no width");
  }
  VEC_PUSH(s->arena, list, abbreviation);
}

static inline const Abbreviation *find_abbreviation(const Bitstream *s, uint32_t index) {
  if (index < s->scope.shared_count) return s->scope.shared[index];
  index -= s->scope.shared_count;
  if (index >= s->own.count - s->scope.first_own) fail_stream(s, "an abbreviation is not defined");
  return s->own.items[s->scope.first_own + index];
}

// Blocks.

// Reads the rest of a block's header. Returns the position of the block's end.
static uint64_t read_block_header(Bitstream *s, uint32_t *entry_width) {
  uint64_t width = bitstream_read_vbr(s, 4);
  s->position = align_up(s->position, 32);
  uint64_t size = (uint64_t)read_fixed(s, 32) * 32;
  if (width < 2 || width > MAX_FIELD_BITS) fail_stream(s, "a block's entries have a bad width");
  if (size > bitstream_bits_left(s)) fail(s->ctx, "the bitcode is cut short");
  *entry_width = (uint32_t)width;
  return s->position + size;
}

void bitstream_skip_block(Bitstream *s) {
  uint32_t entry_width;
  s->position = read_block_header(s, &entry_width);
}

BitScope bitstream_enter(Bitstream *s) {
  BitScope outer = s->scope;
  s->scope = (BitScope){.first_own = s->own.count};
  if (s->code < BLOCK_KNOWN_COUNT) {
    s->scope.shared = s->shared[s->code].items;
    s->scope.shared_count = s->shared[s->code].count;
  }
  read_block_header(s, &s->scope.entry_width);
  return outer;
}

void bitstream_leave(Bitstream *s, BitScope outer) {
  s->position = align_up(s->position, 32);
  s->own.count = s->scope.first_own;
  s->scope = outer;
}

// Reads a block-info block, which defines abbreviations for other kinds of block. It starts new lists rather than
// overwriting the old ones, which blocks that are still open may be using.
OUT_OF_LINE static void read_block_info(Bitstream *s) {
  memset(s->shared, 0, sizeof s->shared);
  BitScope outer = bitstream_enter(s);
  AbbreviationVec *list = &s->own;
  for (uint32_t entry; (entry = read_fixed(s, s->scope.entry_width)) != ENTRY_END_BLOCK;) {
    if (entry == ENTRY_ABBREVIATION) {
      read_abbreviation(s, list);
      continue;
    }
    if (entry != ENTRY_PLAIN_RECORD) fail_stream(s, "the block-info block is malformed");
    read_plain(s);
    if (s->code == INFO_SET_BLOCK && s->count > 0)
      list = s->fields[0] < BLOCK_KNOWN_COUNT ? &s->shared[s->fields[0]] : &s->own;
  }
  bitstream_leave(s, outer);
}

BitEntry bitstream_next(Bitstream *s) {
  for (;;) {
    uint32_t entry = read_fixed(s, s->scope.entry_width);
    if (entry >= ENTRY_FIRST_ABBREVIATED) {
      read_abbreviated(s, find_abbreviation(s, entry - ENTRY_FIRST_ABBREVIATED));
    } else if (entry == ENTRY_PLAIN_RECORD) {
      read_plain(s);
    } else if (entry == ENTRY_ABBREVIATION) {
      read_abbreviation(s, &s->own);
      continue;
    } else if (entry == ENTRY_BLOCK) {
      s->code = (uint32_t)min_u64(bitstream_read_vbr(s, 8), UINT32_MAX);
      if (s->code != BLOCK_INFO) return BIT_BLOCK;
      read_block_info(s);
      continue;
    }
    if (s->position > (uint64_t)s->size * 8) fail(s->ctx, "the bitcode is cut short");
    return entry == ENTRY_END_BLOCK ? BIT_END : BIT_RECORD;
  }
}

// Each number ends with a chunk whose top bit is clear. A multiplication counts those in nine chunks at once.
static void skip_vbr6(Bitstream *s, uint64_t count) {
  enum { CHUNKS = PEEK_BITS / 6 };
  const uint64_t each_chunk = 0x001041041041041;
  ReadCursor at = cursor_of(s);
  for (;;) {
    uint64_t ends = ~peek(s, at) >> 5 & each_chunk, end_count = ends * each_chunk >> 6 * (CHUNKS - 1) & 63;
    if (end_count >= count) {
      for (; count; ends >>= 6, at.position += 6) count -= ends & 1;
      break;
    }
    count -= end_count;
    at.position += (uint64_t)6 * CHUNKS;
  }
  s->position = at.position;
}

BitEntry bitstream_skim(Bitstream *s, uint64_t codes, uint32_t wanted) {
  ReadCursor at = cursor_of(s);
  uint64_t start = at.position;
  if ((peek(s, at) & low_bits_mask(s->scope.entry_width)) != ENTRY_PLAIN_RECORD) return bitstream_next(s);
  at.position += s->scope.entry_width;
  uint64_t code = read_vbr6(s, &at), count = read_vbr6(s, &at);
  s->position = start;
  if (code >= 64 || !(codes >> code & 1) || count <= wanted || count > bitstream_bits_left(s)) return bitstream_next(s);
  s->code = (uint32_t)code;
  for (s->count = 0; s->count < wanted; s->count++) s->fields[s->count] = read_vbr6(s, &at);
  s->position = at.position;
  skip_vbr6(s, count - wanted);
  if (s->position > (uint64_t)s->size * 8) fail(s->ctx, "the bitcode is cut short");
  return BIT_RECORD;
}

BitScope bitstream_save_scope(Bitstream *s) {
  uint32_t count = s->scope.shared_count + s->own.count - s->scope.first_own;
  const Abbreviation **all = ARENA_ROOM(s->arena, const Abbreviation *, count);
  for (uint32_t i = 0; i < count; i++) all[i] = find_abbreviation(s, i);
  return (BitScope){s->scope.entry_width, all, count};
}

static bool is_numbered_text(const Abbreviation *abbreviation) {
  return abbreviation->count == 2 && abbreviation->tail == TAIL_ARRAY && !abbreviation->element.continues &&
         !abbreviation->fields[0].continues && !abbreviation->fields[1].is_char6;
}

void bitstream_skip_numbered_from(Bitstream *s, uint64_t first_unwanted) {
  uint64_t entry_mask = low_bits_mask(s->scope.entry_width), start = s->position;
  for (ReadCursor at = cursor_of(s); at.position < at.near_end; start = at.position) {
    uint64_t index = (peek(s, at) & entry_mask) - ENTRY_FIRST_ABBREVIATED;
    if (index >= s->scope.shared_count || !is_numbered_text(s->scope.shared[index])) break;
    const Abbreviation *abbreviation = s->scope.shared[index];
    at.position += s->scope.entry_width + abbreviation->fields[0].width;
    if (read_field(s, &at, &abbreviation->fields[1]) < first_unwanted) break;
    uint64_t length = read_vbr6(s, &at);
    if (length > s->near_end) break;
    at.position += length * abbreviation->element.width;
  }
  s->position = start;
}

Bitstream bitstream_of_numbers(Context *ctx, Str bytes) {
  return (Bitstream){.ctx = ctx,
                     .bytes = (const unsigned char *)bytes.data,
                     .size = bytes.size,
                     .near_end = bytes.size < 8 ? 0 : ((uint64_t)bytes.size - 7) * 8};
}

Bitstream bitstream_open(Arena *arena, Str bytes) {
  Bitstream s = bitstream_of_numbers(arena->ctx, bytes);
  s.arena = arena;
  s.position = 32;
  s.scope.entry_width = 2;
  s.fields = vec_grow(arena, NULL, &s.capacity, MAX_ABBREVIATION_FIELDS, sizeof *s.fields);
  return s;
}

Bitstream bitstream_reopen(Context *ctx, const Bitstream *earlier) {
  Bitstream s = bitstream_open(&ctx->scratch, (Str){(const char *)earlier->bytes, earlier->size});
  memcpy(s.shared, earlier->shared, sizeof s.shared);
  return s;
}
