// The types and imported sets that a reader or writer of SPIR-V as text has met so far. Some operands depend on them:
// the size of a literal on its type, and the name of an extended instruction on its set.
#ifndef LLSPV_SPIRV_LISTING_H
#define LLSPV_SPIRV_LISTING_H

#include "base/context.h"
#include "base/map.h"
#include "spirv/grammar.h"

typedef struct Listing {
  Context *ctx;
  Map number_types; // from a scalar type, or an integer value of several words, to a NumberType
  Map sets;         // from an import to its SpvSet
} Listing;

typedef struct NumberType {
  uint32_t bits;
  bool is_signed;
  bool is_float;
  bool is_encoded; // a float that is not IEEE 754's
} NumberType;

// Call it on each instruction in turn, once it is whole.
void listing_note(Listing *listing, const uint32_t *inst);
// A walk that knows the instruction's set and the width of its literals.
OperandWalk listing_walk(const Listing *listing, const uint32_t *inst);
// NULL if the type is no scalar number.
const NumberType *listing_number_type(const Listing *listing, uint32_t id);

#endif
