// Reads an indexed file piece by piece. Types, attributes and metadata are read at the start. A symbol or a constant is
// made when something first names it, and a body only on request.
#include "base/limits.h"
#include "llvm/bitcode/places.h"
#include "llvm/bitcode/reader.h"
#include "llvm/reading.h"

// A node that holds a symbol. It must not be the reason that the symbol is made.
typedef struct SymbolNode {
  Md *node;
  uint32_t id;
} SymbolNode;

// The kinds and nodes of a symbol's attachments, in a record that may come long before the symbol is made.
typedef struct AwaitedAttachments {
  const uint64_t *fields;
  uint32_t count;
} AwaitedAttachments;

struct OnDemand {
  const BitcodePlaces *places;
  SymbolBinder *bind;
  void *state;
  Bitstream records; // reads the values' records, while the reader's own stream is in a body
  Map values;        // by id: those that have been asked for
  Map attachments;   // by id
  VEC(SymbolNode) symbol_nodes;
  uint32_t depth; // of the constants being made
};

// The reader's place in the record that it was reading when it came upon a new value.
typedef struct Interruption {
  const uint64_t *field, *fields_end;
  ValueVec operands;
} Interruption;

static Interruption interrupt(BitcodeReader *r, const uint64_t *fields, uint32_t count) {
  Interruption outer = {r->field, r->fields_end, r->operands};
  r->field = fields;
  r->fields_end = fields + count;
  r->operands = (ValueVec){0};
  return outer;
}

static void resume(BitcodeReader *r, Interruption outer) {
  r->field = outer.field;
  r->fields_end = outer.fields_end;
  r->operands = outer.operands;
}

typedef struct Record {
  uint32_t code, count;
  const uint64_t *fields;
} Record;

// A copy, since to make its value may mean to read others.
static Record read_record(BitcodeReader *r, const ValuePlace *place) {
  Bitstream *s = &r->on_demand->records;
  s->position = place->position;
  s->scope = r->on_demand->places->scopes.items[place->scope];
  s->own.count = 0;
  bitstream_next(s);
  return (Record){s->code, s->count, arena_copy(r->m->scratch, s->fields, s->count * sizeof *s->fields)};
}

static Value *make_constant(BitcodeReader *r, const ValuePlace *place) {
  if (++r->on_demand->depth > LIMIT_NESTING) bitcode_fail_too_deep(r);
  if (place->number > r->types.count) bitcode_fail(r, "a type is not defined");
  Record record = read_record(r, place);
  Interruption outer = interrupt(r, record.fields, record.count);
  Value *constant =
      bitcode_read_constant(r, record.code, place->number ? r->types.items[place->number - 1].type : r->m->i32);
  resume(r, outer);
  r->on_demand->depth--;
  return constant;
}

Value *bitcode_module_value(BitcodeReader *r, uint64_t id) {
  if (id >= r->first_value) bitcode_fail(r, "a value is not defined");
  OnDemand *d = r->on_demand;
  Value *value = map_get(&d->values, id);
  if (value) return value;
  const ValuePlace *place = &d->places->values.items[id];
  value = place->scope == SCOPE_OF_SYMBOLS ? d->bind(d->state, r, place->number) : make_constant(r, place);
  map_put(r->m->scratch, &d->values, id, value);
  return value;
}

static bool is_symbol_on_demand(const BitcodeReader *r, uint64_t id) {
  return id < r->first_value && r->on_demand->places->values.items[id].scope == SCOPE_OF_SYMBOLS;
}

bool bitcode_postpone_value(BitcodeReader *r, uint64_t id, Md *node) {
  if (!is_symbol_on_demand(r, id)) return false;
  VEC_PUSH(r->m->scratch, &r->on_demand->symbol_nodes, (SymbolNode){node, (uint32_t)id});
  return true;
}

bool bitcode_postpone_attachments(BitcodeReader *r, uint64_t id) {
  if (!is_symbol_on_demand(r, id)) return false;
  *MAP_ENSURE(r->m->scratch, &r->on_demand->attachments, id, AwaitedAttachments) =
      (AwaitedAttachments){arena_copy(r->m->scratch, r->field, fields_left(r) * sizeof *r->field), fields_left(r)};
  return true;
}

BitcodeReader *bitcode_open(Module *m, const BitcodeIndex *index, TypeMerger *merger, SymbolBinder *bind, void *state) {
  const BitcodePlaces *places = index->places;
  BitcodeReader *r = ARENA_NEW(m->scratch, BitcodeReader);
  *r = (BitcodeReader){.stream = bitstream_reopen(m->ctx, &places->stream),
                       .m = m,
                       .text_arena = m->arena,
                       .tables = places->tables,
                       .alloca_space = layout_address_space(index->data_layout, 'A'),
                       .first_value = places->values.count,
                       .on_demand = ARENA_NEW(m->scratch, OnDemand),
                       .merger = merger,
                       .skipped = md_new(m, MD_SKIPPED, 0)};
  *r->on_demand = (OnDemand){places, bind, state, bitstream_reopen(m->ctx, &places->stream)};
  type_merger_start_input(merger);
  for (uint32_t i = 0; i < places->blocks.count; i++) {
    r->stream.position = places->blocks.items[i].position;
    r->stream.code = places->blocks.items[i].id;
    bitcode_read_table_block(r);
  }
  return r;
}

static Record read_symbol_record(BitcodeReader *r, uint32_t symbol) {
  const BitcodePlaces *places = r->on_demand->places;
  return read_record(r, &places->values.items[places->symbols.items[symbol].value]);
}

Value *bitcode_symbol(BitcodeReader *r, uint32_t symbol) {
  return bitcode_module_value(r, r->on_demand->places->symbols.items[symbol].value);
}

Value *bitcode_make_symbol(BitcodeReader *r, uint32_t symbol) {
  Record record = read_symbol_record(r, symbol);
  Interruption outer = interrupt(r, record.fields + FIELD_AFTER_NAME, record.count - FIELD_AFTER_NAME);
  Value *made = bitcode_read_symbol(r, record.code, STR(""));
  const AwaitedAttachments *attachments =
      map_get(&r->on_demand->attachments, r->on_demand->places->symbols.items[symbol].value);
  if (attachments) {
    interrupt(r, attachments->fields, attachments->count);
    bitcode_attach_rest(r, made);
  }
  resume(r, outer);
  return made;
}

void bitcode_define(BitcodeReader *r, uint32_t symbol, Value *into) {
  if (into->op == OP_FUNCTION) {
    r->stream.position = r->on_demand->places->symbols.items[symbol].body;
    r->stream.code = BLOCK_FUNCTION;
    bitcode_read_body(r, as_function(into));
  } else {
    uint64_t id = read_symbol_record(r, symbol).fields[FIELD_DEFINITION] - (into->op == OP_GLOBAL);
    global_set_initializer(r->m, as_global(into), bitcode_value(r, id));
  }
}

NamedMetadataVec bitcode_close(BitcodeReader *r) {
  const OnDemand *d = r->on_demand;
  for (uint32_t i = 0; i < d->symbol_nodes.count; i++)
    d->symbol_nodes.items[i].node->value = map_get(&d->values, d->symbol_nodes.items[i].id);
  return r->named_metadata;
}
