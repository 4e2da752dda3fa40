// Gives any control flow the structure that shaders must have.
#ifndef LLSPV_VULKAN_STRUCTURIZER_STRUCTURIZE_H
#define LLSPV_VULKAN_STRUCTURIZER_STRUCTURIZE_H

#include "ir/module.h"

// Needs legal types and logical pointers: no phi of a pointer or a handle. It adds merge instructions, orders the
// blocks, and removes the convergence intrinsics, whose meaning the structure then carries. No later pass may
// change an edge.
void structurize(Module *m);

#endif
