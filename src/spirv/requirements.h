// Derives the capabilities, extensions and version that SPIR-V words need. Nothing else declares any.
#ifndef LLSPV_SPIRV_REQUIREMENTS_H
#define LLSPV_SPIRV_REQUIREMENTS_H

#include "spirv/demands.h"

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
