// sqrt, rsqrt, cbrt and hypot.
//
// Each takes the exponent out, so that nothing overflows or underflows, and corrects a rough root of the significand.

// |x| = significand * 4^exponent, with 1 <= significand < 4.
INLINE static Unpacked unpack_square(Real x) {
  Unpacked u = unpack(x);
  return (Unpacked){u.significand * power_of_two(u.exponent & 1), u.exponent >> 1};
}

INLINE static Real with_special_roots(Real x, Real root) {
  return is_negative(x) ? NOT_A_NUMBER : is_ordinary(x) ? root : x;
}

// Correctly rounded. The root s is at most one step off, and its exact residual says if it is: (s + step/2)^2 is
// s^2 + s * step, and a quarter of the residual's last bit.
FUNCTION(Real, sqrt, Real x) {
  Unpacked u = unpack_square(x);
  Real step = power_of_two(-FRACTION_BITS), s = total(root(u.significand)), rest = residual(u.significand, s, s);
  s += rest > s * step ? step : rest <= -s * step ? -step : 0;
  return with_special_roots(x, s * power_of_two(u.exponent));
}

// If m * y^2 = 1 - e, then 1 / sqrt(m) = y * (1 + e/2 + 3/8 e^2 + ...).
FUNCTION(Real, rsqrt, Real x) {
  Unpacked u = unpack_square(x);
  Real y = high_half(ROUGH_QUOTIENT((Real)1, ROUGH_ROOT(u.significand)));
  Pair product = times(halves(u.significand), halves(y * y));
  Real e = (1 - product.hi) - product.lo, result = (y + y * e * (HALF + (Real)0.375 * e)) * power_of_two(-u.exponent);
  Real special = is_zero(x) ? times_sign(INFINITE, sign_of(x)) : 0;
  return is_negative(x) || is_nan(x) ? NOT_A_NUMBER : is_ordinary(x) ? result : special;
}

// A polynomial gives 10 bits, and a double takes two steps of Newton's method. Then, if m = y^3 * (1 + 3d), the root is
// y * (1 + d - d^2 + ...).
FUNCTION(Real, cbrt, Real x) {
  const Real third = (Real)1 / 3;
  Unpacked u = unpack(x);
  int exponent = nearest_integer(real_of_integer(u.exponent - 1) * third).integer;
  Real m = u.significand * power_of_two(u.exponent - 3 * exponent), y = POLYNOMIAL(CBRT_TERMS, m);
#pragma unroll
  for (int bits = 10; bits < PRECISION / 2 - 2; bits *= 2) y += (m - y * y * y) * ROUGH_QUOTIENT(third, y * y);
  y = high_half(y);
  Pair cube = halves(y * y) * y;
  Real d = ((m - cube.hi) - cube.lo) * reciprocal(3 * total(cube));
  return is_ordinary(x) ? times_sign((y + y * (d - d * d)) * power_of_two(exponent), sign_of(x)) : x;
}

FUNCTION(Real, hypot, Real x, Real y) {
  Real small = is_smaller(x, y) ? x : y, large = is_smaller(x, y) ? y : x;
  Unpacked a = unpack(large), b = unpack(small);
  Real side = b.significand * power_of_two(greatest(b.exponent - a.exponent, -PRECISION));
  Real length = scaled(total(root(a.significand * a.significand + side * side)), a.exponent);
  return is_infinite(small) ? INFINITE : is_zero(small) || !is_finite(large) ? absolute(large) : length;
}
