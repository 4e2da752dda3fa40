// llvm.matrix.*, whose matrices are flat vectors, column after column.
#ifndef LLSPV_LEGALIZE_MATRICES_H
#define LLSPV_LEGALIZE_MATRICES_H

#include "ir/module.h"

// Rewrites them as operations on vectors of any length, so it comes before types are legalised.
void expand_matrices(Module *m);

#endif
