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

// The loops over a block have no branches, so that they become vector code.
static double ulp_near(double x) {
  double power = __builtin_bit_cast(double, __builtin_bit_cast(uint64_t, x * (1 - 0x1p-30)) & 0x7ffULL << 52);
  return (power > 0x1p-126 ? power : 0x1p-126) * 0x1p-23;
}

static double allowed_ulps(const Trial *trial) { return trial->worst + 0.005; }

static inline bool is_cleared(double result, double screen, double ulps) {
  bool has_sign = (__builtin_bit_cast(int64_t, result) < 0) == (__builtin_bit_cast(int64_t, screen) < 0);
  bool is_near = (fabs(result - screen) < ulps * ulp_near(screen)) | (result == screen);
  return (has_sign & is_near) | ((result != result) & (screen != screen));
}

static void judge_screened(Trial *trial, uint32_t first, int count, const float *results, const double *screen) {
  const Function *function = trial->function;
  double ulps = allowed_ulps(trial);
  int64_t cleared = 0;
  for (int i = 0; i < count; i++) cleared += is_cleared(results[i], screen[i], ulps);
  for (int i = 0; cleared < count && i < count; i++) {
    if (is_cleared(results[i], screen[i], allowed_ulps(trial))) continue;
    if (screen[i] == UNKNOWN && is_same(results[i], function->estimate(float_at(first + i), 0))) continue;
    uint32_t bits = gives_integer(function) ? (uint32_t)(int32_t)results[i] : __builtin_bit_cast(uint32_t, results[i]);
    judge_case(trial, &(Case){{first + i}, bits});
  }
}

static bool are_all_same(const float *results, int count) {
  int same = 0;
  for (int i = 0; i < count; i++)
    same += (__builtin_bit_cast(uint32_t, results[i]) == __builtin_bit_cast(uint32_t, results[0])) |
            (isnan(results[i]) & isnan(results[0]));
  return same == count;
}

// In Newton's form.
typedef struct Cubic {
  double at[4], differences[4];
} Cubic;

static inline double value_at(Cubic c, double i) {
#pragma clang fp contract(fast)
  const double *d = c.differences;
  return d[0] + i * (d[1] + (i - c.at[1]) * (d[2] + (i - c.at[2]) * d[3]));
}

// A short cut for a piece that keeps well away from 0: it takes the smallest ULP for all of it.
static bool follow_closely(const Trial *trial, Cubic cubic, int count, const float *results) {
  double start = value_at(cubic, 0), end = value_at(cubic, count - 1), least = fmin(fabs(start), fabs(end));
  if (least < 0x1p-140 || fabs(end - start) > least / 2) return false;
  double limit = allowed_ulps(trial) * ulp_near(least);
  int64_t close = 0;
  for (int i = 0; i < count; i++) close += fabs(results[i] - value_at(cubic, i)) < limit;
  return close == count;
}

// The screen is a cubic through four points, if that also meets a fifth in the middle. Otherwise each half gets its
// own.
static void judge_smooth(Trial *trial, uint32_t first, int count, const float *results) {
  static double screen[BLOCK];
  long double (*estimate)(long double, long double) = trial->function->estimate;
  if (count < SMALLEST_PIECE) {
    for (int i = 0; i < count; i++) screen[i] = saturated(estimate(float_at(first + i), 0));
    return judge_screened(trial, first, count, results, screen);
  }
  const int early = count / 4, central = count / 2, late = count * 3 / 4;
  Cubic cubic = {{0, early, late, count - 1}};
  double *y = cubic.differences, middle = saturated(estimate(float_at(first + count / 2), 0));
  bool is_flat = true;
  for (int i = 0; i < 4; i++) {
    y[i] = saturated(estimate(float_at(first + (uint32_t)cubic.at[i]), 0));
    is_flat &= is_same(y[i], middle);
  }
  if (is_flat && is_cleared(results[0], middle, allowed_ulps(trial)) && are_all_same(results, count)) return;

  for (int order = 1; order < 4; order++)
    for (int i = 3; i >= order; i--) y[i] = (y[i] - y[i - 1]) / (cubic.at[i] - cubic.at[i - order]);
  if (!(fabs(value_at(cubic, central) - middle) < fabs(middle) * 0x1p-33)) {
    judge_smooth(trial, first, count / 2, results);
    judge_smooth(trial, first + count / 2, count / 2, results + count / 2);
  } else if (!follow_closely(trial, cubic, count, results)) {
    for (int i = 0; i < count; i++) screen[i] = value_at(cubic, i);
    judge_screened(trial, first, count, results, screen);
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

static void judge_block(Trial *trial, uint32_t first, const float *results) {
  static double screen[BLOCK];
  const Function *function = trial->function;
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
    return judge_smooth(trial, first, BLOCK, results);
  }
  judge_screened(trial, first, BLOCK, results, screen);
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
  bool is_even = is_among(function, " cos cosh cospi ");
  bool is_odd = is_among(function, " asin asinh asinpi atan atanh atanpi cbrt erf sin sinh sinpi tan tanh tanpi ");
  Results *compute = results_of(function->name);
  Trial trial = begin_trial(function, &formats[1]);
  uint32_t first = 0;
  for (; first < SIGN && trial.worst <= trial.bound; first += BLOCK) {
    compute(first, results);
    for (int side = 0; side < 2; side++) {
      if (side && (is_even || is_odd) && are_mirrored(is_odd, results)) continue;
      judge_block(&trial, first + side * SIGN, results[side]);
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
