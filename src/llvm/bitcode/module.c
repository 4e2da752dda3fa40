// Finds the module in a bitcode file, reads its own records (the target and the symbols), and hands each inner block
// to the file that knows it. It never asks which LLVM wrote the file: it goes by record lengths, and skips what
// cannot change the meaning.
#include "llvm/bitcode/reader.h"
#include "llvm/llvm.h"
#include "llvm/reading.h"
#include "llvm/typed_pointer.h"

#define BITCODE_MAGIC "BC\xC0\xDE"
#define WRAPPER_MAGIC "\xDE\xC0\x17\x0B"

bool is_bitcode(Str input) { return str_starts_with(input, BITCODE_MAGIC) || str_starts_with(input, WRAPPER_MAGIC); }

// Symbols.

static void skip_fields(BitcodeReader *r, uint32_t count) {
  r->field += count < fields_left(r) ? count : fields_left(r);
}

static Str take_symbol_name(BitcodeReader *r) {
  uint64_t offset = take_field(r), size = take_field(r);
  if (offset > r->tables.strings.size || size > r->tables.strings.size - offset)
    bitcode_fail(r, "a name is not in the string table");
  return str_take(str_drop(r->tables.strings, (size_t)offset), (size_t)size);
}

static Linkage take_linkage(BitcodeReader *r) {
  uint64_t code = take_field(r);
  for (uint32_t linkage = 0; linkage <= LINKAGE_EXTERN_WEAK; linkage++)
    if (bitcode_linkage_code((Linkage)linkage) == code) return (Linkage)linkage;
  bitcode_fail(r, "a linkage is unknown");
}

static Visibility take_visibility(BitcodeReader *r) {
  uint64_t code = take_optional_field(r);
  return code > VISIBILITY_PROTECTED ? VISIBILITY_DEFAULT : (Visibility)code;
}

static Str take_section(BitcodeReader *r) {
  uint64_t id = take_field(r);
  if (id > r->tables.sections.count) bitcode_fail(r, "a section is not defined");
  return id ? r->tables.sections.items[id - 1] : STR("");
}

static const Comdat *take_comdat(BitcodeReader *r) {
  uint64_t id = take_optional_field(r);
  if (id > r->tables.comdats.count) bitcode_fail(r, "a comdat is not defined");
  return id ? r->tables.comdats.items[id - 1] : NULL;
}

// 2 is local_unnamed_addr, which promises too little to be of use.
static bool take_unnamed_address(BitcodeReader *r) { return take_optional_field(r) == 1; }

static Value *read_global(BitcodeReader *r, Str name) {
  Type *type = take_type(r);
  uint64_t flags = take_field(r);
  if (!(flags & GLOBAL_HAS_TYPE)) bitcode_fail(r, "a variable has no type");
  Global *g = global_new(r->m, name, type, (uint32_t)(flags >> GLOBAL_SPACE_SHIFT));
  g->is_constant = flags & GLOBAL_IS_CONSTANT;
  uint64_t initializer = take_field(r);
  if (initializer) VEC_PUSH(r->m->scratch, &r->initializers, (AwaitedInitializer){g, initializer - 1});
  g->linkage = take_linkage(r);
  g->value.align_code = bitcode_align_code(r, take_field(r));
  g->section = take_section(r);
  g->visibility = take_visibility(r);
  g->is_thread_local = take_optional_field(r) != 0;
  g->unnamed_address = take_unnamed_address(r);
  g->externally_initialized = take_optional_field(r) != 0;
  skip_fields(r, 1); // DLL storage
  g->comdat = take_comdat(r);
  const AttributeEntry *attributes = take_attributes(r);
  if (attributes) g->attrs = attributes->list->function;
  return &g->value;
}

static Value *read_alias(BitcodeReader *r, Str name) {
  Type *type = take_type(r);
  Global *g = global_new(r->m, name, type, (uint32_t)take_field(r));
  g->value.op = OP_GLOBAL_ALIAS;
  uint64_t aliasee = take_field(r);
  VEC_PUSH(r->m->scratch, &r->initializers, (AwaitedInitializer){g, aliasee});
  g->linkage = take_linkage(r);
  g->visibility = take_visibility(r);
  skip_fields(r, 2); // DLL storage and thread-local mode
  g->unnamed_address = take_unnamed_address(r);
  return &g->value;
}

