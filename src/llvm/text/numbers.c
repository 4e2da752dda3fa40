// Reads integer and floating-point literals, in the forms of every LLVM from 14 to 23.
#include "llvm/text/parser.h"

#include "base/bits.h"
#include "base/floats.h"

enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_EXPONENT_BITS = 11 };

// Digits of the base, modulo 2^(64 * count). False if there are none, or something else is among them.
static bool digits_to_words(Str digits, uint32_t base, uint64_t *words, uint32_t count) {
  memset(words, 0, count * sizeof *words);
  for (size_t i = 0; i < digits.size; i++) {
    int digit = hex_digit_value(digits.data[i]);
    if (digit < 0 || (uint32_t)digit >= base) return false;
    uint64_t carry = (uint64_t)digit;
    for (uint32_t w = 0; w < count; w++) {
      uint64_t low = (words[w] & UINT32_MAX) * base + carry, high = (words[w] >> 32) * base + (low >> 32);
      words[w] = high << 32 | (low & UINT32_MAX);
      carry = high >> 32;
    }
  }
  return digits.size > 0;
}

static void negate(uint64_t *words, uint32_t count) {
  bool carry = true;
  for (uint32_t i = 0; i < count; i++) {
    words[i] = ~words[i] + carry;
    carry &= words[i] == 0;
  }
}

// In "s0x" literals, LLVM takes the highest bit that is set for the sign.
static void extend_highest_bit(uint64_t *words, uint32_t count) {
  uint32_t top = count;
  while (top > 0 && words[top - 1] == 0) top--;
  if (top == 0) return;
  words[top - 1] |= ~low_bits_mask(log2_floor(words[top - 1]));
  while (top < count) words[top++] = UINT64_MAX;
}

static Value *long_integer(Parser *p, Type *type) {
  uint32_t count = (type->bits + 63) / 64;
  uint64_t *words = ARENA_ARRAY(p->m->scratch, uint64_t, count);
  Str digits = current(p)->text;
  bool negative = str_eat(&digits, "-"), signed_hexadecimal = str_eat(&digits, "s0x");
  uint32_t base = signed_hexadecimal || str_eat(&digits, "u0x") ? 16 : 10;
  if (!digits_to_words(digits, base, words, count)) expected(p, "an integer");
  if (negative) negate(words, count);
  if (signed_hexadecimal) extend_highest_bit(words, count);
  return const_words(p->m, type, words, count);
}

Value *parse_integer(Parser *p, Type *type) {
  Value *value = current(p)->is_small ? const_signed(p->m, type, (int64_t)current(p)->number) : long_integer(p, type);
  advance(p);
  return value;
}

typedef struct FloatFields {
  uint32_t exponent_bits, fraction_bits;
} FloatFields;

// A literal of a format wider than double is parsed as a double and then widened, as in LLVM up to 22.
static FloatFields fields_of(const Type *type) {
  switch (type->format) {
  case FLOAT_HALF: return (FloatFields){5, 10};
  case FLOAT_BFLOAT: return (FloatFields){8, 7};
  case FLOAT_SINGLE: return (FloatFields){8, 23};
  default: return (FloatFields){DOUBLE_EXPONENT_BITS, DOUBLE_FRACTION_BITS};
  }
}

static Value *widen_double(Module *m, Type *type, uint64_t bits) {
  enum { WIDE_EXPONENT_MAX = 0x7FFF, BIAS_DIFFERENCE = 16383 - 1023 };
  if (type->bits <= 64 || type->format == FLOAT_PPC_128)
    return const_words(m, type, (uint64_t[]){bits, 0}, type->bits <= 64 ? 1 : 2);
  uint64_t exponent = bits >> DOUBLE_FRACTION_BITS & low_bits_mask(DOUBLE_EXPONENT_BITS);
  uint64_t significand = (bits & low_bits_mask(DOUBLE_FRACTION_BITS)) << DOUBLE_EXPONENT_BITS;
  if (exponent) {
    significand |= (uint64_t)1 << 63;
    exponent = exponent == low_bits_mask(DOUBLE_EXPONENT_BITS) ? WIDE_EXPONENT_MAX : exponent + BIAS_DIFFERENCE;
  } else if (significand) {
    uint32_t shift = 63 - log2_floor(significand);
    significand <<= shift;
    exponent = BIAS_DIFFERENCE + 1 - shift;
  }
  uint64_t top = (bits >> 63) << 15 | exponent;
  if (type->format == FLOAT_X86_80) return const_words(m, type, (uint64_t[]){significand, top}, 2);
  return const_words(m, type, (uint64_t[]){significand << 49, top << 48 | significand << 1 >> 16}, 2);
}

