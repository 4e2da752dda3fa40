// Reading only a part of a bitcode file, as a linker does. An index finds the symbols and their bodies. It belongs to
// no module, so it can serve many. A reader then makes in one module just the symbols that it is asked for.
#ifndef LLSPV_LLVM_LAZY_H
#define LLSPV_LLVM_LAZY_H

#include "llvm/merge_types.h"

// What can be known of a symbol without making it.
typedef struct ListedSymbol {
  Str name;
  const Comdat *comdat;
  uint8_t op;      // OP_FUNCTION, OP_GLOBAL or OP_GLOBAL_ALIAS
  uint8_t linkage; // Linkage
  bool is_defined;
} ListedSymbol;

// A module's symbols, which are known by their places in this list.
typedef struct SymbolList {
  VEC(ListedSymbol) symbols;
  Table by_name;     // those that are not local
  WordVec appending; // the definitions with that linkage
} SymbolList;

enum { NO_SYMBOL = INT32_MAX };

// Makes the table of names, once the list is whole.
void symbol_list_close(Arena *arena, SymbolList *list);
uint32_t symbol_list_find(const SymbolList *list, Str name); // or NO_SYMBOL

typedef struct BitcodeIndex {
  SymbolList list;
  Str triple, data_layout, source_name;
  struct BitcodePlaces *places;
} BitcodeIndex;

// It points into `input`, and takes all else from `arena`. Both must outlive each module that is read through it.
const BitcodeIndex *index_bitcode(Arena *arena, Str input);

typedef struct BitcodeReader BitcodeReader;
// Gives what stands for a symbol of the file, with the type of that symbol's address. It is asked once for each, and
// may call bitcode_make_symbol, but must leave bitcode_define for later.
typedef Value *SymbolBinder(void *state, BitcodeReader *r, uint32_t symbol);

// The reader is in the scratch arena. It leaves the module's triple, layout and named metadata alone.
BitcodeReader *bitcode_open(Module *m, const BitcodeIndex *index, TypeMerger *merger, SymbolBinder *bind, void *state);
// What the binder gives for a symbol, as if something had named it.
Value *bitcode_symbol(BitcodeReader *r, uint32_t symbol);
// A new symbol without a name, a body or an initialiser.
Value *bitcode_make_symbol(BitcodeReader *r, uint32_t symbol);
// Reads a defined symbol's body or initialiser into `into`, which has the same type.
void bitcode_define(BitcodeReader *r, uint32_t symbol, Value *into);
// Gives the file's named metadata, and fills in the nodes that hold symbols: with null, if nothing else used one.
NamedMetadataVec bitcode_close(BitcodeReader *r);

// Text has no index, so it is read whole. This is read_text for one of several inputs.
void read_text_merged(Module *m, Str input, TypeMerger *merger);

#endif
