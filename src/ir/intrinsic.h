// LLVM's target-independent intrinsics. intrinsic.def gives their signatures, which passes may rely on.
#ifndef LLSPV_IR_INTRINSIC_H
#define LLSPV_IR_INTRINSIC_H

#include "ir/builder.h"

typedef enum Intrinsic {
  INTRINSIC_NONE,     // the name does not start with "llvm."
  INTRINSIC_MISTYPED, // a declaration with the wrong signature, which nothing may call
  INTRINSIC_UNKNOWN,  // an llvm.* name without a row: llvm.spv.*, for one
#define INTRINSIC(name, ...) INTRINSIC_##name,
#define OTHER_FORM(...)
#include "ir/intrinsic.def"
  INTRINSIC_COUNT
} Intrinsic;

// From a function's whole name, type suffixes included.
Intrinsic intrinsic_named(Str name);
// Without "llvm." and the type suffixes.
const char *intrinsic_spelling(Intrinsic intrinsic);

// INTRINSIC_NONE for any value that is not a call to one.
static inline Intrinsic intrinsic_of(const Value *v) {
  const Function *callee = called_function(v);
  return callee ? (Intrinsic)callee->intrinsic : INTRINSIC_NONE;
}

static inline bool is_lifetime_marker(const Value *v) {
  return intrinsic_of(v) == INTRINSIC_LIFETIME_START || intrinsic_of(v) == INTRINSIC_LIFETIME_END;
}

// Whether an unused call may go.
bool intrinsic_is_pure(Intrinsic intrinsic);
bool intrinsic_is_hint(Intrinsic intrinsic); // see intrinsic.def
// Whether a call on vectors is the same as a call on each lane, with scalar operands repeated.
bool intrinsic_is_lanewise(Intrinsic intrinsic);

// Fails on an intrinsic with a body. Marks one with a wrong signature: LLVM itself leaves such declarations unused.
void intrinsic_check(Module *m, Function *fn);
// The first argument that must be a constant and is not, counted from 1, or 0. The call must have its callee's type.
uint32_t intrinsic_variable_argument(const Value *call);
// Fails if a call to a checked intrinsic has the wrong type, or a variable where a constant must be.
void intrinsic_check_call(Module *m, Value *call);

// Calls the intrinsic, which is declared on first use under LLVM's name for these types.
Value *build_intrinsic(Builder *b, Intrinsic intrinsic, Type *result, Value *const *arguments, uint32_t count);

#endif
