// Conversions between the bits of floats and those of halves.
#include "library.h"

typedef uint32_t Word;
enum { WIDTH = 32, PRECISION = 24 };
#include "format.h"

EXPORT(uint32_t, soft_half_to_float, uint32_t x) { return widen(x, 16, 11); }
EXPORT(uint32_t, soft_float_to_half, uint32_t x) { return narrow(x, 16, 11, ROUND_TO_EVEN); }

EXPORT(uint32_t, soft_float_to_half_directed, uint32_t x, uint32_t rounding) {
  return narrow(x, 16, 11, (Rounding)rounding);
}
