#include "llvm/text/lexer.h"

#include "base/context.h"
#include "base/floats.h"

enum { MAX_SMALL_DIGITS = 18, MAX_QUOTED_IN_MESSAGE = 40 };

// What each ASCII character can be: 'd' a digit, 'n' any other part of a name, 'p' a token by itself, 's' a space.
// Other bytes are parts of names: LLVM wants them quoted, but people do not always do so.
static const char character_classes[256 + 1] = "s........sssss.................."
                                               "s...n...ppp.pnn.dddddddddd..ppp."
                                               ".nnnnnnnnnnnnnnnnnnnnnnnnnnp.p.n"
                                               ".nnnnnnnnnnnnnnnnnnnnnnnnnnppp.."
                                               "nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn"
                                               "nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn"
                                               "nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn"
                                               "nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn";

static inline char class_of(char c) { return character_classes[(unsigned char)c]; }
static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_name_part(char c) { return class_of(c) == 'n' || class_of(c) == 'd'; }
static inline char peek(const Lexer *lexer, const char *p) { return p < lexer->end ? *p : '\0'; }
static inline Str span(const char *first, const char *end) { return (Str){first, (size_t)(end - first)}; }

static inline const char *skip_name(const Lexer *lexer, const char *p) {
  while (p < lexer->end && is_name_part(*p)) p++;
  return p;
}

static inline const char *scan_digits(const Lexer *lexer, const char *p, uint64_t *number) {
  uint64_t n = 0;
  for (; p < lexer->end && is_digit(*p); p++) n = n * 10 + (uint64_t)(*p - '0');
  *number = n;
  return p;
}

static const char *skip_line(const Lexer *lexer, const char *p) {
  while (p < lexer->end && *p != '\n' && *p != '\r') p++;
  return p;
}

