// The parts of a floating-point number, for the format that Real, Bits and PRECISION describe.
//
// Tests are on bits, since a device that flushes subnormal numbers compares them as 0.

// For a helper that is not SHARED. If Clang kept the call, it would pass a struct through a pointer.
#define INLINE __attribute__((always_inline)) inline

enum { WIDTH = 8 * sizeof(Bits), FRACTION_BITS = PRECISION - 1, BIAS = (1 << (WIDTH - PRECISION - 1)) - 1 };

static const Bits SIGN_BIT = (Bits)1 << (WIDTH - 1);
static const Bits SMALLEST_NORMAL_BITS = (Bits)1 << FRACTION_BITS;
static const Bits ONE_BITS = (Bits)BIAS << FRACTION_BITS;
static const Bits INFINITE_BITS = (Bits)(2 * BIAS + 1) << FRACTION_BITS;
static const Real HALF = 0.5, INFINITE = (Real)__builtin_inf(), NOT_A_NUMBER = (Real)__builtin_nan("");

INLINE static Bits bits_of(Real x) { return __builtin_bit_cast(Bits, x); }
INLINE static Real real_of(Bits bits) { return __builtin_bit_cast(Real, bits); }
INLINE static Bits sign_of(Real x) { return bits_of(x) & SIGN_BIT; }
INLINE static Bits magnitude_of(Real x) { return bits_of(x) & ~SIGN_BIT; }
INLINE static Real absolute(Real x) { return real_of(magnitude_of(x)); }
INLINE static Real times_sign(Real x, Bits sign) { return real_of(bits_of(x) ^ sign); }

INLINE static bool is_zero(Real x) { return magnitude_of(x) == 0; }
INLINE static bool is_nan(Real x) { return magnitude_of(x) > INFINITE_BITS; }
INLINE static bool is_infinite(Real x) { return magnitude_of(x) == INFINITE_BITS; }
INLINE static bool is_finite(Real x) { return magnitude_of(x) < INFINITE_BITS; }
INLINE static bool is_ordinary(Real x) { return magnitude_of(x) - 1 < INFINITE_BITS - 1; }  // finite, and not 0
INLINE static bool is_negative(Real x) { return bits_of(x) > SIGN_BIT; }                    // not -0, but maybe a NaN
INLINE static bool is_smaller(Real x, Real y) { return magnitude_of(x) < magnitude_of(y); } // a NaN is the largest

INLINE static int least(int a, int b) { return a < b ? a : b; }
INLINE static int greatest(int a, int b) { return a > b ? a : b; }
// Both let a NaN through.
INLINE static Real at_most(Real x, Real limit) { return x > limit ? limit : x; }
INLINE static Real clamped(Real x, Real low, Real high) { return x < low ? low : at_most(x, high); }

INLINE static Real truncated(Real x) {
  int exponent = (int)(magnitude_of(x) >> FRACTION_BITS) - BIAS;
  Bits fraction = exponent < 0 ? ~SIGN_BIT : (SMALLEST_NORMAL_BITS - 1) >> least(exponent, FRACTION_BITS);
  return real_of(bits_of(x) & ~fraction);
}

INLINE static bool is_integer(Real x) { return bits_of(truncated(x)) == bits_of(x); }
INLINE static bool is_odd(Real integer) { return !is_integer(integer * HALF); }

INLINE static Real power_of_two(int exponent) { return real_of(((Bits)exponent + BIAS) << FRACTION_BITS); }
// Whether x^2 is lost beside 1, so that many functions are their first term.
INLINE static bool is_tiny(Real x) { return is_smaller(x, power_of_two(-PRECISION)); }

// x * 2^exponent, for up to twice the exponents of the format. It overflows and underflows as a product does.
INLINE static Real scaled(Real x, int exponent) {
  return x * power_of_two(exponent >> 1) * power_of_two(exponent - (exponent >> 1));
}

typedef struct Rounded {
  Real value;
  int integer; // the low 32 bits
} Rounded;

// The neighbours of this number are 1 apart, so its low bits can hold an integer below 2^(PRECISION - 2). That converts
// both ways with no instruction that would ask the device for a rounding mode.
static const Real CARRIER = 3 * (SMALLEST_NORMAL_BITS / 2);

INLINE static Real real_of_integer(SignedBits n) { return real_of(bits_of(CARRIER) + (Bits)n) - CARRIER; }

INLINE static Rounded nearest_integer(Real x) {
  Real sum = x + CARRIER;
  return (Rounded){sum - CARRIER, (int)(bits_of(sum) - bits_of(CARRIER))};
}

typedef struct Unpacked {
  Real significand;
  int exponent;
} Unpacked;

// |x| = significand * 2^exponent, with lowest <= significand < 2 * lowest. Zero comes out as a number far below all
// others, and infinity as one just above them. A subnormal number is normalised with no arithmetic on it: its bits
// become the fraction of a number above 1, from which 1 is then taken.
INLINE static Unpacked unpack_from(Real x, Real lowest) {
  Bits bits = magnitude_of(x);
  bool is_subnormal = bits < SMALLEST_NORMAL_BITS;
  Bits normal = is_subnormal ? bits_of(real_of(bits | ONE_BITS) - 1) : bits;
  int exponent = (int)((SignedBits)(normal - bits_of(lowest)) >> FRACTION_BITS);
  return (Unpacked){real_of(normal - ((Bits)exponent << FRACTION_BITS)), is_subnormal ? exponent + 1 - BIAS : exponent};
}

INLINE static Unpacked unpack(Real x) { return unpack_from(x, 1); }

// Horner's rule. The loop is unrolled, so the terms become constants in the code.
#define COUNT(array) (int)(sizeof(array) / sizeof *(array))
#define POLYNOMIAL(terms, x) polynomial(terms, COUNT(terms), x)
INLINE static Real polynomial(const Real *terms, int count, Real x) {
  Real sum = terms[count - 1];
#pragma unroll
  for (int i = count - 2; i >= 0; i--) sum = sum * x + terms[i];
  return sum;
}

// The device's own division and square root. Each is good to about 21 bits, for a double too, and only for a divisor
// or a radicand between 2^-126 and 2^126. The tests put in ones that are no better.
#ifndef ROUGH_QUOTIENT
#define ROUGH_QUOTIENT(x, y) ((x) / (y))
#define ROUGH_ROOT(x) __builtin_elementwise_sqrt(x)
#endif

// 1 / x, to this many bits. A double takes a step of Newton's method.
enum { RECIPROCAL_BITS = PRECISION > 24 ? 41 : 21 };
INLINE static Real reciprocal(Real x) {
  Real r = ROUGH_QUOTIENT((Real)1, x);
  return PRECISION > 24 ? r + r * (1 - x * r) : r;
}

// x / y, within 1.5 ULP.
INLINE static Real quotient(Real x, Real y) {
  Real r = reciprocal(y), q = x * r;
  return q + r * (x - q * y);
}
