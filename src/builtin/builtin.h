// Builtin functions and variables: OpenCL C's, `__spirv_*` and llvm.spv.*, to SPIR-V instructions and back.
#ifndef LLSPV_BUILTIN_BUILTIN_H
#define LLSPV_BUILTIN_BUILTIN_H

#include "ir/module.h"
#include "spirv/operation.h"

// Gives target types to the images, samplers, events, queues and pipes that arrive as bare pointers.
void recover_handles(Module *m);
// Replaces calls of builtins with SPIR-V instructions and ordinary IR, and removes their declarations. A builtin
// variable becomes a global in SPACE_INPUT with a BuiltIn decoration. The instructions need not be the target's:
// expand_instructions comes next. A shader keeps the intrinsics that take descriptors.
// On OpenCL the same walk selects the intrinsics that need no expansion.
void lower_builtins(Module *m);
// Renames the functions with a body and a builtin's name that no other module needs. A driver turns instructions into
// calls of builtins again, and would call them instead.
void rename_builtin_namesakes(Module *m);
// The reverse: replaces every SPIR-V instruction in a function, and every builtin variable, with calls in the
// dialect that the options name.
void raise_builtins(Module *m);

// Whether lower_builtins would replace a call to it.
bool is_builtin(Module *m, const Function *fn);
// Whether some call gives a builtin a computed value where it needs a constant, or does better with one. It may say so
// too often.
bool builtins_lack_constants(Module *m);
// False unless it is a variable with a BuiltIn decoration.
bool variable_built_in(const Value *v, uint32_t *built_in);
// The Input variable for a BuiltIn. It is made, with this type, on first use.
Global *builtin_input(Module *m, uint32_t built_in, Type *type);
// A scalar specialisation constant, which the module keeps even if nothing uses it.
Value *new_spec_constant(Module *m, uint32_t id, Value *initial);
// The address of a new variable in constant memory, with the initialiser of this one.
Value *copy_in_constant_memory(Module *m, const Global *g);

enum {
  // The fields of a sampler's initialiser, its *mask*.
  SAMPLER_NORMALIZED = 1,
  SAMPLER_ADDRESSING_SHIFT = 1,
  SAMPLER_NEAREST = 0x10,
  SAMPLER_LINEAR = 0x20,
  // OpenCL C's first channel order and data type, where SPIR-V has 0.
  FIRST_CHANNEL_ORDER = 0x10B0,
  FIRST_CHANNEL_TYPE = 0x10D0,
};

// An SpvSamplerAddressingMode, if the mask is valid.
static inline uint32_t sampler_addressing(uint32_t mask) { return mask >> SAMPLER_ADDRESSING_SHIFT & 7; }
// The mask of an OpConstantSampler, as an i32.
Value *sampler_initializer(Module *m, const Value *constant_sampler);

// The pointee that a function's mangled name or else its kernel_arg_base_type gives a parameter, or NULL.
Type *builtin_parameter_pointee(Module *m, const Function *fn, uint32_t index);
// For messages: "foo(int, float4)", or the name itself if it is not a mangled one that is understood.
Str demangled_name(Module *m, Str name);

#endif
