// fmod, remainder and remquo's quotient, which are exact.
//
// This is long division of the significands. A digit is as long as the reciprocal can estimate. One that is a little
// off does no harm: the rest is still exact, and the next digit, which has a sign, makes up for it.

enum { DIGIT_BITS = RECIPROCAL_BITS - 3, QUOTIENT_MASK = 127 };

// Gives x - n * y as .hi and the low bits of |n| as .lo, where n is x / y rounded to nearest, or else towards 0.
SHARED static Pair long_division(Real x, Real y, bool to_nearest) {
  if (!is_finite(x) || is_zero(y) || is_nan(y)) return pair(NOT_A_NUMBER, 0);
  Unpacked a = unpack(x), b = unpack(y);
  int gap = a.exponent - b.exponent;
  if (is_zero(x) || is_infinite(y) || gap < -1) return pair(x, 0);

  Real rest = a.significand, divisor = b.significand, inverse = reciprocal(divisor);
  Bits n = 0;
  do {
    int shift = least(gap, DIGIT_BITS);
    rest *= power_of_two(shift);
    Rounded digit = nearest_integer(rest * inverse);
    rest = residual(rest, digit.value, divisor);
    n = (n << greatest(shift, 0)) + (Bits)digit.integer;
    gap -= shift;
  } while (gap > 0);

  if (rest < 0) rest += divisor, n--;
  if (to_nearest && (2 * rest > divisor || (2 * rest == divisor && n & 1))) rest -= divisor, n++;
  return pair(times_sign(scaled(rest, b.exponent), sign_of(x)), real_of_integer(n & QUOTIENT_MASK));
}

FUNCTION(Real, fmod, Real x, Real y) { return long_division(x, y, false).hi; }
FUNCTION(Real, remainder, Real x, Real y) { return long_division(x, y, true).hi; }

FUNCTION(int, remquo_quotient, Real x, Real y) {
  int n = nearest_integer(long_division(x, y, true).lo).integer;
  return sign_of(x) == sign_of(y) ? n : -n;
}
