// The passes that give a shader's floats LLVM's meaning. By default Vulkan lets a driver rearrange every operation,
// assume that no value is a NaN, an infinity or a negative zero, and round conversions either way.
#ifndef LLSPV_VULKAN_FLOATS_FLOATS_H
#define LLSPV_VULKAN_FLOATS_FLOATS_H

#include "gen/spirv_enums.h"
#include "ir/module.h"

// Gives the `afn` and `reassoc` flags to each conversion from an integer whose every use has `reassoc`.
void relax_conversions(Module *m);
// Asks for signed zeros, infinities and NaNs at each width where the fast-math flags do not waive them.
void preserve_special_values(Module *m);
// Keeps the instructions of GLSL.std.450, and division, to the operands for which Vulkan defines them.
void guard_float_domains(Module *m);
// Makes an Fma of each product and sum that may be fused but not rearranged.
void fuse_products(Module *m);
// Asks for rounding to nearest in each entry point that runs a conversion which needs it. Where the device offers
// that and denormals, it asks for both in each that runs strict arithmetic.
void request_rounding(Module *m);
// Tells the driver which operations it may rearrange.
void state_float_freedom(Module *m);

// Whether each instruction can carry its own fast-math flags, through SPV_KHR_float_controls2.
bool has_exact_float_flags(Module *m);
// Whether it computes a float, and its flags do not let it be rearranged.
bool is_strict_float(const Value *inst);
// The widths at which the target can be asked for signed zeros, infinities and NaNs.
uint32_t preservable_widths(Module *m);
// 16, 32 or 64, which serve as the bits of a set of widths; or 0.
uint32_t float_width(Type *type);
// Gives the entry point the mode at each of the widths, unless the program has stated the rival mode for it.
void request_at_widths(Module *m, EntryPoint *entry, uint32_t widths, SpvExecutionMode mode, SpvExecutionMode rival);

#endif
