// Running passes, and holding them to what they declare.
#ifndef LLSPV_API_PASSES_H
#define LLSPV_API_PASSES_H

#include "api/compiler.h"
#include "pass/pipeline.h"

// passes.c
void run_pipeline(llspv_compiler *c, Pipeline pipeline);
// Runs the passes that --passes lists, each once its needs are seen to hold, and makes the IR the output.
void run_chosen_passes(llspv_compiler *c, Pipeline pipeline);
// Whether the first pass in that list belongs to the pipeline.
bool starts_with_pass_of(Context *ctx, Pipeline pipeline);

// properties.c
typedef struct Breach {
  uint32_t property; // 0 if there is none
  const char *name;
  const Value *culprit;
} Breach;

// The first symbol or instruction of a verified module that breaks one of the properties.
Breach find_breach(Module *m, uint32_t properties);

#endif