// "f0x" and the type's own bits, or the older "0xH", "0xR", "0xK", "0xL" and "0xM". The last two put the low word
// first.
static Value *raw_float(Parser *p, Type *type, Str digits, char letter) {
  static const char letters[] = {
      [FLOAT_HALF] = 'H', [FLOAT_BFLOAT] = 'R', [FLOAT_X86_80] = 'K', [FLOAT_QUAD] = 'L', [FLOAT_PPC_128] = 'M'};
  uint64_t words[2];
  if ((letter != 'f' && letter != letters[type->format]) || digits.size > type->bits / 4) return NULL;
  if (!digits_to_words(digits, 16, words, 2)) return NULL;
  if (letter == 'L' || letter == 'M') return const_words(p->m, type, (uint64_t[]){words[1], words[0]}, 2);
  return const_words(p->m, type, words, (type->bits + 63) / 64);
}

// The bits of a double, which the type must hold exactly.
static bool narrowed_double(Str digits, FloatFields f, uint64_t *bits) {
  uint64_t wide;
  if (digits.size > 16 || !digits_to_words(digits, 16, &wide, 1)) return false;
  *bits = float_bits_from_double_bits(wide, f.exponent_bits, f.fraction_bits);
  return float_bits_to_double_bits(*bits, f.exponent_bits, f.fraction_bits) == wide;
}

// After the sign: "qnan", "nan(0x1)" or "snan(0x1)".
static bool not_a_number(Str text, FloatFields f, uint64_t *bits) {
  uint64_t quiet_bit = (uint64_t)1 << (f.fraction_bits - 1), payload = 0;
  bool signaling = str_eat(&text, "s");
  if (!str_is(text, "qnan")) {
    if (!str_eat(&text, "nan(0x") || !str_eat_suffix(&text, ")") || text.size > 16) return false;
    if (!digits_to_words(text, 16, &payload, 1)) return false;
  }
  payload &= quiet_bit - 1;
  if (signaling && payload == 0) payload = quiet_bit >> 1;
  *bits = low_bits_mask(f.exponent_bits) << f.fraction_bits | (signaling ? 0 : quiet_bit) | payload;
  return true;
}

static Value *float_literal(Parser *p, Type *type, Str text) {
  FloatFields f = fields_of(type);
  uint64_t bits;
  if (str_eat(&text, "f0x")) return raw_float(p, type, text, 'f');
  if (str_starts_with(text, "0x") && !memchr(text.data, '.', text.size)) {
    text = str_drop(text, 2);
    if (text.size && hex_digit_value(text.data[0]) < 0) return raw_float(p, type, str_drop(text, 1), text.data[0]);
    return narrowed_double(text, f, &bits) ? widen_double(p->m, type, bits) : NULL;
  }
  if (float_parse(text, f.exponent_bits, f.fraction_bits, &bits)) return widen_double(p->m, type, bits);
  if (!not_a_number(str_drop(text, 1), f, &bits)) return NULL;
  return widen_double(p->m, type, bits | (uint64_t)(text.data[0] == '-') << (f.exponent_bits + f.fraction_bits));
}

Value *parse_float(Parser *p, Type *type) {
  Str text = current(p)->text;
  Value *value = parser_known_meaning(p, text, type);
  if (!value) {
    value = float_literal(p, type, text);
    if (!value) fail_at(p->m->ctx, here(p), "'%.*s' is not a value of type %s", STR_ARG(text), type_text(p->m, type));
    parser_note_meaning(p, (Repeat){text, type, value});
  }
  advance(p);
  return value;
}
