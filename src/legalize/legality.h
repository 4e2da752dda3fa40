// Which types the target has, with the extensions that are enabled.
#ifndef LLSPV_LEGALIZE_LEGALITY_H
#define LLSPV_LEGALIZE_LEGALITY_H

#include "ir/module.h"
#include "spirv/target.h"

// The traits of half and of double, if the target lacks them. emulated_float.h says what becomes of those.
static inline uint32_t emulated_float_traits(const Module *m) {
  return (m->target->missing_floats & 16 ? TRAIT_HALF : 0) | (m->target->missing_floats & 64 ? TRAIT_DOUBLE : 0);
}

static inline bool is_emulated_float(const Module *m, const Type *type) {
  return (type->traits & emulated_float_traits(m)) != 0;
}

// Whether it is a 16-bit float whose arithmetic is done by way of float.
static inline bool computes_in_float(const Module *m, Type *type) {
  return (type_scalar(type)->traits & (TRAIT_BFLOAT | (emulated_float_traits(m) & TRAIT_HALF))) != 0;
}

// A type with none of these traits is legal.
static inline uint32_t suspect_traits(const Module *m) {
  return TRAIT_ODD_INT | TRAIT_ODD_VECTOR | TRAIT_POINTER_VECTOR | TRAIT_BFLOAT | emulated_float_traits(m) |
         (m->target->most_lanes < 8 ? TRAIT_LONG_VECTOR : 0);
}

// Whether the instruction is a conversion that may lose precision, and no flag lets it round another way.
bool must_round_to_nearest(const Value *inst);

// Whether the target's extended set takes bfloat.
static inline bool has_bfloat_maths(const Module *m) {
  return m->target->has_bfloat_arithmetic && m->target->maths_set == SpvSetOpenCL;
}

bool is_legal_scalar(const Module *m, const Type *scalar);
bool is_legal_length(const Module *m, uint64_t lanes);
// For scalars and vectors.
bool is_legal_type(const Module *m, Type *type);
// Whether a conversion stays one instruction of a kernel, and so may have a rounding mode or saturate.
bool is_one_conversion(const Module *m, Type *from, Type *to);
// A legal type that OpenCL.std takes too: no extension widens its choice.
bool fits_extended_set(const Module *m, Type *type);
// An integer, or a vector of them, that takes several words.
bool is_wide_int(const Module *m, Type *type);

// Whether it is an integer, or a vector of them, with one of these widths: a mask of 8, 16 and 64.
static inline bool is_int_of_widths(Type *type, uint32_t widths) {
  return scalar_bits(type) & widths && type_scalar(type)->kind == TYPE_INT && is_machine_int(type);
}
// Such a type counts as legal until emulate_integers, but no instruction that computes with it may be chosen.
static inline bool is_emulated_int(const Module *m, Type *type) {
  return is_int_of_widths(type, m->target->missing_widths);
}
// One that the type is or holds, or NULL.
Type *emulated_int_within(const Module *m, Type *type);
// The first of the instruction's result and operands that has such a type, or NULL.
Type *emulated_int_in(const Module *m, const Value *inst);

#endif
