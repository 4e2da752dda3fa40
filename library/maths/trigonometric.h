// sin, cos and tan, and sinpi, cospi and tanpi.
//
// Each writes |x| as a number of quarter turns and a rest of at most pi/4, and takes the sine and the cosine of the
// rest from polynomials. The rest must be precise even where x is very near a multiple of pi/2.

// A vector, so that it can be returned: the rest as a pair, and the quarter turns, of which two bits count.
typedef Real PackedAngle __attribute__((ext_vector_type(3)));

typedef struct Angle {
  int quarters;
  Pair rest; // its high part is the rounded total
} Angle;

// Cody and Waite's reduction: takes k * pi/2 away in parts, so that each step that cancels is exact.
INLINE static Angle reduce_moderate(Real x) {
  Rounded k = nearest_integer(x * (2 * total(INVERSE_PI)));
  Pair rest = ordered_sum((x - k.value * HALF_PI_PARTS[0]) - k.value * HALF_PI_PARTS[1], k.value * -HALF_PI_PARTS[2]);
  return (Angle){k.integer, ordered_sum(rest.hi, rest.lo - k.value * HALF_PI_PARTS[3])};
}

enum { HALF_WIDTH = WIDTH / 2 };
INLINE static Bits low_digit(Bits x) { return x & (((Bits)1 << HALF_WIDTH) - 1); }
INLINE static Bits shifted_in(Bits high, Bits low, unsigned count) {
  return high << count | low >> 1 >> (WIDTH - 1 - count);
}

// The upper word of the product of a significand and a word. The significand is short, so `middle` cannot overflow.
INLINE static Bits upper_product(Bits significand, Bits word) {
  Bits a = significand >> HALF_WIDTH, b = low_digit(significand), c = word >> HALF_WIDTH, d = low_digit(word);
  Bits middle = a * d + low_digit(b * c) + (b * d >> HALF_WIDTH);
  return a * c + (b * c >> HALF_WIDTH) + (middle >> HALF_WIDTH);
}

// Payne and Hanek's reduction: multiplies the significand, as an integer, by 2/pi. The first bits of 2/pi only add
// whole turns, and the last add too little to see, so it takes three words from a place that the exponent gives.
SHARED static PackedAngle reduce_huge(Real x) {
  unsigned place = (unsigned)(bits_of(x) >> FRACTION_BITS) - BIAS - FRACTION_BITS - 2 + WIDTH, shift = place % WIDTH;
  Bits a = 0, b = 0, c = 0, d = 0;
#pragma unroll
  for (int i = 0; i + 3 < COUNT(TWO_OVER_PI_WORDS); i++) {
    const Bits *words = TWO_OVER_PI_WORDS + i;
    bool is_reached = place >= (unsigned)i * WIDTH;
    a = is_reached ? words[0] : a, b = is_reached ? words[1] : b;
    c = is_reached ? words[2] : c, d = is_reached ? words[3] : d;
  }
  a = shifted_in(a, b, shift), b = shifted_in(b, c, shift), c = shifted_in(c, d, shift);

  // The fraction of a turn, in two words. Its first two bits, rounded, are the quarters.
  Bits significand = (bits_of(x) & (SMALLEST_NORMAL_BITS - 1)) | SMALLEST_NORMAL_BITS;
  Bits low = significand * b + upper_product(significand, c);
  Bits high = significand * a + upper_product(significand, b) + (low < significand * b);
  int quarters = (int)((high + (SIGN_BIT >> 2)) >> (WIDTH - 2));

  // The other bits are the rest, in quarters, with a sign. Half a word converts exactly.
  Real unit = power_of_two(2 - HALF_WIDTH);
  Pair rest = alone(real_of_integer((SignedBits)(high << 2) >> (HALF_WIDTH + 2)) * unit);
  Bits digits[] = {low_digit(high), low >> HALF_WIDTH, low_digit(low)};
#pragma unroll
  for (int i = 0; i < COUNT(digits); i++) {
    unit *= power_of_two(-HALF_WIDTH);
    rest = ordered_plus(rest, alone(real_of_integer((SignedBits)digits[i]) * unit));
  }
  rest = times(split(rest), PI * HALF);
  rest = ordered_sum(rest.hi, rest.lo);
  return (PackedAngle){rest.hi, rest.lo, real_of_integer(quarters)};
}

