// Rewrites of single instructions.
#ifndef LLSPV_PASS_PEEPHOLE_H
#define LLSPV_PASS_PEEPHOLE_H

#include "ir/module.h"

// A constant or an earlier value that equals the instruction's result, or NULL. It makes no instruction.
Value *known_result(Module *m, Value *inst);

#endif
