// Measures a result against the truth, by the rules of the OpenCL specification.
#include "judge.h"

#include <stdio.h>
#include <string.h>

Trial begin_trial(const Function *function, const Format *format) {
  return (Trial){function, format, format->width == 16 ? function->half_bound : function->bound};
}

static bool is_same(long double a, long double b) { return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b); }

// At a power of two, the ULP is the gap below.
static long double ulp(const Format *format, long double x) {
  int exponent = 0;
  if (fabsl(frexpl(x, &exponent)) == 0.5L) exponent--;
  if (x == 0 || exponent < 2 - format->highest_exponent) exponent = 2 - format->highest_exponent;
  if (exponent > format->highest_exponent + 1) exponent = format->highest_exponent + 1;
  return ldexpl(1, exponent - format->precision);
}

// The specification prescribes zeros, infinities and NaNs, and the exact values at such arguments, as cos(0) is 1.
static bool is_prescribed(const Trial *trial, const long double *x, long double truth) {
  if (!isnormal(truth)) return true;
  bool has_special = fabsl(x[0]) == 1 && fabsl(truth) == 1;
  for (int i = 0; i < arity(trial->function); i++) has_special |= !isnormal(x[i]);
  return has_special && decode(trial->format, encode(trial->format, truth)) == truth;
}

// In ULP. It is 0 for a result that had to be exact and is, and infinite if it is not.
static double error_of(const Trial *trial, const long double *x, long double result, long double truth) {
  const Format *format = trial->format;
  if (gives_integer(trial->function)) return isnan(truth) || result == truth ? 0 : INFINITY;
  if (trial->may_flush && result == 0 && truth != 0 &&
      fabsl(truth) < smallest_normal(format) + trial->bound * decode(format, 1))
    return 0;
  if (trial->bound == EXACT || is_prescribed(trial, x, truth))
    return is_same(result, decode(format, encode(format, truth))) ? 0 : INFINITY;

  // Near the zeros that lgamma has below -2, only its absolute error is small.
  bool is_absolute = x[0] < -2 && fabsl(truth) < 2 && strcmp(trial->function->name, "lgamma") == 0;
  if (isnan(result) || (!signbit(result) != !signbit(truth) && !is_absolute)) return INFINITY;
  if (isinf(result)) result = copysignl(fmaxl(ldexpl(1, format->highest_exponent + 1), fabsl(truth)), result);
  return (double)(fabsl(result - truth) / ulp(format, is_absolute ? 2 : truth));
}

// A device that flushes may take any subnormal argument as a zero of either sign.
static double error_if_flushed(const Trial *trial, long double *x, int first, long double result) {
  double least = INFINITY;
  for (int i = first; i < arity(trial->function); i++) {
    long double kept = x[i];
    if (kept == 0 || !(fabsl(kept) < smallest_normal(trial->format))) continue;
    for (int sign = -1; sign <= 1; sign += 2) {
      x[i] = copysignl(0, sign);
      long double truth = trial->function->truth(trial->format, x[0], x[1], x[2]);
      least = fmin(least, result == 0 && truth == 0 ? 0 : error_of(trial, x, result, truth));
      least = fmin(least, error_if_flushed(trial, x, i + 1, result));
    }
    x[i] = kept;
  }
  return least;
}

static long double result_of(const Trial *trial, const Case *c, long double x[3]) {
  for (int i = 0; i < arity(trial->function); i++)
    x[i] = is_integer_argument(trial->function, i) ? (int32_t)c->arguments[i] : decode(trial->format, c->arguments[i]);
  return gives_integer(trial->function) ? (int32_t)c->result : decode(trial->format, c->result);
}

// The estimate may only pass a result that is no worse than one which MPFR has measured.
void judge_case(Trial *trial, const Case *c) {
  const Function *function = trial->function;
  long double x[3] = {0}, result = result_of(trial, c, x);
  trial->count++;
  long double estimate = function->estimate ? function->estimate(x[0], x[1]) : NAN;
  if (isnormal(estimate) && error_of(trial, x, result, estimate) <= trial->worst) return;

  double error = error_of(trial, x, result, function->truth(trial->format, x[0], x[1], x[2]));
  if (error > trial->worst && trial->may_flush) error = fmin(error, error_if_flushed(trial, x, 0, result));
  if (error > trial->worst) trial->worst = error, trial->worst_case = *c;
}

bool report(const Trial *trial) {
  bool has_passed = trial->worst <= trial->bound;
  printf("%s %s: %.2f ULP of %g in %zu cases", trial->format->name, trial->function->name, trial->worst, trial->bound,
         trial->count);
  if (!has_passed) {
    long double x[3] = {0}, result = result_of(trial, &trial->worst_case, x);
    printf(". FAILED at");
    for (int i = 0; i < arity(trial->function); i++) printf(" %a", (double)x[i]);
    printf(": %a, not %a", (double)result, (double)trial->function->truth(trial->format, x[0], x[1], x[2]));
  }
  printf("\n");
  fflush(stdout);
  return has_passed;
}
