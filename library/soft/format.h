// IEEE 754 arithmetic on the bits of a float, for any format. A file first defines the format:
//
//   typedef uint32_t Word;                 // holds a number, with at least eight bits to spare above its significand
//   enum { WIDTH = 16, PRECISION = 11 };   // the bits of a number, and of its significand with the hidden one
//
// Invocations on a GPU wait for each other at a branch, so this code mostly computes every case and then selects.
// A NaN operand comes back quiet, with its payload.
#ifndef LLSPV_LIBRARY_SOFT_FORMAT_H
#define LLSPV_LIBRARY_SOFT_FORMAT_H

#include "library.h"

// As in src/legalize/soft_float.h. The first four are SPIR-V's.
typedef enum Rounding { ROUND_TO_EVEN, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN, ROUND_TO_ODD, ROUND_AWAY } Rounding;

enum {
  WORD_BITS = 8 * sizeof(Word),
  FRACTION_BITS = PRECISION - 1,
  SPARE_BITS = WORD_BITS - PRECISION,
  BIAS = (1 << (WIDTH - PRECISION - 1)) - 1,
};

#define TOP_BIT ((Word)1 << (WORD_BITS - 1))
#define SIGN_BIT ((Word)1 << (WIDTH - 1))
#define HIDDEN_BIT ((Word)1 << FRACTION_BITS)
#define QUIET_BIT (HIDDEN_BIT >> 1)
#define INFINITE (SIGN_BIT - HIDDEN_BIT)
#define DEFAULT_NAN (INFINITE | QUIET_BIT)

// The number significand * 2^(exponent + 1 - WORD_BITS). So the word's top bit is worth 2^exponent.
typedef struct Unpacked {
  Word significand;
  int32_t exponent;
} Unpacked;

typedef struct Wide {
  Word high, low;
} Wide;

static inline int32_t least(int32_t x, int32_t y) { return x < y ? x : y; }
static inline int32_t greatest(int32_t x, int32_t y) { return x > y ? x : y; }
static inline Word magnitude(Word x) { return x & (SIGN_BIT - 1); }
static inline int32_t exponent_field(Word x) { return (int32_t)(magnitude(x) >> FRACTION_BITS); }
static inline bool is_nan(Word x) { return magnitude(x) > INFINITE; }
static inline bool is_finite(Word x) { return magnitude(x) < INFINITE; }
static inline bool is_zero(Word x) { return magnitude(x) == 0; }
static inline bool is_ordinary(Word x) { return magnitude(x) - 1 < INFINITE - 1; } // finite, and not zero
static inline Word unless_nan(Word x, Word result) { return is_nan(x) ? x | QUIET_BIT : result; }

// Zero counts as 1.
static inline int32_t leading_zeros(Word x) {
  return WORD_BITS == 64 ? __builtin_clzll(x | 1) : __builtin_clz((uint32_t)x | 1);
}

// Ones that are shifted out set the lowest bit, which is all that rounding needs of them.
static inline Word shift_right_sticky(Word x, int32_t distance) {
  distance = least(distance, WORD_BITS - 1);
  Word shifted = x >> distance;
  return shifted | (shifted << distance != x);
}

// A subnormal's significand starts with zeros.
static inline Unpacked unpack(Word x) {
  int32_t field = exponent_field(x);
  return (Unpacked){(x << SPARE_BITS & ~TOP_BIT) | (field ? TOP_BIT : 0), greatest(field, 1) - BIAS};
}

static inline Unpacked normalize(Unpacked u) {
  int32_t distance = leading_zeros(u.significand);
  return (Unpacked){u.significand << distance, u.exponent - distance};
}

// Whether to add 1 to a magnitude that has lost the bits which are now at the top of `rest`.
static inline bool rounds_outwards(Rounding rounding, bool is_negative, bool is_odd, Word rest) {
  bool if_inexact = ((rounding == ROUND_UP) & !is_negative) | ((rounding == ROUND_DOWN) & is_negative) |
                    ((rounding == ROUND_TO_ODD) & !is_odd);
  return ((rounding == ROUND_TO_EVEN) & ((rest | is_odd) > TOP_BIT)) | ((rounding == ROUND_AWAY) & (rest >= TOP_BIT)) |
         (if_inexact & (rest != 0));
}

