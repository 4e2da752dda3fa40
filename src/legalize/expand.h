// The parts of expand_operations. Each gives what a Rewrite does, and what it builds is expanded in turn.
#ifndef LLSPV_LEGALIZE_EXPAND_H
#define LLSPV_LEGALIZE_EXPAND_H

#include "ir/rewrite.h"
#include "legalize/legality.h"

// Each gives NULL for an intrinsic of another family.
Value *expand_integer_intrinsic(Builder *b, Value *call);
Value *expand_float_intrinsic(Builder *b, Value *call);
Value *expand_vector_intrinsic(Builder *b, Value *call);
Value *expand_memory_intrinsic(Builder *b, Value *call, bool private_may_be_shared);

Value *expand_constrained(Builder *b, Value *call);
Value *expand_predicated(Builder *b, Value *call);

// The upper half of the full product.
Value *build_high_product(Builder *b, Value *x, Value *y, bool is_signed);
static inline Value *negate_if(Builder *b, Value *condition, Value *x) {
  return build_select(b, condition, negate(b, x), x);
}
Value *expand_wide_division(Builder *b, Value *inst);
// For arithmetic, comparisons and conversions.
Value *expand_float_instruction(Module *m, Value *inst);
// For a load or a store that is atomic, an atomicrmw or a cmpxchg.
Value *expand_atomic(Builder *b, Value *inst, bool private_may_be_shared);

// Removes each freeze, after giving what it depends on a fixed value.
void remove_freezes(Module *m);

// Repeats a lanewise instruction or call for each lane of its vectors.
Value *scalarize(Builder *b, Value *inst);

#endif
