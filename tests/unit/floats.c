// Compares base/floats.h with the C library, which is correctly rounded on the systems that run the tests.
#include "base/floats.h"
#include "base/bits.h"
#include "base/context.h"
#include "base/str.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 20000 };

static void *reallocate(void *user, void *memory, size_t size) {
  (void)user;
  if (size) return realloc(memory, size);
  free(memory);
  return NULL;
}

static uint64_t bits_of(double value) { return float_bits_from_double(value, 11, 52); }

static bool parses_as_libc_does(const char *text) {
  uint64_t as_double, as_float;
  bool same = float_parse(str_of(text), 11, 52, &as_double) && as_double == bits_of(strtod(text, NULL)) &&
              float_parse(str_of(text), 8, 23, &as_float) &&
              bits_of(float_bits_to_double(as_float, 8, 23)) == bits_of(strtof(text, NULL));
  if (!same) printf("misread: %s\n", text);
  return same;
}

static bool prints_as_libc_does(Buffer *out, double value, int precision) {
  char expected[128];
  snprintf(expected, sizeof expected, "%.*e %.*g", precision, value, precision, value);
  out->size = 0;
  float_print_scientific(out, value, (uint32_t)precision);
  buffer_char(out, ' ');
  float_print_general(out, value, (uint32_t)precision);
  bool same = str_is(buffer_finish(out), expected);
  if (!same) printf("misprinted: %s as %s\n", expected, out->data);
  return same;
}

// Of every size, with a third in the range of float and a seventh subnormal.
static double sample(uint32_t round) {
  uint64_t bits = hash_mix(hash_mix(1, round), round) & ~((uint64_t)1 << 52);
  if (round % 3 == 0) bits = (bits & 0x800FFFFFFFFFFFFFU) | (uint64_t)(863 + round % 320) << 52;
  if (round % 7 == 0) bits >>= 12 + round % 50;
  return float_bits_to_double(bits, 11, 52);
}

int main(void) {
  static const char edges[][40] = {"0",
                                   "-0.0",
                                   "1e999",
                                   "1e-999",
                                   "1e99999999999999999999",
                                   "inf",
                                   "2.4703282292062327e-324",
                                   "2.4703282292062328e-324",
                                   "1.7976931348623158e308",
                                   "1.7976931348623159e308",
                                   "9007199254740993",
                                   "0x1.00000000000008000000001p0",
                                   "0x123456789ABCDEF012p-3"};
  static const char malformed[][8] = {"", "-", ".", "1e", "1e+", "1.2.3", "0x", "0x1p", "1x", "1e1x"};
  Context ctx = {.arena.ctx = &ctx, .reallocate = reallocate};
  Buffer out = {.arena = &ctx.arena};
  bool passed = prints_as_libc_does(&out, 0.0, 3) && prints_as_libc_does(&out, 9.9999, 2) &&
                prints_as_libc_does(&out, 2.5, 0) && prints_as_libc_does(&out, strtod("-inf", NULL), 1);
  uint64_t bits;
  for (size_t i = 0; i < COUNT_OF(edges); i++) passed &= parses_as_libc_does(edges[i]);
  for (size_t i = 0; i < COUNT_OF(malformed); i++) passed &= !float_parse(str_of(malformed[i]), 11, 52, &bits);
  for (uint32_t round = 0; passed && round < ROUNDS; round++) {
    char text[1024];
    double value = sample(round);
    snprintf(text, sizeof text, round % 5 ? "%.*e" : "%.*a", round % 101 ? (int)(round % 25) : 900, value);
    passed = parses_as_libc_does(text) && prints_as_libc_does(&out, value, (int)(round % 20));
  }
  for (uint32_t half = 0; half <= UINT16_MAX; half++)
    passed &= float_bits_from_double_bits(float_bits_to_double_bits(half, 5, 10), 5, 10) == half;
  arena_destroy(&ctx.arena);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
