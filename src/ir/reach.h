// The variables that each entry point reaches: through calls, addresses of functions, constant expressions and
// initialisers. All is in the scratch arena.
#ifndef LLSPV_IR_REACH_H
#define LLSPV_IR_REACH_H

#include "base/map.h"
#include "ir/module.h"

// By function id: for each entry point, the wanted globals that it reaches, once each.
typedef bool GlobalTest(const Global *g);
ValueVec *globals_of_entry_points(Module *m, GlobalTest *is_wanted);

// The same in steps, for a caller that already knows what each function names.
typedef struct Reach {
  Module *m;
  Map named;           // by function id, a ValueVec: the symbols and computed constants in its body
  uint32_t *takers;    // by constant id: the last list that took it
  uint32_t taker;      // the list being made
  int64_t spare_steps; // before it pays to shorten the paths
  ValueVec reached;
} Reach;

Reach reach_begin(Module *m);
void reach_note_names(Reach *r, const Function *fn, Value *const *values, uint32_t count);
// Every variable that the function reaches, among other constants. The list lasts until the next call.
const ValueVec *reach_from(Reach *r, Function *fn);

#endif
