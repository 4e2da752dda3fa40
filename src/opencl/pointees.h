// Typed pointers, for SPIR-V kernels and for old LLVM.
#ifndef LLSPV_OPENCL_POINTEES_H
#define LLSPV_OPENCL_POINTEES_H

#include "ir/module.h"
#include "spirv/target.h"

// Gives every pointer value a pointee, and adds a bitcast wherever a use needs another, so that the IR obeys the
// typing rules of SPIR-V and of LLVM's typed pointers. Parameters and results that are typed already stay so.
// With untyped pointers, only those that must have a pointee get one. Blocks must come after their dominators.
void choose_pointees(Module *m);
// Its first step, for the parameters and the result of one function.
void choose_signature(Module *m, Function *fn);
// Writes the hints from typed-pointer input as metadata, so that they survive being printed with opaque pointers.
void keep_pointee_hints(Module *m);

// An opaque pointer stands for i8*, which is never spelled otherwise, unless the target has untyped pointers.
static inline Type *pointer_with(Module *m, Type *pointee, uint32_t address_space) {
  return type_pointer_to(m, pointee == m->i8 && !pointers_are_untyped(m->target) ? NULL : pointee, address_space);
}

#endif
