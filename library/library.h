// What all parts of the built-in library share. README.md says what their code may assume.
#ifndef LLSPV_LIBRARY_LIBRARY_H
#define LLSPV_LIBRARY_LIBRARY_H

#include <stdbool.h>
#include <stdint.h>

// Defines __llspv_NAME, which the compiler may call. Anything else is static.
#define EXPORT(type, name, ...)     \
  type __llspv_##name(__VA_ARGS__); \
  type __llspv_##name(__VA_ARGS__)
// For a helper that is large and has several callers, so that the library and the modules hold it once.
#define SHARED __attribute__((noinline))

static inline uint32_t bits_of_float(float x) { return __builtin_bit_cast(uint32_t, x); }
static inline float float_of_bits(uint32_t bits) { return __builtin_bit_cast(float, bits); }
static inline uint64_t bits_of_double(double x) { return __builtin_bit_cast(uint64_t, x); }
static inline double double_of_bits(uint64_t bits) { return __builtin_bit_cast(double, bits); }

#endif
