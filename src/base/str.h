// A view of bytes that someone else owns. It need not end in a NUL, and may hold one.
#ifndef LLSPV_BASE_STR_H
#define LLSPV_BASE_STR_H

#include "base/hints.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct Str {
  const char *data;
  size_t size;
} Str;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
// The two arguments of a "%.*s" conversion.
#define STR_ARG(s) (int)(s).size, (s).size ? (s).data : ""
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// These are always inlined, so that the length of a literal is counted by the compiler.
static ALWAYS_INLINE Str str_of(const char *text) { return (Str){text, strlen(text)}; }

static inline bool str_equal(Str a, Str b) {
  return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static ALWAYS_INLINE bool str_is(Str s, const char *text) {
  return s.size == strlen(text) && str_equal(s, str_of(text));
}

static inline Str str_take(Str s, size_t size) { return (Str){s.data, size < s.size ? size : s.size}; }

static inline Str str_drop(Str s, size_t size) { return size < s.size ? (Str){s.data + size, s.size - size} : STR(""); }

static ALWAYS_INLINE bool str_starts_with(Str s, const char *prefix) {
  return !*prefix || (s.size >= strlen(prefix) && *s.data == *prefix && memcmp(s.data, prefix, strlen(prefix)) == 0);
}

static inline bool str_ends_with(Str s, const char *suffix) {
  return s.size >= strlen(suffix) && str_is(str_drop(s, s.size - strlen(suffix)), suffix);
}

static inline bool char_is_one_of(char c, const char *choices) { return c && strchr(choices, c); }

// Removes the prefix or suffix if it is there, and says whether it was.
bool str_eat(Str *s, const char *prefix);
bool str_eat_suffix(Str *s, const char *suffix);
// Removes leading decimal digits. False, with `s` untouched, if there are none or they overflow.
bool str_eat_number(Str *s, uint64_t *number);
// Removes and returns the text before the first separator, which goes too; all of `s` if there is none.
Str str_split(Str *s, char separator);
bool str_contains(Str s, const char *part);
bool str_is_one_of(Str s, const char *words); // separated by spaces
int str_compare(Str a, Str b);
uint64_t str_hash(Str s);

// Finds what the user probably meant: offer each candidate, then read `best`, empty if none is near.
typedef struct Spelling {
  Str typed;
  Str best;
  size_t distance;
} Spelling;

void spelling_offer(Spelling *spelling, Str candidate);

#endif
