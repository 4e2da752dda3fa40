// What the consumer of the module accepts. Lowering asks it what may be used; the requirements solver holds the
// result to it.
#ifndef LLSPV_SPIRV_TARGET_H
#define LLSPV_SPIRV_TARGET_H

#include "base/context.h"
#include "spirv/grammar.h"

typedef enum Environment { ENV_OPENCL, ENV_VULKAN } Environment;

typedef struct Target {
  Environment environment;
  uint32_t pointer_bits;   // 32 or 64; 0 for logical addressing
  uint32_t version;        // the newest SPIR-V that may be used
  bool version_is_exact;   // else the module declares the oldest that suffices
  uint32_t named_version;  // by the triple or by the option for an exact one; or 0
  uint32_t newest_version; // that the consumer takes, which may be newer than the default in `version`
  uint32_t vulkan_minor;   // Vulkan 1.x
  Str stage;               // the triple's: "compute", "vertex", "pixel", "library", or empty
  // An extension is enabled by the user, tolerated (Vulkan: fine where no lowering can replace it), or neither.
  bool enabled[SpvExtensionCount], tolerated[SpvExtensionCount];
  bool forbidden[SpvExtensionCount + 1]; // switched off by the user; the last stands for all that are unknown
  WordVec avoided_capabilities;
} Target;

// From the context's options and the module's triple. Fails on a triple that is not SPIR-V's.
Target *target_new(Context *ctx, Str module_triple);
// 32 or 64; 0 for Vulkan's, and for one that is not SPIR-V's.
uint32_t triple_pointer_bits(Str text);
// The oldest Vulkan 1.x that takes SPIR-V 1.`spirv_minor`.
uint32_t first_vulkan_minor(uint32_t spirv_minor);

static inline bool target_is_vulkan(const Target *t) { return t->environment == ENV_VULKAN; }
static inline bool target_has_extension(const Target *t, SpvExtension extension) { return t->enabled[extension]; }
// Whether a kernel's opaque pointers stay so, where they would else be i8*. The reverse direction has no target.
static inline bool pointers_are_untyped(const Target *t) {
  return t && t->enabled[SpvExtensionKHR_untyped_pointers] && !target_is_vulkan(t);
}
// Whether a lowering should choose to use it: the version has it or an extension for it is enabled, and neither it
// nor what it implies is avoided. With no other way, just emit it, and the solver reports what is missing.
bool target_has_capability(const Target *t, SpvCapability capability);
// Likewise for a lowering that has only a worse way, so that an extension which is merely tolerated will do.
bool target_tolerates_capability(const Target *t, SpvCapability capability);
bool target_has_opcode(const Target *t, SpvOp opcode);
// For an instruction or any enumerant but a capability. NULL gives false.
bool target_has_entry(const Target *t, const GrammarEntry *entry);

// Whether the user has switched off the extension of that name, which need not be a known one.
bool target_forbids(const Target *t, Str extension);
bool target_avoids(const Target *t, SpvCapability capability);
// The capability itself or one that it implies, if it is avoided or is the other environment's; else NULL.
const GrammarEntry *target_obstacle(const Target *t, const GrammarEntry *capability);
bool target_environment_has(const Target *t, const GrammarEntry *capability);

#endif
