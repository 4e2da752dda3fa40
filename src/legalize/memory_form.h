// The types that stand for LLVM's in memory. A form is legal, and the consumer of the module lays it out at the size
// and offsets that LLVM gives the original.
#ifndef LLSPV_LEGALIZE_MEMORY_FORM_H
#define LLSPV_LEGALIZE_MEMORY_FORM_H

#include "ir/rewrite.h"
#include "legalize/legality.h"

typedef struct MemoryForms {
  Module *m;
  uint32_t missing_widths; // of the integers that a form may not hold
  Map by_type, constants;  // by id
} MemoryForms;

// The type itself if it will do.
Type *memory_form(MemoryForms *forms, Type *type);
// For a variable, which may be longer than LLVM's: a final [0 x T] stays.
Type *variable_form(MemoryForms *forms, Type *type);
// The same bytes, in the form of the constant's type. `owner` is where errors are reported.
Value *memory_constant(MemoryForms *forms, Value *constant, const Value *owner);

// Whether a GEP of the type, with this first index, gives LLVM's address as it is.
bool gep_keeps_type(MemoryForms *forms, Type *source, const Value *first_index);
Value *build_gep_in_forms(MemoryForms *forms, Builder *b, Type *source, Value *pointer, Value **indices,
                          uint32_t count);

// Whether the lanes are a string of bits in memory, rather than an array.
bool is_bit_packed(Type *type);

#endif
