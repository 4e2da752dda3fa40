// Which shader stages run which functions, and what those use.
#ifndef LLSPV_VULKAN_STAGES_H
#define LLSPV_VULKAN_STAGES_H

#include "ir/builder.h"
#include "ir/call_graph.h"
#include "spirv/stage.h"

static inline uint32_t stage_of(const EntryPoint *entry) { return stage_of_model(entry->model); }
// False if the entry point has no LocalSize mode.
bool entry_point_local_size(const EntryPoint *entry, uint32_t size[3]);

bool opcode_takes_derivatives(uint32_t opcode);
bool opcode_is_wave_operation(uint32_t opcode);
// Whether its effect depends on which invocations run it together: one of those two, or a barrier.
bool opcode_is_convergent(uint32_t opcode);
// Whether the instruction reads from the other invocations of its quad.
bool opcode_needs_neighbours(uint32_t opcode);
// The index of an OP_SPIRV's memory scope, which its semantics follow; or the number of its operands, if it has none.
uint32_t memory_scope_operand(const Value *inst);
// Reads a scalar built-in once pointers are lowered, through the module's own variable for it if there is one.
Value *build_builtin_load(Builder *b, SpvBuiltIn builtin, Type *type);

// By function id: the stages of the entry points that reach it; none if only exports do.
const uint32_t *stages_of_functions(Module *m);

#endif
