// The clean-ups of one function, which the passes of passes.h apply to a module.
#ifndef LLSPV_PASS_SIMPLIFY_H
#define LLSPV_PASS_SIMPLIFY_H

#include "ir/module.h"

typedef enum Effort {
  EFFORT_QUICK,    // as `simplify`
  EFFORT_THOROUGH, // also rewrites instructions in place, and uses what the dominators have computed, loaded or tested
} Effort;

// simplify.c
// Says whether it decided a branch.
bool simplify_function(Module *m, Function *fn, Effort effort);
// Joins each block to its only predecessor, if that goes nowhere else, and bypasses a branch's empty arms.
void merge_blocks(Module *m, Function *fn);

// short_branches.c: turns the branches around a few cheap instructions into selects, and says whether there were any.
// It relies on LLVM's poison, so it must come before confine_poison.
bool flatten_short_branches(Module *m, Function *fn);

// promote.c: as promote_allocas. Says whether it changed anything.
bool promote_function(Module *m, Function *fn);

// dead_code.c
// Removes the instructions with no effect and no use.
void remove_dead_instructions(Module *m, Function *fn);
// Removes the stores to each alloca that nothing reads.
void remove_unread_stores(Module *m, Function *fn);

#endif
