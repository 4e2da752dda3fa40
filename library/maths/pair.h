// Numbers with more precision than the format has, as the sum of a high and a low part.
//
// There is no fused multiply-add to find the error of a product. Instead a pair is *split*: its high part has only half
// of the format's bits, so that the product of two high parts is exact. That gives one and a half times the precision.
typedef Real Pair __attribute__((ext_vector_type(2))); // a vector, since Clang returns a struct through a pointer

INLINE static Pair pair(Real hi, Real lo) { return (Pair){lo, hi}; }
INLINE static Pair alone(Real x) { return pair(x, -(Real)0); } // adding -0 costs nothing
INLINE static Real total(Pair x) { return x.hi + x.lo; }

// The rounded sum and its error, by Knuth's method.
INLINE static Pair exact_sum(Real x, Real y) {
  Real sum = x + y, part_of_y = sum - x;
  return pair(sum, (x - (sum - part_of_y)) + (y - part_of_y));
}

// The same by Dekker's, if x is 0 or the larger.
INLINE static Pair ordered_sum(Real x, Real y) {
  Real sum = x + y;
  return pair(sum, y - (sum - x));
}

INLINE static Pair plus(Pair x, Pair y) {
  Pair sum = exact_sum(x.hi, y.hi);
  return pair(sum.hi, sum.lo + (x.lo + y.lo));
}

INLINE static Pair ordered_plus(Pair x, Pair y) {
  Pair sum = ordered_sum(x.hi, y.hi);
  return pair(sum.hi, sum.lo + (x.lo + y.lo));
}

// x, rounded to half of its bits.
INLINE static Real high_half(Real x) {
  Bits unit = (Bits)1 << (PRECISION - PRECISION / 2);
  return real_of((bits_of(x) + unit / 2) & -unit);
}

INLINE static Pair split(Pair x) {
  Real hi = high_half(total(x));
  return pair(hi, (x.hi - hi) + x.lo);
}

INLINE static Pair halves(Real x) { return split(alone(x)); }

// The product of two split pairs.
INLINE static Pair times(Pair x, Pair y) { return pair(x.hi * y.hi, x.hi * y.lo + x.lo * total(y)); }

// The quotient of a pair and a split pair. It is split.
INLINE static Pair over(Pair x, Pair y) {
  Real r = reciprocal(total(y)), q = high_half(total(x) * r);
  return pair(q, (((x.hi - q * y.hi) + x.lo) - q * y.lo) * r);
}

// The square root of a positive number, from the series of sqrt(hi^2 + rest). It is split.
INLINE static Pair root(Real x) {
  Real hi = high_half(ROUGH_ROOT(x)), r = reciprocal(hi + hi), lo = (x - hi * hi) * r;
  return pair(hi, lo - lo * lo * r);
}

// The rounded product and all of its error, by Dekker's method.
INLINE static Pair exact_product(Real x, Real y) {
  Pair a = halves(x), b = halves(y);
  Real product = x * y;
  return pair(product, (((a.hi * b.hi - product) + a.hi * b.lo) + a.lo * b.hi) + a.lo * b.lo);
}

// x - y * z, which is exact if it can be represented and the product is near x.
INLINE static Real residual(Real x, Real y, Real z) {
  Pair product = exact_product(y, z);
  return (x - product.hi) - product.lo;
}
