// The maths functions for doubles.
#include "library.h"

typedef double Real;
typedef uint64_t Bits;
typedef int64_t SignedBits;
enum { PRECISION = 53 };
#define COEFFICIENTS "double/coefficients.h"
#define FUNCTION(type, name, ...) EXPORT(type, name##_f64, __VA_ARGS__)
#include "maths/families.h"
