// The part of the Itanium C++ mangling that builtins use: free functions, perhaps templates, outside any namespace.
#ifndef LLSPV_BUILTIN_MANGLE_H
#define LLSPV_BUILTIN_MANGLE_H

#include "builtin/c_type.h"

typedef VEC(const CType *) CTypeVec;

typedef struct CSignature {
  CTypeVec parameters; // those that were understood, from the first on
  const CType *result; // only a template has it
  bool is_template, is_complete;
} CSignature;

// The function's own name in a mangled one, or empty.
Str mangled_stem(Str name);
CSignature demangle(Module *m, Str name);
static inline const CType *signature_parameter(const CSignature *signature, uint32_t index) {
  return index < signature->parameters.count ? signature->parameters.items[index] : NULL;
}

// The result is in the scratch arena.
Str mangle(Module *m, Str stem, CTypeVec parameters);

#endif
