// A small default header for clang 23's HLSL mode, whose packages come without one. Put its folder on the include
// path. It has the usual types, every function that clang declares as an alias of a builtin, and a few more.
// clang-format off
#pragma clang system_header

#define _HLSL_BUILTIN_ALIAS(name) __attribute__((clang_builtin_alias(name)))
#define _HLSL_AVAILABILITY(...)
#define _HLSL_16BIT_AVAILABILITY(...)

namespace hlsl {

using uint = unsigned;
using int64_t = long;
using uint64_t = unsigned long;

#define HLSL_SIZED(scalar, n)                    \
  using scalar##n = vector<scalar, n>;           \
  using scalar##1##x##n = matrix<scalar, 1, n>;    \
  using scalar##2##x##n = matrix<scalar, 2, n>;    \
  using scalar##3##x##n = matrix<scalar, 3, n>;    \
  using scalar##4##x##n = matrix<scalar, 4, n>;
#define HLSL_FAMILY(scalar) HLSL_SIZED(scalar, 1) HLSL_SIZED(scalar, 2) HLSL_SIZED(scalar, 3) HLSL_SIZED(scalar, 4)

HLSL_FAMILY(bool)
HLSL_FAMILY(half)
HLSL_FAMILY(float)
HLSL_FAMILY(double)
HLSL_FAMILY(int)
HLSL_FAMILY(uint)
HLSL_FAMILY(int64_t)
HLSL_FAMILY(uint64_t)
#ifdef __HLSL_ENABLE_16_BIT
using int16_t = short;
using uint16_t = unsigned short;
HLSL_FAMILY(int16_t)
HLSL_FAMILY(uint16_t)
#endif

#include <hlsl_alias_intrinsics_gen.inc>

template <typename From> float asfloat(From bits) { return __builtin_bit_cast(float, bits); }
template <typename From> int asint(From bits) { return __builtin_bit_cast(int, bits); }
template <typename From> uint asuint(From bits) { return __builtin_bit_cast(uint, bits); }

template <typename Floats> Floats ddx(Floats value) { return __builtin_spirv_ddx(value); }
template <typename Floats> Floats ddy(Floats value) { return __builtin_spirv_ddy(value); }
template <typename Floats> Floats fwidth(Floats value) { return __builtin_spirv_fwidth(value); }
template <typename Floats> Floats fmod(Floats left, Floats right) { return __builtin_elementwise_fmod(left, right); }
template <typename Float, int Lanes> Float length(vector<Float, Lanes> value) { return __builtin_spirv_length(value); }

template <typename Number, int Rows, int Inner>
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_mul)
vector<Number, Rows> mul(matrix<Number, Rows, Inner> left, vector<Number, Inner> right);
template <typename Number, int Inner, int Columns>
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_mul)
vector<Number, Columns> mul(vector<Number, Inner> left, matrix<Number, Inner, Columns> right);
template <typename Number, int Rows, int Inner, int Columns>
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_mul)
matrix<Number, Rows, Columns> mul(matrix<Number, Rows, Inner> left, matrix<Number, Inner, Columns> right);
template <typename Number, int Rows, int Columns>
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_transpose)
matrix<Number, Columns, Rows> transpose(matrix<Number, Rows, Columns> value);

} // namespace hlsl
