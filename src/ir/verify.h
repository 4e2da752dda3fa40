// Checks that IR is well formed: operand counts and types, terminators, phis, dominance, intrinsic signatures.
// Passes rely on all of it, so readers check only what they need to build the IR safely.
#ifndef LLSPV_IR_VERIFY_H
#define LLSPV_IR_VERIFY_H

#include "ir/module.h"

// For a module that was just read. It also merges a phi's repeated entries for one predecessor, computes each
// function's `ops` and `traits`, and leaves the blocks as order_blocks does.
void verify_input(Module *m);
// The same, for symbols that were read into a module that is verified already.
void verify_arrivals(Module *m, Value *const *symbols, uint32_t count);
// For the result of a pass. Types are compared as type_plain gives them, and `ops` and `traits` must be up to date.
void verify_lowered(Module *m);

#endif
