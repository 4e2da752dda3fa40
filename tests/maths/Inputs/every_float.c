// Judges the library's functions of one float at all 2^32 arguments.
//
//   every-float [NAME...]
//
// MPFR would take hours. So each block of neighbouring floats gets a screen: its values to about 32 bits, from a few
// calls of libm. A result that the screen does not show to be as good as the worst so far goes on to the judge, which
// asks MPFR. The worst error that is printed is therefore right to about 0.01 ULP.
#include "every_float.h"
#include "judge.h"

#include <string.h>

enum { SMALLEST_PIECE = 64, BINADE = 1 << 23 };
static const uint32_t SIGN = 1U << 31;
static const double UNKNOWN = 0x1p1000; // no result passes this screen

static float float_at(uint32_t bits) { return __builtin_bit_cast(float, bits); }
static bool is_named(const Function *function, const char *name) { return strcmp(function->name, name) == 0; }

// What a value is as a float, if it is so far out of range that its digits do not matter.
static double saturated(long double x) {
  return fabsl(x) < 0x1p-160L ? copysign(0, x) : fabsl(x) > 0x1p129L ? copysign(INFINITY, x) : (double)x;
}

static bool is_same(double a, double b) { return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b); }

static double cubic(const int *at, const double *differences, double i) {
  return differences[0] + i * (differences[1] + (i - at[1]) * (differences[2] + (i - at[2]) * differences[3]));
}

// A cubic through four points, if it also meets a fifth in the middle. Otherwise each half gets its own.
static void screen_smooth(const Function *function, uint32_t first, int count, double *screen) {
  if (count < SMALLEST_PIECE) {
    for (int i = 0; i < count; i++) screen[i] = saturated(function->estimate(float_at(first + i), 0));
    return;
  }
  int at[] = {0, count / 4, count * 3 / 4, count - 1, count / 2};
  double y[5];
  bool is_flat = true;
  for (int i = 0; i < 5; i++) {
    y[i] = saturated(function->estimate(float_at(first + at[i]), 0));
    is_flat &= is_same(y[i], y[0]);
  }
  if (is_flat) {
    for (int i = 0; i < count; i++) screen[i] = y[0];
    return;
  }
  for (int order = 1; order < 4; order++)
    for (int i = 3; i >= order; i--) y[i] = (y[i] - y[i - 1]) / (at[i] - at[i - order]);
  if (fabs(cubic(at, y, at[4]) - y[4]) < fabs(y[4]) * 0x1p-33) {
    for (int i = 0; i < count; i++) screen[i] = cubic(at, y, i);
  } else {
    screen_smooth(function, first, count / 2, screen);
    screen_smooth(function, first + count / 2, count / 2, screen + count / 2);
  }
}

// The floats of a binade are evenly spaced, so the sines and cosines of a block follow from those of its first angle
// and of the steps from there. They are precise only in absolute terms.
static void screen_periodic(const Function *function, bool in_half_turns, uint32_t first, double *screen) {
  static double step_sines[BLOCK], step_cosines[BLOCK];
  long double (*sine)(long double) = in_half_turns ? estimate_sinpi : sinl;
  long double (*cosine)(long double) = in_half_turns ? estimate_cospi : cosl;
  float x = float_at(first);
  static long double step;
  if (first % BINADE == 0 || step != float_at(first + 1) - x) {
    step = float_at(first + 1) - x;
    for (int i = 0; i < BLOCK; i++) step_sines[i] = sine(i * step), step_cosines[i] = cosine(i * step);
  }
  double first_sine = sine(x), first_cosine = cosine(x);
  char kind = function->name[0];
  for (int i = 0; i < BLOCK; i++) {
    double s = first_sine * step_cosines[i] + first_cosine * step_sines[i];
    double c = first_cosine * step_cosines[i] - first_sine * step_sines[i];
    screen[i] = fabs(s * c) < 0x1p-18 ? UNKNOWN : kind == 's' ? s : kind == 'c' ? c : s / c;
  }
}

static double sign_of_gamma(float x) {
  float whole = floorf(x);
  return x > 0 ? 1 : x == whole ? 0 : floorf(whole / 2) * 2 == whole ? 1 : -1;
}

