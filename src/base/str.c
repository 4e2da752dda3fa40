#include "base/str.h"

#include "base/bits.h"

bool str_eat(Str *s, const char *prefix) {
  if (!str_starts_with(*s, prefix)) return false;
  *s = str_drop(*s, strlen(prefix));
  return true;
}

bool str_eat_suffix(Str *s, const char *suffix) {
  if (!str_ends_with(*s, suffix)) return false;
  s->size -= strlen(suffix);
  return true;
}

bool str_eat_number(Str *s, uint64_t *number) {
  uint64_t value = 0;
  size_t length = 0;
  for (; length < s->size && s->data[length] >= '0' && s->data[length] <= '9'; length++) {
    uint64_t digit = (uint64_t)(s->data[length] - '0');
    if (value > (UINT64_MAX - digit) / 10) return false;
    value = value * 10 + digit;
  }
  if (length == 0) return false;
  *s = str_drop(*s, length);
  *number = value;
  return true;
}

Str str_split(Str *s, char separator) {
  const char *found = s->size ? memchr(s->data, separator, s->size) : NULL;
  Str head = found ? str_take(*s, (size_t)(found - s->data)) : *s;
  *s = str_drop(*s, head.size + 1);
  return head;
}

bool str_contains(Str s, const char *part) {
  size_t size = strlen(part);
  for (size_t i = 0; i + size <= s.size; i++)
    if (size == 0 || memcmp(s.data + i, part, size) == 0) return true;
  return false;
}

bool str_is_one_of(Str s, const char *words) {
  for (Str rest = str_of(words); rest.size;)
    if (str_equal(str_split(&rest, ' '), s)) return true;
  return false;
}

int str_compare(Str a, Str b) {
  size_t common = (size_t)min_u64(a.size, b.size);
  int order = common ? memcmp(a.data, b.data, common) : 0;
  return order ? order : (a.size > b.size) - (a.size < b.size);
}

uint64_t str_hash(Str s) {
  uint64_t hash = s.size, word = 0;
  size_t i = 0;
  for (; i + sizeof word <= s.size; i += sizeof word) {
    memcpy(&word, s.data + i, sizeof word);
    hash = hash_mix(hash, word);
  }
  for (word = 0; i < s.size; i++) word = word << 8 | (unsigned char)s.data[i];
  return hash_mix(hash, word);
}

enum { SPELLING_MAX_LENGTH = 96 };

static int fold_case(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

static size_t edit_distance(Str a, Str b) {
  size_t row[SPELLING_MAX_LENGTH + 1];
  for (size_t j = 0; j <= b.size; j++) row[j] = j;
  for (size_t i = 1; i <= a.size; i++) {
    size_t diagonal = row[0];
    row[0] = i;
    for (size_t j = 1; j <= b.size; j++) {
      size_t substituted = diagonal + (fold_case(a.data[i - 1]) != fold_case(b.data[j - 1]));
      diagonal = row[j];
      row[j] = (size_t)min_u64(substituted, min_u64(row[j], row[j - 1]) + 1);
    }
  }
  return row[b.size];
}

void spelling_offer(Spelling *spelling, Str candidate) {
  if (spelling->typed.size > SPELLING_MAX_LENGTH || candidate.size > SPELLING_MAX_LENGTH) return;
  size_t distance = edit_distance(spelling->typed, candidate);
  bool is_near = distance <= (spelling->typed.size + 2) / 3;
  if (is_near && (spelling->best.size == 0 || distance < spelling->distance)) {
    spelling->best = candidate;
    spelling->distance = distance;
  }
}
