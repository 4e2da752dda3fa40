// Arithmetic on the bits of doubles. It divides only 32-bit integers, since wider ones may be emulated too.
#include "library.h"

typedef uint64_t Word;
enum { WIDTH = 64, PRECISION = 53 };
#include "format.h"

enum { DIGIT_BITS = 27 }; // of a quotient, found in one step

static SHARED Word pack_double(Word sign, Word significand, int32_t exponent) {
  return pack(sign, (Unpacked){significand, exponent});
}

EXPORT(uint64_t, soft_add_f64, uint64_t x, uint64_t y) {
  bool swaps = magnitude(x) < magnitude(y), subtracts = (x ^ y) & SIGN_BIT;
  Word larger = swaps ? y : x;
  if (!is_finite(larger)) return special_sum(x, y);
  Unpacked first = unpack(larger), second = unpack(swaps ? x : y);
  Word term = shift_right_sticky(second.significand >> 1, first.exponent - second.exponent);
  Word sum = (first.significand >> 1) + (subtracts ? 0 - term : term);
  return pack_double((sum ? larger : x & y) & SIGN_BIT, sum, first.exponent + 1);
}

EXPORT(uint64_t, soft_subtract_f64, uint64_t x, uint64_t y) {
  return __llspv_soft_add_f64(x, is_nan(y) ? y : y ^ SIGN_BIT);
}

EXPORT(uint64_t, soft_multiply_f64, uint64_t x, uint64_t y) {
  if (!(is_ordinary(x) && is_ordinary(y))) return special_product(x, y);
  Unpacked first = normalize(unpack(x)), second = normalize(unpack(y));
  Wide product = multiply_significands(first.significand, second.significand);
  return pack_double((x ^ y) & SIGN_BIT, product.high | (product.low != 0), first.exponent + second.exponent + 2);
}

EXPORT(uint64_t, soft_fma_f64, uint64_t x, uint64_t y, uint64_t z) {
  if (!(is_ordinary(x) && is_ordinary(y) && is_finite(z))) return special_fused(x, y, z);
  Word sign;
  Unpacked sum = fuse(x, y, z, &sign);
  return pack_double(sign, sum.significand, sum.exponent);
}

// Just under 2^63 / (x + 1), for an x whose top bit is set. One step of Newton's method leaves a relative error below
// 2.4 * 2^-30.
static inline uint32_t reciprocal(uint32_t x) {
  uint32_t guess = UINT32_MAX / ((x >> 16) + 1);
  uint32_t error = (uint32_t)((((uint64_t)1 << 48) - (uint64_t)guess * x - guess) >> 2);
  return (guess << 15) + (uint32_t)((uint64_t)guess * error >> 31);
}

// A long division of significands. A digit may be one too small, which leaves a remainder below twice the divisor.
typedef struct Division {
  uint64_t divisor, quotient, remainder;
  uint32_t inverse;
} Division;

static inline Division start_division(Unpacked dividend, Unpacked divisor) {
  return (Division){divisor.significand >> SPARE_BITS, 0, dividend.significand >> SPARE_BITS,
                    reciprocal((uint32_t)(divisor.significand >> 32))};
}

static inline Division next_digit(Division d, int32_t bits) {
  uint32_t digit = (uint32_t)((uint64_t)(uint32_t)(d.remainder >> 22) * d.inverse >> 32) >> (30 - bits);
  d.quotient = (d.quotient << bits) + digit;
  d.remainder = (d.remainder << bits) - digit * d.divisor;
  return d;
}

static inline Division finish_division(Division d) {
  bool fits = d.remainder >= d.divisor;
  d.quotient += fits;
  d.remainder -= fits ? d.divisor : 0;
  return d;
}

EXPORT(uint64_t, soft_divide_f64, uint64_t x, uint64_t y) {
  if (!(is_ordinary(x) && is_ordinary(y))) return special_quotient(x, y);
  Unpacked dividend = normalize(unpack(x)), divisor = normalize(unpack(y));
  Division d = finish_division(next_digit(next_digit(start_division(dividend, divisor), DIGIT_BITS), DIGIT_BITS));
  return pack_double((x ^ y) & SIGN_BIT, d.quotient << 1 | (d.remainder != 0),
                     dividend.exponent - divisor.exponent + WORD_BITS - 2 - 2 * DIGIT_BITS);
}

// C's fmod.
EXPORT(uint64_t, soft_remainder_f64, uint64_t x, uint64_t y) {
  if (!is_finite(x) || is_zero(y) || is_nan(y)) return unless_nan(x, unless_nan(y, DEFAULT_NAN));
  if (magnitude(x) < magnitude(y)) return x;
  Unpacked dividend = normalize(unpack(x)), divisor = normalize(unpack(y));
  Division d = start_division(dividend, divisor);
  for (int32_t left = dividend.exponent - divisor.exponent; left > 0; left -= DIGIT_BITS)
    d = next_digit(d, least(left, DIGIT_BITS));
  return pack_double(x & SIGN_BIT, finish_division(d).remainder, divisor.exponent + SPARE_BITS);
}

