// Reads the bitstream container. Fields are cut from unaligned 64-bit loads, so the only state is a bit position.
// Past the end the stream reads as zeros, which lets bounds be checked once a record rather than once a field.
#include "llvm/bitcode/bitstream.h"

#include "base/bits.h"

enum { PEEK_BITS = 57, MAX_FIELD_BITS = 32, AFTER_ID_BITS = PEEK_BITS - MAX_FIELD_BITS, MAX_ABBREVIATION_FIELDS = 256 };

// Literals, fixed fields and variable ones share one form, so reading a field does not branch on its encoding.
typedef struct AbbreviationField {
  uint64_t literal;
  uint32_t mask;
  uint32_t continues; // the bit that announces another chunk, if the width is variable
  uint8_t width;
  bool is_char6;
  bool needs_load; // the fields before it may have left too little in the cursor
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

RARELY_CALLED static uint64_t peek_near_end(const Bitstream *s, uint64_t position) {
  uint64_t bits = 0;
  for (uint64_t i = position / 8; i < s->size; i++) bits |= (uint64_t)s->bytes[i] << 8 * (i - position / 8);
  return bits >> position % 8;
}

// At least PEEK_BITS from there on. Compilers turn the shifts into one load.
static ALWAYS_INLINE uint64_t peek(const Bitstream *s, uint64_t position) {
  if (position >= s->near_end) return peek_near_end(s, position);
  const unsigned char *p = s->bytes + position / 8;
  uint64_t bits = (uint64_t)p[0] | (uint64_t)p[1] << 8 | (uint64_t)p[2] << 16 | (uint64_t)p[3] << 24 |
                  (uint64_t)p[4] << 32 | (uint64_t)p[5] << 40 | (uint64_t)p[6] << 48 | (uint64_t)p[7] << 56;
  return bits >> position % 8;
}

// A place in the stream, which the compiler can keep in registers while fields are stored. One load serves several
// fields, so whoever takes bits must know that enough are left of it.
typedef struct ReadCursor {
  uint64_t position;
  uint64_t bits;
} ReadCursor;

static ALWAYS_INLINE ReadCursor cursor_at(const Bitstream *s, uint64_t position) {
  return (ReadCursor){position, peek(s, position)};
}

static ALWAYS_INLINE void advance(ReadCursor *at, uint64_t width) {
  at->position += width;
  at->bits >>= width;
}

// The slow path: reads a field of any encoding at the stream's position.
OUT_OF_LINE static uint64_t read_chunks(Bitstream *s, const AbbreviationField *field) {
  uint64_t value = field->literal, position = s->position, shift = 0, chunk;
  do {
    chunk = peek(s, position) & field->mask;
    position += field->width;
    value |= (chunk & ~(uint64_t)field->continues) << shift;
    shift += field->width - 1U;
  } while ((chunk & field->continues) && shift < 64);
  s->position = position;
  if (chunk & field->continues) fail_stream(s, "a number has over 64 bits");
  return field->is_char6 ? decode_char6(value) : value;
}

// Reads a number of several chunks, and loads the cursor anew. How many is hard to predict, so up to four are gathered
// without a branch.
static ALWAYS_INLINE uint64_t read_several_chunks(Bitstream *s, ReadCursor *at, const AbbreviationField *field) {
  enum { WIDEST_CHUNK = PEEK_BITS / 4 };
  uint32_t width = field->width;
  uint64_t first = peek(s, at->position), second = first >> width, third = second >> width, fourth = third >> width;
  uint64_t has_third = (second & field->continues) != 0, has_fourth = has_third & ((third & field->continues) != 0);
  if (width > WIDEST_CHUNK || (has_fourth & ((fourth & field->continues) != 0))) {
    s->position = at->position;
    uint64_t value = read_chunks(s, field);
    *at = cursor_at(s, s->position);
    return value;
  }
  *at = cursor_at(s, at->position + width * (2 + has_third + has_fourth));
  uint64_t payload = field->continues - 1;
  uint64_t high = (third & payload & (0 - has_third)) | (fourth & payload & (0 - has_fourth)) << (width - 1);
  return (first & payload) | ((second & payload) | high << (width - 1)) << (width - 1);
}

// The cursor must have the field's width left.
static ALWAYS_INLINE uint64_t read_field(Bitstream *s, ReadCursor *at, const AbbreviationField *field) {
  if (at->bits & field->continues)
    return field->width == vbr6.width ? read_several_chunks(s, at, &vbr6) : read_several_chunks(s, at, field);
  uint64_t value = (at->bits & field->mask) + field->literal;
  advance(at, field->width);
  return value;
}

// Reads a number in 6-bit chunks, from a cursor that has two left. Two are as common as one, so both cases are handled
// without a branch.
static ALWAYS_INLINE uint64_t read_vbr6(Bitstream *s, ReadCursor *at) {
  enum { BOTH_CONTINUE = 32 << 6 | 32 };
  if (!(~at->bits & BOTH_CONTINUE)) return read_several_chunks(s, at, &vbr6);
  uint64_t has_second = at->bits >> 5 & 1, value = (at->bits & 31) | (at->bits >> 1 & 31 << 5 & (0 - has_second));
  advance(at, 6 + 6 * has_second);
  return value;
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
  uint64_t bits = peek(s, s->position) & (((uint64_t)1 << width) - 1);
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

// The cursor must have four chunks left.
static ALWAYS_INLINE void read_plain(Bitstream *s, ReadCursor at) {
  enum { FIELDS_A_LOAD = PEEK_BITS / 12 };
  s->code = (uint32_t)read_vbr6(s, &at);
  s->count = 0;
  uint64_t *fields = start_array(s, &at);
  for (size_t i = 0, count = s->count; i < count; i++) {
    if (i % FIELDS_A_LOAD == 0) at = cursor_at(s, at.position);
    fields[i] = read_vbr6(s, &at);
  }
  s->position = at.position;
}

OUT_OF_LINE static void read_array(Bitstream *s, const AbbreviationField *element) {
  ReadCursor at = cursor_at(s, s->position);
  uint64_t *next = start_array(s, &at);
  const uint64_t *end = s->fields + s->count;
  if (element->is_char6)
    for (; next < end; next++, at.position += 6) *next = decode_char6(peek(s, at.position) & 63);
  for (; next < end; next++) {
    at = cursor_at(s, at.position);
    *next = read_field(s, &at, element);
  }
  s->position = at.position;
}

OUT_OF_LINE static void read_blob(Bitstream *s) {
  uint64_t size = read_chunks(s, &vbr6);
  s->position = align_up(s->position, 32);
  if (s->position / 8 > s->size || size > s->size - s->position / 8) fail(s->ctx, "the bitcode is cut short");
  s->blob = (Str){(const char *)s->bytes + s->position / 8, (size_t)size};
  s->position = align_up(s->position + size * 8, 32);
}

// The cursor must have AFTER_ID_BITS left.
static ALWAYS_INLINE void read_abbreviated(Bitstream *s, ReadCursor at, const Abbreviation *abbreviation) {
  const AbbreviationField *field = abbreviation->fields, *end = field + abbreviation->count;
  uint64_t *next = s->fields;
  s->count = abbreviation->count - 1;
  if (abbreviation->is_unusual) {
    s->code = (uint32_t)read_chunks(s, field);
    while (++field < end) *next++ = read_chunks(s, field);
  } else {
    s->code = (uint32_t)field->literal;
    while (++field < end) {
      if (field->needs_load) at = cursor_at(s, at.position);
      *next++ = read_field(s, &at, field);
    }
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
  for (uint32_t bits_left = AFTER_ID_BITS; left > 0 && abbreviation->tail == TAIL_NONE; left--) {
    AbbreviationField field = read_field_description(s, &abbreviation->tail);
    field.needs_load = field.width > bits_left;
    bits_left = (field.needs_load ? PEEK_BITS : bits_left) - field.width;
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
    read_plain(s, cursor_at(s, s->position));
    if (s->code == INFO_SET_BLOCK && s->count > 0)
      list = s->fields[0] < BLOCK_KNOWN_COUNT ? &s->shared[s->fields[0]] : &s->own;
  }
  bitstream_leave(s, outer);
}

BitEntry bitstream_next(Bitstream *s) {
  for (;;) {
    ReadCursor at = cursor_at(s, s->position);
    uint32_t entry = (uint32_t)(at.bits & (((uint64_t)1 << s->scope.entry_width) - 1));
    advance(&at, s->scope.entry_width);
    s->position = at.position;
    if (entry >= ENTRY_FIRST_ABBREVIATED) {
      read_abbreviated(s, at, find_abbreviation(s, entry - ENTRY_FIRST_ABBREVIATED));
    } else if (entry == ENTRY_PLAIN_RECORD) {
      read_plain(s, at);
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
static uint64_t skip_vbr6(const Bitstream *s, uint64_t position, uint64_t count) {
  enum { CHUNKS = PEEK_BITS / 6 };
  const uint64_t each_chunk = 0x001041041041041;
  for (;;) {
    uint64_t ends = ~peek(s, position) >> 5 & each_chunk, end_count = ends * each_chunk >> 6 * (CHUNKS - 1) & 63;
    if (end_count >= count) {
      for (; count; ends >>= 6, position += 6) count -= ends & 1;
      return position;
    }
    count -= end_count;
    position += (uint64_t)6 * CHUNKS;
  }
}

BitEntry bitstream_skim(Bitstream *s, uint64_t codes, uint32_t wanted) {
  uint64_t start = s->position;
  ReadCursor at = cursor_at(s, start);
  if ((at.bits & low_bits_mask(s->scope.entry_width)) != ENTRY_PLAIN_RECORD) return bitstream_next(s);
  advance(&at, s->scope.entry_width);
  uint64_t code = read_vbr6(s, &at), count = read_vbr6(s, &at);
  s->position = start;
  if (code >= 64 || !(codes >> code & 1) || count <= wanted || count > bitstream_bits_left(s)) return bitstream_next(s);
  s->code = (uint32_t)code;
  for (s->count = 0; s->count < wanted; s->count++) {
    at = cursor_at(s, at.position);
    s->fields[s->count] = read_vbr6(s, &at);
  }
  s->position = skip_vbr6(s, at.position, count - wanted);
  if (s->position > (uint64_t)s->size * 8) fail(s->ctx, "the bitcode is cut short");
  return BIT_RECORD;
}

BitScope bitstream_save_scope(Bitstream *s) {
  uint32_t count = s->scope.shared_count + s->own.count - s->scope.first_own;
  const Abbreviation **all = ARENA_ROOM(s->arena, const Abbreviation *, count);
  for (uint32_t i = 0; i < count; i++) all[i] = find_abbreviation(s, i);
  return (BitScope){s->scope.entry_width, all, count};
}

// Whether its records are a number in chunks of 8 bits and then text, as LLVM's names are.
static bool is_numbered_text(const Abbreviation *abbreviation) {
  const AbbreviationField *code = abbreviation->fields, *number = code + 1;
  return abbreviation->count == 2 && abbreviation->tail == TAIL_ARRAY && !abbreviation->element.continues &&
         !code->continues && code->width <= 8 && number->continues == 128;
}

void bitstream_skip_numbered_from(Bitstream *s, uint64_t first_unwanted) {
  enum { MAX_ID_BITS = 4, MORE = 128 };
  uint32_t id_width = s->scope.entry_width;
  if (id_width > MAX_ID_BITS) return;
  // By entry id: the bits before the number, or 0 if the entry is of another kind, and those of a character.
  uint8_t head_widths[1 << MAX_ID_BITS] = {0}, character_widths[1 << MAX_ID_BITS] = {0};
  for (uint32_t i = 0; i < s->scope.shared_count && i + ENTRY_FIRST_ABBREVIATED < COUNT_OF(head_widths); i++) {
    const Abbreviation *abbreviation = s->scope.shared[i];
    if (!is_numbered_text(abbreviation)) continue;
    head_widths[i + ENTRY_FIRST_ABBREVIATED] = (uint8_t)(id_width + abbreviation->fields[0].width);
    character_widths[i + ENTRY_FIRST_ABBREVIATED] = abbreviation->element.width;
  }
  // Names come in no order, so the number's length cannot be predicted. This takes no branch on it.
  uint64_t position = s->position;
  while (position < s->near_end) {
    ReadCursor at = cursor_at(s, position);
    uint64_t id = at.bits & low_bits_mask(id_width);
    advance(&at, head_widths[id]);
    uint64_t has_second = (at.bits & MORE) != 0, has_third = has_second & ((at.bits >> 8 & MORE) != 0);
    uint64_t width = 8 + 8 * (has_second + has_third), chunks = at.bits & (((uint64_t)1 << width) - 1);
    uint64_t number = (chunks & 127) | (chunks >> 1 & 127 << 7) | (chunks >> 2 & 127 << 14);
    advance(&at, width);
    if (!head_widths[id] || number < first_unwanted || chunks >> 16 & MORE || at.bits & vbr6.continues) break;
    position = at.position + vbr6.width + (at.bits & vbr6.mask) * character_widths[id];
  }
  s->position = position;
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
