// What __mulsc3, __divdc3 and their kin compute.
#include "library.h"

typedef float Floats __attribute__((ext_vector_type(2)));
typedef double Doubles __attribute__((ext_vector_type(2)));

#define Real float
#define Complex Floats
#define NAMED(name) name##_f32
#define HIGHEST_EXPONENT 127
#define FREXP __builtin_frexpf
#define LDEXP __builtin_ldexpf
#include "complex.h"

#define Real double
#define Complex Doubles
#define NAMED(name) name##_f64
#define HIGHEST_EXPONENT 1023
#define FREXP __builtin_frexp
#define LDEXP __builtin_ldexp
#include "complex.h" // NOLINT(readability-duplicate-include)
