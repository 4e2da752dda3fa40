// Indexes a bitcode file. It keeps the records of the symbols and of the module's constants as numbers, and notes where
// each other block starts, without reading it.
#include "base/bits.h"
#include "llvm/bitcode/places.h"
#include "llvm/bitcode/reader.h"

typedef struct Indexer {
  BitcodeReader r; // without a module
  Arena *arena;
  BitcodeIndex *index;
  BitcodePlaces *places;
  uint32_t next_body; // no symbol before this one awaits a body
} Indexer;

static void keep_value(Indexer *x, uint32_t symbol, uint32_t type) {
  const Bitstream *s = &x->r.stream;
  const uint64_t *fields = arena_copy(x->arena, s->fields, s->count * sizeof *s->fields);
  VEC_PUSH(x->arena, &x->places->values, (ValuePlace){fields, s->count, s->code, symbol, type});
}

static void index_symbol(Indexer *x) {
  SymbolList *list = &x->index->list;
  if (list->symbols.count == NO_SYMBOL) fail_memory(x->arena->ctx);
  VEC_PUSH(x->arena, &x->places->symbols, (SymbolPlace){.value = x->places->values.count});
  keep_value(x, list->symbols.count, 0);
  ListedSymbol symbol = bitcode_list_symbol(&x->r);
  VEC_PUSH(x->arena, &list->symbols, symbol);
}

static void index_record(Indexer *x) {
  BitcodeReader *r = &x->r;
  bitcode_start_record(r);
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
  FOR_RECORDS (&x->r) {
    if (x->r.stream.code == CONSTANT_SET_TYPE)
      type = (uint32_t)min_u64(take_field(&x->r), UINT32_MAX - 1) + 1;
    else
      keep_value(x, NO_SYMBOL, type);
  }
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

const BitcodeIndex *index_bitcode(Arena *arena, Str input) {
  Indexer x = {{.text_arena = arena}, arena, ARENA_NEW(arena, BitcodeIndex), ARENA_NEW(arena, BitcodePlaces)};
  x.index->places = x.places;
  bitcode_find_module(&x.r, arena, input);
  bitstream_enter(&x.r.stream);
  for (BitEntry entry; (entry = bitstream_next(&x.r.stream)) != BIT_END;) {
    if (entry == BIT_RECORD)
      index_record(&x);
    else
      index_block(&x);
  }
  if (next_definition(&x)) bitcode_fail(&x.r, "a function's body is missing");
  symbol_list_close(arena, &x.index->list);
  x.places->stream = x.r.stream;
  x.places->tables = x.r.tables;
  return x.index;
}
