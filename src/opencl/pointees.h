#ifndef LLSPV_OPENCL_POINTEES_H
#define LLSPV_OPENCL_POINTEES_H

#include "ir/module.h"

// Gives every pointer value a pointee, and adds a bitcast wherever a use needs another, so that the IR obeys the
// typing rules of SPIR-V and of LLVM's typed pointers. Parameters and results that are typed already stay so.
void choose_pointees(Module *m);

#endif
