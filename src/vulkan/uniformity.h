// Which values may differ between the invocations of a workgroup or a draw that compute them together. Vulkan calls
// the others dynamically uniform. The answer errs towards "may differ".
#ifndef LLSPV_VULKAN_UNIFORMITY_H
#define LLSPV_VULKAN_UNIFORMITY_H

#include "ir/cfg.h"

typedef struct FunctionUniformity FunctionUniformity;

// A snapshot, in the scratch arena.
typedef struct Uniformity {
  FunctionUniformity **functions; // by id
} Uniformity;

// Control flow must be structured, and pointers lowered.
Uniformity uniformity_of(Module *m);
// For an operand of an instruction that was there when the snapshot was taken.
bool operand_may_differ(const Uniformity *uniformity, const Value *user, uint32_t index);

// Whether it is what llvm.spv.resource.nonuniformindex became: a copy that counts as differing.
bool is_nonuniform_marker(const Value *v);

#endif
