// exp, exp2, exp10 and expm1.
//
// Each writes its result as 2^k * e^r, with an integer k and |r| <= ln(2)/2, and takes e^r from a polynomial.

// Past this, e^x is 0 or infinite, with some room to spare.
static const Real EXP_LIMIT = (BIAS + PRECISION + 8) * 7 / 10;

typedef struct Exponential {
  int exponent;
  Pair excess; // e^r - 1
} Exponential;

INLINE static Exponential exponential_of_reduced(int exponent, Pair reduced) {
  Real r = total(reduced);
  return (Exponential){exponent, pair(reduced.hi, reduced.lo + r * r * POLYNOMIAL(EXP_TERMS, r))};
}

INLINE static Exponential exponential(Pair x) {
  Rounded k = nearest_integer(total(x) * total(LOG2_E));
  return exponential_of_reduced(k.integer, pair(x.hi - k.value * LN_2.hi, x.lo - k.value * LN_2.lo));
}

INLINE static Real value_of(Exponential e) { return scaled(1 + total(e.excess), e.exponent); }

// e^x, for an x that is not a NaN and whose low part is small beside 1 wherever that matters.
SHARED static Real exp_of_pair(Pair x) {
  Real limited = clamped(x.hi, -EXP_LIMIT, EXP_LIMIT);
  return value_of(exponential(pair(limited, limited == x.hi ? x.lo : 0)));
}

FUNCTION(Real, exp, Real x) { return value_of(exponential(alone(clamped(x, -EXP_LIMIT, EXP_LIMIT)))); }

FUNCTION(Real, exp2, Real x) {
  x = clamped(x, -EXP_LIMIT * 3 / 2, EXP_LIMIT * 3 / 2);
  Rounded k = nearest_integer(x);
  return value_of(exponential_of_reduced(k.integer, alone((x - k.value) * total(LN_2))));
}

FUNCTION(Real, exp10, Real x) {
  x = clamped(x, -EXP_LIMIT / 2, EXP_LIMIT / 2);
  Rounded k = nearest_integer(x * total(LOG2_10));
  Pair rest = split(pair(x - k.value * LOG10_2.hi, -k.value * LOG10_2.lo));
  return value_of(exponential_of_reduced(k.integer, times(rest, LN_10)));
}

// 2^k * (1 - 2^-k + excess), in which what cancels is exact.
FUNCTION(Real, expm1, Real x) {
  Exponential e = exponential(alone(clamped(x, -PRECISION, EXP_LIMIT)));
  Real sum = (1 - power_of_two(-least(greatest(e.exponent, -BIAS), 2 * PRECISION)) + e.excess.hi) + e.excess.lo;
  return is_tiny(x) ? x : scaled(sum, e.exponent);
}
