// Draws arguments: every combination of the special values, and then a mix of random and hard ones.
#include "judge.h"

#include <mpfr.h>
#include <stdlib.h>

static uint64_t state;

static uint64_t random_bits(int count) {
  state ^= state << 13, state ^= state >> 7, state ^= state << 17;
  return count ? state * 0x9e3779b97f4a7c15 >> (64 - count) : 0;
}

static int between(int low, int high) { return low + (int)(random_bits(31) % (uint64_t)(high - low + 1)); }
static long double signed_fraction(void) { return random_bits(63) * 0x1p-62L - 1; }
static long double with_any_sign(long double x) { return random_bits(1) ? -x : x; }
static int exponent_range(const Format *format) { return format->highest_exponent + format->precision + 2; }

static uint64_t near(const Format *format, long double x) {
  return (encode(format, x) + (uint64_t)(random_bits(1) ? between(-3, 3) : 0)) & (UINT64_MAX >> (64 - format->width));
}

// The integer of the format that, times 2^exponent, is nearest to a multiple of pi/2. It is the last denominator that
// fits of the continued fraction of 2^exponent * 2/pi.
static long double hardest_angle(const Format *format, int exponent) {
  static long double known[65][1100];
  long double *angle = &known[format->width][exponent + format->precision], before = 0, last = 1;
  if (*angle) return *angle;
  MPFR_DECL_INIT(x, 1300);
  mpfr_const_pi(x, MPFR_RNDN);
  mpfr_d_div(x, ldexp(2, exponent), x, MPFR_RNDN);
  for (;;) {
    mpfr_frac(x, x, MPFR_RNDN);
    mpfr_si_div(x, 1, x, MPFR_RNDN);
    long double next = floorl(mpfr_get_ld(x, MPFR_RNDZ)) * last + before;
    if (next >= ldexpl(1, format->precision)) return *angle = ldexpl(last, exponent);
    before = last, last = next;
  }
}

// Few bits, or few gaps, so that products and quotients are ties or nearly so.
static long double sparse_significand(const Format *format) {
  long double x = 1;
  for (int i = between(0, 3); i > 0; i--) x += with_any_sign(ldexpl(1, -between(2, format->precision)));
  return with_any_sign(x);
}

static uint64_t draw_number(const Format *format) {
  int precision = format->precision, highest = format->highest_exponent, range = exponent_range(format);
  switch (between(0, 13)) {
  case 0:
  case 1: return random_bits(format->width);
  case 2: return encode(format, signed_fraction());
  case 3: return encode(format, signed_fraction() * 4);
  case 4: return encode(format, ldexpl(signed_fraction(), between(-precision - 4, precision + 4)));
  case 5: return encode(format, ldexpl(signed_fraction() * range, -between(0, 5))); // up to where results overflow
  case 6: return encode(format, with_any_sign(1 + ldexpl(signed_fraction(), -between(0, precision))));
  case 7: return near(format, with_any_sign(random_bits(between(1, 10)) / 4.0L));
  case 8: return near(format, with_any_sign(random_bits(between(1, precision)) * LONG_PI / 4));
  case 9: return encode(format, with_any_sign(hardest_angle(format, between(1 - precision, highest + 1 - precision))));
  case 10: return encode(format, ldexpl(signed_fraction(), between(-precision, precision) - highest));
  case 11: return near(format, ldexpl(sparse_significand(format), between(-range, highest)));
  case 12: return near(format, ldexpl(sparse_significand(format), between(-3, 3)));
  default: { // where an exponential overflows, becomes subnormal or vanishes
    long double edges[] = {highest + 1, highest + 2, 1 - highest, 2 - range}, bases[] = {1, M_LN2, M_LN2 / M_LN10};
    long double edge = edges[between(0, 3)];
    return near(format, edge * bases[between(0, 2)]);
  }
  }
}

// An exponent that keeps the power of x in range, or nearly.
static long double draw_exponent(const Format *format, long double x) {
  return signed_fraction() * exponent_range(format) / log2l(fabsl(x));
}

