// Passes that know no target. Each leaves the blocks that it changed as order_blocks does.
#ifndef LLSPV_PASS_PASSES_H
#define LLSPV_PASS_PASSES_H

#include "ir/builder.h"

// Gives each variadic function a last parameter that points to its further arguments.
void lower_variadic_functions(Module *m);
// Makes each direct call fit its callee, and removes assembly with no text, unless an extension can say either.
void adapt_calls(Module *m);
// A call of `callee` with the arguments and the type of `call`. Fails where a number would have to become a float.
Value *build_adapted_call(Builder *b, Value *call, Function *callee);

// Does the work of the C++ library for static objects: __cxa_guard_acquire, __cxa_guard_release and __cxa_atexit.
void lower_static_objects(Module *m);

// Whether it is a declaration of a function of the C library that only traps here, such as `abort`.
bool is_aborting_function(const Function *fn);
// Replaces by a trap the body of each function that never returns, if nothing else that it does can be seen.
void shorten_fatal_paths(Module *m);

// Makes llvm.trap, llvm.ubsantrap and each call that cannot return end the work-item, by returning from every function
// up to the entry point. It needs entry points that nothing calls. With SPV_KHR_abort, a trap aborts instead.
void lower_traps(Module *m);

// Makes the instructions' flags say what options->fp_contract asks for.
void apply_contraction_mode(Module *m);

// Splits each alloca whose address is only used at constant offsets, and keeps its parts in SSA values. That may
// make phis of pointers and handles.
void promote_allocas(Module *m);

// Folds constants, parts of composites and constant branches, shares repeated pure instructions, and merges
// straight-line blocks. It never makes a phi or a select. Not for structured control flow.
void simplify(Module *m);

// Removes instructions with no effect and no use, and local symbols that nothing kept refers to. It leaves control
// flow alone, so it may follow the structurizer.
void remove_dead_code(Module *m);

// Does both, but only for the functions with `has_leftovers`.
void remove_leftovers(Module *m);

// With -O1, does all three more thoroughly, makes selects of short branches, and inlines small functions. It takes
// LLVM's own instructions, and needs no target.
void optimize(Module *m);
// With -O1, folds and shares what builtins have become, and what they no longer hide.
void optimize_builtins(Module *m);

#endif