// The root grows from 14 bits to 27 and then to 54. Each new part is the remainder over twice the root so far, which
// is off by one at most.
EXPORT(uint64_t, soft_sqrt_f64, uint64_t x) {
  if (x - 1 >= INFINITE - 1) return special_root(x);
  Unpacked u = normalize(unpack(x));
  uint64_t square = u.significand >> (SPARE_BITS - (u.exponent & 1));
  uint32_t start = small_root((uint32_t)(square >> 26));
  uint32_t middle = (start << 13) + ((uint32_t)(square >> 13) - (start * start << 13)) / (2 * start);
  middle -= (int32_t)((uint32_t)square - middle * middle) < 0;

  uint32_t rest = (uint32_t)square - middle * middle;
  uint64_t root = ((uint64_t)middle << 27) + ((uint64_t)rest * reciprocal(middle << 5) >> 32);
  // Only the low words of these products are needed, since their difference is small.
  int64_t excess = (int64_t)((square << 54) - root * root), step = (int64_t)(2 * root + 1);
  root = root - (excess < 0) + (excess >= step);
  // The root of a double has 27 bits at most if it is exact, and the estimate is then right.
  return pack_double(0, root << 1 | (excess != 0), (u.exponent >> 1) + 9);
}

// The sign and the magnitude as one signed number, with -0 below +0.
static inline int64_t ordered(Word x) { return (int64_t)(x & SIGN_BIT ? x ^ (SIGN_BIT - 1) : x); }

// Gives the one of these bits that holds. LLVM's predicates are sets of them.
EXPORT(uint32_t, soft_compare_f64, uint64_t x, uint64_t y) {
  enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8 };
  uint32_t order = (x == y) || is_zero(x | y) ? EQUAL : ordered(x) > ordered(y) ? GREATER : LESS;
  return is_nan(x) || is_nan(y) ? UNORDERED : order;
}

// These two give a NaN only if both operands are.
EXPORT(uint64_t, soft_min_f64, uint64_t x, uint64_t y) {
  return is_nan(y) ? unless_nan(x, x) : is_nan(x) || (ordered(y) < ordered(x)) ? y : x;
}

EXPORT(uint64_t, soft_max_f64, uint64_t x, uint64_t y) {
  return is_nan(y) ? unless_nan(x, x) : is_nan(x) || (ordered(y) > ordered(x)) ? y : x;
}

// To a whole number.
EXPORT(uint64_t, soft_round_f64, uint64_t x, uint32_t rounding) {
  int32_t exponent = exponent_field(x) - BIAS, whole_bits = least(greatest(exponent, 0), FRACTION_BITS);
  bool is_small = exponent < 0;
  Word unit = is_small ? (Word)BIAS << FRACTION_BITS : HIDDEN_BIT >> whole_bits;
  Word kept = x & (is_small ? SIGN_BIT : 0 - unit);
  Word rest = exponent == -1 ? unpack(x).significand : is_small ? !is_zero(x) : x << (SPARE_BITS + 1) << whole_bits;
  return unless_nan(x, kept + (rounds_outwards((Rounding)rounding, x & SIGN_BIT, kept & unit, rest) ? unit : 0));
}

// These two round toward zero and saturate, and make 0 of a NaN.
EXPORT(uint64_t, soft_to_unsigned_f64, uint64_t x) {
  Unpacked u = unpack(x);
  uint64_t whole = u.exponent >= WORD_BITS ? UINT64_MAX : u.significand >> ((WORD_BITS - 1 - u.exponent) & 63);
  return (x > INFINITE) || (u.exponent < 0) ? 0 : whole;
}

EXPORT(int64_t, soft_to_signed_f64, uint64_t x) {
  uint64_t size = __llspv_soft_to_unsigned_f64(magnitude(x));
  if (size > INT64_MAX) return x & SIGN_BIT ? INT64_MIN : INT64_MAX;
  return x & SIGN_BIT ? -(int64_t)size : (int64_t)size;
}

EXPORT(uint64_t, soft_from_unsigned_f64, uint64_t x) { return pack_double(0, x, WORD_BITS - 1); }

EXPORT(uint64_t, soft_from_signed_f64, int64_t x) {
  return pack_double((Word)x & SIGN_BIT, x < 0 ? 0 - (Word)x : (Word)x, WORD_BITS - 1);
}

// A half converts by way of a float. Rounding to odd first makes the second rounding give what a single one would.
EXPORT(uint64_t, soft_from_float_f64, uint32_t x) { return widen(x, 32, 24); }
EXPORT(uint32_t, soft_to_float_f64, uint64_t x, uint32_t rounding) { return narrow(x, 32, 24, (Rounding)rounding); }
