// What a forward walk over a function knows of memory.
#ifndef LLSPV_PASS_KNOWN_MEMORY_H
#define LLSPV_PASS_KNOWN_MEMORY_H

#include "ir/cfg.h"

typedef struct KnownMemory KnownMemory;

// It lives in the scratch arena. Edges may go while it is in use, but none may come.
KnownMemory *known_memory_new(Module *m, const Cfg *cfg);
// Starts a block, after its dominator.
void known_memory_enter(KnownMemory *known, Block *block);
// Takes note of the block's next instruction. It replaces a load whose value is known, removes a store of what is there
// already, and removes an earlier store that this one makes needless.
void known_memory_visit(KnownMemory *known, Value *inst);

#endif
