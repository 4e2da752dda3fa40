// Indexes a bitcode file. It skims the records of the symbols and of the module's constants, and notes where each of
// them is, and where each other block starts.
#include "base/bits.h"
#include "llvm/bitcode/places.h"
#include "llvm/bitcode/reader.h"

typedef struct Indexer {
  BitcodeReader r; // without a module
  Arena *arena;
  BitcodeIndex *index;
  BitcodePlaces *places;
  uint64_t entry_start; // of the latest record
  uint32_t next_body;   // no symbol before this one awaits a body
} Indexer;

static BitEntry skim(Indexer *x, uint64_t codes, uint32_t wanted) {
  x->entry_start = x->r.stream.position;
  BitEntry entry = bitstream_skim(&x->r.stream, codes, wanted);
  bitcode_start_record(&x->r);
  return entry;
}

static void note_value(Indexer *x, uint32_t scope, uint32_t number) {
  VEC_PUSH(x->arena, &x->places->values, (ValuePlace){x->entry_start, scope, number});
}

static void index_symbol(Indexer *x) {
  SymbolList *list = &x->index->list;
  if (list->symbols.count == NO_SYMBOL) fail_memory(x->arena->ctx);
  VEC_PUSH(x->arena, &x->places->symbols, (SymbolPlace){.value = x->places->values.count});
  note_value(x, SCOPE_OF_SYMBOLS, list->symbols.count);
  ListedSymbol symbol = bitcode_list_symbol(&x->r);
  VEC_PUSH(x->arena, &list->symbols, symbol);
}

static void index_record(Indexer *x) {
  BitcodeReader *r = &x->r;
  switch (r->stream.code) {
  case MODULE_TRIPLE: x->index->triple = bitcode_take_text(r); break;
  case MODULE_DATA_LAYOUT: x->index->data_layout = bitcode_take_text(r); break;
  case MODULE_SOURCE_NAME: x->index->source_name = bitcode_take_text(r); break;
  case MODULE_GLOBAL:
  case MODULE_ALIAS:
  case MODULE_FUNCTION: index_symbol(x); break;
  default: bitcode_read_table_record(r);
  }
}

static void index_constants(Indexer *x) {
  uint32_t type = 0;
  Bitstream *s = &x->r.stream;
  BitScope outer = bitstream_enter(s);
  for (BitEntry entry; (entry = skim(x, ~((uint64_t)1 << CONSTANT_SET_TYPE), 0)) != BIT_END;) {
    if (entry == BIT_BLOCK)
      bitstream_skip_block(s);
    else if (s->code == CONSTANT_SET_TYPE)
      type = (uint32_t)min_u64(take_field(&x->r), UINT32_MAX - 1) + 1;
    else
      note_value(x, x->places->scopes.count, type);
  }
  VEC_PUSH(x->arena, &x->places->scopes, bitstream_save_scope(s));
  bitstream_leave(s, outer);
}

// The next function that awaits its body, or NULL. Bodies come in the order of their functions.
static SymbolPlace *next_definition(Indexer *x) {
  const SymbolList *list = &x->index->list;
  while (x->next_body < list->symbols.count) {
    const ListedSymbol *symbol = &list->symbols.items[x->next_body++];
    if (symbol->op == OP_FUNCTION && symbol->is_defined) return &x->places->symbols.items[x->next_body - 1];
  }
  return NULL;
}

static void index_block(Indexer *x) {
  Bitstream *s = &x->r.stream;
  if (s->code == BLOCK_CONSTANTS) {
    index_constants(x);
    return;
  }
  if (s->code == BLOCK_FUNCTION) {
    SymbolPlace *function = next_definition(x);
    if (!function) bitcode_fail(&x->r, "a body belongs to no function");
    function->body = s->position;
  } else {
    VEC_PUSH(x->arena, &x->places->blocks, (BlockPlace){s->position, s->code});
  }
  bitstream_skip_block(s);
}

// Room that is not used costs less than growing does.
static void reserve_for_names(Indexer *x) {
  enum { SHORT_NAME_SIZE = 16 };
  size_t count = x->r.tables.strings.size / SHORT_NAME_SIZE;
  VEC_RESERVE(x->arena, &x->index->list.symbols, count);
  VEC_RESERVE(x->arena, &x->places->symbols, count);
  VEC_RESERVE(x->arena, &x->places->values, count);
}

static BitEntry skim_module(Indexer *x) {
  const uint64_t symbols = 1 << MODULE_GLOBAL | 1 << MODULE_FUNCTION;
  return skim(x, symbols, 1 + (x->r.tables.comdats.count ? FIELD_FUNCTION_COMDAT : FIELD_LINKAGE));
}

const BitcodeIndex *index_bitcode(Arena *arena, Str input) {
  Indexer x = {{.text_arena = arena}, arena, ARENA_NEW(arena, BitcodeIndex), ARENA_NEW(arena, BitcodePlaces)};
  x.index->places = x.places;
  bitcode_find_module(&x.r, arena, input);
  reserve_for_names(&x);
  VEC_PUSH(arena, &x.places->scopes, (BitScope){0});
  bitstream_enter(&x.r.stream);
  for (BitEntry entry; (entry = skim_module(&x)) != BIT_END;) {
    if (entry == BIT_RECORD)
      index_record(&x);
    else
      index_block(&x);
  }
  if (next_definition(&x)) bitcode_fail(&x.r, "a function's body is missing");
  symbol_list_close(arena, &x.index->list);
  x.places->scopes.items[SCOPE_OF_SYMBOLS] = bitstream_save_scope(&x.r.stream);
  x.places->stream = x.r.stream;
  x.places->tables = x.r.tables;
  return x.index;
}
