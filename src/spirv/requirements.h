// Derives the capabilities, extensions and version that SPIR-V words need. Nothing else declares any.
#ifndef LLSPV_SPIRV_REQUIREMENTS_H
#define LLSPV_SPIRV_REQUIREMENTS_H

#include "spirv/target.h"

typedef enum NeedKind { NEED_CAPABILITY, NEED_EXTENSION, NEED_VERSION } NeedKind;

enum { NO_STORAGE_CLASS = 0x7fffffff };

// One thing that the module needs, at its first cause. A capability has one for each storage class that it serves.
typedef struct Need {
  NeedKind kind;
  uint32_t value;   // SpvCapability, SpvExtension, or a version word
  uint32_t storage; // SpvStorageClass, of the memory that an atomic or a narrow type is in; or NO_STORAGE_CLASS
  size_t word;      // where the instruction starts
  SpvOp opcode;
  const char *detail; // what about the instruction needs it, such as "on a 64-bit integer"; or NULL
} Need;

typedef VEC(Need) NeedVec;

// A run of whole instructions. Words are numbered through all the sections, in order.
typedef struct Section {
  const uint32_t *words;
  size_t count;
} Section;

typedef struct Solution {
  uint32_t version;
  WordVec capabilities; // SpvCapability, without those that others imply, unless consumers expect them
  StrVec extensions;
  // If the target cannot meet a need: what needs what, the flag that would allow it, and the first word of the cause.
  const char *unmet;
  size_t unmet_word;
  NeedVec needs; // capabilities first, among them those that others imply
} Solution;

// The sections are a module without its header, in SPIR-V's order. An OpCapability or OpExtension in them counts
// as a need of the source, and appears in the solution. Entry points may lack their interfaces.
Solution solve_requirements(Context *ctx, const Target *target, const Section *sections, uint32_t section_count,
                            uint32_t id_bound);

#endif
