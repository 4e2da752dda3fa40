// The library's functions of one float, each inlined into a loop that can become vector code. It takes x and -x
// together, so that Clang can share the work that is the same.
#include "every_float.h"
#include "library.h"

#include <string.h>

#undef SHARED
#define SHARED __attribute__((always_inline))
#include "float/float.c"

#define IF_x(...) __VA_ARGS__
#define IF_xy(...)
#define IF_xyz(...)
#define IF_xn(...)

#define LIBRARY(name, parameters, ...)                                                                 \
  IF_##parameters(static void results_of_##name(uint32_t first, float results[2][BLOCK]) {             \
    for (uint32_t i = 0; i < BLOCK; i++) {                                                             \
      [[clang::always_inline]] results[0][i] = __llspv_##name##_f32(real_of((first + i) & ~SIGN_BIT)); \
      [[clang::always_inline]] results[1][i] = __llspv_##name##_f32(real_of((first + i) | SIGN_BIT));  \
    }                                                                                                  \
  })
#define LIBRARY_INTEGER(name, builtin, parameters, ...) LIBRARY(name, parameters)
#define BUILTIN(...)
#define FORMULA(...)
#include "functions.def"

Results *results_of(const char *wanted) {
#define LIBRARY(name, parameters, ...) IF_##parameters(if (strcmp(wanted, #name) == 0) return results_of_##name;)
#define LIBRARY_INTEGER(name, builtin, parameters, ...) LIBRARY(name, parameters)
#define BUILTIN(...)
#define FORMULA(...)
#include "functions.def"
  return NULL;
}
