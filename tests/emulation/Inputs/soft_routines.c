// Usage: soft_routines COUNT
// Compares library/soft with the host's own arithmetic, bit for bit, on COUNT random and hard inputs for each routine.
#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "library.h"

#pragma STDC FENV_ACCESS ON

#define SOFT(name) __llspv_soft_##name
uint64_t SOFT(add_f64)(uint64_t, uint64_t), SOFT(subtract_f64)(uint64_t, uint64_t);
uint64_t SOFT(multiply_f64)(uint64_t, uint64_t), SOFT(divide_f64)(uint64_t, uint64_t);
uint64_t SOFT(remainder_f64)(uint64_t, uint64_t), SOFT(fma_f64)(uint64_t, uint64_t, uint64_t);
uint64_t SOFT(min_f64)(uint64_t, uint64_t), SOFT(max_f64)(uint64_t, uint64_t), SOFT(sqrt_f64)(uint64_t);
uint64_t SOFT(round_f64)(uint64_t, uint32_t), SOFT(to_unsigned_f64)(uint64_t), SOFT(from_unsigned_f64)(uint64_t);
uint64_t SOFT(from_signed_f64)(int64_t), SOFT(from_float_f64)(uint32_t);
int64_t SOFT(to_signed_f64)(uint64_t);
uint32_t SOFT(compare_f64)(uint64_t, uint64_t), SOFT(to_float_f64)(uint64_t, uint32_t);
uint32_t SOFT(half_to_float)(uint32_t), SOFT(float_to_half)(uint32_t), SOFT(sqrt_f16)(uint32_t);
uint32_t SOFT(float_to_half_directed)(uint32_t, uint32_t);
uint32_t SOFT(divide_f16)(uint32_t, uint32_t), SOFT(fma_f16)(uint32_t, uint32_t, uint32_t);

enum { TO_EVEN, TO_ZERO, UP, DOWN, TO_ODD, AWAY };
enum { HALVES = 1 << 16 };
static const int host_modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

static uint64_t inputs[3], checks, failures;
static double half_values[HALVES];

static void check(const char *name, uint64_t got, uint64_t wanted) {
  checks++;
  if (got != wanted && failures++ < 20)
    printf("%s(%" PRIx64 ", %" PRIx64 ", %" PRIx64 ") gives %" PRIx64 ", not %" PRIx64 "\n", name, inputs[0], inputs[1],
           inputs[2], got, wanted);
}

// Any quiet NaN will do for another.
static void check_double(const char *name, uint64_t got, double wanted) {
  const uint64_t quiet = 0x7FF8000000000000;
  check(name, isnan(wanted) ? got & quiet : got, isnan(wanted) ? quiet : bits_of_double(wanted));
}

