#ifndef LLSPV_PASS_EVALUATE_NUMBER_H
#define LLSPV_PASS_EVALUATE_NUMBER_H

#include "ir/module.h"

// Computes one lane of an arithmetic instruction, a cast, a comparison or an intrinsic, from the bits of that lane of
// each operand. False if the result is poison or a NaN, or if the operation is not implemented.
bool evaluate_number(Module *m, const Value *inst, const uint64_t *inputs, uint64_t *result);

#endif