static uint64_t draw_second(const Format *format, long double x) {
  switch (between(0, 7)) {
  case 0: return encode(format, draw_exponent(format, x));
  case 1: return encode(format, rintl(draw_exponent(format, x)));
  case 2: return encode(format, x * signed_fraction() * 4);
  case 3: return near(format, x / between(-300, 300) * 2);
  case 4: return near(format, x / decode(format, draw_number(format)));
  case 5: return near(format, decode(format, draw_number(format)) / x);
  default: return draw_number(format);
  }
}

static uint64_t draw_addend(const Format *format, long double product) {
  int shift = between(-2 * format->precision - 6, format->precision + 6);
  switch (between(0, 3)) {
  case 0: return near(format, -product);
  case 1: return encode(format, ldexpl(product * signed_fraction(), shift));
  case 2: return near(format, ldexpl(sparse_significand(format), isnormal(product) ? ilogbl(product) + shift : 0));
  default: return draw_number(format);
  }
}

static uint32_t draw_integer(const Format *format, long double x) {
  long double exponent = draw_exponent(format, x);
  switch (between(0, 3)) {
  case 0: return (uint32_t)between(-9, 9);
  case 1: return (uint32_t)between(-2 * exponent_range(format), 2 * exponent_range(format));
  case 2: return fabsl(exponent) < INT32_MAX ? (uint32_t)(int32_t)exponent : 1;
  default: return (uint32_t)(int32_t)with_any_sign(random_bits(between(1, 31)));
  }
}

static Case draw_case(const Function *function, const Format *format) {
  Case c = {{draw_number(format)}};
  long double x = decode(format, c.arguments[0]);
  if (arity(function) > 1)
    c.arguments[1] = function->parameters == TAKES_xn ? draw_integer(format, x) : draw_second(format, x);
  if (arity(function) > 2) c.arguments[2] = draw_addend(format, x * decode(format, c.arguments[1]));
  return c;
}

enum { SPECIALS = 32, SPECIALS_OF_THREE = 14 };

static uint64_t special_argument(const Trial *trial, int position, size_t index) {
  const Format *format = trial->format;
  long double largest = decode(format, encode(format, INFINITY) - 1), normal = smallest_normal(format);
  long double least = decode(format, 1), odd = ldexpl(1, format->precision) - 1;
  long double reals[SPECIALS / 2] = {0,   1, INFINITY, NAN, least, largest, normal,  normal - least,
                                     0.5, 2, 3,        1.5, 2.5,   odd,     odd / 2, odd + 1};
  static const uint32_t integers[SPECIALS / 2] = {
      0, 1, 2, 3, 4, 5, 24, 127, 255, 1024, 2099, 65537, 1 << 24 | 1, INT32_MAX - 1, INT32_MAX, 1U << 31};
  if (is_integer_argument(trial->function, position)) return index % 2 ? -integers[index / 2] : integers[index / 2];
  return encode(format, index % 2 ? -reals[index / 2] : reals[index / 2]);
}

Case *draw_cases(const Trial *trial, size_t count, size_t *total) {
  int parameters = arity(trial->function);
  size_t choices = parameters == 3 ? SPECIALS_OF_THREE : SPECIALS, specials = (size_t)pow(choices, parameters);
  bool takes_every_half = trial->format->width == 16 && parameters == 1 && count >= 1 << 16;
  *total = takes_every_half ? 1 << 16 : specials + count;
  Case *cases = calloc(*total, sizeof *cases);
  if (!cases) abort();
  state = 0x2545f4914f6cdd1d;
  for (size_t i = 0; i < *total; i++) {
    if (takes_every_half)
      cases[i].arguments[0] = i;
    else if (i >= specials)
      cases[i] = draw_case(trial->function, trial->format);
    else
      for (size_t j = 0, rest = i; j < (size_t)parameters; j++, rest /= choices)
        cases[i].arguments[j] = special_argument(trial, (int)j, rest % choices);
  }
  return cases;
}
