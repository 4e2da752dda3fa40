// Which types the target has, with the extensions that are enabled.
#ifndef LLSPV_LEGALIZE_LEGALITY_H
#define LLSPV_LEGALIZE_LEGALITY_H

#include "ir/module.h"

typedef struct Legality {
  Module *m;
  bool is_vulkan;
  bool has_any_width, has_int4, has_bfloat, has_bfloat_arithmetic;
  bool has_any_length, has_pointer_vectors;
  bool rounds_to_nearest;     // conversions do, or can be told to
  bool private_may_be_shared; // a pointer in space 0 may come from another space; only expand_operations finds out
  uint32_t suspect_traits;    // a type with none of these is legal
} Legality;

Legality legality_of(Module *m);

// Whether the instruction is a conversion that may lose precision, and no flag lets it round another way.
bool must_round_to_nearest(const Value *inst);

bool is_legal_scalar(const Legality *legality, const Type *scalar);
bool is_legal_length(const Legality *legality, uint64_t lanes);
// For scalars and vectors.
bool is_legal_type(const Legality *legality, Type *type);
// A legal type that OpenCL.std takes too: no extension widens its choice.
bool fits_extended_set(const Legality *legality, Type *type);
// An integer, or a vector of them, that takes several words.
bool is_wide_int(const Legality *legality, Type *type);

#endif