static const char *skip_block_comment(const Lexer *lexer, const char *start) {
  for (const char *p = start + 2; p < lexer->end; p++)
    if (*p == '*' && peek(lexer, p + 1) == '/') return p + 2;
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
static const char *scan_quoted(Lexer *lexer, const char *quote, uint8_t kind) {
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

// What follows a sigil: a number, a name or a quoted name.
static inline const char *scan_name(Lexer *lexer, const char *p, uint8_t kind) {
  const char *end = scan_digits(lexer, p, &lexer->token.number);
  if (end > p) {
    lexer->token.is_small = end - p <= MAX_SMALL_DIGITS;
    return finish_token(lexer, kind, p, end);
  }
  if (peek(lexer, p) == '"') return scan_quoted(lexer, p, kind);
  end = skip_name(lexer, p);
  if (end == p) fail_at(lexer->ctx, lexer_position_of(lexer, p - 1), "expected a name after '%c'", p[-1]);
  return finish_token(lexer, kind, p, end);
}

static const char *scan_metadata(Lexer *lexer, const char *p) {
  if (is_digit(peek(lexer, p))) return scan_name(lexer, p, TOKEN_METADATA_NUMBER);
  const char *end = skip_name(lexer, p);
  if (peek(lexer, end) != '\\') return finish_token(lexer, end == p ? '!' : TOKEN_METADATA_NAME, p, end);
  while (peek(lexer, end) == '\\') end = skip_name(lexer, end + 1);
  lexer->token.kind = TOKEN_METADATA_NAME;
  lexer->token.text = unescape(lexer, span(p, end));
  return end;
}

// The rest of a float in any form: "1.5e+03", "0x1.8p-3", "0xH3C00", "+inf", "-nan(0x1)". The parser checks it.
static const char *scan_float(Lexer *lexer, const char *start) {
  const char *p = skip_name(lexer, start + 1);
  if (peek(lexer, p) == '+' && ((p[-1] | 0x20) == 'e' || (p[-1] | 0x20) == 'p')) p = skip_name(lexer, p + 1);
  if (peek(lexer, p) == '(' && p[-1] == 'n') {
    p = skip_name(lexer, p + 1);
    if (peek(lexer, p) == ')') p++;
  }
  return finish_token(lexer, TOKEN_FLOAT, start, p);
}

static const char *scan_number(Lexer *lexer, const char *start) {
  Token *token = &lexer->token;
  const char *digits = start + (*start == '-'), *end = scan_digits(lexer, digits, &token->number);
  char next = peek(lexer, end);
  token->is_small = end - digits <= MAX_SMALL_DIGITS;
  if (next == ':' || class_of(next) == 'n') {
    const char *name_end = skip_name(lexer, end);
    token->is_small &= name_end == end && digits == start;
    if (peek(lexer, name_end) == ':') return finish_token(lexer, TOKEN_LABEL, start, name_end) + 1;
    bool is_hexadecimal = next == 'x' && end == digits + 1 && *digits == '0' && name_end > end + 1;
    if (next == '.' || is_hexadecimal) return scan_float(lexer, start);
  }
  if (end == digits) return scan_float(lexer, start);
  if (digits != start) token->number = 0 - token->number;
  return finish_token(lexer, TOKEN_INTEGER, start, end);
}

static inline uint64_t word_head(Str word) {
  uint64_t head = 0;
  for (size_t i = 0; i < word.size && i < sizeof head; i++) head = head << 8 | (unsigned char)word.data[i];
  return head;
}

// The slot that holds the word, or else the empty one where it would go.
static inline uint32_t keyword_slot(const Lexer *lexer, Str word, uint64_t head) {
  uint32_t slot = (uint32_t)(((head + word.size) * 0x9E3779B97F4A7C15U) >> 54);
  for (; lexer->keywords[slot].keyword; slot = (slot + 1) % KEYWORD_TABLE_SIZE) {
    if (lexer->keywords[slot].head != head || lexer->keywords[slot].size != word.size) continue;
    if (word.size <= sizeof head) break;
    if (memcmp(word.data, keyword_spelling(lexer->keywords[slot].keyword), word.size) == 0) break;
  }
  return slot;
}

static const char *scan_word(Lexer *lexer, const char *start) {
  Token *token = &lexer->token;
  const char *end = skip_name(lexer, start + 1);
  Str word = span(start, end);
  char next = peek(lexer, end);
  if (next == ':') return finish_token(lexer, TOKEN_LABEL, start, end) + 1;
  if (word.size > 1 && is_digit(start[1])) {
    if ((*start == 'i' || *start == 'b') && scan_digits(lexer, start + 1, &token->number) == end) {
      token->is_small = word.size <= MAX_SMALL_DIGITS;
      return finish_token(lexer, TOKEN_INT_TYPE, start, end);
    }
    if (str_starts_with(word, "f0x")) return finish_token(lexer, TOKEN_FLOAT, start, end);
    if (str_starts_with(word, "u0x") || str_starts_with(word, "s0x"))
      return finish_token(lexer, TOKEN_INTEGER, start, end);
  }
  if (next == '"' && str_is(word, "c")) return scan_quoted(lexer, end, TOKEN_BYTES);
  if (*start == '$') return scan_name(lexer, start + 1, TOKEN_COMDAT);
  if (*start == '.' && str_is(word, "...")) return finish_token(lexer, TOKEN_ELLIPSIS, start, end);
  token->keyword = lexer->keywords[keyword_slot(lexer, word, word_head(word))].keyword;
  return finish_token(lexer, TOKEN_WORD, start, end);
}

static const char *scan_string(Lexer *lexer, const char *quote) {
  const char *end = scan_quoted(lexer, quote, TOKEN_STRING);
  if (peek(lexer, end) != ':') return end;
  lexer->token.kind = TOKEN_LABEL;
  return end + 1;
}

static const char *scan_token(Lexer *lexer, const char *p) {
  switch (class_of(*p)) {
  case 'p': lexer->token.kind = (uint8_t)*p; return p + 1;
  case 'd': return scan_number(lexer, p);
  case 'n': return *p == '-' ? scan_number(lexer, p) : scan_word(lexer, p);
  default: break;
  }
  switch (*p) {
  case '%': return scan_name(lexer, p + 1, TOKEN_LOCAL);
  case '@': return scan_name(lexer, p + 1, TOKEN_GLOBAL);
  case '!': return scan_metadata(lexer, p + 1);
  case '#': return scan_name(lexer, p + 1, is_digit(peek(lexer, p + 1)) ? TOKEN_GROUP : TOKEN_RECORD);
  case '^': return scan_name(lexer, p + 1, TOKEN_SUMMARY);
  case '"': return scan_string(lexer, p);
  case '+': return scan_float(lexer, p);
  default: break;
  }
  Position position = lexer_position_of(lexer, p);
  if (*p > ' ' && *p < 0x7F) fail_at(lexer->ctx, position, "unexpected character '%c'", *p);
  fail_at(lexer->ctx, position, "unexpected byte 0x%02X", (unsigned)(unsigned char)*p);
}

void lexer_advance(Lexer *lexer) {
  const char *p = lexer->at, *end = lexer->end;
  for (;;) {
    while (p < end && class_of(*p) == 's') p++;
    if (p < end && *p == ';')
      p = skip_line(lexer, p);
    else if (p < end && *p == '/' && peek(lexer, p + 1) == '*')
      p = skip_block_comment(lexer, p);
    else
      break;
  }
  lexer->previous_start = lexer->token.start;
  lexer->token.start = p;
  lexer->token.keyword = KW_NONE;
  lexer->token.is_small = false;
  lexer->at = p == end ? finish_token(lexer, TOKEN_END, p, p) : scan_token(lexer, p);
}

void lexer_seek(Lexer *lexer, const char *start) {
  lexer->at = lexer->token.start = start;
  lexer_advance(lexer);
}

void lexer_start(Lexer *lexer, Context *ctx, Str input) {
  if (input.size >= UINT32_MAX) fail(ctx, "the input is larger than the limit of 4 GiB for text");
  if (input.size == 0) input = STR("");
  lexer->ctx = ctx;
  lexer->input = input.data;
  lexer->end = input.data + input.size;
  for (uint32_t keyword = KW_FIRST_OP; keyword < KW_COUNT; keyword++) {
    Str word = str_of(keyword_spelling((Keyword)keyword));
    uint32_t slot = keyword_slot(lexer, word, word_head(word));
    if (lexer->keywords[slot].keyword) continue; // both branches are "br"
    lexer->keywords[slot].head = word_head(word);
    lexer->keywords[slot].keyword = (uint16_t)keyword;
    lexer->keywords[slot].size = (uint16_t)word.size;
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
  Position position = lexer_position_of(lexer, start);
  if (lexer->token.kind == TOKEN_END) fail_at(lexer->ctx, position, "expected %s, but the file ends here", what);
  while (end < lexer->at && end - start < MAX_QUOTED_IN_MESSAGE && (unsigned char)*end >= ' ') end++;
  fail_at(lexer->ctx, position, "expected %s, found '%.*s'", what, STR_ARG(span(start, end)));
}