static uint64_t draw(void) {
  static uint64_t state = 0x9E3779B97F4A7C15;
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

// Runs of ones and of zeros make ties and long carries.
static uint64_t draw_bits(void) {
  uint64_t r = draw(), run = (UINT64_MAX << (r >> 8 & 63)) ^ (UINT64_MAX << (r >> 16 & 63));
  switch (r % 8) {
  case 0: return run;
  case 1: return ~run;
  case 2: return run ^ (uint64_t)1 << (r >> 24 & 63);
  case 3: return draw() << (r >> 8 & 63);
  case 4: return draw() >> (r >> 8 & 63);
  case 5: return r >> 8 & 1 ? 0 : draw() | run;
  default: return draw();
  }
}

// Most exponents are near a place where some format, or the integers, begin or end.
static uint64_t draw_double(void) {
  static const int edges[] = {-1023, -1023, -1000, -970, -537, -511, -149, -126, -24,  -14, 0,
                              0,     0,     15,    31,   52,   63,   127,  511,  1023, 1024};
  uint64_t r = draw();
  int field = 1023 + edges[r % (sizeof edges / sizeof *edges)] +
              (int)(r >> 16 & 63) / (r >> 22 & 1 ? 1 : 16) * (r >> 23 & 1 ? 1 : -1);
  field = (r >> 24 & 7) == 0 ? (int)(r >> 32 & 2047) : field < 0 ? 0 : field > 2047 ? 2047 : field;
  return (r & (uint64_t)1 << 63) | (uint64_t)field << 52 | (draw_bits() & 0xFFFFFFFFFFFFF);
}

static uint64_t near(double x) { return bits_of_double(x) + draw() % 5 - 2; }

static double value_of_half(uint32_t h) {
  int field = h >> 10 & 31, fraction = h & 1023;
  double size = field == 31 ? (fraction ? NAN : INFINITY)
                : field     ? ldexp(1024 + fraction, field - 25)
                            : ldexp(fraction, -24);
  return h >> 15 ? -size : size;
}

// Rounds in the host's current mode.
static double rounded_to_half(long double x) {
  if (!isfinite(x) || x == 0) return (double)x;
  int exponent = ilogbl(x) < -14 ? -14 : ilogbl(x);
  long double rounded = scalbnl(rintl(scalbnl(x, 10 - exponent)), exponent - 10);
  if (fabsl(rounded) <= 65504) return (double)rounded;
  return copysign(fabsl(rintl(copysignl(0.75L, x))) == 1 ? INFINITY : 65504, (double)x);
}

static void check_half(const char *name, uint32_t got, long double exact) {
  double wanted = rounded_to_half(exact);
  if (isnan(wanted))
    check(name, got & ~0x81FFU, 0x7E00);
  else
    check(name, got < HALVES ? bits_of_double(half_values[got]) : got, bits_of_double(wanted));
}

static void check_arithmetic(uint64_t a, uint64_t b, uint64_t c) {
  double x = double_of_bits(inputs[0] = a), y = double_of_bits(inputs[1] = b), z = double_of_bits(inputs[2] = c);
  check_double("add", SOFT(add_f64)(a, b), x + y);
  check_double("subtract", SOFT(subtract_f64)(a, b), x - y);
  check_double("multiply", SOFT(multiply_f64)(a, b), x * y);
  check_double("divide", SOFT(divide_f64)(a, b), x / y);
  check_double("sqrt", SOFT(sqrt_f64)(a), sqrt(x));
  check_double("fma", SOFT(fma_f64)(a, b, c), fma(x, y, z));
  check_double("remainder", SOFT(remainder_f64)(a, b), (double)fmodl(x, y));
  check("compare", SOFT(compare_f64)(a, b), x == y ? 1 : x > y ? 2 : x < y ? 4 : 8);
  check_double("min", SOFT(min_f64)(a, b), x == y ? double_of_bits(a | b) : isnan(y) || x < y ? x : y);
  check_double("max", SOFT(max_f64)(a, b), x == y ? double_of_bits(a & b) : isnan(y) || x > y ? x : y);
  if (isnan(x)) check("payload", SOFT(multiply_f64)(a, b), a | (uint64_t)1 << 51);
}

static void check_conversions(uint64_t a, uint64_t n) {
  double x = double_of_bits(inputs[0] = a);
  inputs[1] = n;
  check_double("round away", SOFT(round_f64)(a, AWAY), round(x));
  check("to_unsigned", SOFT(to_unsigned_f64)(a), x >= 0x1p64 ? UINT64_MAX : x > 0 ? (uint64_t)x : 0);
  check("to_signed", (uint64_t)SOFT(to_signed_f64)(a),
        (uint64_t)(x >= 0x1p63    ? INT64_MAX
                   : x <= -0x1p63 ? INT64_MIN
                   : isnan(x)     ? 0
                                  : (int64_t)x));
  check_double("from_unsigned", SOFT(from_unsigned_f64)(n), (double)n);
  check_double("from_signed", SOFT(from_signed_f64)((int64_t)n), (double)(int64_t)n);
  check("from_float", SOFT(from_float_f64)((uint32_t)n), bits_of_double(float_of_bits((uint32_t)n)));
}

static void check_rounding(uint64_t a, uint32_t mode) {
  double x = double_of_bits(inputs[0] = a);
  inputs[1] = mode;
  check_double("round", SOFT(round_f64)(a, mode), rint(x));
  check("to_float", SOFT(to_float_f64)(a, mode), bits_of_float((float)x));
  if (mode == TO_EVEN) check_half("float_to_half", SOFT(float_to_half)(bits_of_float((float)x)), (float)x);
  check_half("float_to_half_directed", SOFT(float_to_half_directed)(bits_of_float((float)x), mode), (float)x);
  check_half("double to half", SOFT(float_to_half_directed)(SOFT(to_float_f64)(a, TO_ODD), mode), x);
}

// A long double holds the exact result of an fma that does not overflow.
static void check_halves(uint32_t a, uint32_t b, uint32_t c) {
  long double x = half_values[inputs[0] = a], y = half_values[inputs[1] = b], z = half_values[inputs[2] = c];
  check_half("half divide", SOFT(divide_f16)(a, b), x / y);
  check_half("half fma", SOFT(fma_f16)(a, b, c), x * y + z);
}

int main(int argc, char **argv) {
  uint64_t count = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
  for (uint32_t h = 0; h < HALVES; h++) half_values[h] = value_of_half(h);
  for (uint32_t h = 0; h < HALVES; h++) {
    inputs[0] = h;
    check_double("half_to_float", SOFT(from_float_f64)(SOFT(half_to_float)(h)), half_values[h]);
    check_half("half sqrt", SOFT(sqrt_f16)(h), sqrt(half_values[h]));
  }
  for (uint64_t i = 0; i < count; i++) {
    uint64_t a = draw_double(), b = draw_double(), c = draw_double();
    double x = double_of_bits(a), y = double_of_bits(b);
    // Operands that cancel, and results that are exact or close to a tie.
    if (i % 8 == 0) b = near(-x);
    if (i % 8 == 1 || i % 8 == 2) c = near(-x * y);
    if (i % 8 == 3) a = near(x * y);
    if (i % 8 == 4) a = near(x * x);
    check_arithmetic(a, b, c);
    check_conversions(a, i % 2 ? draw_bits() : 0 - draw_bits());
    uint32_t first = (uint32_t)draw() % HALVES, second = (uint32_t)(draw_bits() >> 16) % HALVES;
    uint32_t product = SOFT(fma_f16)(first, second, 0) ^ 0x8000;
    check_halves(first, second, (i % 2 ? product + (uint32_t)draw() % 3 - 1 : (uint32_t)draw_bits()) % HALVES);
  }
  for (uint32_t mode = TO_EVEN; mode <= DOWN; mode++) {
    fesetround(host_modes[mode]);
    for (uint64_t i = 0; i < count / 4; i++) check_rounding(draw_double(), mode);
    // Around each half, and each tie between two.
    for (uint32_t h = 0; h + 1 < HALVES; h++) {
      check_rounding(near(half_values[h]), mode);
      check_rounding(near((half_values[h] + half_values[h + 1]) / 2), mode);
    }
  }
  printf("%" PRIu64 " checks, %" PRIu64 " wrong\n", checks, failures);
  return failures != 0;
}
