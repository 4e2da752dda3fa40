// Takes from a SPIR-V library just the part that some of its names reach, so that no other body is turned into IR.
#ifndef LLSPV_LINK_SPIRV_LIBRARY_H
#define LLSPV_LINK_SPIRV_LIBRARY_H

#include "llvm/lazy.h"

typedef struct SpirvLibrary {
  WordVec words;
  SymbolList list; // its exports, imports and entry points
  WordVec ids;     // by symbol
  WordVec items;   // where each function starts, and each instruction outside one; then the end
  WordVec item_of; // by the id that it defines: its place in `items`, plus one
} SpirvLibrary;

// The words must last as long as the arena's contents. Each instruction is checked when it is first needed.
const SpirvLibrary *index_spirv_library(Arena *arena, WordVec words);
// A module of these symbols and what they reach.
WordVec extract_from_spirv_library(Context *ctx, const SpirvLibrary *library, WordVec symbols);

#endif
