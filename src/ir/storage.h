// LLVM's address spaces and SPIR-V's storage classes.
#ifndef LLSPV_IR_STORAGE_H
#define LLSPV_IR_STORAGE_H

#include "ir/value.h"
#include "spirv/target.h"

// Of the pointers that lowering makes from buffer device addresses.
enum { SPACE_DEVICE_ADDRESS = SPACE_OTHER_STORAGE + SpvStorageClassPhysicalStorageBuffer };

// Whether a pointer in it may point into a buffer that the host allocated.
static inline bool is_buffer_space(uint32_t space) {
  return space == SPACE_GLOBAL || space == SPACE_CONSTANT || (space >= SPACE_GENERIC && space <= SPACE_HOST_ONLY);
}

// Whether SPIR-V has a storage class for it. Those that lack one are taken as generic here, and refused when emitted.
bool address_space_is_known(uint32_t address_space);
bool address_space_is_writable(uint32_t address_space);
void require_writable(Module *m, const Value *writer, const Value *pointer);
SpvStorageClass storage_class_of(uint32_t address_space);
uint32_t address_space_of(uint32_t storage_class);
// Unified shared memory: the device's and the host's, which are global memory unless the target tells them apart.
bool is_usm_space(uint32_t space);
uint32_t emitted_address_space(const Target *target, uint32_t space);
// SpvOpNop if SPIR-V has no such cast.
SpvOp address_space_cast_opcode(const Target *target, uint32_t from, uint32_t to);

#endif
