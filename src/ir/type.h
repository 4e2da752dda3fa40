// Types. All but named structs are interned, so equal types are equal pointers.
#ifndef LLSPV_IR_TYPE_H
#define LLSPV_IR_TYPE_H

#include "base/buffer.h"
#include "base/vec.h"
#include "spirv/grammar.h"

typedef struct Module Module;
typedef struct Type Type;
typedef struct Value Value;
typedef struct Decoration Decoration;

typedef enum TypeKind {
  TYPE_VOID,
  TYPE_INT,      // bits
  TYPE_FLOAT,    // bits, format
  TYPE_POINTER,  // address_space; element is the pointee, or NULL if opaque
  TYPE_VECTOR,   // element, length
  TYPE_ARRAY,    // element, length
  TYPE_STRUCT,   // members; a name makes it distinct
  TYPE_FUNCTION, // element is the result, members are the parameters
  TYPE_TARGET,   // target("name", members..., numbers...)
  TYPE_LABEL,
  TYPE_METADATA,
  TYPE_TOKEN,
} TypeKind;

typedef enum FloatFormat {
  FLOAT_HALF,
  FLOAT_BFLOAT,
  FLOAT_SINGLE,
  FLOAT_DOUBLE,
  FLOAT_X86_80, // these three can be read and printed, but not compiled
  FLOAT_QUAD,
  FLOAT_PPC_128,
} FloatFormat;

typedef enum HandleKind {
  HANDLE_NONE,  // not a target type
  HANDLE_OTHER, // one without a row, such as spirv.PipeStorage. The emitter looks for it in the grammar
#define HANDLE(kind, name, members, numbers, parameters) HANDLE_##kind,
#include "ir/handle.def"
} HandleKind;

enum TypeFlag {
  TYPE_PACKED = 1 << 0,
  TYPE_VARIADIC = 1 << 1,
  TYPE_SCALABLE = 1 << 2,
  TYPE_IDENTIFIED = 1 << 3, // a struct that is distinct, whether or not its name is empty
  TYPE_OPAQUE = 1 << 4,     // an identified struct with no body yet
  // Only lowering makes the next two, and decorated types.
  TYPE_SIGNED = 1 << 5,  // OpTypeInt with signedness 1
  TYPE_RUNTIME = 1 << 6, // OpTypeRuntimeArray
};

// What a type holds by value, at any depth. A function gathers these, so that passes can skip it.
enum Trait {
  TRAIT_BOOL = 1 << 0,
  TRAIT_ODD_INT = 1 << 1,     // not 1, 8, 16, 32 or 64 bits
  TRAIT_ODD_VECTOR = 1 << 2,  // not 2, 3, 4, 8 or 16 lanes
  TRAIT_LONG_VECTOR = 1 << 3, // 8 or 16 lanes
  TRAIT_POINTER_VECTOR = 1 << 4,
  TRAIT_HALF = 1 << 5,
  TRAIT_BFLOAT = 1 << 6,
  TRAIT_AGGREGATE = 1 << 7,
  TRAIT_EMPTY_ARRAY = 1 << 8,
  TRAIT_POINTER = 1 << 9,
  TRAIT_HANDLE = 1 << 10,        // a target type
  TRAIT_INEXPRESSIBLE = 1 << 11, // a float over 64 bits, or a scalable vector
  TRAIT_UNSIZED = 1 << 12,       // void, a function, a label, metadata, a token or an opaque struct
  TRAIT_DOUBLE = 1 << 13,
  // The rest belong to instructions rather than types.
  TRAIT_CONSTANT_EXPRESSION = 1 << 14, // an operand is one, or is an aggregate that holds one or a symbol
  TRAIT_BOOL_AS_NUMBER = 1 << 15,      // i1 in memory, a cast, arithmetic, a switch, an index or an ordered comparison
  TRAIT_ATOMIC = 1 << 16,
  TRAIT_INTRINSIC = 1 << 17,     // a call to llvm.*
  TRAIT_EXTERNAL_CALL = 1 << 18, // a call to any other declaration
  TRAIT_METADATA = 1 << 19,      // an attachment other than !dbg
  TRAIT_KERNEL_CALL = 1 << 20,
  TRAIT_LATE_ALLOCA = 1 << 21,      // outside the entry block
  TRAIT_INDIRECT_CALL = 1 << 22,    // inline assembly too
  TRAIT_DECORATION = 1 << 23,       // on an instruction
  TRAIT_ODD_COMPARISON = 1 << 24,   // of pointers, or of floats by false, true, ord or uno
  TRAIT_COMPOSITE_SELECT = 1 << 25, // one condition chooses anything but a number or a pointer
  TRAIT_COMPARED_MASKS = 1 << 26,   // an xor or a comparison of vectors of bools
};

// LLVM's numbering for SPIR-V.
enum AddressSpace {
  SPACE_FUNCTION = 0,
  SPACE_GLOBAL = 1,
  SPACE_CONSTANT = 2, // UniformConstant
  SPACE_WORKGROUP = 3,
  SPACE_GENERIC = 4,
  SPACE_DEVICE_ONLY = 5,
  SPACE_HOST_ONLY = 6,
  SPACE_INPUT = 7,
  SPACE_OUTPUT = 8,
  SPACE_CODE = 9,
  SPACE_PRIVATE = 10,
  SPACE_STORAGE_BUFFER = 11,
  SPACE_UNIFORM = 12,
  SPACE_PUSH_CONSTANT = 13,
  SPACE_OTHER_STORAGE = 1 << 20, // plus the number of any other storage class
};

