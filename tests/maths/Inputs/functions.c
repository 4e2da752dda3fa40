// The formats, and the true value of each function.
#define _GNU_SOURCE // for exp10l
#include "judge.h"

#include <mpfr.h>
#include <stdlib.h>
#include <string.h>

const Format formats[3] = {
    {"half", "f16", "Dh", 16, 11, 15}, {"float", "f32", "f", 32, 24, 127}, {"double", "f64", "d", 64, 53, 1023}};

bool is_among(const Function *function, const char *names) {
  for (const char *at = names; (at = strstr(at, function->name)); at++)
    if (at[-1] == ' ' && at[strlen(function->name)] == ' ') return true;
  return false;
}

long double decode(const Format *format, uint64_t bits) {
  if (format->width == 16) return __builtin_bit_cast(_Float16, (uint16_t)bits);
  return format->width == 32 ? __builtin_bit_cast(float, (uint32_t)bits) : __builtin_bit_cast(double, bits);
}

uint64_t encode(const Format *format, long double x) {
  if (format->width == 16) return __builtin_bit_cast(uint16_t, (_Float16)x);
  return format->width == 32 ? __builtin_bit_cast(uint32_t, (float)x) : __builtin_bit_cast(uint64_t, (double)x);
}

long double estimate_sinpi(long double x) {
  long double r = x - 2 * rintl(x / 2);
  return r == rintl(r) ? copysignl(0, x) : sinl(LONG_PI * (fabsl(r) > 0.5L ? copysignl(1, r) - r : r));
}

long double estimate_cospi(long double x) { return sinl(LONG_PI * (0.5L - fabsl(x - 2 * rintl(x / 2)))); }

static int true_lgamma(mpfr_t r, mpfr_t x, mpfr_rnd_t mode) { return mpfr_lgamma(r, &(int){0}, x, mode); }

static int true_lgamma_sign(mpfr_t r, mpfr_t x, mpfr_rnd_t mode) {
  if (mpfr_nan_p(x) || (mpfr_inf_p(x) && mpfr_signbit(x))) return mpfr_set_d(r, NAN, mode);
  if (mpfr_sgn(x) <= 0 && mpfr_integer_p(x)) return mpfr_set_si(r, 0, mode);
  if (mpfr_sgn(x) > 0) return mpfr_set_si(r, 1, mode);
  mpfr_floor(r, x);
  return mpfr_set_si(r, mpfr_get_sj(r, mode) & 1 ? -1 : 1, mode);
}

static int true_remquo_quotient(mpfr_t r, mpfr_t x, mpfr_t y, mpfr_rnd_t mode) {
  long quotient = 0;
  mpfr_remquo(r, &quotient, x, y, mode);
  return mpfr_set_si(r, mpfr_nan_p(r) ? 0 : quotient % 128, mode);
}

// In these three, MPFR departs from OpenCL: at -0, at a NaN, and in how long it takes for a large n.
static int true_rsqrt(mpfr_t r, mpfr_t x, mpfr_rnd_t mode) {
  return mpfr_zero_p(x) ? mpfr_si_div(r, 1, x, mode) : mpfr_rec_sqrt(r, x, mode);
}

static int true_powr(mpfr_t r, mpfr_t x, mpfr_t y, mpfr_rnd_t mode) {
  return mpfr_nan_p(y) ? mpfr_set(r, y, mode) : mpfr_powr(r, x, y, mode);
}

static int true_rootn(mpfr_t r, mpfr_t x, long n, mpfr_rnd_t mode) {
  if (labs(n) < 4 || !mpfr_regular_p(x) || (mpfr_signbit(x) && n % 2 == 0)) return mpfr_rootn_si(r, x, n, mode);
  MPFR_DECL_INIT(wide, 96);
  mpfr_abs(wide, x, mode);
  mpfr_log(wide, wide, mode);
  mpfr_div_si(wide, wide, n, mode);
  int inexact = mpfr_exp(r, wide, mode);
  mpfr_copysign(r, r, x, mode);
  return inexact;
}

static long double true_nextafter(const Format *format, long double x, long double y) {
  if (isnan(x) || isnan(y) || x == y) return isnan(x) ? x : y;
  return x == 0 ? copysignl(decode(format, 1), y) : decode(format, encode(format, x) + ((y > x) == (x > 0) ? 1 : -1));
}

static long double true_fract(const Format *format, long double x) {
  if (!isnormal(x)) return isinf(x) ? copysignl(0, x) : x;
  return fminl(x - floorl(x), true_nextafter(format, 1, 0));
}

// `r` was rounded towards 0 to 63 bits. What that lost shows in the 64th.
static long double rounded_to_odd(mpfr_t r, bool is_inexact) {
  long double x = mpfr_get_ld(r, MPFR_RNDZ);
  if (!is_inexact && !(mpfr_regular_p(r) && !isnormal(x))) return x;
  return fabsl(x) < LDBL_MIN ? copysignl(LDBL_MIN, x) : x + copysignl(ldexpl(1, ilogbl(x) - 63), x);
}

#define PASS_x(x, y, z) x
#define PASS_xy(x, y, z) x, y
#define PASS_xyz(x, y, z) x, y, z
#define PASS_xn(x, y, z) x, mpfr_get_si(y, MPFR_RNDZ)
#define DEFINE_TRUTH(name, parameters, function)                                                    \
  static long double truth_of_##name(const Format *, long double x, long double y, long double z) { \
    MPFR_DECL_INIT(a, 53);                                                                          \
    MPFR_DECL_INIT(b, 53);                                                                          \
    MPFR_DECL_INIT(c, 53);                                                                          \
    MPFR_DECL_INIT(r, 63);                                                                          \
    mpfr_set_d(a, x, MPFR_RNDZ), mpfr_set_d(b, y, MPFR_RNDZ), mpfr_set_d(c, z, MPFR_RNDZ);          \
    return rounded_to_odd(r, (function)(r, PASS_##parameters(a, b, c), MPFR_RNDZ));                 \
  }

#define NONE NAN
#define LIBRARY(name, parameters, half_bound, bound, function, estimate) \
  DEFINE_TRUTH(name, parameters, function)                               \
  static long double estimate_of_##name(long double x, long double y) { return estimate; }
#define LIBRARY_INTEGER(name, builtin, parameters, function) DEFINE_TRUTH(name, parameters, function)
#define BUILTIN(name, builtin, parameters, result, half_bound, bound, function) DEFINE_TRUTH(name, parameters, function)
#define FORMULA(name, builtin, parameters, result, formula)                                             \
  static long double truth_of_##name(const Format *format, long double x, long double y, long double) { \
    return formula;                                                                                     \
  }
#include "functions.def"

const Function functions[] = {
#define LIBRARY(name, parameters, half_bound, bound, ...) \
  {#name, #name, TAKES_##parameters, RETURNED, half_bound, bound, truth_of_##name, estimate_of_##name},
#define BUILTIN(name, builtin, parameters, result, half_bound, bound, ...) \
  {#name, #builtin, TAKES_##parameters, result, half_bound, bound, truth_of_##name},
#define LIBRARY_INTEGER(name, builtin, parameters, ...) BUILTIN(name, builtin, parameters, STORED_INTEGER, EXACT, EXACT)
#define FORMULA(name, builtin, parameters, result, ...) BUILTIN(name, builtin, parameters, result, EXACT, EXACT)
#include "functions.def"
};
const size_t function_count = COUNT_OF(functions);
