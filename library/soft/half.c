// The operations on halves that float arithmetic would get wrong: a device's division and square root may be inexact,
// and a fused sum would be rounded twice. A half is in the low bits of a word.
#include "library.h"

typedef uint32_t Word;
enum { WIDTH = 16, PRECISION = 11 };
#include "format.h"

EXPORT(uint32_t, soft_divide_f16, uint32_t x, uint32_t y) {
  Unpacked dividend = normalize(unpack(x)), divisor = normalize(unpack(y));
  uint32_t by = (divisor.significand | TOP_BIT) >> 16, quotient = dividend.significand / by;
  quotient |= quotient * by != dividend.significand;
  Word result = pack((x ^ y) & SIGN_BIT, (Unpacked){quotient, dividend.exponent - divisor.exponent + 15});
  return is_ordinary(x) && is_ordinary(y) ? result : special_quotient(x, y);
}

EXPORT(uint32_t, soft_sqrt_f16, uint32_t x) {
  Unpacked u = normalize(unpack(x));
  uint32_t square = (u.significand | TOP_BIT) >> (5 - (u.exponent & 1)), root = small_root(square);
  Word result = pack(0, (Unpacked){root | (root * root != square), (u.exponent >> 1) + 18});
  return x - 1 < INFINITE - 1 ? result : special_root(x);
}

EXPORT(uint32_t, soft_fma_f16, uint32_t x, uint32_t y, uint32_t z) {
  if (!(is_ordinary(x) && is_ordinary(y) && is_finite(z))) return special_fused(x, y, z);
  Word sign;
  Unpacked sum = fuse(x, y, z, &sign);
  return pack(sign, sum);
}