static void screen_block(const Function *function, uint32_t first, double *screen) {
  float x = float_at(first);
  if (is_named(function, "sqrt")) { // the processor's is correctly rounded
    for (int i = 0; i < BLOCK; i++) screen[i] = sqrtf(float_at(first + i));
  } else if (is_named(function, "lgamma_sign")) {
    for (int i = 0; i < BLOCK; i++) screen[i] = sign_of_gamma(float_at(first + i));
  } else if (x < -64 && is_named(function, "tgamma")) { // it is far too small for a float, but at its poles
    for (int i = 0; i < BLOCK; i++) screen[i] = 0 / sign_of_gamma(float_at(first + i));
  } else if (fabsf(x) >= 1 && isfinite(x) && is_among(function, " sin cos tan ")) {
    screen_periodic(function, false, first, screen);
  } else if (fabsf(x) >= 1 && fabsf(x) < 0x1p24F && is_among(function, " sinpi cospi tanpi ")) {
    screen_periodic(function, true, first, screen);
  } else {
    screen_smooth(function, first, BLOCK, screen);
  }
}

// This has no branches, so that its loop becomes vector code.
static inline bool is_cleared(double result, double screen, double ulps) {
  uint64_t exponent = __builtin_bit_cast(uint64_t, screen * (1 - 0x1p-30)) & 0x7ffULL << 52;
  double power = __builtin_bit_cast(double, exponent), ulp = (power > 0x1p-126 ? power : 0x1p-126) * 0x1p-23;
  bool has_sign = __builtin_bit_cast(int64_t, result) < 0 == __builtin_bit_cast(int64_t, screen) < 0;
  bool is_near = (fabs(result - screen) < ulps * ulp) | (result == screen);
  return (has_sign & is_near) | ((result != result) & (screen != screen));
}

static void judge_block(Trial *trial, uint32_t first, const float *results, const double *screen) {
  const Function *function = trial->function;
  double ulps = trial->worst + 0.005;
  int64_t cleared = 0;
  for (int i = 0; i < BLOCK; i++) cleared += is_cleared(results[i], screen[i], ulps);
  for (int i = 0; cleared < BLOCK && i < BLOCK; i++) {
    if (is_cleared(results[i], screen[i], ulps)) continue;
    if (screen[i] == UNKNOWN && is_same(results[i], function->estimate(float_at(first + i), 0))) continue;
    uint32_t bits = gives_integer(function) ? (uint32_t)(int32_t)results[i] : __builtin_bit_cast(uint32_t, results[i]);
    judge_case(trial, &(Case){{first + i}, bits});
  }
}

// Whether the results for -x are right just if those for x are, since the function is odd or even.
static bool are_mirrored(bool is_odd, float results[2][BLOCK]) {
  int mirrored = 0;
  for (int i = 0; i < BLOCK; i++) {
    uint32_t change = __builtin_bit_cast(uint32_t, results[0][i]) ^ __builtin_bit_cast(uint32_t, results[1][i]);
    mirrored += (change == (is_odd ? SIGN : 0)) | (isnan(results[0][i]) & isnan(results[1][i]));
  }
  return mirrored == BLOCK;
}

static bool passes(const Function *function) {
  static float results[2][BLOCK];
  static double screen[BLOCK];
  bool is_even = is_among(function, " cos cosh cospi ");
  bool is_odd = is_among(function, " asin asinh asinpi atan atanh atanpi cbrt erf sin sinh sinpi tan tanh tanpi ");
  Results *compute = results_of(function->name);
  Trial trial = begin_trial(function, &formats[1]);
  uint32_t first = 0;
  for (; first < SIGN && trial.worst <= trial.bound; first += BLOCK) {
    compute(first, results);
    for (int side = 0; side < 2; side++) {
      if (side && (is_even || is_odd) && are_mirrored(is_odd, results)) continue;
      screen_block(function, first + side * SIGN, screen);
      judge_block(&trial, first + side * SIGN, results[side], screen);
    }
  }
  trial.count = 2 * (size_t)first;
  return report(&trial);
}

int main(int count, char **names) {
  int tried = 0, passed = 0;
  for (const Function *function = functions; function < functions + function_count; function++) {
    bool is_wanted = count == 1;
    for (int i = 1; i < count; i++) is_wanted |= is_named(function, names[i]);
    if (is_wanted && results_of(function->name)) tried++, passed += passes(function);
  }
  return passed < tried || tried < count - 1;
}
