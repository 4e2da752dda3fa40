// pow, powr, pown and rootn.
//
// |x|^y is e^(y * ln|x|). An absolute error in that product becomes a relative error in the result, and the product can
// be in the hundreds, so it is worked out in pairs.

// |x|^y for a split y, which must be finite. The callers see to NaNs, and to a y of 0.
INLINE static Real power_of_magnitude(Real x, Pair y) {
  Real at_an_end = is_zero(x) == (sign_of(y.hi) != 0) ? INFINITE : 0;
  Real power = exp_of_pair(times(precise_log(x), y));
  return is_ordinary(x) ? power : at_an_end;
}

// An exponent this large sends every base but 1 to 0 or infinity, so it can stand for all larger ones.
INLINE static Pair limited_exponent(Real y) {
  Real limit = power_of_two(PRECISION + 12);
  return halves(clamped(y, -limit, limit));
}

FUNCTION(Real, pow, Real x, Real y) {
  Real power = times_sign(power_of_magnitude(x, limited_exponent(y)), is_odd(y) && is_integer(y) ? sign_of(x) : 0);
  bool is_undefined = is_nan(x) || is_nan(y) || (is_negative(x) && is_finite(x) && !is_integer(y));
  return is_zero(y) || bits_of(x) == ONE_BITS ? 1 : is_undefined ? NOT_A_NUMBER : power;
}

FUNCTION(Real, powr, Real x, Real y) {
  Real power = power_of_magnitude(x, limited_exponent(y));
  bool is_indeterminate = (is_zero(y) && !is_ordinary(x)) || (is_infinite(y) && bits_of(x) == ONE_BITS);
  return is_nan(x) || is_nan(y) || is_negative(x) || is_indeterminate ? NOT_A_NUMBER : power;
}

// A float cannot hold every int, but a split pair can.
INLINE static Pair pair_of_integer(int n) {
  return split(pair(real_of_integer(n >> 16) * 0x10000, real_of_integer(n & 0xffff)));
}

FUNCTION(Real, pown, Real x, int n) {
  Real power = times_sign(power_of_magnitude(x, pair_of_integer(n)), n & 1 ? sign_of(x) : 0);
  return n == 0 ? 1 : is_nan(x) ? NOT_A_NUMBER : power;
}

FUNCTION(Real, rootn, Real x, int n) {
  Real power = times_sign(power_of_magnitude(x, over(alone(1), pair_of_integer(n))), n & 1 ? sign_of(x) : 0);
  return n == 0 || is_nan(x) || (is_negative(x) && !(n & 1)) ? NOT_A_NUMBER : power;
}
