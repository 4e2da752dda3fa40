// sinh, cosh and tanh, from e^|x|, and their inverses, from log1p.
//
// Near 0, where the exponentials would cancel, sinh and tanh are polynomials.

// (e^|x| + sign * e^-|x|) / 2. The halving comes first, since the result is finite a little further than e^|x| is.
SHARED static Real mean_of_exponentials(Real x, Real sign) {
  Exponential e = exponential(alone(is_smaller(x, EXP_LIMIT) ? absolute(x) : EXP_LIMIT));
  Real half = scaled(1 + total(e.excess), e.exponent - 1);
  return is_nan(x) ? NOT_A_NUMBER : half + quotient(sign / 4, at_most(half, power_of_two(PRECISION)));
}

FUNCTION(Real, cosh, Real x) { return mean_of_exponentials(x, 1); }

FUNCTION(Real, sinh, Real x) {
  Real a = absolute(x), near_zero = a + a * (a * a) * POLYNOMIAL(SINH_TERMS, a * a), far = mean_of_exponentials(a, -1);
  return times_sign(a < 1 ? near_zero : far, sign_of(x));
}

FUNCTION(Real, tanh, Real x) {
  Real a = at_most(absolute(x), PRECISION / 2), near_zero = a + a * (a * a) * POLYNOMIAL(TANH_TERMS, a * a);
  Real far = 1 - quotient(2, value_of(exponential(alone(2 * a))) + 1);
  return times_sign(a < (Real)0.625 ? near_zero : far, sign_of(x));
}

// For such an x, whose square could overflow, asinh and acosh are both ln(1 + x) + ln(2).
INLINE static bool is_huge(Real x) { return !is_smaller(x, power_of_two(PRECISION)); }

// ln(a + sqrt(a^2 + 1)) = log1p(a + a^2 / (1 + sqrt(a^2 + 1)))
FUNCTION(Real, asinh, Real x) {
  Real a = absolute(x);
  Pair hypotenuse = root(a * a + 1);
  Real excess = a + quotient(a * a, (1 + hypotenuse.hi) + hypotenuse.lo);
  return times_sign(log1p_plus_doublings(is_huge(a) ? a : excess, is_huge(a)), sign_of(x));
}

// ln(x + sqrt(x^2 - 1)) = log1p(t + sqrt(2t + t^2)), with t = x - 1
FUNCTION(Real, acosh, Real x) {
  Real t = x - 1;
  Pair side = root(2 * t + t * t);
  Real log = log1p_plus_doublings(is_huge(x) ? x : (t + side.hi) + side.lo, is_huge(x));
  return x > 1 ? log : x == 1 ? 0 : NOT_A_NUMBER;
}

// ln((1 + a) / (1 - a)) / 2 = log1p(2a / (1 - a)) / 2
FUNCTION(Real, atanh, Real x) {
  Real a = absolute(x), log = log1p_plus_doublings(total(over(alone(2 * a), split(pair(1, -a)))), 0);
  return is_tiny(x) ? x : times_sign(a < 1 ? log * HALF : a == 1 ? INFINITE : NOT_A_NUMBER, sign_of(x));
}