// Rounds to the nearest number. A sticky bit must stay below the bit that decides, once the significand is normalised.
static inline Word pack(Word sign, Unpacked u) {
  u = normalize(u);
  // The hidden bit adds the missing one to this field, and a carry from rounding adds to it as it should.
  int32_t field = u.exponent + BIAS - 1;
  Word bits = shift_right_sticky(u.significand, greatest(-field, 0)), kept = bits >> SPARE_BITS;
  Word result = ((Word)greatest(field, 0) << FRACTION_BITS) + kept;
  result += rounds_outwards(ROUND_TO_EVEN, false, kept & 1, bits << PRECISION);
  result = field >= 2 * BIAS ? INFINITE : result;
  return sign | (u.significand ? result : 0);
}

// To a narrower format.
static inline uint32_t narrow(Word x, int32_t width, int32_t precision, Rounding rounding) {
  int32_t bias = (1 << (width - precision - 1)) - 1, dropped = PRECISION - precision;
  uint32_t infinite = (uint32_t)(2 * bias + 1) << (precision - 1), sign = (uint32_t)(x >> (WIDTH - 1)) << (width - 1);
  // The number with the new exponent and the old precision. One that is too large lies just below the infinity.
  int32_t field = greatest(exponent_field(x), 1) - BIAS + bias - 1;
  Word bits = shift_right_sticky(unpack(x).significand >> SPARE_BITS, greatest(-field, 0));
  bits += (Word)greatest(field, 0) << FRACTION_BITS;
  bits = field >= 2 * bias ? ((Word)infinite << dropped) - 1 : bits;
  uint32_t result = (uint32_t)(bits >> dropped);
  result += rounds_outwards(rounding, sign, result & 1, bits << (WORD_BITS - dropped));
  uint32_t special = infinite | (uint32_t)((unless_nan(x, 0) & (HIDDEN_BIT - 1)) >> dropped);
  return sign | (is_finite(x) ? result : special);
}

// From a narrower format, all of whose subnormals are normal in this one.
static inline Word widen(uint32_t x, int32_t width, int32_t precision) {
  int32_t bias = (1 << (width - precision - 1)) - 1;
  uint32_t size = x & ((1U << (width - 1)) - 1), infinite = (uint32_t)(2 * bias + 1) << (precision - 1);
  int32_t distance = greatest(__builtin_clz(size | 1) - (32 - precision), 0);
  Word bits = (Word)(size << distance) << (PRECISION - precision);
  Word result = size ? bits + ((Word)(BIAS - bias - distance) << FRACTION_BITS) : 0;
  result = size >= infinite ? bits | INFINITE | (size > infinite ? QUIET_BIT : 0) : result;
  return (Word)(x >> (width - 1)) << (WIDTH - 1) | result;
}

// The product of two significands. Each has spare bits at the bottom, so moving one down loses nothing, and keeps the
// sum of the middle terms from overflowing. The result is half the product, which also leaves room for a carry.
static inline Wide multiply_significands(Word x, Word y) {
  enum { HALF = WORD_BITS / 2 };
  const Word mask = ((Word)1 << HALF) - 1;
  x >>= 2;
  y >>= 1;
  Word lowest = (x & mask) * (y & mask);
  Word middle = (x >> HALF) * (y & mask) + (x & mask) * (y >> HALF) + (lowest >> HALF);
  Word high = (x >> HALF) * (y >> HALF) + (middle >> HALF), low = middle << HALF | (lowest & mask);
  return (Wide){high << 2 | low >> (WORD_BITS - 2), low << 2};
}

static inline Wide choose(bool condition, Wide x, Wide y) {
  return (Wide){condition ? x.high : y.high, condition ? x.low : y.low};
}

static inline Wide negate_if(bool condition, Wide x) {
  return choose(condition, (Wide){~x.high + (x.low == 0), 0 - x.low}, x);
}

