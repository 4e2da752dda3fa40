// What the consumer of the module accepts. Lowering reads its facts and asks may_use; the requirements solver then
// checks the emitted module against it.
#ifndef LLSPV_SPIRV_TARGET_H
#define LLSPV_SPIRV_TARGET_H

#include "base/context.h"
#include "spirv/host_table.h"

typedef enum EntryKind { ENTRY_KIND_KERNEL, ENTRY_KIND_SHADER } EntryKind;

typedef struct Target {
  // Which environment it is. Only reports and the environment's own rules look at these; lowering asks for a fact
  // below.
  Environment environment;
  uint32_t vulkan_minor; // Vulkan 1.x

  // Entry points and instructions
  EntryKind entry_kind;
  bool is_library;             // the triple's stage is "library"
  SpvSet maths_set;            // OpenCL.std or GLSL.std.450
  bool has_kernel_operations;  // those of the Kernel capability: OpOrdered, saturation, rounding modes, ...
  bool has_only_32_bit_counts; // OpBitCount, OpBitReverse and the searches for a bit take no other width
  bool rounds_to_nearest;      // conversions do, or can be told to
  bool is_for_amd_runtime;     // which turns the module back into LLVM IR: see opencl/amd.c
  // The widths of float, as the bits 16, 32 and 64, at which a listed device promises that strict code rounds to
  // nearest and keeps denormals. Both are 0 without a list.
  uint32_t nearest_widths, denormal_widths;

  // Memory
  SpvAddressingModel addressing_model;
  SpvMemoryModel memory_model; // unless the module needs the Vulkan memory model
  uint32_t pointer_bits;       // 32 or 64; 0 for logical pointers
  bool has_logical_pointers;   // they have no address, and memory is laid out by decorations
  bool has_untyped_pointers;   // opaque pointers stay so, where they would otherwise be i8*

  // Types
  uint32_t least_int_bits; // the narrowest integer that lowering picks by itself
  uint32_t missing_widths; // a mask of those among 8, 16 and 64 whose integers must be emulated
  uint32_t missing_floats; // likewise of 16 and 64, for half and double
  uint32_t most_lanes;     // of a vector, unless it has any length
  bool has_any_length, has_pointer_vectors;
  bool has_any_width, has_int4, has_bfloat, has_bfloat_arithmetic;

  // What may_use and the solver go by
  uint32_t version;        // the newest SPIR-V that may be used
  bool version_is_exact;   // else the module declares the oldest that suffices
  bool takes_shortcuts;    // may_use allows features that are marked with as_shortcut
  uint32_t named_version;  // by the triple or by the option for an exact one; or 0
  uint32_t newest_version; // that the consumer takes, which may be newer than the default in `version`
  // An extension is enabled by the user, tolerated (Vulkan: fine where no lowering can replace it), or neither.
  bool enabled[SpvExtensionCount], tolerated[SpvExtensionCount];
  bool forbidden[SpvExtensionCount + 1]; // switched off by the user; the last stands for all that are unknown
  WordVec avoided_capabilities;
  const struct Device *device; // NULL unless the user has listed its features
} Target;

// From the context's options and the module's triple. Fails on a triple that is not SPIR-V's.
Target *target_new(Context *ctx, Str module_triple);
// 32 or 64; 0 for Vulkan's, and for one that is not SPIR-V's.
uint32_t triple_pointer_bits(Str text);
// Whether a list of extensions, as the user gives it, leaves that one switched on.
bool list_enables(Str list, SpvExtension extension);
// The oldest Vulkan 1.x that takes SPIR-V 1.`spirv_minor`.
uint32_t first_vulkan_minor(uint32_t spirv_minor);

static inline bool target_is_vulkan(const Target *t) { return t->environment == ENV_VULKAN; }
// The reverse direction has no target.
static inline bool pointers_are_untyped(const Target *t) { return t && t->has_untyped_pointers; }

// A part of SPIR-V that a target may lack. The macros below make one.
typedef struct Feature {
  enum { FEATURE_ENUMERANT, FEATURE_OPCODE, FEATURE_EXTENSION, FEATURE_VERSION, FEATURE_OF_DEVICE } kind;
  SpvKind enumerant_kind;
  uint32_t value;
  const char *name; // of a device's feature
  bool is_shortcut, is_last_resort, is_in_memory;
  uint32_t storage, width;
} Feature;

#define ENUMERANT(of, number) ((Feature){.kind = FEATURE_ENUMERANT, .enumerant_kind = SpvKind##of, .value = (number)})
#define CAPABILITY(name) ENUMERANT(Capability, SpvCapability##name)
#define OPCODE(name) ((Feature){.kind = FEATURE_OPCODE, .value = SpvOp##name})
// Only for an extension that has no capability. Otherwise ask for the capability, which the user may avoid.
#define EXTENSION(name) ((Feature){.kind = FEATURE_EXTENSION, .value = SpvExtension##name})
#define SPIRV_1(minor) ((Feature){.kind = FEATURE_VERSION, .value = (minor)})
// A need that is no capability, by its subject in the host's table: DEVICE_FEATURE("scalarBlockLayout"). With no list
// of the device's features, it counts as tolerated.
#define DEVICE_FEATURE(subject) ((Feature){.kind = FEATURE_OF_DEVICE, .name = (subject)})

// Narrows a capability that a device offers for each width of float, as it does FMAKHR and the float controls.
static inline Feature at_width(Feature feature, uint32_t width) {
  feature.width = width;
  return feature;
}

// Narrows a capability that a device offers for each kind of memory, as it does those of atomics.
static inline Feature in_memory(Feature feature, SpvStorageClass storage) {
  feature.is_in_memory = true;
  feature.storage = storage;
  return feature;
}

// Marks a feature that an older form can replace. If the module declares the oldest version that suffices, that version
// is not raised for such a feature, because drivers lag. A profile may say otherwise.
static inline Feature as_shortcut(Feature feature) {
  feature.is_shortcut = true;
  return feature;
}

// Marks a feature whose every alternative is worse. An extension that is only tolerated is then enough to use it.
static inline Feature as_last_resort(Feature feature) {
  feature.is_last_resort = true;
  return feature;
}

// Whether a lowering may choose the feature: the version has it or an extension for it is enabled, it needs no
// capability that is avoided, and the device has it. A lowering with no other way does not ask, and the solver or the
// device's check reports what is missing.
//   may_use(m->target, CAPABILITY(DotProduct))      may_use(m->target, as_shortcut(SPIRV_1(4)))
bool may_use(const Target *t, Feature feature);

// For the solver, and for modules that are SPIR-V already.

// Whether the user has switched off the extension of that name, which need not be a known one.
bool target_forbids(const Target *t, Str extension);
// The newest SPIR-V 1.x that the device takes under that version of Vulkan. NO_VERSION if nothing says.
uint32_t device_spirv_minor(const Target *t, uint32_t vulkan_minor);
bool target_avoids(const Target *t, SpvCapability capability);
// The capability itself or one that it implies, if it is avoided or is the other environment's; else NULL.
const GrammarEntry *target_obstacle(const Target *t, const GrammarEntry *capability);
bool target_environment_has(const Target *t, const GrammarEntry *capability);

#endif
