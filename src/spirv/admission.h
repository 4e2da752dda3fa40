// What the options that describe a target mean for input that is already SPIR-V.
#ifndef LLSPV_SPIRV_ADMISSION_H
#define LLSPV_SPIRV_ADMISSION_H

#include "spirv/target.h"

// The target that the options name, or else the newest of the module's own kind.
Target *target_of_spirv(Context *ctx, WordVec words);
// Whether the module is for OpenCL, and the options name Vulkan.
bool is_kernel_for_vulkan(Context *ctx, WordVec words);
// Fails if the options rule out the module's environment, its version, or something that it declares. If the output
// is SPIR-V too, a version that they name must be the module's.
void admit_spirv(Context *ctx, WordVec words, bool writes_spirv);

#endif
