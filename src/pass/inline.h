// Inlining in three steps, so that each pass keeps its own policy:
//
//   Inlining plan = measure_calls(m);
//   choose_callees(&plan, is_small);
//   inline_chosen(&plan);
//
// Local functions that nothing uses are removed afterwards. A function with `entry_point` set is always kept.
#ifndef LLSPV_PASS_INLINE_H
#define LLSPV_PASS_INLINE_H

#include "ir/module.h"

enum { MOST_COPIED = LIMIT_FUNCTION_VALUES / 2 }; // instructions, in the whole module

typedef struct Callee {
  Function *fn;
  ValueVec calls;         // its own, of functions with a body
  uint64_t own_size;      // in instructions
  uint64_t size;          // the same, once its chosen callees are inlined
  uint32_t call_count;    // of the direct calls to it
  const Value *recursion; // a call to it that closes a cycle, or NULL. Each cycle has such a function
  bool is_chosen;
} Callee;

// A snapshot, in the scratch arena.
typedef struct Inlining {
  Module *m;
  Callee **by_id;
  VEC(Callee *) order;        // the definitions, callees first
  uint64_t size;              // of the module
  const Value *indirect_call; // the first, or NULL
  uint64_t copied;            // instructions, so far
  bool is_optional;           // so a call stays if it has another type, `noinline` or decorations
} Inlining;

Inlining measure_calls(Module *m);

// Asks about each function, callees first. Gives the size that the module would have. It may be called again.
typedef bool CalleeTest(const Callee *callee);
uint64_t choose_callees(Inlining *plan, CalleeTest *is_chosen);

// Inlines every direct call to a chosen function, and says whether there was any. Fails if such a function has a
// `recursion`, or if it would copy more than MOST_COPIED instructions.
bool inline_chosen(Inlining *plan);

// A local function with the same type and body, which makes its own copy of each byval argument. The plan does not
// know it.
Function *copy_function(Inlining *plan, Function *fn);

#endif
