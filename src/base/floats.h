// Binary floating-point formats, held as bits. Every conversion rounds once, to nearest with ties to even, and none
// depends on the locale, on libm or on the host's rounding mode.
#ifndef LLSPV_BASE_FLOATS_H
#define LLSPV_BASE_FLOATS_H

#include "base/buffer.h"

// A format has a sign bit and these two fields, in at most 64 bits: (5, 10) is half, (8, 7) bfloat, (8, 23) float
// and (11, 52) double. A NaN keeps its sign and the high bits of its payload.
uint64_t float_bits_from_double(double value, uint32_t exponent_bits, uint32_t fraction_bits);
double float_bits_to_double(uint64_t bits, uint32_t exponent_bits, uint32_t fraction_bits);
uint64_t float_bits_from_double_bits(uint64_t bits, uint32_t exponent_bits, uint32_t fraction_bits);
uint64_t float_bits_to_double_bits(uint64_t bits, uint32_t exponent_bits, uint32_t fraction_bits);

// The whole of `text`, with an optional sign: a decimal ("1.5e-3", "2"), a C99 hexadecimal ("0x1.8p3"), "inf" or
// "nan". False if it is none of them. A value too large for the format becomes infinity.
bool float_parse(Str text, uint32_t exponent_bits, uint32_t fraction_bits, uint64_t *bits);

// -1 if `c` is no hexadecimal digit.
static inline int hex_digit_value(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

// As printf's "%.*e" and "%.*g" do in the C locale. 17 digits tell any two doubles apart, and 9 any two floats.
void float_print_scientific(Buffer *out, double value, uint32_t precision);
void float_print_general(Buffer *out, double value, uint32_t digits);

#endif
