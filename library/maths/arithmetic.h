// Division and fma, correctly rounded.
//
// Each works on significands, where nothing overflows or underflows. It finds the rounded result, and on which side of
// that the true one lies. A subnormal result, which has fewer bits, needs both.

// x * 2^exponent, rounded once. x.hi is normal and is x rounded; of x.lo only the sign counts.
SHARED static Real scaled_with_rounding(Pair x, int exponent) {
  Bits magnitude = magnitude_of(x.hi);
  int biased = (int)(magnitude >> FRACTION_BITS) + exponent;
  if (biased > 0) {
    magnitude = biased > 2 * BIAS ? INFINITE_BITS : magnitude + ((Bits)exponent << FRACTION_BITS);
  } else {
    Bits nudge = is_zero(x.lo) ? 0 : sign_of(x.lo) == sign_of(x.hi) ? 1 : -(Bits)1;
    Bits quarters = (((magnitude & (SMALLEST_NORMAL_BITS - 1)) | SMALLEST_NORMAL_BITS) << 2) + nudge;
    int shift = least(3 - biased, PRECISION + 3);
    magnitude = (quarters + ((Bits)1 << (shift - 1)) - 1 + (quarters >> shift & 1)) >> shift; // ties go to even
  }
  return real_of(magnitude | sign_of(x.hi));
}

// The quotient q is between 1 and 2 and at most one step off, and its exact residual says if it is.
FUNCTION(Real, divide, Real x, Real y) {
  Unpacked a = unpack(x), b = unpack(y);
  if (a.significand < b.significand) a = (Unpacked){2 * a.significand, a.exponent - 1};
  Real q = total(over(alone(a.significand), halves(b.significand))), rest = residual(a.significand, q, b.significand);
  Real step = power_of_two(-FRACTION_BITS);
  bool is_off = is_smaller(b.significand * (step / 2), rest);
  Pair rounded = is_off ? pair(q + times_sign(step, sign_of(rest)), -rest) : pair(q, rest);
  Real result = scaled_with_rounding(rounded, a.exponent - b.exponent);

  bool is_undefined = is_nan(x) || is_nan(y) || magnitude_of(x) == magnitude_of(y);
  Real special = is_undefined ? NOT_A_NUMBER : is_smaller(x, y) ? 0 : INFINITE;
  return times_sign(is_ordinary(x) && is_ordinary(y) ? result : special, sign_of(x) ^ sign_of(y));
}

// Rounds an exact sum towards 0, and sets the last bit if that lost anything. A later rounding to fewer bits is then
// right, since the result cannot look like a tie.
INLINE static Real rounded_to_odd(Pair sum) {
  return is_ordinary(sum.lo) ? real_of((bits_of(sum.hi) - (sign_of(sum.hi) != sign_of(sum.lo))) | 1) : sum.hi;
}

// Boldo and Melquiond's method: x * y + z is exactly three numbers, of which the two small ones are rounded to odd.
INLINE static Pair fused(Real x, Real y, Real z) {
  Pair product = exact_product(x, y), sum = exact_sum(z, product.hi);
  return exact_sum(sum.hi, rounded_to_odd(exact_sum(sum.lo, product.lo)));
}

SHARED static Real fma_of_extremes(Real x, Real y, Real z) {
  if (!is_ordinary(x) || !is_ordinary(y)) return x * y + z;
  Unpacked a = unpack(x), b = unpack(y), c = unpack(z);
  int exponent = a.exponent + b.exponent, gap = c.exponent - exponent;
  if (!is_finite(z) || (gap > PRECISION + 3 && !is_zero(z))) return z;
  // An addend that is below the product's last bit can only break a tie, however small it is.
  Real addend = is_zero(z) ? 0 : c.significand * power_of_two(greatest(gap, -2 * PRECISION - 3));
  Pair sum = fused(times_sign(a.significand, sign_of(x) ^ sign_of(y)), b.significand, times_sign(addend, sign_of(z)));
  return is_zero(sum.hi) ? 0 : scaled_with_rounding(sum, exponent);
}

INLINE static bool has_exponent_within(Real x, int limit) {
  return !is_smaller(x, power_of_two(-limit)) && is_smaller(x, power_of_two(limit));
}

FUNCTION(Real, fma, Real x, Real y, Real z) {
  enum { SAFE = (BIAS - 2 * PRECISION) / 2 }; // no bit of a product of two such numbers is subnormal
  bool is_safe =
      has_exponent_within(x, SAFE) && has_exponent_within(y, SAFE) && (has_exponent_within(z, 2 * SAFE) || is_zero(z));
  return is_safe ? fused(x, y, z).hi : fma_of_extremes(x, y, z);
}
