// The scalars and vectors that memory of some type is made of.
#ifndef LLSPV_PASS_LEAVES_H
#define LLSPV_PASS_LEAVES_H

#include "ir/builder.h"

// Padding is made of integers, so that every byte is in a leaf.
typedef struct Leaf {
  Type *type;
  uint64_t offset;
  bool is_padding;
} Leaf;

// The last part of an array or a struct that starts at or before a byte, which must be within the type.
uint64_t part_index_at(Module *m, Type *type, uint64_t offset);
// The leaf that holds a byte, which must be within the type.
Leaf leaf_at(Module *m, Type *type, uint64_t offset);

// How a scalar or a vector at some offset matches the leaf there.
typedef struct LeafPart {
  Leaf leaf;
  int32_t lane; // or WHOLE_LEAF
} LeafPart;

enum { WHOLE_LEAF = -1 };

// False unless it is a whole leaf or one lane, give or take a bitcast.
bool find_leaf_part(Module *m, Type *type, uint64_t offset, Type *accessed, LeafPart *part);

// Whether each bit of its bytes is part of its value.
bool fills_its_bytes(Module *m, Type *type);

#endif