static inline Wide shift_wide_right_sticky(Wide x, int32_t distance) {
  bool moves_word = distance >= WORD_BITS;
  x = choose(moves_word, (Wide){0, x.high | (x.low != 0)}, x);
  distance = least(moves_word ? distance - WORD_BITS : distance, WORD_BITS - 1);
  return (Wide){x.high >> distance, x.high << 1 << (WORD_BITS - 1 - distance) | shift_right_sticky(x.low, distance)};
}

// The product of numbers that are not both ordinary or NaNs.
static inline Word special_product(Word x, Word y) {
  bool has_zero = is_zero(x) || is_zero(y), has_infinity = !is_finite(x) || !is_finite(y);
  Word product = ((x ^ y) & SIGN_BIT) | (has_infinity ? INFINITE : 0);
  return unless_nan(x, unless_nan(y, has_zero && has_infinity ? DEFAULT_NAN : product));
}

// The sum of numbers that are not both ordinary.
static inline Word special_sum(Word x, Word y) {
  Word sum = (x ^ y) != SIGN_BIT ? (magnitude(x) > magnitude(y) ? x : y) : is_zero(x) ? 0 : DEFAULT_NAN;
  return unless_nan(x, unless_nan(y, sum));
}

static inline Word special_quotient(Word x, Word y) {
  Word quotient = ((x ^ y) & SIGN_BIT) | (magnitude(x) > magnitude(y) ? INFINITE : 0);
  return unless_nan(x, unless_nan(y, magnitude(x) == magnitude(y) ? DEFAULT_NAN : quotient));
}

// The square root of a number that is negative or not ordinary.
static inline Word special_root(Word x) { return unless_nan(x, x > SIGN_BIT ? DEFAULT_NAN : x); }

// x * y + z for an ordinary x and y and a finite z, exact but for a sticky bit. The sign goes to `sign`.
static inline Unpacked fuse(Word x, Word y, Word z, Word *sign) {
  Unpacked first = normalize(unpack(x)), second = normalize(unpack(y)), third = normalize(unpack(z));
  Wide product = multiply_significands(first.significand, second.significand), addend = {third.significand >> 1, 0};
  int32_t exponent = first.exponent + second.exponent + 1, distance = is_zero(z) ? 0 : exponent - third.exponent;

  // The term with the smaller exponent moves down. If that loses a bit, at most two bits cancel.
  bool moves_product = distance < 0, subtracts = (x ^ y ^ z) & SIGN_BIT;
  Wide sum = choose(moves_product, addend, product), term = choose(moves_product, product, addend);
  term = negate_if(subtracts, shift_wide_right_sticky(term, moves_product ? -distance : distance));
  sum.low += term.low;
  sum.high += term.high + (sum.low < term.low);
  bool flips = subtracts & (sum.high >= TOP_BIT);
  sum = negate_if(flips, sum);
  *sign = sum.high | sum.low ? ((moves_product ? z : x ^ y) ^ (flips ? SIGN_BIT : 0)) & SIGN_BIT : 0;

  int32_t zeros = leading_zeros(sum.high);
  Word significand = sum.high << zeros | sum.low >> 1 >> (WORD_BITS - 1 - zeros) | (sum.low << zeros != 0);
  return (Unpacked){significand, (moves_product ? third.exponent : exponent) + 1 - zeros};
}

// x * y + z where `fuse` does not apply. A finite product stands for any other, since z then decides.
static inline Word special_fused(Word x, Word y, Word z) {
  return special_sum(is_ordinary(x) && is_ordinary(y) ? 0 : special_product(x, y), z);
}

// The square root of a number from 2^26 up to 2^28, rounded down: a tangent, and then two steps of Heron's method.
static inline uint32_t small_root(uint32_t x) {
  uint32_t root = ((x >> 13) * 181 >> 9) + 5793;
  root = (root + x / root) >> 1;
  root = (root + x / root) >> 1;
  return root - (root * root > x);
}

#endif
