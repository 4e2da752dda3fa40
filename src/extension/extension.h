// What LLVM IR says through attributes, metadata and annotations, and SPIR-V through decorations, execution modes and
// the instructions of its extensions. docs/extensions.md lists the forms.
#ifndef LLSPV_EXTENSION_EXTENSION_H
#define LLSPV_EXTENSION_EXTENSION_H

#include "ir/module.h"

// Needs the entry points to be known.
void lower_extensions(Module *m);
// The inverse, on a module as read from SPIR-V.
void raise_extensions(Module *m);

#endif
