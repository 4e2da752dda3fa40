// What the parts of the judge share. Numbers travel as their bits, and are compared as long doubles.
#ifndef LLSPV_TESTS_MATHS_JUDGE_H
#define LLSPV_TESTS_MATHS_JUDGE_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must be more precise than a double");

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define LONG_PI 3.14159265358979323846264338327950288L
#define EXACT 0 // as a bound: correctly rounded

typedef struct Format {
  const char *name, *suffix, *mangled;
  int width, precision, highest_exponent;
} Format;

typedef enum Parameters { TAKES_x, TAKES_xy, TAKES_xyz, TAKES_xn } Parameters; // n is an int

// Which result is judged, and what the builtin stores through its last parameter.
typedef enum Result {
  RETURNED,
  RETURNED_INTEGER,
  RETURNED_BESIDE_REAL,
  RETURNED_BESIDE_INTEGER,
  STORED_REAL,
  STORED_INTEGER
} Result;

// The true result. If a long double cannot hold it, it is rounded to odd, so that it can be rounded again.
typedef long double Truth(const Format *format, long double x, long double y, long double z);

typedef struct Function {
  const char *name, *builtin;
  Parameters parameters;
  Result result;
  double half_bound, bound;
  Truth *truth;
  long double (*estimate)(long double x, long double y); // may be missing, or give a NaN
} Function;

typedef struct Case {
  uint64_t arguments[3], result;
} Case;

// One function at one format, and the worst that it has done so far.
typedef struct Trial {
  const Function *function;
  const Format *format;
  double bound, worst;
  bool may_flush;
  Case worst_case;
  size_t count;
} Trial;

// functions.c
extern const Format formats[3];
extern const Function functions[];
extern const size_t function_count;
bool is_among(const Function *function, const char *names); // each name has a space on both sides
long double decode(const Format *format, uint64_t bits);
uint64_t encode(const Format *format, long double x);
long double estimate_sinpi(long double x);
long double estimate_cospi(long double x);

// verdict.c
Trial begin_trial(const Function *function, const Format *format);
void judge_case(Trial *trial, const Case *c);
bool report(const Trial *trial); // prints a line, and says whether the function kept its bound

// cases.c: the special cases, and `count` hard and random ones. The caller frees them.
Case *draw_cases(const Trial *trial, size_t count, size_t *total);

// host.c
typedef struct Device {
  bool flushes, is_rough;
} Device;
bool is_in_library(const Function *function);
void run_on_host(const Trial *trial, Device device, Case *cases, size_t count);

// driver.c
typedef struct Driver {
  const char *compiler, *runner, *scratch;
  bool calls_intrinsics;
} Driver;
bool has_intrinsic(const Function *function);
void run_on_driver(const Trial *trial, const Driver *driver, Case *cases, size_t count);

static inline int arity(const Function *f) { return f->parameters == TAKES_x ? 1 : f->parameters == TAKES_xyz ? 3 : 2; }
static inline bool is_integer_argument(const Function *f, int i) { return f->parameters == TAKES_xn && i == 1; }
static inline bool gives_integer(const Function *f) {
  return f->result == RETURNED_INTEGER || f->result == STORED_INTEGER;
}
static inline long double smallest_normal(const Format *format) { return ldexpl(1, 1 - format->highest_exponent); }

#endif
