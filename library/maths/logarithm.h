// log, log2, log10 and log1p.
//
// Each writes its argument as 2^k * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2), and takes ln(1 + f) from a
// polynomial. Near 1, k is 0, so nothing cancels.

INLINE static Unpacked unpack_around_one(Real x) { return unpack_from(x, (Real)0.70710678); }
INLINE static Pair log_of_one_plus(Real f) { return pair(f, f * f * POLYNOMIAL(LOG_TERMS, f)); }
// The high part of the product is exact, since k is short and the constant is split.
INLINE static Pair multiple(int k, Pair constant) { return real_of_integer(k) * constant; }

INLINE static Real plus_doublings(Pair log, int k) {
  Pair doublings = multiple(k, LN_2);
  return (doublings.hi + log.hi) + (doublings.lo + log.lo);
}

INLINE static Real with_special_logs(Real x, Real log) {
  Real special = is_zero(x) ? -INFINITE : bits_of(x) == INFINITE_BITS ? INFINITE : NOT_A_NUMBER;
  return bits_of(x) - 1 < INFINITE_BITS - 1 ? log : special;
}

FUNCTION(Real, log, Real x) {
  Unpacked u = unpack_around_one(x);
  return with_special_logs(x, plus_doublings(log_of_one_plus(u.significand - 1), u.exponent));
}

INLINE static Real log_in_base(Real x, Pair log_of_two, Pair log_of_e) {
  Unpacked u = unpack_around_one(x);
  Pair rest = times(split(log_of_one_plus(u.significand - 1)), log_of_e);
  return with_special_logs(x, total(ordered_plus(multiple(u.exponent, log_of_two), rest)));
}

FUNCTION(Real, log2, Real x) { return log_in_base(x, pair(1, 0), LOG2_E); }
FUNCTION(Real, log10, Real x) { return log_in_base(x, LOG10_2, LOG10_E); }

// ln(1 + x) + doublings * ln(2). If 1 + x rounds to hi and leaves lo, its logarithm is ln(hi) + lo / hi.
SHARED static Real log1p_plus_doublings(Real x, int doublings) {
  Pair sum = exact_sum(1, x);
  Unpacked u = unpack_around_one(sum.hi);
  bool is_reduced = u.exponent == 0;
  Pair log = log_of_one_plus(is_reduced ? x : u.significand - 1);
  log.lo += is_reduced || u.exponent > 2 * PRECISION ? 0 : ROUGH_QUOTIENT(sum.lo, sum.hi);
  return is_tiny(x) ? x : with_special_logs(sum.hi, plus_doublings(log, u.exponent + doublings));
}

FUNCTION(Real, log1p, Real x) { return log1p_plus_doublings(x, 0); }

// ln|x| for an ordinary x, with 9 more bits than the format has. It is split.
// With s = f / (2 + f), ln(1 + f) = 2s + s * t, where t = 2/3 s^2 + 2/5 s^4 + ... Only the first terms need pairs.
SHARED static Pair precise_log(Real x) {
  const Real two_thirds = (Real)2 / 3;
  Unpacked u = unpack_around_one(x);
  Real f = u.significand - 1;
  Pair s = over(alone(f), split(pair(2, f)));

  Real square = total(s) * total(s), t_hi = high_half(s.hi * s.hi * two_thirds);
  Real rest_of_square = (s.hi * s.hi - 3 * HALF * t_hi) + s.lo * (s.hi + total(s));
  Pair t = pair(t_hi, rest_of_square * two_thirds + square * square * POLYNOMIAL(PRECISE_LOG_TERMS, square));
  return split(ordered_plus(multiple(u.exponent, LN_2), ordered_plus(s + s, times(t, s))));
}
