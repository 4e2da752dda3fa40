// What an index knows of a bitcode file besides its symbols' names: enough to read any one value later.
#ifndef LLSPV_LLVM_BITCODE_PLACES_H
#define LLSPV_LLVM_BITCODE_PLACES_H

#include "llvm/bitcode/reader.h"

enum { SCOPE_OF_SYMBOLS = 0 }; // the module's own block

// The record of a symbol or of one of the module's constants.
typedef struct ValuePlace {
  uint64_t position;
  uint32_t scope;  // its place in `scopes`
  uint32_t number; // a symbol's place in the index's list; or a constant's type plus one, and 0 for i32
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
  VEC(BitScope) scopes; // the module's, and then that of each block of constants
  VEC(ValuePlace) values;
  VEC(SymbolPlace) symbols;
  VEC(BlockPlace) blocks;
} BitcodePlaces;

#endif
