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

// OpenCL allows a float's square root 3 ULP, which one step of Newton's method reaches.
EXPORT(float, near_sqrt_f32, float x) {
  Unpacked u = unpack_square(x);
  float s = ROUGH_ROOT(u.significand);
  return with_special_roots(x, (s + ROUGH_QUOTIENT(u.significand - s * s, s + s)) * power_of_two(u.exponent));
}
