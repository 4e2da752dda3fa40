// What an index knows of a bitcode file besides its symbols' names: enough to read any one value later.
#ifndef LLSPV_LLVM_BITCODE_PLACES_H
#define LLSPV_LLVM_BITCODE_PLACES_H

#include "llvm/bitcode/reader.h"

// The record of a symbol or of one of the module's constants.
typedef struct ValuePlace {
  const uint64_t *fields;
  uint32_t field_count;
  uint32_t code;
  uint32_t symbol; // its place in the index's list, or NO_SYMBOL for a constant
  uint32_t type;   // of a constant: its number plus one, or 0 for i32
} ValuePlace;

typedef struct SymbolPlace {
  uint64_t body; // of a function: the bit after its block's id
  uint32_t value;
} SymbolPlace;

// A block that each reader reads whole.
typedef struct BlockPlace {
  uint64_t position;
  uint32_t id;
} BlockPlace;

typedef struct BitcodePlaces {
  Bitstream stream; // with the abbreviations that the file's blocks share
  ModuleTables tables;
  VEC(ValuePlace) values;
  VEC(SymbolPlace) symbols;
  VEC(BlockPlace) blocks;
} BitcodePlaces;

#endif
