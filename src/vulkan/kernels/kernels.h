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
// Once memory is lowered, gives each array for a `local` argument the length that the host chooses.
void size_local_arguments(Module *m);
// On request, describes m->host_interface in NonSemantic.ClspvReflection.
void add_clspv_reflection(Module *m);

// arguments.c
// Calls llvm.spv.resource.NAME.
Value *call_resource_intrinsic(Builder *b, const char *name, Type *result, Value *const *values, uint32_t count);
Value *build_descriptor(Builder *b, Type *type, uint32_t set, uint32_t binding, Str name);

// launch.c
// Decides which specialisation constants and push constants describe a launch.
void plan_launch(Module *m);
Value *new_host_constant(Module *m, uint32_t initial, const char *name);
// Whether a kernel's built-in input is more than the shader's.
bool depends_on_launch(const Module *m, uint32_t built_in);
// Such an input in 32 bits, in an entry point. GlobalLinearId is not one.
Value *build_launch_input(Builder *b, uint32_t built_in);

#endif
