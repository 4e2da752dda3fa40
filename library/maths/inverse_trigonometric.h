// asin, acos, atan and atan2, in radians and in half turns.
//
// Each finds its angle as a multiple of pi/4 and a small rest, which is a polynomial in a number of at most 1/2.

typedef struct Arc {
  Real half_turns; // a multiple of 1/4
  Pair rest;       // in radians
} Arc;

INLINE static Arc subtracted_from(Real half_turns, Arc arc) { return (Arc){half_turns - arc.half_turns, -arc.rest}; }

INLINE static Real measure(Arc arc, bool in_half_turns) {
  if (in_half_turns) return total(ordered_plus(alone(arc.half_turns), times(split(arc.rest), INVERSE_PI)));
  return total(ordered_plus(arc.half_turns * PI, arc.rest));
}

// For a tiny angle, whose low parts could underflow.
INLINE static Real measure_tiny(Real radians, bool in_half_turns) {
  return in_half_turns ? radians * total(INVERSE_PI) : radians;
}

// The arcsine of |x|. Past 1/2, it is pi/2 - 2 * asin(sqrt((1 - |x|) / 2)).
INLINE static Arc arcsine(Real x) {
  Real a = absolute(x);
  bool is_steep = a > HALF;
  Real square = is_steep ? (1 - a) * HALF : a * a;
  Pair s = !is_steep ? alone(a) : a == 1 ? pair(0, 0) : root(square);
  s.lo += total(s) * square * POLYNOMIAL(ASIN_TERMS, square);
  return is_steep ? (Arc){HALF, -2 * s} : (Arc){0, s};
}

SHARED static Real asin_or_acos(Real x, bool is_acos, bool in_half_turns) {
  Arc arc = arcsine(x);
  if (is_acos) arc = subtracted_from(HALF, sign_of(x) ? subtracted_from(0, arc) : arc);
  Real angle = times_sign(measure(arc, in_half_turns), is_acos ? 0 : sign_of(x));
  return is_smaller(1, x) ? NOT_A_NUMBER : is_tiny(x) && !is_acos ? measure_tiny(x, in_half_turns) : angle;
}

FUNCTION(Real, asin, Real x) { return asin_or_acos(x, false, false); }
FUNCTION(Real, asinpi, Real x) { return asin_or_acos(x, false, true); }
FUNCTION(Real, acos, Real x) { return asin_or_acos(x, true, false); }
FUNCTION(Real, acospi, Real x) { return asin_or_acos(x, true, true); }

// The arctangent of y / x, for 0 <= y <= x. Past 1/2, it is pi/4 + atan((y - x) / (y + x)), whose difference is exact.
INLINE static Arc arctangent(Real y, Real x) {
  bool is_steep = y + y > x;
  Pair t = over(alone(is_steep ? y - x : y), split(ordered_sum(x, is_steep ? y : 0)));
  Real square = total(t) * total(t);
  return (Arc){is_steep ? HALF / 2 : 0, pair(t.hi, t.lo + total(t) * square * POLYNOMIAL(ATAN_TERMS, square))};
}

// A ratio below 2^-FLAT is its own arctangent, and is lost beside any multiple of pi/4.
enum { FLAT = PRECISION + 8 };

SHARED static Real atan_of_number(Real x, bool in_half_turns) {
  Real a = at_most(absolute(x), power_of_two(FLAT));
  Arc arc = arctangent(at_most(a, 1), a > 1 ? a : 1);
  if (a > 1) arc = subtracted_from(HALF, arc);
  return is_tiny(x) || is_nan(x) ? measure_tiny(x, in_half_turns) : times_sign(measure(arc, in_half_turns), sign_of(x));
}

FUNCTION(Real, atan, Real x) { return atan_of_number(x, false); }
FUNCTION(Real, atanpi, Real x) { return atan_of_number(x, true); }

// Mirrors the point into the first eighth of the circle, and scales it so that the division is safe. A flatter angle is
// worked out at 2^-FLAT, and scaled down afterwards.
SHARED static Real atan_of_point(Real y, Real x, bool in_half_turns) {
  bool is_mirrored = is_smaller(x, y);
  Real small = is_mirrored ? x : y, large = is_mirrored ? y : x;
  Unpacked rise = unpack(small), run = unpack(large);
  int slope = rise.exponent - run.exponent, limited = greatest(slope, -FLAT);
  bool is_on_an_axis = is_zero(small) || (is_finite(small) && !is_finite(large));

  Arc arc = arctangent(is_on_an_axis ? 0 : rise.significand * power_of_two(limited), run.significand);
  if (is_mirrored) arc = subtracted_from(HALF, arc);
  if (sign_of(x)) arc = subtracted_from(1, arc);
  Real angle = scaled(measure(arc, in_half_turns), arc.half_turns == 0 && !is_on_an_axis ? slope - limited : 0);
  return is_nan(large) ? NOT_A_NUMBER : times_sign(angle, sign_of(y));
}

FUNCTION(Real, atan2, Real y, Real x) { return atan_of_point(y, x, false); }
FUNCTION(Real, atan2pi, Real y, Real x) { return atan_of_point(y, x, true); }
