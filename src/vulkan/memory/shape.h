// A shape says how some bytes are declared in SPIR-V: the type, and where LLVM's layout puts each of its parts.
#ifndef LLSPV_VULKAN_MEMORY_SHAPE_H
#define LLSPV_VULKAN_MEMORY_SHAPE_H

#include "ir/module.h"

typedef enum ShapeKind { SHAPE_LEAF, SHAPE_VECTOR, SHAPE_ARRAY, SHAPE_STRUCT } ShapeKind;

typedef enum ShapeForm {
  FORM_PLAIN,    // for storage that has no explicit layout
  FORM_FLAT,     // likewise, with an array of arrays as one array
  FORM_LAID_OUT, // with Offset and ArrayStride
  FORM_COUNT
} ShapeForm;

typedef struct Shape Shape;

typedef struct Field {
  uint64_t offset;
  const Shape *shape;
} Field;

struct Shape {
  ShapeKind kind;
  Type *type;   // as declared
  Type *source; // as LLVM has it
  uint64_t size;
  uint64_t length; // of elements or fields; 0 for a runtime array
  uint64_t stride;
  const Shape *element;
  const Field *fields;    // by rising offset, without padding and empty members
  uint64_t longest_array; // the greatest length of any in it
  uint32_t alignment;     // of its widest scalar
  uint8_t scalar_sizes;   // the sizes in bytes of its scalars, as a mask
  bool has_struct;
  bool has_padding;
  bool has_emulated_int;
  bool has_opaque;      // it holds a type that has no bits
  bool is_undeclarable; // Vulkan forbids the layout: a scalar is misaligned, or members overlap
};

#define POINTER_WIDTHS "the data layout gives it 64 bits, or gives all of a kernel's pointers 32"

// Shapes live in the scratch arena.
typedef struct Shapes {
  Module *m;
  bool has_narrow_pointers; // the module has kernels, and all its pointers have 32 bits
  Map by_type[FORM_COUNT];
  Map data_types;
} Shapes;

const Shape *shape_of_type(Shapes *shapes, Type *type, ShapeForm form);
// The Block struct of a buffer with this content, whose last member may be a runtime array.
const Shape *shape_of_block(Shapes *shapes, Type *content, uint32_t space, bool is_read_only);

// How many of a struct's fields start at or before the offset.
uint64_t shape_fields_up_to(const Shape *shape, int64_t offset);

// A reference is a pointer or a handle of a descriptor.
bool type_is_descriptor(const Type *type);
static inline bool type_is_reference(const Type *type) {
  return type->kind == TYPE_POINTER || type_is_descriptor(type);
}
// The type with each reference in it as the two words that encode one, or the one word of a narrow pointer.
Type *type_as_data(Shapes *shapes, Type *type);

static inline bool type_holds_references(Shapes *shapes, Type *type) {
  return (type->traits & (TRAIT_POINTER | TRAIT_HANDLE)) && type_as_data(shapes, type) != type;
}

// Like type_part and type_part_offset on a struct, but for spirv.Layout too.
Type *layout_struct(Type *type);
uint64_t layout_member_offset(Module *m, Type *type, uint32_t index);

#endif
