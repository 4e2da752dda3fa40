// Linking. Every input is read into the one module, and of bitcode only the bodies that are reached.
#ifndef LLSPV_LINK_LINK_H
#define LLSPV_LINK_LINK_H

#include "ir/module.h"

// For a pass: gives a body to each declaration of a function that the bitcode defines, and brings in what those reach.
// All of that is internal and verified, but not lowered. A declaration keeps its identity and its calling convention.
// What an earlier call brought is used again, unless a pass has removed it or changed its type. The bytes must outlive
// the module. It gives back the scratch memory that it takes.
void link_definitions(Module *m, Str bitcode);

#endif
