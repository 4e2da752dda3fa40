#include "llvm/text/lexer.h"

#include "base/context.h"
#include "base/floats.h"

#include <assert.h>

enum { MAX_SMALL_DIGITS = 18, MAX_QUOTED_IN_MESSAGE = 40 };

// What each ASCII character can be: 'z' a digit, 'n' any other part of a name, '*' a token by itself, '_' a space.
// Other bytes are parts of names: LLVM wants them quoted, but people do not always do so.
static const char character_classes[256 + 1] = "_........_____.................."
                                               "_...n...***.*nn.zzzzzzzzzz..***."
                                               ".nnnnnnnnnnnnnnnnnnnnnnnnnn*.*.n"
                                               ".nnnnnnnnnnnnnnnnnnnnnnnnnn***.."
                                               "nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn"
                                               "nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn"
                                               "nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn"
                                               "nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn";

static inline char class_of(char c) { return character_classes[(unsigned char)c]; }
static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_name_part(char c) { return class_of(c) >= 'n'; }
static inline Str span(const char *first, const char *end) { return (Str){first, (size_t)(end - first)}; }

// Eight bytes at a time, as a number whose lowest byte is the first.
static const uint64_t each_byte = 0x0101010101010101U;

static inline uint64_t load_eight(const char *text) {
  const unsigned char *b = (const unsigned char *)text;
  return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 | (uint64_t)b[4] << 32 |
         (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
}

// Covers the bytes before the first that is less than `limit`, an ASCII character.
static inline uint64_t mask_until_below(uint64_t bytes, char limit) {
  uint64_t is_below = (bytes - each_byte * (uint64_t)limit) & ~bytes & each_byte << 7;
  return ((is_below & (0 - is_below)) >> 7) - 1;
}

static inline size_t count_bytes(uint64_t mask, uint64_t other_mask) {
  return (size_t)(((mask & each_byte) + (other_mask & each_byte)) * each_byte >> 56);
}

// These three need no bounds check: lexer_start makes sure that the input ends in a line feed.
static inline const char *skip_name(const char *p) {
  while (is_name_part(*p)) p++;
  return p;
}

static inline const char *scan_digits(const char *p, uint64_t *number) {
  uint64_t n = 0;
  for (; is_digit(*p); p++) n = n * 10 + (uint64_t)(*p - '0');
  *number = n;
  return p;
}

static const char *skip_line(const Lexer *lexer, const char *p) {
  while (lexer->end - p > 8 && mask_until_below(load_eight(p), ' ') == UINT64_MAX) p += 8;
  while (*p != '\n' && *p != '\r') p++;
  return p;
}

static const char *skip_block_comment(const Lexer *lexer, const char *start) {
  for (const char *p = start + 2; p < lexer->end; p++)
    if (*p == '*' && p[1] == '/') return p + 2;
  fail_at(lexer->ctx, lexer_position_of(lexer, start), "this comment has no end");
}

static const char *closing_quote(const Lexer *lexer, const char *quote) {
  const char *closing = memchr(quote + 1, '"', (size_t)(lexer->end - quote - 1));
  if (!closing) fail_at(lexer->ctx, lexer_position_of(lexer, quote), "this string has no closing quote");
  return closing;
}

static Str unescape(const Lexer *lexer, Str text) {
  if (!memchr(text.data, '\\', text.size)) return text;
  char *copy = arena_alloc_uninitialized(&lexer->ctx->arena, text.size), *out = copy;
  for (size_t i = 0; i < text.size; i++) {
    const char *c = &text.data[i];
    *out = *c;
    if (*c == '\\' && i + 1 < text.size && c[1] == '\\') {
      i++;
    } else if (*c == '\\' && i + 2 < text.size && hex_digit_value(c[1]) >= 0 && hex_digit_value(c[2]) >= 0) {
      *out = (char)(hex_digit_value(c[1]) * 16 + hex_digit_value(c[2]));
      i += 2;
    }
    out++;
  }
  return span(copy, out);
}

// The scanners below fill in the token, and return where it ends.
OUT_OF_LINE static const char *scan_quoted(Lexer *lexer, const char *quote, uint8_t kind) {
  const char *closing = closing_quote(lexer, quote);
  lexer->token.kind = kind;
  lexer->token.text = unescape(lexer, span(quote + 1, closing));
  return closing + 1;
}

static inline const char *finish_token(Lexer *lexer, uint8_t kind, const char *first, const char *end) {
  lexer->token.kind = kind;
  lexer->token.text = span(first, end);
  return end;
}

static inline const char *scan_numbered_name(Lexer *lexer, const char *p, uint8_t kind) {
  const char *end = scan_digits(p, &lexer->token.number);
  lexer->token.is_small = end - p <= MAX_SMALL_DIGITS;
  return finish_token(lexer, kind, p, end);
}

// What follows a sigil: a number, a name or a quoted name.
OUT_OF_LINE static const char *scan_name(Lexer *lexer, const char *p, uint8_t kind) {
  if (is_digit(*p)) return scan_numbered_name(lexer, p, kind);
  if (*p == '"') return scan_quoted(lexer, p, kind);
  const char *end = skip_name(p);
  if (end == p) fail_at(lexer->ctx, lexer_position_of(lexer, p - 1), "expected a name after '%c'", p[-1]);
  return finish_token(lexer, kind, p, end);
}

OUT_OF_LINE static const char *scan_metadata(Lexer *lexer, const char *p) {
  if (is_digit(*p)) return scan_numbered_name(lexer, p, TOKEN_METADATA_NUMBER);
  const char *end = skip_name(p);
  if (*end != '\\') return finish_token(lexer, end == p ? '!' : TOKEN_METADATA_NAME, p, end);
  while (*end == '\\') end = skip_name(end + 1);
  lexer->token.kind = TOKEN_METADATA_NAME;
  lexer->token.text = unescape(lexer, span(p, end));
  return end;
}

// The rest of a float in any form: "1.5e+03", "0x1.8p-3", "0xH3C00", "+inf", "-nan(0x1)". The parser checks it.
OUT_OF_LINE static const char *scan_float(Lexer *lexer, const char *start) {
  const char *p = skip_name(start + 1);
  if (*p == '+' && ((p[-1] | 0x20) == 'e' || (p[-1] | 0x20) == 'p')) p = skip_name(p + 1);
  if (*p == '(' && p[-1] == 'n') {
    p = skip_name(p + 1);
    if (*p == ')') p++;
  }
  return finish_token(lexer, TOKEN_FLOAT, start, p);
}

static inline const char *scan_number(Lexer *lexer, const char *start) {
  Token *token = &lexer->token;
  const char *digits = start + (*start == '-'), *end = scan_digits(digits, &token->number);
  char next = *end;
  token->is_small = end - digits <= MAX_SMALL_DIGITS;
  if (next == ':' || class_of(next) == 'n') {
    const char *name_end = skip_name(end);
    token->is_small &= name_end == end && digits == start;
    if (*name_end == ':') return finish_token(lexer, TOKEN_LABEL, start, name_end) + 1;
    bool is_hexadecimal = next == 'x' && end == digits + 1 && *digits == '0' && name_end > end + 1;
    if (next == '.' || is_hexadecimal) return scan_float(lexer, start);
  }
  if (end == digits) return scan_float(lexer, start);
  if (digits != start) token->number = 0 - token->number;
  return finish_token(lexer, TOKEN_INTEGER, start, end);
}

static WordStart start_of_word(Str word) {
  char padded[sizeof(WordStart)] = {0};
  memcpy(padded, word.data, word.size < sizeof padded ? word.size : sizeof padded);
  return (WordStart){load_eight(padded), load_eight(padded + 8)};
}

static inline uint32_t first_slot(WordStart start) {
  return (uint32_t)((start.first + 3 * start.second) * 0x9E3779B97F4A7C15U >> (64 - KEYWORD_TABLE_BITS));
}

static inline uint32_t next_slot(uint32_t slot) { return (slot + 1) % (1U << KEYWORD_TABLE_BITS); }

static inline bool keyword_starts_so(const Lexer *lexer, Keyword keyword, WordStart start) {
  return lexer->keyword_starts[keyword].first == start.first && lexer->keyword_starts[keyword].second == start.second;
}

// The slot that holds the word, or else the empty one where it would go.
static uint16_t *keyword_slot(Lexer *lexer, Str word) {
  WordStart start = start_of_word(word);
  uint32_t slot = first_slot(start);
  for (Keyword k; (k = lexer->keyword_table[slot]) != KW_NONE; slot = next_slot(slot))
    if (keyword_starts_so(lexer, k, start) && (word.size < sizeof start || str_is(word, keyword_spelling(k)))) break;
  return &lexer->keyword_table[slot];
}

// Any but an integer type.
static const char *scan_word(Lexer *lexer, const char *start) {
  Token *token = &lexer->token;
  const char *end = skip_name(start + 1);
  Str word = span(start, end);
  if (*end == ':') return finish_token(lexer, TOKEN_LABEL, start, end) + 1;
  if (start[1] == '0') {
    if (str_starts_with(word, "f0x")) return finish_token(lexer, TOKEN_FLOAT, start, end);
    if (str_starts_with(word, "u0x") || str_starts_with(word, "s0x"))
      return finish_token(lexer, TOKEN_INTEGER, start, end);
  }
  token->keyword = *keyword_slot(lexer, word);
  if (token->keyword) return finish_token(lexer, TOKEN_WORD, start, end);
  if (*end == '"' && str_is(word, "c")) return scan_quoted(lexer, end, TOKEN_BYTES);
  if (*start == '$') return scan_name(lexer, start + 1, TOKEN_COMDAT);
  return finish_token(lexer, str_is(word, "...") ? TOKEN_ELLIPSIS : TOKEN_WORD, start, end);
}

OUT_OF_LINE static void scan_any_word(Lexer *lexer, const char *p) { lexer->at = scan_word(lexer, p); }

// Nearly every word is a keyword that a space, a comma or a parenthesis ends. Where it ends is hard to predict, so this
// looks at sixteen bytes with no loop. What it takes for a word may be more than one, but is then no keyword.
static inline bool scan_usual_keyword(Lexer *lexer, const char *p) {
  if (lexer->end - p <= (ptrdiff_t)sizeof(WordStart)) return false;
  uint64_t first = load_eight(p), second = load_eight(p + 8);
  uint64_t first_mask = mask_until_below(first, '-');
  uint64_t second_mask = mask_until_below(second, '-') & (0 - (first_mask >> 63));
  WordStart start = {first & first_mask, second & second_mask};
  const char *end = p + count_bytes(first_mask, second_mask);
  if (second_mask >> 63 || *end == '$') return false;
  Keyword keyword = KW_NONE;
  for (uint32_t slot = first_slot(start); !keyword_starts_so(lexer, keyword = lexer->keyword_table[slot], start);
       slot = next_slot(slot))
    if (keyword == KW_NONE) return false;
  lexer->token.keyword = keyword;
  lexer->at = finish_token(lexer, TOKEN_WORD, p, end);
  return true;
}

static inline bool scan_integer_type(Lexer *lexer, const char *p) {
  const char *end = scan_digits(p + 1, &lexer->token.number);
  if (is_name_part(*end) || *end == ':') return false;
  lexer->token.is_small = end - p <= MAX_SMALL_DIGITS;
  lexer->at = finish_token(lexer, TOKEN_INT_TYPE, p, end);
  return true;
}

OUT_OF_LINE static void scan_word_at(Lexer *lexer, const char *p) {
  bool is_scanned =
      (*p == 'i' || *p == 'b') && is_digit(p[1]) ? scan_integer_type(lexer, p) : scan_usual_keyword(lexer, p);
  if (!is_scanned) scan_any_word(lexer, p);
}

OUT_OF_LINE static const char *scan_string(Lexer *lexer, const char *quote) {
  const char *end = scan_quoted(lexer, quote, TOKEN_STRING);
  if (*end != ':') return end;
  lexer->token.kind = TOKEN_LABEL;
  return end + 1;
}

// A token that is neither a mark nor a word.
static const char *scan_token(Lexer *lexer, const char *p) {
  if (is_name_part(*p)) return scan_number(lexer, p);
  switch (*p) {
  case '%': return scan_name(lexer, p + 1, TOKEN_LOCAL);
  case '@': return scan_name(lexer, p + 1, TOKEN_GLOBAL);
  case '!': return scan_metadata(lexer, p + 1);
  case '#': return scan_name(lexer, p + 1, is_digit(p[1]) ? TOKEN_GROUP : TOKEN_RECORD);
  case '^': return scan_name(lexer, p + 1, TOKEN_SUMMARY);
  case '"': return scan_string(lexer, p);
  case '+': return scan_float(lexer, p);
  default: break;
  }
  Position position = lexer_position_of(lexer, p);
  if (*p == '\x1B') fail_at(lexer->ctx, position, "this is a terminal's colour code; save the IR without colours");
  if (*p > ' ' && *p < 0x7F) fail_at(lexer->ctx, position, "unexpected character '%c'", *p);
  fail_at(lexer->ctx, position, "unexpected byte 0x%02X", (unsigned)(unsigned char)*p);
}

static const char *skip_spaces_and_comments(const Lexer *lexer, const char *p) {
  while (p < lexer->end) {
    if (class_of(*p) == '_')
      p += lexer->end - p > 8 && load_eight(p) == each_byte * ' ' ? 8 : 1;
    else if (*p == ';')
      p = skip_line(lexer, p);
    else if (*p == '/' && p[1] == '*')
      p = skip_block_comment(lexer, p);
    else
      break;
  }
  return p;
}

OUT_OF_LINE static void scan_after_spaces(Lexer *lexer, const char *p) {
  lexer->token.start = p = skip_spaces_and_comments(lexer, p);
  if (p == lexer->end)
    lexer->at = finish_token(lexer, TOKEN_END, p, p) - 1;
  else if (class_of(*p) == '*')
    lexer->at = finish_token(lexer, (uint8_t)*p, p, p + 1);
  else if (class_of(*p) == 'n' && *p != '-')
    scan_word_at(lexer, p);
  else
    lexer->at = scan_token(lexer, p);
}

OUT_OF_LINE static void scan_number_at(Lexer *lexer, const char *p) { lexer->at = scan_number(lexer, p); }
OUT_OF_LINE static void scan_token_at(Lexer *lexer, const char *p) { lexer->at = scan_token(lexer, p); }

// Most tokens come after at most one space, or else after a line's usual indent.
void lexer_advance(Lexer *lexer) {
  Token *token = &lexer->token;
  const char *p = lexer->at + (*lexer->at == ' ');
  if (*p == '\n' && lexer->end - p > 3 && p[1] == ' ' && p[2] == ' ') p += 3;
  lexer->previous_start = token->start;
  token->start = p;
  token->keyword = KW_NONE;
  token->is_small = false;
  if (class_of(*p) == '*') {
    token->kind = (uint8_t)*p;
    lexer->at = p + 1;
  } else if (*p >= 'a' && *p <= 'z') {
    scan_word_at(lexer, p);
  } else if (*p == '%' && is_digit(p[1])) {
    lexer->at = scan_numbered_name(lexer, p + 1, TOKEN_LOCAL);
  } else if (is_digit(*p)) {
    scan_number_at(lexer, p);
  } else if (*p == '@' || *p == '!' || *p == '#') {
    scan_token_at(lexer, p);
  } else {
    scan_after_spaces(lexer, p);
  }
}

void lexer_seek(Lexer *lexer, const char *start) {
  lexer->at = lexer->token.start = start - (start == lexer->end);
  lexer_advance(lexer);
}

void lexer_start(Lexer *lexer, Context *ctx, Str input) {
  assert(input.size < INT32_MAX); // the API refuses more
  if (!str_ends_with(input, "\n")) {
    Buffer copy = {.arena = &ctx->arena};
    buffer_str(&copy, input);
    buffer_char(&copy, '\n');
    input = buffer_finish(&copy);
  }
  lexer->ctx = ctx;
  lexer->input = input.data;
  lexer->origin = (uintptr_t)input.data - 1 - ctx->input_start;
  lexer->end = input.data + input.size;
  for (uint32_t keyword = KW_FIRST_OP; keyword < KW_COUNT; keyword++) {
    Str word = str_of(keyword_spelling((Keyword)keyword));
    uint16_t *slot = keyword_slot(lexer, word);
    if (!*slot) *slot = (uint16_t)keyword; // both branches are "br"
    lexer->keyword_starts[keyword] = start_of_word(word);
  }
  str_eat(&input, "\xEF\xBB\xBF");
  lexer_seek(lexer, lexer->end - input.size);
}

void lexer_skip_parentheses(Lexer *lexer) {
  size_t depth = 1;
  for (const char *p = lexer->at; p < lexer->end; p++) {
    if (*p > ')' && *p != ';') continue;
    if (*p == '"') {
      p = closing_quote(lexer, p);
    } else if (*p == ';') {
      p = skip_line(lexer, p) - 1;
    } else if (*p == '(') {
      depth++;
    } else if (*p == ')' && --depth == 0) {
      lexer_seek(lexer, p + 1);
      return;
    }
  }
  fail_at(lexer->ctx, lexer_position_of(lexer, lexer->token.start), "this '(' is never closed");
}

bool lexer_token_starts_line(const Lexer *lexer) {
  const char *p = lexer->token.start;
  while (p > lexer->input && (p[-1] == ' ' || p[-1] == '\t')) p--;
  return p == lexer->input || p[-1] == '\n' || p[-1] == '\r';
}

_Noreturn void lexer_fail_expected(const Lexer *lexer, const char *what) {
  const char *start = lexer->token.start, *end = start;
  if (lexer->token.kind == TOKEN_END) {
    while (start > lexer->input && (unsigned char)start[-1] <= ' ') start--; // a caret on a blank line shows nothing
    fail_at(lexer->ctx, lexer_position_of(lexer, start), "expected %s, but the file ends here", what);
  }
  while (end < lexer->at && end - start < MAX_QUOTED_IN_MESSAGE && (unsigned char)*end >= ' ') end++;
  fail_at(lexer->ctx, lexer_position_of(lexer, start), "expected %s, found '%.*s'", what, STR_ARG(span(start, end)));
}