static Value *read_function(BitcodeReader *r, Str name) {
  const TypeEntry *type = take_type_entry(r);
  if (type->type->kind != TYPE_FUNCTION) bitcode_fail(r, "a function's type is not a function type");
  Function *fn = function_new(r->m, name, type->type);
  if (type->written != type->type) note_pointee_hints(r->m, &r->erased_types, fn, type->written);
  fn->convention = decode_convention(take_field(r));
  if (!take_field(r)) VEC_PUSH(r->m->scratch, &r->definitions, fn);
  fn->linkage = take_linkage(r);
  const AttributeEntry *attributes = take_attributes(r);
  if (attributes) fn->attrs = attrs_after_erasure(r->m, attributes->list, fn->type);
  fn->value.align_code = bitcode_align_code(r, take_field(r));
  fn->section = take_section(r);
  fn->visibility = take_visibility(r);
  skip_fields(r, 1); // garbage collector
  fn->unnamed_address = take_unnamed_address(r);
  skip_fields(r, 2); // prologue and DLL storage
  fn->comdat = take_comdat(r);
  skip_fields(r, 3); // prefix, personality and preemption
  fn->value.type = type_pointer(r->m, (uint32_t)take_optional_field(r));
  return &fn->value;
}

Value *bitcode_read_symbol(BitcodeReader *r, uint32_t code, Str name) {
  return code == MODULE_FUNCTION ? read_function(r, name)
         : code == MODULE_GLOBAL ? read_global(r, name)
                                 : read_alias(r, name);
}

ListedSymbol bitcode_list_symbol(BitcodeReader *r) {
  uint32_t code = r->stream.code;
  ListedSymbol symbol = {take_symbol_name(r)};
  symbol.op = code == MODULE_FUNCTION ? OP_FUNCTION : code == MODULE_GLOBAL ? OP_GLOBAL : OP_GLOBAL_ALIAS;
  skip_fields(r, FIELD_DEFINITION - FIELD_AFTER_NAME);
  uint64_t definition = take_field(r);
  symbol.is_defined = code == MODULE_ALIAS || (code == MODULE_FUNCTION ? !definition : definition != 0);
  symbol.linkage = (uint8_t)take_linkage(r);
  skip_fields(r, (code == MODULE_FUNCTION ? FIELD_FUNCTION_COMDAT : FIELD_VARIABLE_COMDAT) - FIELD_LINKAGE - 1);
  if (code != MODULE_ALIAS) symbol.comdat = take_comdat(r);
  return symbol;
}

// The module.

static void read_comdat(BitcodeReader *r) {
  Comdat *comdat = ARENA_NEW(r->text_arena, Comdat);
  comdat->name = take_symbol_name(r);
  uint64_t kind = take_field(r) - 1;
  comdat->kind = kind > COMDAT_SAME_SIZE ? COMDAT_ANY : (ComdatKind)kind;
  VEC_PUSH(r->stream.arena, &r->tables.comdats, comdat);
}

void bitcode_read_table_record(BitcodeReader *r) {
  switch (r->stream.code) {
  case MODULE_VERSION:
    if (take_field(r) != BITCODE_MODULE_VERSION)
      fail(r->stream.ctx, "this bitcode is not from LLVM 14 to 23; convert it with a newer llvm-dis");
    break;
  case MODULE_SECTION: VEC_PUSH(r->stream.arena, &r->tables.sections, bitcode_take_text(r)); break;
  case MODULE_COMDAT: read_comdat(r); break;
  case MODULE_ASSEMBLY: bitcode_refuse(r, "module-level assembly");
  case MODULE_IFUNC: bitcode_refuse(r, "an ifunc");
  default: break;
  }
}

static void read_module_record(BitcodeReader *r) {
  bitcode_start_record(r);
  switch (r->stream.code) {
  case MODULE_TRIPLE:
    r->m->triple = bitcode_take_text(r);
    module_set_data_layout(r->m, r->m->data_layout_text);
    break;
  case MODULE_DATA_LAYOUT:
    module_set_data_layout(r->m, bitcode_take_text(r));
    r->alloca_space = layout_address_space(r->m->data_layout_text, 'A');
    break;
  case MODULE_SOURCE_NAME: r->m->source_name = bitcode_take_text(r); break;
  case MODULE_GLOBAL:
  case MODULE_ALIAS:
  case MODULE_FUNCTION: {
    Value *symbol = bitcode_read_symbol(r, r->stream.code, take_symbol_name(r));
    VEC_PUSH(r->m->scratch, &r->values, symbol);
    if (symbol->op == OP_FUNCTION) intrinsic_check(r->m, as_function(symbol)); // for the early check of its calls
    break;
  }
  default: bitcode_read_table_record(r);
  }
}

