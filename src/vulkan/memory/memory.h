// Turns LLVM's memory model into Vulkan's: descriptors, typed variables and access chains.
//
// Before   Only local functions are called with a pointer or a handle, allocas are promoted,
//          and constant expressions are expanded. The types of values are legal. Input and Output
//          variables exist, with their final types and decorations. Atomics are still LLVM's
//          instructions, and llvm.memcpy, llvm.memmove and llvm.memset are still calls.
// After    New integer arithmetic, bitcasts, atomics and branches need legalising and selecting, and much code is dead.
#ifndef LLSPV_VULKAN_MEMORY_MEMORY_H
#define LLSPV_VULKAN_MEMORY_MEMORY_H

#include "ir/module.h"

// Gives each constant buffer's members, which are globals listed in !hlsl.cbs, an address in their buffer, and
// removes what only the front end needs. It runs first, right after constant expressions are expanded, and before
// anything removes dead code or changes the types of globals.
void bind_constant_buffers(Module *m);

// Lowers the memory intrinsics, and these of llvm.spv.resource.*: handlefrombinding,
// handlefromimplicitbinding, counterhandlefrom*, updatecounter, nonuniformindex, getpointer, getbasepointer,
// load.typedbuffer, store.typedbuffer, and getdimensions.x of a buffer that is no image. Also
// llvm.spv.pushconstant.getpointer.
//
// Afterwards each pointer is a variable, a parameter, a cast of a device address, or an OpAccessChain or
// OpImageTexelPointer, with a typed pointer as its type. Each handle operand is an OpLoad just before its user, whose
// type is the descriptor's. The user may be a call or a SPIR-V instruction; if a handle has several possible
// descriptors, it is copied into a branch for each.
void lower_memory(Module *m);

// Whether a parameter or the result holds a pointer or a handle.
static inline bool passes_references(const Function *fn) {
  uint32_t traits = fn->type->element->traits;
  for (uint32_t i = 0; i < fn->type->member_count; i++) traits |= fn->type->members[i]->traits;
  return traits & (TRAIT_POINTER | TRAIT_HANDLE);
}

// Whether a pointer that the host passes or stores is a buffer device address.
bool is_device_address(const Module *m, const Type *type);
// The same of a kernel's argument, where `byval` makes a pointer stand for a value.
bool is_address_argument(const Function *fn, uint32_t index);

// Fails unless the pointer has room for a buffer device address.
void require_wide_pointer(Module *m, const Value *subject, Type *pointer);

// With the layer, if the image is an array.
uint32_t image_coordinate_lanes(const Type *image);

#endif
