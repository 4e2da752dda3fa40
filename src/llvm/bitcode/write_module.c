// Writes a module as bitcode, in the records that LLVM 14 has: each later version reads those too. From LLVM 17 on,
// pointers are opaque and handles are target types.
#include "llvm/bitcode/writer.h"
#include "llvm/llvm.h"

typedef struct SymbolWriter {
  BitcodeWriter *w;
  Buffer names;
  StrMap section_fields;
  uint32_t section_count;
  StrMap comdat_fields;
  uint32_t comdat_count;
} SymbolWriter;

// Symbols.

static void put_name(SymbolWriter *s, const Value *symbol) {
  put_field(s->w, s->names.size);
  put_field(s->w, value_name(symbol).size);
  buffer_str(&s->names, value_name(symbol));
}

static void put_section(SymbolWriter *s, Str section) {
  uint32_t *field = STRMAP_ENSURE(s->w->m->scratch, &s->section_fields, section, uint32_t);
  if (section.size && !*field) {
    *field = ++s->section_count;
    write_text_record(s->w, &s->w->rest, MODULE_SECTION, section);
  }
  put_field(s->w, *field);
}

// Writes the record of the symbol's comdat, if it is new, and gives the field that names it.
static uint32_t comdat_field(SymbolWriter *s, const Value *symbol) {
  const Comdat *comdat = symbol_comdat(symbol);
  if (!comdat) return 0;
  uint32_t *field = STRMAP_ENSURE(s->w->m->scratch, &s->comdat_fields, comdat->name, uint32_t);
  if (*field) return *field;
  bits_put_record(&s->w->rest, MODULE_COMDAT, (uint64_t[]){s->names.size, comdat->name.size, comdat->kind + 1}, 3);
  buffer_str(&s->names, comdat->name);
  return *field = ++s->comdat_count;
}

static void put_zeros(BitcodeWriter *w, uint32_t count) {
  while (count--) put_field(w, 0);
}

static void write_alias(SymbolWriter *s, const Global *g) {
  BitcodeWriter *w = s->w;
  put_name(s, &g->value);
  put_field(w, type_number(w, g->value_type));
  put_field(w, g->value.type->address_space);
  put_field(w, constant_number(w, global_initializer(g)));
  put_field(w, bitcode_linkage_code(g->linkage));
  put_field(w, g->visibility);
  put_zeros(w, 2); // DLL storage and thread-local mode
  put_field(w, g->unnamed_address);
  end_record(w, &w->rest, MODULE_ALIAS, 0);
}

static void write_global(SymbolWriter *s, const Global *g) {
  BitcodeWriter *w = s->w;
  put_name(s, &g->value);
  put_field(w, type_number(w, g->value_type));
  put_field(w, (uint64_t)g->value.type->address_space << GLOBAL_SPACE_SHIFT | GLOBAL_HAS_TYPE | g->is_constant);
  put_field(w, global_initializer(g) ? constant_number(w, global_initializer(g)) + 1 : 0);
  put_field(w, bitcode_linkage_code(g->linkage));
  put_field(w, g->value.align_code);
  put_section(s, g->section);
  put_field(w, g->visibility);
  put_field(w, g->is_thread_local);
  put_field(w, g->unnamed_address);
  put_field(w, g->externally_initialized);
  put_zeros(w, 1); // DLL storage
  put_field(w, comdat_field(s, &g->value));
  AttrList *attrs = ARENA_NEW(w->m->scratch, AttrList);
  attrs->function = g->attrs;
  put_field(w, attribute_list_field(w, attrs));
  end_record(w, &w->rest, MODULE_GLOBAL, 0);
}

static void write_function(SymbolWriter *s, const Function *fn) {
  BitcodeWriter *w = s->w;
  put_name(s, &fn->value);
  put_field(w, type_number(w, fn->type));
  put_field(w, fn->convention);
  put_field(w, function_is_declaration(fn));
  put_field(w, bitcode_linkage_code(fn->linkage));
  put_field(w, attribute_list_field(w, fn->attrs));
  put_field(w, fn->value.align_code);
  put_section(s, fn->section);
  put_field(w, fn->visibility);
  put_zeros(w, 1); // garbage collector
  put_field(w, fn->unnamed_address);
  put_zeros(w, 2); // prologue and DLL storage
  put_field(w, comdat_field(s, &fn->value));
  put_zeros(w, 3); // prefix, personality and preemption
  put_field(w, fn->value.type->address_space);
  end_record(w, &w->rest, MODULE_FUNCTION, 0);
}

// Returns the string table.
static Str write_symbols(BitcodeWriter *w) {
  SymbolWriter s = {.w = w, .names = {.arena = w->m->scratch}};
  FOR_GLOBALS (g, w->m) (g->value.op == OP_GLOBAL ? write_global : write_alias)(&s, g);
  FOR_FUNCTIONS (fn, w->m) write_function(&s, fn);
  return buffer_finish(&s.names);
}

// The module.

static void declare_record_function(BitcodeWriter *w, DebugRecord kind) {
  static const char names[][20] = {"llvm.dbg.value", "llvm.dbg.declare", "llvm.dbg.label"};
  Module *m = w->m;
  Type *parameters[] = {m->metadata_type, m->metadata_type, m->metadata_type};
  Type *type = type_function(m, m->void_type, parameters, kind == RECORD_LABEL ? 1 : 3, false);
  w->record_functions[kind] = function_new(m, str_of(names[kind]), type);
}

