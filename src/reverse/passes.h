// The passes that give a module read from SPIR-V the form that OpenCL drivers expect of LLVM IR.
#ifndef LLSPV_REVERSE_PASSES_H
#define LLSPV_REVERSE_PASSES_H

#include "ir/module.h"

// The name tells: an ordinary function that has execution modes keeps them in an EntryPoint too, but in a nameless one.
static inline bool function_is_kernel(const Function *fn) { return fn->entry_point && fn->entry_point->name.size; }
// Whether the pointer is its first operand, offset or cast.
static inline bool derives_address(const Value *v) {
  return v->op == OP_GEP || v->op == OP_BITCAST || v->op == OP_ADDRSPACECAST;
}
// Gives a direct call its callee's attributes if it needs them, as it does byval and zeroext.
void repeat_attributes(Module *m, Value *call);
// A new function with the same signature, which only calls `callee`.
Function *forwarding_function_new(Module *m, Function *callee, Str name);

// Turns the module's header instructions into named metadata, and the strings that list a kernel's argument types
// into attachments.
void describe_module(Module *m);
// Makes each entry point a spir_kernel function that nothing calls.
void separate_kernels(Module *m);
// Turns the constant expressions that new LLVMs lack into instructions, and fails on one in an initialiser.
void expand_address_arithmetic(Module *m);
// Makes the accesses to memory with the Volatile decoration volatile.
void mark_volatile_accesses(Module *m);
// Attaches kernel_arg_* and the metadata for execution modes.
void describe_kernels(Module *m);
// Keeps the remaining decorations as metadata, and removes the casts that stated pointees.
void remove_spirv_forms(Module *m);
// Gives llvm.global_ctors and llvm.global_dtors the types that LLVM demands of them.
void retype_structors(Module *m);
// These two do nothing unless an old version of LLVM is to read the module.
void use_old_intrinsic_names(Module *m);
void type_pointers(Module *m);

// The tuple (first, operands...) of a decoration or an execution mode. `first` may be NULL.
Md *decoration_as_metadata(Module *m, Md *first, const Decoration *decoration);

#endif
