// The built-in library, whose sources and rules are in library/.
#ifndef LLSPV_LEGALIZE_LIBRARY_H
#define LLSPV_LEGALIZE_LIBRARY_H

#include "ir/builder.h"

// An input that llspv wrote holds the library's functions as they were lowered then, perhaps with emulated types. This
// frees their names, and comes before the library's first use.
void rename_library_copies(Module *m);
// Calls __llspv_NAME, which stays a declaration until the next link_library. expand_operations links what it calls.
Value *build_library_call(Builder *b, const char *name, Type *result, Value *const *arguments, uint32_t count);
// Gives those declarations their bodies, which are plain LLVM IR. The result, in the scratch arena, lists the functions
// that came in.
ValueVec link_library(Module *m);
// Whether it belongs to the library's maths or its software doubles, whose divisions and roots may be inexact.
bool is_library_function(const Function *fn);

#endif
