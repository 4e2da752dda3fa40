// Builds SSA form for variables, one at a time: begin, give every definition, then ask for values. Only the phis
// that an answer needs are made, and a variable costs time for its own definitions and phis alone.
#ifndef LLSPV_IR_SSA_H
#define LLSPV_IR_SSA_H

#include "ir/cfg.h"

typedef struct Ssa Ssa;

typedef enum SsaFlow {
  SSA_ALL_EDGES,
  SSA_FORWARD_EDGES, // no variable keeps its value from one turn of a loop to the next
} SsaFlow;

// It lives in the scratch arena, and is as current as `cfg`.
Ssa *ssa_new(Module *m, const Cfg *cfg, SsaFlow flow);
// Starts a variable. Its phis take the name. Where no definition reaches, it is undef.
void ssa_begin(Ssa *ssa, Type *type, Str name);
// The variable's value at the end of the block. A later call for the same block wins.
void ssa_define(Ssa *ssa, Block *block, Value *value);
// With forward edges only, promises that no block later than this in reverse postorder will be asked about.
void ssa_look_no_further(Ssa *ssa, const Block *last);
// Promises that this block has a definition, and that it dominates all the places that will be asked about. It may be
// NULL.
void ssa_look_within(Ssa *ssa, const Block *top);
// The phis of n variables in n blocks can have n * n operands. So a function has an allowance for them, in proportion
// to its size. Past that, a variable with many more operands than accesses had better be in memory. Ask this after
// its definitions. If the answer is no, values can still be had.
bool ssa_is_affordable(Ssa *ssa, uint32_t access_count);
Value *ssa_value_at_start(Ssa *ssa, Block *block);
Value *ssa_value_at_end(Ssa *ssa, Block *block);

// Replaces each phi that can be only one value, apart from itself and undefined ones, if that is available in its
// place. It goes on to those that this makes so.
void remove_trivial_phis(Module *m, Function *fn, const Cfg *cfg);

#endif
