// Gives the three forms of input one face: a list of symbols, each of which can be made, and then defined.
#include "base/position.h"
#include "link/linker.h"

// A failure that has no position is then this unit's.
static void enter(const Unit *unit) { unit->linker->m->ctx->input_start = unit->input.start; }

Copy *copy_new(Unit *unit, uint32_t symbol, Value *value) {
  Linker *l = unit->linker;
  const ListedSymbol *listed = &unit->list->symbols.items[symbol];
  Copy *copy = ARENA_NEW(l->arena, Copy);
  *copy = (Copy){unit, listed, value, symbol, l->copies.count, (Linkage)listed->linkage, listed->is_defined};
  if (!value_position(value)) value_set_position(value, unit->input.start);
  VEC_PUSH(l->arena, &l->copies, copy);
  map_put(l->arena, &l->copy_of_value, value->id, copy);
  return copy;
}

// Text.

static void list_symbol(Arena *arena, SymbolList *list, ValueVec *values, Value *v) {
  VEC_PUSH(
      arena, &list->symbols,
      (ListedSymbol){value_name(v), as_symbol(v)->comdat, v->op, (uint8_t)as_symbol(v)->linkage, symbol_is_defined(v)});
  VEC_PUSH(arena, values, v);
}

static void list_text(Linker *l, Unit *unit) {
  SymbolList *list = ARENA_NEW(l->arena, SymbolList);
  ValueVec values = {0};
  FOR_GLOBALS (g, l->m) list_symbol(l->arena, list, &values, &g->value);
  FOR_FUNCTIONS (fn, l->m) list_symbol(l->arena, list, &values, &fn->value);
  symbol_list_close(l->arena, list);
  unit->list = list;
  for (uint32_t i = 0; i < values.count; i++) map_put(l->arena, &unit->copies, i, copy_new(unit, i, values.items[i]));
}

// The reader finds a module with no symbols, but with the triple of the inputs so far, for its default alignments.
static void read_text_unit(Linker *l, Unit *unit) {
  Module *m = l->m;
  Str earlier_triple = m->triple;
  m->symbols = m->named_metadata_index = (StrMap){0};
  m->globals.count = m->functions.count = 0;
  m->source_name = STR("");
  read_text_merged(m, unit->input.text, &l->merger);
  unit->triple = m->triple.data == earlier_triple.data ? STR("") : m->triple;
  unit->data_layout = m->data_layout_text;
  unit->source_name = m->source_name;
  unit->named_metadata = m->named_metadata;
  m->named_metadata = (NamedMetadataVec){0};
  m->named_metadata_index = (StrMap){0};
  list_text(l, unit);
}

// Bitcode.

static Value *make_own_copy(void *state, BitcodeReader *reader, uint32_t symbol) {
  Unit *unit = state;
  Value *value = bitcode_make_symbol(reader, symbol);
  Copy *copy = copy_new(unit, symbol, value);
  value_set_name(unit->linker->m, value, copy->listed->name);
  map_put(unit->linker->arena, &unit->copies, symbol, copy);
  return value;
}

static void take_index(Unit *unit, const BitcodeIndex *index) {
  unit->input.bitcode = index;
  unit->list = &index->list;
  unit->triple = index->triple;
  unit->data_layout = index->data_layout;
  unit->source_name = index->source_name;
}

static void open_bitcode(Unit *unit) {
  Linker *l = unit->linker;
  unit->reader = bitcode_open(l->m, unit->input.bitcode, &l->merger, make_own_copy, unit);
}

// SPIR-V.

static bool is_wanted_of(const Unit *library, Str name) {
  const Linker *l = library->linker;
  for (const Unit *unit = l->units; unit < l->units + l->unit_count; unit++)
    if (unit != library && symbol_list_find(unit->list, name) != NO_SYMBOL) return true;
  for (Str entries = l->m->options->entries; entries.size;)
    if (str_equal(str_split(&entries, ','), name)) return true;
  return str_starts_with(name, "llvm.global_");
}

// The way back from SPIR-V takes a whole module. So it gets, at once, all that any other unit names.
static void raise_wanted_part(Unit *library) {
  Linker *l = library->linker;
  WordVec wanted = {0};
  for (uint32_t i = 0; i < library->list->symbols.count; i++) {
    const ListedSymbol *symbol = &library->list->symbols.items[i];
    if (symbol->is_defined && is_wanted_of(library, symbol->name)) VEC_PUSH(l->arena, &wanted, i);
  }
  WordVec words = extract_from_spirv_library(l->m->ctx, library->input.spirv, wanted);
  take_index(library, l->help.raise_spirv(l->help.state, words));
}

// Any form.

void start_unit(Linker *l, Unit *unit) {
  enter(unit);
  if (unit->input.spirv)
    unit->list = &unit->input.spirv->list;
  else if (unit->input.bitcode)
    take_index(unit, unit->input.bitcode);
  else
    read_text_unit(l, unit);
  if (!l->m->triple.size) l->m->triple = unit->triple;
  if (unit->input.is_library || !unit->input.bitcode) return;
  for (uint32_t i = 0; i < unit->list->symbols.count; i++) copy_in(unit, i);
}

Copy *copy_in(Unit *unit, uint32_t symbol) {
  Copy *copy = map_get(&unit->copies, symbol);
  if (copy) return copy;
  enter(unit);
  if (!unit->reader) open_bitcode(unit);
  return copy_of_value(unit->linker, bitcode_symbol(unit->reader, symbol));
}

Copy *definition_in(Unit *unit, Str name) {
  uint32_t symbol = symbol_list_find(unit->list, name);
  if (symbol == NO_SYMBOL || !unit->list->symbols.items[symbol].is_defined) return NULL;
  if (!unit->input.spirv || unit->input.bitcode) return copy_in(unit, symbol);
  enter(unit);
  raise_wanted_part(unit);
  return definition_in(unit, name);
}

void read_definition(Copy *copy) {
  Unit *unit = copy->unit;
  enter(unit);
  if (unit->reader && !copy->is_read) bitcode_define(unit->reader, copy->symbol, copy->value);
  copy->is_read = true;
}

void close_unit(Unit *unit) {
  if (!unit->input.bitcode) return;
  enter(unit);
  if (!unit->reader) open_bitcode(unit);
  unit->named_metadata = bitcode_close(unit->reader);
  for (uint32_t i = 0; i < unit->named_metadata.count; i++) unit->named_metadata.items[i].position = unit->input.start;
}

const char *place_of(const Copy *copy) { return place_text(copy->unit->linker->m->ctx, value_position(copy->value)); }
const char *name_of_unit(const Unit *unit) { return place_text(unit->linker->m->ctx, unit->input.start); }
