// LLVM's address spaces and SPIR-V's storage classes.
#ifndef LLSPV_IR_STORAGE_H
#define LLSPV_IR_STORAGE_H

#include "gen/spirv_enums.h"
#include "ir/value.h"

// Whether SPIR-V has a storage class for it. Those that lack one are taken as generic here, and refused when emitted.
bool address_space_is_known(uint32_t address_space);
bool address_space_is_writable(uint32_t address_space);
void require_writable(Module *m, const Value *writer, const Value *pointer);
SpvStorageClass storage_class_of(uint32_t address_space);
uint32_t address_space_of(uint32_t storage_class);

#endif
