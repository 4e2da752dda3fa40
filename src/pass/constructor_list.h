// llvm.global_ctors and llvm.global_dtors.
#ifndef LLSPV_PASS_CONSTRUCTOR_LIST_H
#define LLSPV_PASS_CONSTRUCTOR_LIST_H

#include "ir/module.h"

typedef struct Constructor {
  uint64_t priority;
  uint32_t index; // in the list's initialiser
  Function *function;
} Constructor;

typedef VEC(Constructor) Constructors;

// NULL if the module has no such list.
Global *find_constructor_list(const Module *m, const char *name);
// Its functions by rising priority, in the scratch arena. `list` may be NULL.
Constructors read_constructor_list(Module *m, const Global *list);
// Puts the function at the head of llvm.global_ctors.
void add_first_constructor(Module *m, Function *fn);

#endif
