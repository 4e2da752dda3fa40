// The inside of legalize_types and emulate_integers. A value of a type that the target lacks is split into pieces of
// types that it has:
//
//   an integer of an odd width    the next machine integer, with zeros above
//   one of more than 64 bits      i64 words, the lowest first, with zeros above
//   bfloat, half or double        the integer with its bits
//   a vector                      vectors of those, of its own length or else of four lanes and a rest;
//                                 if the lanes are wide integers or pointers, the pieces of each lane
//   an empty struct, on Vulkan    {i32}, since drivers reject a value with no members
//   an aggregate                  one aggregate, whose parts are packed: several pieces make an array or a struct
//
// emulate_integers then splits once more:
//
//   i8 and i16                    i32, with zeros above; in an aggregate, with anything above
//   i64                           two i32 words, the lowest first
#ifndef LLSPV_LEGALIZE_SPLIT_H
#define LLSPV_LEGALIZE_SPLIT_H

#include "legalize/memory_form.h"

typedef struct Shape {
  Type *packed;   // the type itself if it is legal
  Type *word;     // the scalar that pieces are made of
  uint32_t words; // for each lane
  uint32_t group; // lanes in a piece
  uint32_t count; // of pieces
} Shape;

typedef struct Split {
  Type *type; // the original's
  Value **pieces;
} Split;

typedef struct Splitter {
  Module *m;
  uint32_t suspect_traits; // a type with none of these needs no splitting
  uint32_t missing_widths; // unless it holds an integer with one of these
  MemoryForms forms;
  Map shapes, constants; // by id
  bool layouts_differ;   // some type needs a memory form, though nothing in it is illegal
  // The rest are for one function.
  Value ***pieces; // by id
  Builder b;       // before the instruction that is being rewritten
} Splitter;

// types.c
void split_types(Module *m, uint32_t missing_widths);

// split.c
const Shape *shape_of(Splitter *s, Type *type);
Type *piece_type(Splitter *s, Type *type, uint32_t index);
Split split_new(Splitter *s, Type *type);
Split split_of_piece(Splitter *s, Type *type, Value *piece);
Split split_value(Splitter *s, Value *v);
Value *split_pack(Splitter *s, Split x);
Split split_unpack(Splitter *s, Type *type, Value *packed);
// One lane, or the lanes of one piece. A scalar gives itself.
Split split_slice(Splitter *s, Split x, uint32_t first, uint32_t lanes);
// From slices of `step` lanes each: one, or those of a piece.
Split split_join(Splitter *s, Type *type, const Split *slices, uint32_t step);
// A copy of the instruction at the cursor, with its flags, decorations and name.
Value *build_copy(Splitter *s, Type *type, Value *const *values, uint32_t count);

static inline bool needs_split(Splitter *s, Type *type) {
  return ((type->traits & s->suspect_traits) | s->missing_widths) && shape_of(s, type)->packed != type;
}

static inline bool is_missing_narrow(const Splitter *s, Type *type) {
  return is_int_of_widths(type, s->missing_widths & (8 | 16));
}

// split_lanewise.c
Split split_lanewise(Splitter *s, Value *inst);
Split split_resize(Splitter *s, Split x, Type *type, bool is_signed);
Value *split_compare(Splitter *s, Predicate predicate, Split x, Split y);
// A machine integer with the same value, or with its low bits.
Value *split_to_index(Splitter *s, Split x, bool is_signed);

// split_vector.c
Split split_extract_element(Splitter *s, Value *inst);
Split split_insert_element(Splitter *s, Value *inst);
Split split_shuffle(Splitter *s, Value *inst);

// split_bits.c. Accesses take their flags from the instruction at the cursor, if it is one of their kind.
Split split_bitcast(Splitter *s, Value *inst);
Split split_load(Splitter *s, Type *type, Value *pointer, uint64_t alignment);
void split_store(Splitter *s, Split x, Value *pointer, uint64_t alignment);
bool is_whole_access(Splitter *s, Type *type);
// For a narrow integer in a buffer, on a target that can store it but not compute with it.
Split split_narrow_load(Splitter *s, Value *load);
void split_narrow_store(Splitter *s, Value *store);

#endif
