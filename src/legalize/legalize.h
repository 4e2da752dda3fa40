// The passes that turn any valid IR into IR that the target can express, with LLVM's meaning. They run in this order,
// serve both targets, and may run again after a pass that makes more work for them.
#ifndef LLSPV_LEGALIZE_LEGALIZE_H
#define LLSPV_LEGALIZE_LEGALIZE_H

#include "ir/builder.h"

// Replaces each alias by what it stands for.
void resolve_aliases(Module *m);

// Does the work of the functions of C's library that compilers call on their own, where the module only declares them.
void lower_runtime_calls(Module *m);
bool is_runtime_function(Module *m, const Function *fn); // whether it is a declaration of one of those

// Turns the constant expressions that instructions use into instructions. Those in initialisers stay.
void expand_constant_expressions(Module *m);

// Rewrites the SPIR-V instructions that builtins became, where the target lacks them or lacks them for their types.
void expand_instructions(Module *m);

// Rewrites in plain IR the intrinsics and instructions that the target lacks, or lacks for their types, and drops
// hints. It may add blocks, loops and functions of the built-in library. llvm.structured.gep and .alloca become a GEP
// and an alloca. On Vulkan it leaves llvm.memcpy, llvm.memmove and llvm.memset, with their variants turned into these
// three, and drops lifetime markers.
void expand_operations(Module *m);

// Leaves only types that the target has, and i1 only as a truth value. Memory keeps LLVM's layout: an access of
// another type is split into accesses at byte offsets. On Vulkan a scalar i1 stays in memory.
void legalize_types(Module *m);

// Turns the remaining intrinsics, atomics and fences into SPIR-V instructions, and rewrites the selects that SPIR-V
// lacks, which may add blocks. On Vulkan it leaves llvm.spv.* and the convergence intrinsics.
void select_operations(Module *m);

// Leaves no value of i8, i16 or i64 where the target lacks that type, but for one that goes straight from or to a
// buffer. It runs after every pass that may make one, and gives only instructions that are selected already.
void emulate_integers(Module *m);
_Noreturn void refuse_wide_atomic(Module *m, const Value *inst);

// Leaves only image types that the target has. No later pass may make another.
void settle_image_types(Module *m);

// Does an atomic access to a value of that type at bit `shift` in a wider integer, which `pointer` points to. All but a
// load become a compare-exchange loop, in IR that these passes take. Gives the result, or for a store `inst` itself.
Value *build_atomic_in_word(Builder *b, Value *inst, Type *type, Value *pointer, Type *word, Value *shift);
// What an atomicrmw or a cmpxchg stores and gives, if it finds `old` in memory.
typedef struct AtomicUpdate {
  Value *stored, *result;
} AtomicUpdate;
AtomicUpdate build_atomic_update(Builder *b, const Value *inst, Value *old);

#endif
