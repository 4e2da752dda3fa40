// The shader stages, from one table.
#ifndef LLSPV_SPIRV_STAGE_H
#define LLSPV_SPIRV_STAGE_H

#include "base/str.h"
#include "gen/spirv_enums.h"

// A set of stages is a mask, with a bit for each row of the table. These are the ones that can be compiled.
enum { STAGE_VERTEX = 1, STAGE_PIXEL = 2, STAGE_COMPUTE = 4, STAGE_ANY = 7 };

typedef struct Stage {
  SpvExecutionModel model;
  char vulkan_bit[44];
  char name[8]; // in triples and in "hlsl.shader"; empty for a stage that only reports know
} Stage;

// The first stage in the set, which must not be empty.
const Stage *first_stage(uint32_t stages);
// These give a set of one stage, or 0 for a model or a name that is no shader stage.
uint32_t stage_of_model(uint32_t model);
uint32_t stage_named(Str name);

static inline const char *stage_name(uint32_t stages) { return first_stage(stages)->name; }

#endif
