// The passes that make a module a shader. vulkan/pipeline.c gives their order.
#ifndef LLSPV_VULKAN_PASSES_H
#define LLSPV_VULKAN_PASSES_H

#include "ir/module.h"

// Makes an entry point of each function with "hlsl.shader", and gives local linkage to all but those and the exports.
void choose_entry_points(Module *m);
// Runs llvm.global_ctors and llvm.global_dtors from the functions that the host or another module can start.
void call_constructors(Module *m);
// Computes each index into a vector in 32 bits, so that it needs no Int64.
void narrow_lane_indices(Module *m);
// Rewrites a pair of 64-bit shifts that extends a word as that extension.
void recover_extensions(Module *m);
// Computes in 32 bits each 64-bit integer of which only the low word is needed, or whose range fits in one.
void narrow_integers(Module *m);
// Replaces srem, and keeps in range each index into a vector and each float that becomes an integer.
void guard_integer_domains(Module *m);

// Computes the built-in inputs that only a kernel is given, such as its global size.
void derive_inputs(Module *m);
// Turns the one-lane vectors of texture intrinsics into scalars.
void unwrap_texture_operands(Module *m);
// Whether it calls an intrinsic that samples at a level which its neighbours' coordinates decide.
bool calls_implicit_level(const Value *inst);
// Lowers sampling, gathering, fetches and queries, and fails on any llvm.spv.* intrinsic that is left.
void lower_texture_intrinsics(Module *m);

// Keeps a helper invocation out of compare-exchange loops, and lowers discard where the target cannot make one.
void lower_helper_invocations(Module *m);
// Marks each descriptor NonUniform whose index may differ between invocations, and keeps such an index out of the push
// constants. Control flow must be structured.
void settle_divergent_indices(Module *m);

// Lists the outputs that must outlive their stores in their entry points' interfaces.
void keep_stage_outputs(Module *m);
// Gives Input and Output variables their final types and decorations, and checks them against their stages.
void settle_stage_variables(Module *m);
// Gives those with 16-bit or 64-bit components 32-bit ones, where the target needs that.
void widen_stage_variables(Module *m);
// Adds the execution modes that instructions call for, widens memory scopes that a stage lacks, and fails on anything
// else that it lacks.
void apply_stage_rules(Module *m);
// Whether the module is for a linker to finish, rather than for a driver.
bool is_shader_library(Module *m);
bool is_shader_export(const Function *fn); // of a definition
bool is_shader_import(const Function *fn); // once builtins are lowered
// Decorates exports and imports, and sets function controls.
void declare_shader_linkage(Module *m);

#endif
