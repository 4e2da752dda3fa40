// Stores the initialisers of workgroup variables, which drivers do not. Each entry point that reaches some starts with:
//
//   if (index in the workgroup == 0) { a = its initialiser; b = its initialiser; }
//   barrier();
#ifndef LLSPV_PASS_WORKGROUP_INITIALIZERS_H
#define LLSPV_PASS_WORKGROUP_INITIALIZERS_H

#include "ir/reach.h"
#include "ir/rewrite.h"

// What differs between targets.
typedef struct WorkgroupStores {
  GlobalTest *is_needed; // asked only about workgroup variables that have a defined initialiser
  Value *(*build_index)(Builder *b);
  void (*build_store)(Builder *b, Global *g, void *state);
  uint32_t barrier_order; // SpvMemorySemanticsMask
  void *state;
} WorkgroupStores;

bool runs_in_workgroups(const Function *fn);
// Gives all the variables that need it, whether or not an entry point reaches them. They keep their initialisers.
ValueVec store_at_entry_points(Module *m, const WorkgroupStores *stores);

#endif
