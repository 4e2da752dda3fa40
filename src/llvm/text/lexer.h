// Splits LLVM's text into tokens, one at a time. Names and strings point into the input unless they hold escapes.
#ifndef LLSPV_LLVM_TEXT_LEXER_H
#define LLSPV_LLVM_TEXT_LEXER_H

#include "llvm/text/keyword.h"

// A punctuation mark is its own kind: '(', ',' or '!'.
enum TokenKind {
  TOKEN_END,
  TOKEN_WORD,            // keyword
  TOKEN_INT_TYPE,        // i32, b32; number
  TOKEN_INTEGER,         // 12, -12, u0xC; number is its low 64 bits
  TOKEN_FLOAT,           // in any of its forms
  TOKEN_STRING,          // "text"
  TOKEN_BYTES,           // c"text"
  TOKEN_LABEL,           // name:
  TOKEN_LOCAL,           // %name
  TOKEN_GLOBAL,          // @name
  TOKEN_COMDAT,          // $name
  TOKEN_SUMMARY,         // ^0
  TOKEN_GROUP,           // #0
  TOKEN_RECORD,          // #dbg_value
  TOKEN_METADATA_NAME,   // !name
  TOKEN_METADATA_NUMBER, // !0
  TOKEN_ELLIPSIS,
};

typedef struct Token {
  uint8_t kind;
  bool is_small; // it is, or is named by, a decimal number of at most 18 digits: `number` is exact
  Keyword keyword;
  uint64_t number;
  Str text; // without sigil, quotes or colon
  const char *start;
} Token;

enum { KEYWORD_TABLE_BITS = 12 };

// A word's first sixteen bytes, padded with zeros.
typedef struct WordStart {
  uint64_t first, second;
} WordStart;

typedef struct Lexer {
  Token token;
  const char *at, *end, *input;
  const char *previous_start; // of the token before
  uintptr_t origin;           // an address less this is its position
  Context *ctx;
  uint16_t keyword_table[1 << KEYWORD_TABLE_BITS]; // by the hash of a WordStart
  WordStart keyword_starts[KW_COUNT];
} Lexer;

// `lexer` starts zeroed. Both leave the next token in lexer->token.
void lexer_start(Lexer *lexer, Context *ctx, Str input);
void lexer_advance(Lexer *lexer);
// Goes back, or on, to a token's start.
void lexer_seek(Lexer *lexer, const char *start);
// The token is '(': passes over everything up to its ')', much faster than token by token.
void lexer_skip_parentheses(Lexer *lexer);
bool lexer_token_starts_line(const Lexer *lexer);

static inline Position lexer_position_of(const Lexer *lexer, const char *at) {
  return (Position)((uintptr_t)at - lexer->origin);
}

// "expected WHAT, found TOKEN", at the token.
_Noreturn void lexer_fail_expected(const Lexer *lexer, const char *what);

#endif