static void declare_record_functions(BitcodeWriter *w) {
  FOR_DEFINITIONS (fn, w->m) {
    if (!(fn->ops & OP_BIT(OP_DEBUG_RECORD))) continue;
    FOR_BODY (inst, fn)
      if (inst->op == OP_DEBUG_RECORD && !w->record_functions[inst->record]) declare_record_function(w, inst->record);
  }
}

// Numbers every symbol and constant, and finds all the metadata.
static void gather(BitcodeWriter *w) {
  Module *m = w->m;
  declare_record_functions(w);
  w->one = const_i32(m, 1);
  w->empty_tuple = md_new_tuple(m, NULL, 0);
  w->constant_numbers = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count);
  w->metadata_numbers = ARENA_ARRAY(m->scratch, uint32_t, m->metadata_count);
  FOR_GLOBALS (g, m) w->constant_numbers[g->value.id] = ++w->constant_count;
  FOR_FUNCTIONS (fn, m) w->constant_numbers[fn->value.id] = ++w->constant_count;

  for (uint32_t i = 0; i < m->named_metadata.count; i++) {
    const Md *tuple = m->named_metadata.items[i].tuple;
    for (uint32_t j = 0; j < md_count(tuple); j++) gather_metadata(w, md_item(tuple, j));
  }
  FOR_GLOBALS (g, m) {
    if (global_initializer(g)) constant_number(w, global_initializer(g));
    gather_attachments(w, &g->value);
  }
  FOR_FUNCTIONS (fn, m) {
    gather_attachments(w, &fn->value);
    gather_body(w, fn);
  }
}

static void write_tables(BitcodeWriter *w, BitWriter *file) {
  size_t start = bits_start_block(file, BLOCK_TYPES, false);
  bits_put_record(file, TYPE_CODE_COUNT, &(uint64_t){w->type_count}, 1);
  bits_append(file, &w->types);
  bits_end_block(file, start);
  bits_put_block(file, BLOCK_ATTRIBUTE_GROUPS, &w->attribute_groups);
  bits_put_block(file, BLOCK_ATTRIBUTE_LISTS, &w->attribute_lists);
  bits_put_block(file, BLOCK_METADATA_KINDS, &w->metadata_kinds);

  start = bits_start_block(file, BLOCK_BUNDLE_TAGS, false);
  write_text_record(w, file, TABLE_ENTRY, STR("convergencectrl"));
  bits_end_block(file, start);

  start = bits_start_block(file, BLOCK_SYNC_SCOPES, false);
  for (uint32_t number = 0; number <= SCOPE_ALL_DEVICES; number++) {
    SyncScope scope = (SyncScope)scope_number((SyncScope)number);
    write_text_record(w, file, TABLE_ENTRY, scope == SCOPE_DEFAULT ? STR("") : str_of(sync_scope_name(scope)));
  }
  bits_end_block(file, start);
}

// Puts the header and the tables in front of w->rest, and the string table after it. The tables come first in the
// file, but are complete only now.
static void write_file(BitcodeWriter *w, Str string_table) {
  BitWriter file = {.bytes.arena = w->m->scratch};
  bits_put(&file, 0xDEC04342, 32);
  size_t start = bits_start_block(&file, BLOCK_IDENTIFICATION, true);
  write_text_record(w, &file, IDENTIFICATION_PRODUCER, STR("llspv"));
  bits_put_record(&file, IDENTIFICATION_EPOCH, &(uint64_t){0}, 1);
  bits_end_block(&file, start);

  start = bits_start_block(&file, BLOCK_MODULE, true);
  bits_put_record(&file, MODULE_VERSION, &(uint64_t){BITCODE_MODULE_VERSION}, 1);
  bits_allow_byte_records(&file, BLOCK_FUNCTION);
  write_tables(w, &file);
  bits_end_split_block(&file, start, &w->rest);

  start = bits_start_block(&w->rest, BLOCK_STRING_TABLE, true);
  bits_put_blob_record(&w->rest, TABLE_ENTRY, NULL, 0, string_table);
  bits_end_block(&w->rest, start);
}

void write_bitcode(Module *m, Buffer *out) {
  BitWriter empty = {.bytes.arena = m->scratch};
  BitcodeWriter w = {.m = m, .has_typed_pointers = m->options->llvm_version < FIRST_OPAQUE_LLVM};
  w.types = w.attribute_groups = w.attribute_lists = w.metadata_kinds = w.constants = empty;
  w.names = w.attachments = empty;
  w.rest.bytes = *out;
  VEC_RESERVE(m->scratch, &w.fields, 64);
  gather(&w);
  enum { USUAL_BYTES_A_VALUE = 9 };
  uint64_t value_count = 0;
  FOR_FUNCTIONS (fn, m) value_count += fn->value_count;
  buffer_grow(&w.rest.bytes, arena_array_size(value_count, USUAL_BYTES_A_VALUE));

  write_text_record(&w, &w.rest, MODULE_TRIPLE, m->triple);
  write_text_record(&w, &w.rest, MODULE_DATA_LAYOUT, m->data_layout_text);
  if (m->source_name.size) write_text_record(&w, &w.rest, MODULE_SOURCE_NAME, m->source_name);
  Str string_table = write_symbols(&w);
  bits_put_block(&w.rest, BLOCK_CONSTANTS, &w.constants);
  write_module_metadata(&w);
  FOR_DEFINITIONS (fn, m) write_function_body(&w, fn);
  write_file(&w, string_table);
  *out = w.rest.bytes;
}
