// Runs the library's own sources, on a processor that can play a poor device.
#include "host.h"
#include "judge.h"

#include <xmmintrin.h>

static bool is_rough;

// As far off as Vulkan allows: `steps` of a float's last bit, for a double too. Out of its range, it is a NaN.
static double roughened(double exact, double operand, int steps, int width) {
  static uint32_t noise = 1;
  if (!is_rough) return exact;
  if (!(fabs(operand) >= 0x1p-126 && fabs(operand) <= 0x1p126)) return NAN;
  if (!isnormal(exact) || (width == 32 && !isnormal((float)exact))) return exact;
  noise = noise * 1664525 + 1013904223;
  int errors[] = {-steps, steps, -1, 1};
  return exact + ldexp(errors[noise >> 30], ilogb(exact) - 23);
}

double rough_quotient(double x, double y, int width) { return roughened(x / y, y, 2, width); }
double rough_root(double x, int width) { return roughened(sqrt(x), x, 6, width); }

// A half goes by way of a float, as the compiler has it.
#define TAKE(type, bits, i) __builtin_bit_cast(type, (bits)c->arguments[i])
#define TAKE_f16(i) TAKE(_Float16, uint16_t, i)
#define TAKE_f32(i) TAKE(float, uint32_t, i)
#define TAKE_f64(i) TAKE(double, uint64_t, i)
#define ARGUMENTS_x(take) take(0)
#define ARGUMENTS_xy(take) take(0), take(1)
#define ARGUMENTS_xyz(take) take(0), take(1), take(2)
#define ARGUMENTS_xn(take) take(0), (int32_t)c->arguments[1]
#define TYPES_x(type) type
#define TYPES_xy(type) type, type
#define TYPES_xyz(type) type, type, type
#define TYPES_xn(type) type, int

#define DEFINE_CALL(name, parameters, Float, Double, half_bits, float_bits, double_bits)        \
  Float __llspv_##name##_f32(TYPES_##parameters(float));                                        \
  __attribute__((weak)) Double __llspv_##name##_f64(TYPES_##parameters(double));                \
  static uint64_t call_##name(int width, const Case *c) {                                       \
    if (width == 16) return half_bits(__llspv_##name##_f32(ARGUMENTS_##parameters(TAKE_f16)));  \
    if (width == 32) return float_bits(__llspv_##name##_f32(ARGUMENTS_##parameters(TAKE_f32))); \
    return double_bits(__llspv_##name##_f64(ARGUMENTS_##parameters(TAKE_f64)));                 \
  }

static uint16_t bits_of_half(_Float16 x) { return __builtin_bit_cast(uint16_t, x); }

#define LIBRARY(name, parameters, ...) \
  DEFINE_CALL(name, parameters, float, double, bits_of_half, bits_of_float, bits_of_double)
#define LIBRARY_INTEGER(name, builtin, parameters, ...) \
  DEFINE_CALL(name, parameters, int, int, (uint32_t), (uint32_t), (uint32_t))
#define BUILTIN(...)
#define FORMULA(...)
#include "functions.def"

_Float16 __llspv_fma_f16(_Float16, _Float16, _Float16);
static uint64_t call_fma_of_halves(int, const Case *c) {
  return bits_of_half(__llspv_fma_f16(ARGUMENTS_xyz(TAKE_f16)));
}

typedef uint64_t Call(int width, const Case *c);

// In the order of `functions`.
static Call *const calls[] = {
#define LIBRARY(name, ...) call_##name,
#define LIBRARY_INTEGER LIBRARY
#define BUILTIN(...) NULL,
#define FORMULA(...) NULL,
#include "functions.def"
};

bool is_in_library(const Function *function) { return calls[function - functions]; }

void run_on_host(const Trial *trial, Device device, Case *cases, size_t count) {
  enum { FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
  Call *call = calls[trial->function - functions];
  if (call == call_fma && trial->format->width == 16) call = call_fma_of_halves;
  unsigned modes = _mm_getcsr();
  if (device.flushes) _mm_setcsr(modes | FLUSH_RESULTS | FLUSH_OPERANDS);
  is_rough = device.is_rough;
  for (size_t i = 0; i < count; i++) cases[i].result = call(trial->format->width, &cases[i]);
  _mm_setcsr(modes);
}
