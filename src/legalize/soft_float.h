// Exact floating point in integer arithmetic, for what a target lacks or only approximates. These take scalars or
// vectors of half, bfloat, float and double, and round to nearest even.
#ifndef LLSPV_LEGALIZE_SOFT_FLOAT_H
#define LLSPV_LEGALIZE_SOFT_FLOAT_H

#include "ir/rewrite.h"

// As in library/soft/format.h. The first four are SPIR-V's.
typedef enum Rounding { ROUND_TO_EVEN, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN, ROUND_TO_ODD, ROUND_AWAY } Rounding;

// The bits of the significand, the hidden one included.
uint32_t float_precision(Type *type);
uint64_t float_infinity_bits(Type *type);

Value *soft_int_to_float(Builder *b, Value *x, Type *type, bool is_signed);
Value *soft_truncate(Builder *b, Value *x, Type *type);
Value *soft_float_to_int(Builder *b, Value *x, Type *type);
// The exponent is an i32 for each lane.
Value *soft_ldexp(Builder *b, Value *x, Value *exponent);
Value *soft_frexp(Builder *b, Value *x, Value **exponent);
Value *soft_fma(Builder *b, Value *x, Value *y, Value *z);

#endif
