// Which types the target has, with the extensions that are enabled.
#ifndef LLSPV_LEGALIZE_LEGALITY_H
#define LLSPV_LEGALIZE_LEGALITY_H

#include "ir/module.h"
#include "spirv/target.h"

// A type with none of these traits is legal.
static inline uint32_t suspect_traits(const Module *m) {
  return TRAIT_ODD_INT | TRAIT_ODD_VECTOR | TRAIT_POINTER_VECTOR | TRAIT_BFLOAT |
         (m->target->most_lanes < 8 ? TRAIT_LONG_VECTOR : 0);
}

// Whether the instruction is a conversion that may lose precision, and no flag lets it round another way.
bool must_round_to_nearest(const Value *inst);

bool is_legal_scalar(const Module *m, const Type *scalar);
bool is_legal_length(const Module *m, uint64_t lanes);
// For scalars and vectors.
bool is_legal_type(const Module *m, Type *type);
// A legal type that OpenCL.std takes too: no extension widens its choice.
bool fits_extended_set(const Module *m, Type *type);
// An integer, or a vector of them, that takes several words.
bool is_wide_int(const Module *m, Type *type);

#endif
