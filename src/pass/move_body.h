#ifndef LLSPV_PASS_MOVE_BODY_H
#define LLSPV_PASS_MOVE_BODY_H

#include "ir/builder.h"

// Moves a definition's blocks to a new internal function, NAME.body, and returns that. `fn` keeps its identity, linkage
// and signature, and is left without blocks, for the caller to fill.
Function *move_body_out(Module *m, Function *fn);

// Gives `fn`, which has no blocks, one that passes its arguments to `callee` and returns the result. Returns the call.
Value *define_as_call(Module *m, Function *fn, Function *callee);

#endif
