// Runs a function at compile time.
#ifndef LLSPV_PASS_EVALUATE_H
#define LLSPV_PASS_EVALUATE_H

#include "ir/module.h"

// Runs `fn`, which takes no arguments, on the initialisers of the module's variables, and makes what it leaves in them
// their new initialisers. It gives up, with nothing changed, on all that only a device can do or know, on what it does
// not implement, and when `budget` is spent: each instruction and each byte of memory takes one from it.
bool evaluate_into_initializers(Module *m, Function *fn, uint64_t *budget);
// Writes a constant as it lies in memory. False if it holds an address, or a type that has no such form.
bool evaluate_as_bytes(Module *m, Value *constant, uint8_t *to);

#endif
