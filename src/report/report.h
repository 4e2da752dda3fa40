// What a module needs from its host, and what it offers. Both reports are read off the SPIR-V words, so they serve any
// module. `ir` and `emitted` are NULL unless it was just compiled, with origins; they add source lines.
#ifndef LLSPV_REPORT_REPORT_H
#define LLSPV_REPORT_REPORT_H

#include "emit/emit.h"

// For people.
void write_explanation(Context *ctx, const Target *target, WordVec module, Module *ir, const Emitted *emitted,
                       Buffer *out);
// JSON, as docs/reflection.md describes it.
void write_reflection(Context *ctx, const Target *target, WordVec module, Module *ir, const Emitted *emitted,
                      Buffer *out);

// The first need of a module that the target's device does not meet.
typedef struct Shortfall {
  const char *message; // or NULL if there is none
  size_t word;         // where the instruction starts that has the need
} Shortfall;

Shortfall find_shortfall(Context *ctx, const Target *target, WordVec module, Module *ir);

// Lists the version, models, capabilities, extensions and imported sets, as llvm-spirv --spirv-print-report does.
void write_summary(Context *ctx, WordVec words, Buffer *out);

#endif
