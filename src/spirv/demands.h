// What SPIR-V words demand, before anything is chosen: the grammar's needs, and those that only the specifications'
// prose states.
#ifndef LLSPV_SPIRV_DEMANDS_H
#define LLSPV_SPIRV_DEMANDS_H

#include "spirv/requirements.h"

// Met by any one of its capabilities, if it has some, together with either a version in range or any one of its
// extensions.
typedef struct Demand {
  const uint16_t *capabilities, *extensions;
  uint8_t capability_count, extension_count;
  uint8_t first_minor, last_minor;
  bool is_optional; // dropped if the target cannot meet it
  Need cause;       // without a kind and a value
} Demand;

typedef struct Demands {
  VEC(Demand) list; // in the order of their causes, without repeats
  StrVec stated_extensions;
} Demands;

// The result is in the scratch arena.
Demands collect_demands(Context *ctx, const Target *target, const Section *sections, uint32_t section_count,
                        uint32_t id_bound);

#endif
