// The names that handles (images, samplers, events and so on) have where there are no target types.
#ifndef LLSPV_LLVM_HANDLE_NAMES_H
#define LLSPV_LLVM_HANDLE_NAMES_H

#include "ir/module.h"

// From OpenCL C's name without its "_t", such as "image2d_ro" or "pipe_wo". NULL if it names no handle.
Type *handle_from_opencl_name(Module *m, Str name);
// Empty if OpenCL C has no such type.
Str handle_opencl_name(Module *m, const Type *handle);

// From the translator's name, such as "Event" or "Image._void_1_0_0_0_0_0_0". NULL if it is ill-formed.
Type *handle_from_spirv_name(Module *m, Str name);
Str handle_spirv_name(Module *m, const Type *handle);

// The handle that a pointer to this struct stands for, such as "opencl.event_t" or "spirv.Event"; or NULL.
Type *handle_from_struct_name(Module *m, Str name);
// The reverse, in the dialect that the options name, and the address space of that pointer.
Str handle_struct_name(Module *m, const Type *handle);
uint32_t handle_address_space(const Type *handle);
// The same name in every dialect. Empty unless the handle is a buffer surface.
Str surface_struct_name(Module *m, const Type *handle);

// LLVM makes a struct's name unique by adding a dot and a number.
Str without_serial_number(Str name);

#endif
