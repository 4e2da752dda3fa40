// erf and erfc.
//
// Near 0, erf is a polynomial. Further out, erfc(a) is e^(-a^2) times a slow function, which is a polynomial in
// 1 / (a + 3). Each is 1 minus the other, where little cancels.

INLINE static bool is_in_tail(Real x) { return !is_smaller(x, (Real)0.75); }

INLINE static Real erf_near_zero(Real x) { return x * (HALF + POLYNOMIAL(ERF_TERMS, x * x)); }

// erfc(|x|). The square is a pair, since its absolute error becomes a relative one.
SHARED static Real erfc_of_tail(Real x) {
  Real a = is_smaller(x, 32) ? absolute(x) : 32;
  Pair u = over(alone(1), split(pair(3, a)));
  Real slow = total(u) * POLYNOMIAL(ERFC_TERMS, (u.hi - (Real)5 / 32) + u.lo);
  return is_nan(x) ? NOT_A_NUMBER : exp_of_pair(-times(halves(a), halves(a))) * slow;
}

FUNCTION(Real, erf, Real x) {
  Real tail = erfc_of_tail(x);
  return is_in_tail(x) ? times_sign(1 - tail, sign_of(x)) : erf_near_zero(x);
}

FUNCTION(Real, erfc, Real x) {
  Real tail = erfc_of_tail(x);
  return !is_in_tail(x) ? 1 - erf_near_zero(x) : sign_of(x) ? 2 - tail : tail;
}