static void read_bundle_tags(BitcodeReader *r) {
  FOR_RECORDS (r) VEC_PUSH(r->m->scratch, &r->bundle_tags, bitcode_take_text(r));
}

static void read_sync_scopes(BitcodeReader *r) {
  FOR_RECORDS (r) {
    Str name = bitcode_take_text(r);
    VEC_PUSH(r->m->scratch, &r->sync_scopes, name.size ? sync_scope_named(name) : SCOPE_DEFAULT);
  }
}

void bitcode_read_table_block(BitcodeReader *r) {
  switch (r->stream.code) {
  case BLOCK_TYPES: bitcode_read_types(r); break;
  case BLOCK_ATTRIBUTE_GROUPS: bitcode_read_attribute_groups(r); break;
  case BLOCK_ATTRIBUTE_LISTS: bitcode_read_attribute_lists(r); break;
  case BLOCK_CONSTANTS: bitcode_read_constants(r); break;
  case BLOCK_METADATA_KINDS: bitcode_read_metadata_kinds(r); break;
  case BLOCK_METADATA: bitcode_read_metadata(r); break;
  case BLOCK_BUNDLE_TAGS: read_bundle_tags(r); break;
  case BLOCK_SYNC_SCOPES: read_sync_scopes(r); break;
  default: bitstream_skip_block(&r->stream);
  }
}

static void read_module(BitcodeReader *r) {
  uint32_t bodies_read = 0;
  BitScope outer = bitstream_enter(&r->stream);
  for (BitEntry entry; (entry = bitstream_next(&r->stream)) != BIT_END;) {
    if (entry == BIT_RECORD)
      read_module_record(r);
    else if (r->stream.code != BLOCK_FUNCTION)
      bitcode_read_table_block(r);
    else if (bodies_read < r->definitions.count)
      bitcode_read_body(r, r->definitions.items[bodies_read++]);
    else
      bitcode_fail(r, "a body belongs to no function");
  }
  bitstream_leave(&r->stream, outer);
  if (bodies_read < r->definitions.count) bitcode_fail(r, "a function's body is missing");

  for (uint32_t i = 0; i < r->initializers.count; i++) {
    const AwaitedInitializer *awaited = &r->initializers.items[i];
    global_set_initializer(r->m, awaited->global, bitcode_value(r, awaited->value_id));
  }
  remove_debug_intrinsics(r->m);
}

// The file.

static uint32_t little_endian_word(Str bytes, size_t index) {
  const unsigned char *p = (const unsigned char *)bytes.data + 4 * index;
  return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

// Apple's wrapper is five words: its magic number, a version, the bitcode's offset and size, and a CPU type.
static Str unwrap(Context *ctx, Str input) {
  if (!str_starts_with(input, WRAPPER_MAGIC)) return input;
  if (input.size < 20) fail(ctx, "the bitcode is cut short");
  Str inner = str_take(str_drop(input, little_endian_word(input, 2)), little_endian_word(input, 3));
  if (!str_starts_with(inner, BITCODE_MAGIC)) fail(ctx, "the bitcode wrapper holds no bitcode");
  return inner;
}

// The string table holds the symbols' names but follows the module, so the outer blocks are all visited first.
void bitcode_find_module(BitcodeReader *r, Arena *arena, Str input) {
  r->stream = bitstream_open(arena, unwrap(arena->ctx, input));
  Bitstream *s = &r->stream;
  uint64_t module = 0;
  enum { SMALLEST_BLOCK_BITS = 96 };
  while (bitstream_bits_left(s) >= SMALLEST_BLOCK_BITS && bitstream_next(s) == BIT_BLOCK) {
    if (s->code == BLOCK_MODULE) {
      if (module) fail(s->ctx, "the bitcode holds several modules; link them into one with llvm-link");
      module = s->position;
    }
    if (s->code == BLOCK_STRING_TABLE)
      FOR_RECORDS (r) r->tables.strings = s->blob;
    else
      bitstream_skip_block(s);
  }
  if (!module) fail(s->ctx, "the bitcode holds no module");
  s->position = module;
  s->code = BLOCK_MODULE;
}

void read_bitcode(Module *m, Str input) {
  ArenaMark mark = arena_mark(m->scratch);
  BitcodeReader r = {.m = m, .text_arena = m->arena, .skipped = md_new(m, MD_SKIPPED, 0), .check.m = m};
  bitcode_find_module(&r, m->scratch, input);
  read_module(&r);
  arena_release(m->scratch, mark);
}
