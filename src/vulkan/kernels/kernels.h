// The passes that make a compute shader of an OpenCL kernel. A kernel keeps its parameters until it is inlined and its
// builtins are lowered, so that their uses can be seen.
#ifndef LLSPV_VULKAN_KERNELS_KERNELS_H
#define LLSPV_VULKAN_KERNELS_KERNELS_H

#include "ir/builder.h"
#include "ir/host_interface.h"

// Makes each kernel an entry point of the compute stage, and starts m->host_interface.
void adopt_kernels(Module *m);
// Replaces the kernels' parameters by descriptors, push constants and workgroup variables.
void bind_kernel_arguments(Module *m);
// Replaces asynchronous copies, events, and the functions of workgroups and sub-groups that Vulkan lacks.
void lower_group_functions(Module *m);
// Makes each printf append a record to a buffer, through two functions that bind_program_buffers defines.
void lower_printf_calls(Module *m);
// Gives descriptors to printf's buffer, and to one that holds the program's variables.
void bind_program_buffers(Module *m);
// Once memory is lowered, gives each array for a `local` argument the length that the host chooses.
void size_local_arguments(Module *m);
// On request, describes m->host_interface in NonSemantic.ClspvReflection.
void add_clspv_reflection(Module *m);

// arguments.c
// Calls llvm.spv.resource.NAME.
Value *call_resource_intrinsic(Builder *b, const char *name, Type *result, Value *const *values, uint32_t count);
Value *build_descriptor(Builder *b, Type *type, uint32_t set, uint32_t binding, Str name);

// clspv_reflection.c
// How many bytes a buffer of variables may have, if clvk is to bind it for all these kernels.
uint32_t clspv_room_for_variables(const HostInterface *host);

// printf.c
void define_printf_buffer(Module *m);

// program_scope.c
// Whether any argument has a descriptor.
bool binds_arguments(const KernelInterface *kernel);
// Whether an instruction at most reads through that pointer operand, or derives a pointer that pointer_root sees
// through.
bool only_reads_through(const Value *inst, uint32_t index);

// launch.c
// Decides which specialisation constants and push constants describe a launch.
void plan_launch(Module *m);
Value *new_host_constant(Module *m, uint32_t initial, const char *name);
// Whether a kernel's built-in input is more than the shader's.
bool depends_on_launch(const Module *m, uint32_t built_in);
// In an entry point, and in 32 bits: such an input, or NULL if it is worked out from others, as for any shader.
Value *build_launch_input(Builder *b, uint32_t built_in);
// Likewise, what must be added to the shader's own id, or NULL.
Value *build_launch_origin(Builder *b, uint32_t built_in);

#endif
