// What a short look at a number's definition proves about its value.
#ifndef LLSPV_IR_KNOWN_BITS_H
#define LLSPV_IR_KNOWN_BITS_H

#include "ir/module.h"

enum { UNBOUNDED = 1 << 24 };

// The most that a scalar can be as an unsigned number, or UNBOUNDED if nothing less is proved.
uint64_t known_upper_bound(const Value *v);
// For integers of up to 64 bits, and vectors of them.
bool is_known_non_negative(const Value *v);
// How many low bits are surely zero.
uint32_t known_trailing_zeros(const Value *v);
// Whether a float, or each lane of a vector, is +0, positive or a NaN, as a sum of squares is.
bool has_known_plus_sign(const Value *v);

#endif
