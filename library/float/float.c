// The maths functions for floats. Those for halves are these, with the result rounded.
#include "library.h"

typedef float Real;
typedef uint32_t Bits;
typedef int32_t SignedBits;
enum { PRECISION = 24 };
#define COEFFICIENTS "float/coefficients.h"
#define FUNCTION(type, name, ...) EXPORT(type, name##_f32, __VA_ARGS__)
#include "maths/families.h"

// The one function that rounding twice would spoil. The product of two halves is exact in a float.
EXPORT(_Float16, fma_f16, _Float16 x, _Float16 y, _Float16 z) {
  return (_Float16)rounded_to_odd(exact_sum((float)x * (float)y, (float)z));
}
