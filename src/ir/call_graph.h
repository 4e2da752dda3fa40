// Which functions call which, and what each entry point reaches. Both are snapshots, in the scratch arena.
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

// `facts` holds a mask for each function, by id. These add each function's to those of all that reach it, or of all
// that it reaches.
void spread_to_callers(const CallGraph *graph, uint32_t *facts);
void spread_to_callees(const CallGraph *graph, uint32_t *facts);

// By function id: for each entry point, the wanted globals that it reaches, once each. That is through calls,
// addresses of functions, constant expressions and initialisers.
typedef bool GlobalTest(const Global *g);
ValueVec *globals_of_entry_points(Module *m, GlobalTest *is_wanted);

#endif
