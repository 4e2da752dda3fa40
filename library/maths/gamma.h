// lgamma, its sign, and tgamma.
//
// ln|gamma(x)| is worked out as a pair, which is precise enough for tgamma to be its exponential.

// For -1/2 < x < 5/2. A polynomial gives ln gamma(2 + t) for |t| <= 1/2, and gamma(x) = gamma(x + 1) / x leads there.
INLINE static Pair log_gamma_of_small(Real x) {
  Real t = x < HALF ? x : x < 3 * HALF ? x - 1 : x - 2;
  Real divisor = x >= 3 * HALF ? 1 : x >= HALF || is_tiny(x) ? x : x + x * x;
  return plus(alone(t * POLYNOMIAL(LGAMMA_TERMS, t)), -precise_log(divisor));
}

// Stirling's formula: (x - 1/2) * (ln(x) - 1) + (ln(2 pi) - 1) / 2, and a polynomial in 1 / x.
INLINE static Pair log_gamma_of_large(Real x) {
  Pair log = precise_log(x);
  log = split(pair(log.hi - 1, log.lo));
  if (x > power_of_two(2 * PRECISION)) return pair(x * total(log), 0); // so that it overflows just when it should
  Real inverse = quotient(1, x);
  Pair small_terms = STIRLING_CONSTANT + pair(0, inverse * POLYNOMIAL(STIRLING_TERMS, inverse * inverse));
  return plus(times(split(pair(x, -HALF)), log), small_terms);
}

// For an ordinary x that is no pole. Below -1/2, |gamma(x)| = pi / |x * sin(pi * x)| / gamma(-x).
SHARED static Pair log_gamma(Real x) {
  bool is_reflected = x <= -HALF;
  Real y = is_reflected ? -x : x;
  Pair log = y < 5 * HALF ? log_gamma_of_small(y) : log_gamma_of_large(y);
  if (is_reflected) log = -plus(log, precise_log(x * sine_of_half_turns(x) * total(INVERSE_PI)));
  return log;
}

INLINE static bool is_negative_integer(Real x) { return x <= -1 && is_integer(x); }
INLINE static bool has_negative_gamma(Real x) { return sign_of(x) && !is_odd(truncated(x)); }

FUNCTION(Real, lgamma, Real x) {
  Real log = without_negative_zero(total(log_gamma(x)));
  return is_nan(x) ? NOT_A_NUMBER : !is_ordinary(x) || is_negative_integer(x) ? INFINITE : log;
}

FUNCTION(int, lgamma_sign, Real x) { return is_zero(x) || is_negative_integer(x) ? 0 : has_negative_gamma(x) ? -1 : 1; }

FUNCTION(Real, tgamma, Real x) {
  Real size = exp_of_pair(log_gamma(x));
  if (is_nan(x) || is_negative_integer(x)) return NOT_A_NUMBER;
  return times_sign(is_ordinary(x) ? size : INFINITE, has_negative_gamma(x) ? SIGN_BIT : 0);
}
