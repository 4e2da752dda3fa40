// SPIR-V's stored forms. In memory a module is its words, header included, in the host's byte order. A reader
// takes only input that passes its form's test, such as is_spirv_binary.
#ifndef LLSPV_SPIRV_FORMATS_H
#define LLSPV_SPIRV_FORMATS_H

#include "base/context.h"

bool is_spirv_binary(Str input);
// Checks the header, that the word counts add up, and that each instruction has the operands that the grammar demands.
// The result may be the input itself, so it must not be changed.
WordVec read_spirv_binary(Context *ctx, Str input);
// Its two steps. The second checks the instructions that start from the word `first` on, and before `end`.
WordVec read_spirv_header(Context *ctx, Str input);
void check_spirv_instructions(Context *ctx, WordVec module, uint32_t first, uint32_t end);
// The same checks, one at a time. A fault is text to follow the opcode's name, as "has too few operands"; or NULL.
void check_spirv_version(Context *ctx, uint32_t version);
const char *spirv_instruction_fault(const uint32_t *inst);

// The Khronos translator's text format, .spt.
bool is_spirv_text(Str input);
WordVec read_spirv_text(Context *ctx, Str input);
void write_spirv_text(Context *ctx, WordVec module, Buffer *out);

// Either form.
static inline WordVec read_spirv_words(Context *ctx, Str input) {
  return is_spirv_binary(input) ? read_spirv_binary(ctx, input) : read_spirv_text(ctx, input);
}

// Writes assembly that spirv-as reads back, or llc's form if the profile asks for it.
void write_spirv_assembly(Context *ctx, WordVec module, Buffer *out);

#endif
