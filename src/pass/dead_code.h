// The halves of remove_dead_code, for other passes.
#ifndef LLSPV_PASS_DEAD_CODE_H
#define LLSPV_PASS_DEAD_CODE_H

#include "ir/module.h"

void remove_dead_instructions(Module *m, Function *fn);
void remove_dead_symbols(Module *m);

#endif
