// The passes that only the OpenCL target has.
#ifndef LLSPV_OPENCL_OPENCL_H
#define LLSPV_OPENCL_OPENCL_H

#include "ir/module.h"

// Makes each kernel an entry point with its execution modes. SPIR-V forbids a call to one, so a kernel that is
// called moves its body to a new function.
void declare_kernels(Module *m);
// Records the source language and the extensions that it used.
void declare_source(Module *m);
// Turns linkage and the attributes of functions, parameters and globals into decorations and function control.
void decorate_symbols(Module *m);
// Gives ContractionOff to each kernel that reaches a multiplication that LLVM would not fuse.
void restrict_contraction(Module *m);
// Moves allocas to the entry block where that keeps their meaning.
void hoist_allocas(Module *m);

static inline bool is_kernel(const Function *fn) { return fn->convention == CONVENTION_SPIR_KERNEL; }

#endif