// Infinity and NaN take the short way, and leave a NaN.
INLINE static Angle reduce_radians(Real x) {
  x = absolute(x);
  if (is_smaller(x, LARGEST_MODERATE_ANGLE) || !is_finite(x)) return reduce_moderate(x);
  PackedAngle packed = reduce_huge(x);
  return (Angle){nearest_integer(packed.z).integer, pair(packed.x, packed.y)};
}

// In half turns the reduction is exact. Only the rest is multiplied by pi.
INLINE static Angle reduce_half_turns(Real x) {
  x = absolute(x);
  x -= 2 * truncated(x * HALF);
  Rounded k = nearest_integer(2 * x);
  Real exact = x - k.value * HALF;
  Pair rest = times(halves(exact), PI);
  return (Angle){k.integer, is_tiny(exact) ? pair(exact * total(PI), 0) : ordered_sum(rest.hi, rest.lo)};
}

INLINE static Pair sine_of_rest(Pair r) {
  Real square = r.hi * r.hi;
  return pair(r.hi, r.lo + r.hi * square * POLYNOMIAL(SIN_TERMS, square));
}

INLINE static Pair cosine_of_rest(Pair r) {
  Real square = r.hi * r.hi;
  return pair(1, square * POLYNOMIAL(COS_TERMS, square) - r.hi * r.lo);
}

// The sign of the sine in the quarter that starts here.
INLINE static Bits sign_after(int quarters) { return (Bits)(quarters & 2) << (WIDTH - 2); }

INLINE static Real sine(Angle angle) {
  Real even = total(sine_of_rest(angle.rest)), odd = total(cosine_of_rest(angle.rest));
  return times_sign(angle.quarters & 1 ? odd : even, sign_after(angle.quarters));
}

INLINE static Real cosine(Angle angle) { return sine((Angle){(angle.quarters & 3) + 1, angle.rest}); }

SHARED static Real tangent(int quarters, Pair rest) {
  Pair s = sine_of_rest(rest), c = cosine_of_rest(rest);
  bool is_turned = quarters & 1;
  Real ratio = total(over(is_turned ? -c : s, split(is_turned ? s : c)));
  return is_tiny(rest.hi) && !is_turned ? rest.hi : ratio;
}

FUNCTION(Real, sin, Real x) { return times_sign(sine(reduce_radians(x)), sign_of(x)); }
FUNCTION(Real, cos, Real x) { return cosine(reduce_radians(x)); }

FUNCTION(Real, tan, Real x) {
  Angle angle = reduce_radians(x);
  return times_sign(tangent(angle.quarters, angle.rest), sign_of(x));
}

INLINE static Real without_negative_zero(Real x) { return is_zero(x) ? 0 : x; }

SHARED static Real sine_of_half_turns(Real x) {
  return times_sign(without_negative_zero(sine(reduce_half_turns(x))), sign_of(x));
}

FUNCTION(Real, sinpi, Real x) { return sine_of_half_turns(x); }
FUNCTION(Real, cospi, Real x) { return without_negative_zero(cosine(reduce_half_turns(x))); }

FUNCTION(Real, tanpi, Real x) {
  Angle angle = reduce_half_turns(x);
  Real on_an_axis = times_sign(angle.quarters & 1 ? INFINITE : 0, sign_after(angle.quarters));
  Real elsewhere = tangent(angle.quarters, angle.rest);
  return times_sign(is_zero(angle.rest.hi) ? on_an_axis : elsewhere, sign_of(x));
}
