// The passes that only the OpenCL target has.
#ifndef LLSPV_OPENCL_OPENCL_H
#define LLSPV_OPENCL_OPENCL_H

#include "ir/builder.h"
#include "spirv/target.h"

// Makes each kernel an entry point with its execution modes. SPIR-V forbids a call to one, so a kernel that is
// called moves its body to a new function.
void declare_kernels(Module *m);
// Turns the first constructors into initialisers, as far as they can be evaluated, and takes them off their list.
void evaluate_constructors(Module *m);
// Leaves to a constructor the addresses by which variables point to themselves or to each other.
void break_circular_initializers(Module *m);
// Has the first kernel that is launched run the constructors that are left.
void construct_at_first_launch(Module *m);
// Has a kernel take a byte for a bool, and a buffer for a generic or private pointer.
void adapt_host_arguments(Module *m);
// For HIP's spirv64-amd-amdhsa, hands AMD's run time its intrinsics, its predicates and the variables that hosts write.
void adapt_to_amd_runtime(Module *m);
// Keeps what is only poison in LLVM from being undefined behaviour in SPIR-V.
void confine_poison(Module *m);
// Records the source language and the extensions that it used.
void declare_source(Module *m);
// Names OpenCL C++ as the language of a module that has none, if it has what OpenCL 1.2 lacks: atomics on generic or
// private pointers, linear ids or the enqueued size. Intel's runtime cannot link them otherwise.
void assume_source(Module *m);
// Has each called function that gives three lanes give four, behind a wrapper.
void widen_vector_results(Module *m);
// Turns linkage and the attributes of functions, parameters and globals into decorations and function control.
void decorate_symbols(Module *m);
// Gives ContractionOff to each kernel that reaches a multiplication that LLVM would not fuse.
void restrict_contraction(Module *m);
// Replaces ContractionOff by a default that allows nothing, if operations can state their own flags.
void set_float_defaults(Module *m);
// Says which wrapping and fast-math flags the target can state as decorations.
void choose_stated_flags(Module *m);
// Moves the globals that are in the private or the generic space, and leaves constant casts in their place.
void move_globals(Module *m);
// Moves allocas to the private space, and removes the casts between spaces that SPIR-V lacks, where it can.
void resolve_address_spaces(Module *m);
// Passes `pointer` to an llvm.* function, by calling its overload for that space, such as NAME.p1.
void call_overload(Module *m, Value *call, uint32_t index, Value *pointer);
// These two do something only for a target that lacks the generic address space.
void expose_generic_pointers(Module *m);
void resolve_generic_pointers(Module *m);
// Makes every pointer in space 0 a generic one, allocas too. A kernel takes a buffer in place of one.
void flatten_private_space(Module *m);
// Has each kernel store the initialisers of the variables in local memory that it reaches.
void initialize_local_memory(Module *m);
// Divides the arrays in initialisers that have more elements than one instruction can hold.
void divide_long_arrays(Module *m);
// Makes a conditional branch with one target a plain one, where the version demands it.
void merge_equal_targets(Module *m);
// Leaves each OpSampledImage only the uses that SPIR-V allows it.
void confine_sampled_images(Module *m);
// Makes each alloca a variable in the entry block where that keeps its meaning, and else a variable-length array.
void place_allocas(Module *m);

// Whether a kernel uses SPV_KHR_float_controls2, whose execution mode takes ids.
static inline bool states_float_flags(const Target *t) {
  return may_use(t, CAPABILITY(FloatControls2)) && t->entry_kind == ENTRY_KIND_KERNEL && may_use(t, SPIRV_1(2));
}

// Gives a kernel's pointer parameter another address space. The body sees it through a cast.
void receive_argument_in(Module *m, Function *kernel, uint32_t index, uint32_t space);
// Replaces the instruction by a copy that gives a pointer in `space`, and a cast back. Returns the cast.
Value *redo_in_space(Module *m, Value *inst, uint32_t space);

// The work-item's number in its group.
Value *build_local_linear_id(Builder *b);
// A barrier for the work-group, over the kinds of memory in a mask of SpvMemorySemantics.
Value *build_group_barrier(Builder *b, uint32_t memory_mask);

static inline bool is_kernel(const Function *fn) { return fn->convention == CONVENTION_SPIR_KERNEL; }

#endif
