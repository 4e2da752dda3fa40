// Which functions call which. It is a snapshot, in the scratch arena.
#ifndef LLSPV_IR_CALL_GRAPH_H
#define LLSPV_IR_CALL_GRAPH_H

#include "ir/module.h"

// It holds the direct calls of all functions but intrinsics.
typedef struct CallGraph {
  Module *m;
  ValueVec *calls;       // by function id: the instructions that call it
  ValueVec *callees;     // by function id: the function that each of its own calls names
  VEC(Function *) order; // the definitions, callers first. It lacks any that a recursion reaches
} CallGraph;

CallGraph call_graph_build(Module *m);
// For a pass that meets the calls that matter to it anyway. Such a graph has no `order`.
CallGraph call_graph_empty(Module *m);
void call_graph_add(CallGraph *graph, Value *call);

// `facts` holds a mask for each function, by id. These add each function's to those of all that reach it, or of all
// that it reaches.
void spread_to_callers(const CallGraph *graph, uint32_t *facts);
void spread_to_callees(const CallGraph *graph, uint32_t *facts);

// By constant id: for each function, the id plus one of the only entry point that reaches it, or 0 if none does.
enum { SEVERAL_OWNERS = INT32_MAX };
uint32_t *find_owning_entry_points(const CallGraph *graph);
static inline void add_owner(uint32_t *known, uint32_t owner) {
  if (owner && *known != owner) *known = *known ? SEVERAL_OWNERS : owner;
}

#endif
