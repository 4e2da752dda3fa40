// Erases the typed pointers of LLVM 14 to 16. A reader builds types with type_pointer_to, and passes each through
// here before a value, a struct body or an attribute gets it.
#ifndef LLSPV_LLVM_TYPED_POINTER_H
#define LLSPV_LLVM_TYPED_POINTER_H

#include "ir/module.h"

// Pointers to %opencl.*_t and %spirv.* structs become target types, and the rest opaque. `cache` starts zeroed.
Type *erase_pointees(Module *m, Map *cache, Type *type);
// Keeps the pointees of `typed`, a function type before erasure, as the function's hints.
void note_pointee_hints(Module *m, Map *cache, Function *fn, Type *typed);

#endif
