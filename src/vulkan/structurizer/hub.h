// A hub is a new block that edges pass through on the way to their goals. Each edge brings a key, from which the
// hub's branches can tell its goal, and the values for its goal's phis.
#ifndef LLSPV_VULKAN_STRUCTURIZER_HUB_H
#define LLSPV_VULKAN_STRUCTURIZER_HUB_H

#include "ir/ssa.h"

typedef struct Hubs Hubs;
typedef struct Hub Hub;

Hubs *hubs_new(Module *m, Function *fn);
// Its block is the caller's to place and to end.
Hub *hub_new(Hubs *hubs);
Block *hub_block(const Hub *hub);

// Takes the edges from `from` to `goal` through `hub`, or if that is NULL straight on, and gives the block that they
// must now lead to. That is a relay, placed after `from`, if one is demanded or `from` already enters the hub.
// All of a block's edges must be diverted together.
Block *hub_divert(Hubs *hubs, Block *from, Block *goal, Hub *hub, uint32_t key, bool demands_relay);
// These two record an edge that leaves `source`, from its block or one that its block dominates.
void hub_pass_on(Hubs *hubs, Hub *source, Block *from, Hub *next);
void hub_deliver(Hubs *hubs, Hub *source, Block *from, Block *goal);

// The key of the edge that was taken, once all the hub's edges are in.
Value *hub_key(Hubs *hubs, Hub *hub);
// Mends the goals' phis.
void hubs_finish(Hubs *hubs);

// Where phis would grow with the square of the function, a value travels in a variable instead, if its type can.
bool can_be_carried(Type *type);
Value *new_carrier(Module *m, Function *fn, Type *type);
// The block's merge instruction, or else its terminator.
Value *end_of_body(const Block *block);

// A hub that has several goals may leave a definition no longer dominating its uses. This mends them with phis, or
// for a pointer or a handle by computing it again.
void repair_dominance(Module *m, Function *fn, SsaFlow flow);

#endif
