// OpenCL C's types, as mangled names carry them. They know what IR types do not: signedness, pointees, qualifiers.
// They live in the scratch arena.
#ifndef LLSPV_BUILTIN_C_TYPE_H
#define LLSPV_BUILTIN_C_TYPE_H

#include "ir/module.h"

// SCALAR(name, mangling, C's name, IR kind, bits or FloatFormat, is unsigned). The first row of a type is written.
#define C_SCALARS(SCALAR)                                             \
  SCALAR(VOID, "v", "void", TYPE_VOID, 0, false)                      \
  SCALAR(BOOL, "b", "bool", TYPE_INT, 1, false)                       \
  SCALAR(CHAR, "c", "char", TYPE_INT, 8, false)                       \
  SCALAR(UCHAR, "h", "uchar", TYPE_INT, 8, true)                      \
  SCALAR(SHORT, "s", "short", TYPE_INT, 16, false)                    \
  SCALAR(USHORT, "t", "ushort", TYPE_INT, 16, true)                   \
  SCALAR(INT, "i", "int", TYPE_INT, 32, false)                        \
  SCALAR(UINT, "j", "uint", TYPE_INT, 32, true)                       \
  SCALAR(LONG, "l", "long", TYPE_INT, 64, false)                      \
  SCALAR(ULONG, "m", "ulong", TYPE_INT, 64, true)                     \
  SCALAR(FLOAT, "f", "float", TYPE_FLOAT, FLOAT_SINGLE, false)        \
  SCALAR(DOUBLE, "d", "double", TYPE_FLOAT, FLOAT_DOUBLE, false)      \
  SCALAR(HALF, "Dh", "half", TYPE_FLOAT, FLOAT_HALF, false)           \
  SCALAR(BFLOAT, "DF16b", "__bf16", TYPE_FLOAT, FLOAT_BFLOAT, false)  \
  SCALAR(FLOAT16, "DF16_", "_Float16", TYPE_FLOAT, FLOAT_HALF, false) \
  SCALAR(SIGNED_CHAR, "a", "signed char", TYPE_INT, 8, false)         \
  SCALAR(LONG_LONG, "x", "long long", TYPE_INT, 64, false)            \
  SCALAR(ULONG_LONG, "y", "unsigned long long", TYPE_INT, 64, true)   \
  SCALAR(ELLIPSIS, "z", "...", TYPE_VOID, 0, false)

typedef enum CKind {
#define SCALAR(name, mangling, spelling, kind, bits, is_unsigned) C_##name,
  C_SCALARS(SCALAR)
#undef SCALAR
      C_SCALAR_COUNT,
  C_NAMED = C_SCALAR_COUNT, // name
  C_VECTOR,                 // inner, number of lanes
  C_POINTER,                // inner
  C_REFERENCE,              // inner
  C_ATOMIC,                 // inner
  C_QUALIFIED,              // inner, qualifiers, number of the address space
} CKind;

enum { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2 };

typedef struct CType {
  uint8_t kind; // CKind
  uint8_t qualifiers;
  uint32_t number;
  const struct CType *inner;
  Str name;
} CType;

const CType *c_scalar(CKind kind);
const CType *c_named(Module *m, Str name);
const CType *c_wrap(Module *m, CKind kind, const CType *inner, uint32_t number);
const CType *c_qualified(Module *m, const CType *inner, uint32_t qualifiers, uint32_t address_space);
const CType *c_pointer(Module *m, const CType *pointee, uint32_t qualifiers, uint32_t address_space);
// From a name such as "uint" or "float4", or NULL.
const CType *c_arithmetic_named(Module *m, Str name);
// The type that an IR type has in the dialect that the options name.
const CType *c_type_of(Module *m, const Type *type, bool is_unsigned);

// These four accept NULL.
const CType *c_unqualified(const CType *type);
// The scalar or named type that is left when pointers, vectors and the like are taken away.
const CType *c_innermost(const CType *type);
bool c_is_unsigned(const CType *type);
// The IR type, with pointees. NULL for void, and for a named type that is no handle.
Type *c_type_to_ir(Module *m, const CType *type);

const char *c_scalar_mangling(CKind kind);
// As C spells it, such as "const uint4 *".
void write_c_type(Buffer *out, const CType *type);

#endif