struct Type {
  TypeKind kind;
  uint32_t flags;
  uint32_t bits;
  FloatFormat format;
  uint32_t address_space;
  uint32_t member_count;
  uint32_t number_count;
  uint64_t length;
  Value *length_constant; // of an array that lowering made: the specialisation constant that replaces `length`
  Type *element;
  Type **members;
  const uint32_t *numbers;
  Str name;
  const Decoration *decorations;

  // Derived. Use the functions below for the layout, which is computed on demand.
  Module *module; // through which any value finds its Extra
  uint32_t id;    // dense in the module
  uint32_t traits;
  HandleKind handle;
  uint32_t depth;
  uint32_t alignment;
  uint64_t size;
  uint64_t *offsets;
  Type *plain;
  Type *pointers[SPACE_GENERIC + 1]; // caches type_pointer_to; later spaces share the slots
  Type *vectors[3];                  // caches type_vector, for 2 to 4 lanes
};

typedef VEC(Type *) TypeVec;

// The module holds the common ones ready: m->void_type, m->i1, m->i32, m->f32 and so on. Constructors copy
// their arguments, and fail on an element that LLVM forbids, or past a limit.
Type *type_int(Module *m, uint32_t bits);
Type *type_float(Module *m, FloatFormat format);
Type *type_pointer(Module *m, uint32_t address_space);
Type *type_vector(Module *m, Type *element, uint64_t length);
Type *type_array(Module *m, Type *element, uint64_t length);
Type *type_struct(Module *m, Type *const *members, uint32_t count, bool packed);
Type *type_function(Module *m, Type *result, Type *const *parameters, uint32_t count, bool variadic);
Type *type_target(Module *m, Str name, Type *const *members, uint32_t member_count, const uint32_t *numbers,
                  uint32_t number_count);
// A target type with one member, or with none if that is NULL.
Type *type_handle(Module *m, HandleKind kind, Type *member, const uint32_t *numbers, uint32_t number_count);
// One that repeats an image's parameters, as an image that is paired with a sampler does.
Type *type_handle_like(Module *m, HandleKind kind, const Type *image);
// For type_intern: sets `handle` in a new target type, and fails if its parameters do not suit its name.
void classify_handle(Type *t);
// Any type, from the fields of `shape` that are not derived. With TYPE_IDENTIFIED the result is always new.
Type *type_intern(Module *m, const Type *shape);

// An identified struct starts opaque. Names need not be unique: writers make them so.
Type *type_named_struct(Module *m, Str name);
void type_set_body(Module *m, Type *named, Type *const *members, uint32_t count, bool packed);
// A reader that used a struct by value before giving it a body calls this once all bodies are set, and before
// any layout is asked for. It derives traits again, and fails on a struct that holds itself.
void types_settle(Module *m);

// Pointers are opaque until pointees are chosen, late in each pipeline. Where SPIR-V or old LLVM needs a
// pointee, an opaque pointer stands for i8*.
Type *type_pointer_to(Module *m, Type *pointee, uint32_t address_space);
// The type without pointees, signedness and decorations. Identified structs stay as they are.
Type *type_plain(Module *m, Type *type);

static inline bool type_is_aggregate(const Type *t) { return t->kind == TYPE_ARRAY || t->kind == TYPE_STRUCT; }
static inline bool type_is_int(const Type *t, uint32_t bits) { return t->kind == TYPE_INT && t->bits == bits; }
// Whether both are structs that differ at most in their names.
bool structs_have_same_members(const Type *a, const Type *b);
static inline bool type_is_image(const Type *t) {
  return t->handle == HANDLE_IMAGE || t->handle == HANDLE_SIGNED_IMAGE;
}

// A vector's element and length; for any other type, itself and 1.
static inline Type *type_scalar(Type *t) { return t->kind == TYPE_VECTOR ? t->element : t; }
static inline uint32_t type_lanes(const Type *t) { return t->kind == TYPE_VECTOR ? (uint32_t)t->length : 1; }
static inline uint32_t scalar_bits(Type *t) { return type_scalar(t)->bits; }
// 8, 16, 32 or 64 bits, or a vector of those: what the instructions of the extended sets take.
static inline bool is_machine_int(const Type *t) { return !(t->traits & (TRAIT_BOOL | TRAIT_ODD_INT)); }
static inline bool is_bfloat(Type *t) { return (type_scalar(t)->traits & TRAIT_BFLOAT) != 0; }
// `scalar`, as a vector if `shape` is one.
Type *type_shaped_like(Module *m, Type *scalar, const Type *shape);

// The parts of a struct, an array or a vector; other types have none.
uint64_t type_part_count(const Type *t);
static inline Type *type_part(const Type *t, uint64_t index) {
  return t->kind == TYPE_STRUCT ? t->members[index] : t->element;
}

// LLVM's layout under the module's data layout. These fail on an unsized type.
uint64_t type_bits(Module *m, Type *t); // of a scalar or a vector
uint64_t type_store_size(Module *m, Type *t);
uint64_t type_size(Module *m, Type *t); // with the padding that an array element has
uint32_t type_alignment(Module *m, Type *t);
uint64_t type_part_offset(Module *m, Type *t, uint64_t index);
// The integer as wide as a pointer in that address space.
Type *type_address_int(Module *m, uint32_t address_space);

// The type as LLVM spells it, for messages.
const char *type_text(Module *m, Type *t);

#endif
