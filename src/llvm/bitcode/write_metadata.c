// Writes metadata, with debug nodes in the layout of LLVM 14, which later versions still read.
#include "ir/debug_node.h"
#include "llvm/bitcode/writer.h"

// Gathering.

static bool is_function_local(const Md *node) {
  return node->kind == MD_ARG_LIST || (md_value(node) && !is_constant(md_value(node)));
}

// At module level only a constant can be written as a value. A node that holds a removed or a local value becomes an
// empty tuple.
static bool holds_constant(const Md *node) { return md_value(node) && is_constant(md_value(node)); }

static inline void mark(BitcodeWriter *w, Md *node) {
  if (!node || w->metadata_numbers[node->id]) return;
  w->metadata_numbers[node->id] = 1;
  MdVec *list = node->kind == MD_STRING ? &w->strings : &w->nodes;
  VEC_PUSH(w->m->scratch, list, node);
}

// Adds the node, and all that it reaches, to w->nodes or w->strings. The new end of w->nodes serves as the work list.
void gather_metadata(BitcodeWriter *w, Md *node) {
  uint32_t next = w->nodes.count;
  mark(w, node);
  for (; next < w->nodes.count; next++) {
    node = w->nodes.items[next];
    if (holds_constant(node)) constant_number(w, md_value(node));
    for (uint32_t i = 0; node->kind != MD_VALUE && node->kind != MD_ARG_LIST && i < node->count; i++)
      if (node->kind == MD_TUPLE || md_field_is_node(node, i)) mark(w, node->fields[i].node);
  }
}

void gather_metadata_operand(BitcodeWriter *w, Md *node) {
  if (!node || is_function_local(node)) gather_metadata(w, w->empty_tuple);
  if (node && !is_function_local(node)) gather_metadata(w, node);
  for (uint32_t i = 0; di_is(node, MD_ARG_LIST) && i < node->count; i++)
    if (holds_constant(node->fields[i].node)) gather_metadata(w, node->fields[i].node);
}

// LLVM attaches only tuples and debug nodes.
static bool is_attachable(const Md *node) {
  return node && node->kind != MD_STRING && node->kind != MD_VALUE && node->kind != MD_ARG_LIST;
}

// An instruction's location is written with the instruction.
void gather_attachments(BitcodeWriter *w, const Value *v) {
  if (!has_extra(v)) return;
  for (const Attachment *a = value_attachments(v); a; a = a->next) gather_metadata(w, a->node);
  Md *location = extra_of(v)->location;
  if (is_symbol(v)) {
    gather_metadata(w, location);
  } else if (location) {
    gather_metadata(w, di_node(location, DI_SCOPE));
    gather_metadata(w, di_node(location, DI_INLINED_AT));
  }
}

// Nodes.

static uint32_t optional_number(const BitcodeWriter *w, const Md *node) {
  return node ? w->metadata_numbers[node->id] : 0;
}

// The bits beside `distinct` that say which layout a record has.
static uint64_t layout_flags(const Md *node) {
  switch (node->kind) {
  case MD_COMPOSITE_TYPE:
  case MD_SUBROUTINE_TYPE:
  case MD_LOCAL_VARIABLE: return 2;
  case MD_SUBRANGE:
  case MD_GLOBAL_VARIABLE: return 4;
  case MD_SUBPROGRAM:
  case MD_EXPRESSION: return 6;
  case MD_ENUMERATOR: return 4 | (di_number(node, DI_IS_UNSIGNED) ? 2 : 0);
  case MD_NAMESPACE: return di_number(node, DI_EXPORT_SYMBOLS) ? 2 : 0;
  default: return 0;
  }
}

static void put_debug_node(BitcodeWriter *w, const Md *node) {
  if (node->kind == MD_ASSIGN_ID) bitcode_require_llvm(w, 16, NULL, "DIAssignID");
  if (node->kind == MD_SUBRANGE_TYPE) bitcode_require_llvm(w, 21, NULL, "DISubrangeType");
  put_field(w, node->distinct | layout_flags(node));
  uint32_t first = w->fields.count;
  for (uint32_t i = 0; i < node->count; i++)
    put_field(w, md_field_is_node(node, i) ? optional_number(w, node->fields[i].node) : node->fields[i].number);

  uint64_t *fields = w->fields.items + first;
  if (node->kind == MD_LOCATION) fields[di_index(MD_LOCATION, DI_SCOPE)]--;
  if (node->kind == MD_NAMESPACE || (node->kind == MD_FILE && !di_node(node, DI_SOURCE))) w->fields.count--;
  if (node->kind == MD_ENUMERATOR) {
    fields[di_index(MD_ENUMERATOR, DI_IS_UNSIGNED)] = 64; // the place of the width
    fields[di_index(MD_ENUMERATOR, DI_VALUE)] = encode_signed(di_number(node, DI_VALUE));
  }
}

static void write_node(BitcodeWriter *w, const Md *node) {
  uint32_t code = node->distinct ? METADATA_DISTINCT_TUPLE : METADATA_TUPLE;
  if (holds_constant(node)) {
    code = METADATA_VALUE;
    put_field(w, type_number_of(w, md_value(node)));
    put_field(w, constant_number(w, md_value(node)));
  } else if (node->kind >= MD_FIRST_DEBUG && node->kind != MD_ARG_LIST) {
    code = di_kind_code(node->kind);
    put_debug_node(w, node);
  }
  for (uint32_t i = 0, count = md_count(node); i < count; i++) put_field(w, optional_number(w, node->fields[i].node));
  end_record(w, &w->rest, code, 0);
}

static void write_strings(BitcodeWriter *w) {
  BitWriter blob = {.bytes.arena = w->m->scratch};
  for (uint32_t i = 0; i < w->strings.count; i++) bits_put_vbr6(&blob, w->strings.items[i]->string.size);
  bits_align(&blob);
  uint64_t fields[] = {w->strings.count, blob.bytes.size};
  for (uint32_t i = 0; i < w->strings.count; i++) buffer_str(&blob.bytes, w->strings.items[i]->string);
  bits_put_blob_record(&w->rest, METADATA_STRINGS, fields, 2, buffer_finish(&blob.bytes));
}

// Attachments.

static uint32_t kind_number(BitcodeWriter *w, Str kind) {
  uint32_t *number = STRMAP_ENSURE(w->m->scratch, &w->kind_numbers, kind, uint32_t); // plus one
  if (!*number) {
    uint32_t first = w->fields.count;
    put_field(w, w->kind_count);
    put_text(w, kind);
    end_record(w, &w->metadata_kinds, METADATA_KIND, first);
    *number = ++w->kind_count;
  }
  return *number - 1;
}

static void put_attachment(BitcodeWriter *w, Str kind, const Md *node) {
  if (!is_attachable(node)) return;
  put_field(w, kind_number(w, kind));
  put_field(w, optional_number(w, node) - 1);
}

void put_attachments(BitcodeWriter *w, const Value *v) {
  if (!has_extra(v)) return;
  if (is_symbol(v)) put_attachment(w, STR("dbg"), extra_of(v)->location);
  for (const Attachment *a = value_attachments(v); a; a = a->next) put_attachment(w, a->kind, a->node);
}

static void write_symbol_attachments(BitcodeWriter *w, Value *symbol) {
  put_field(w, constant_number(w, symbol));
  put_attachments(w, symbol);
  if (w->fields.count > 1) end_record(w, &w->rest, METADATA_SYMBOL_ATTACHMENT, 0);
  w->fields.count = 0;
}

static void write_named(BitcodeWriter *w, const NamedMetadata *named) {
  write_text_record(w, &w->rest, METADATA_NAME, named->name);
  for (uint32_t i = 0; i < md_count(named->tuple); i++)
    if (is_attachable(md_item(named->tuple, i))) put_field(w, optional_number(w, md_item(named->tuple, i)) - 1);
  end_record(w, &w->rest, METADATA_NAMED, 0);
}

// Values come before nodes, and nodes in the reverse of the order that they were found in, so that few references
// point forwards.
void write_module_metadata(BitcodeWriter *w) {
  Module *m = w->m;
  MdVec ordered = {0};
  for (uint32_t i = 0; i < w->nodes.count; i++)
    if (w->nodes.items[i]->kind == MD_VALUE) VEC_PUSH(m->scratch, &ordered, w->nodes.items[i]);
  for (uint32_t i = w->nodes.count; i-- > 0;)
    if (w->nodes.items[i]->kind != MD_VALUE) VEC_PUSH(m->scratch, &ordered, w->nodes.items[i]);
  for (uint32_t i = 0; i < w->strings.count; i++) w->metadata_numbers[w->strings.items[i]->id] = i + 1;
  for (uint32_t i = 0; i < ordered.count; i++) w->metadata_numbers[ordered.items[i]->id] = w->strings.count + i + 1;

  kind_number(w, STR("dbg"));
  size_t start = bits_start_block(&w->rest, BLOCK_METADATA, false);
  if (w->strings.count) write_strings(w);
  for (uint32_t i = 0; i < ordered.count; i++) write_node(w, ordered.items[i]);
  for (uint32_t i = 0; i < m->named_metadata.count; i++) write_named(w, &m->named_metadata.items[i]);
  FOR_GLOBALS (g, m) write_symbol_attachments(w, &g->value);
  FOR_FUNCTIONS (fn, m)
    if (function_is_declaration(fn)) write_symbol_attachments(w, &fn->value);
  bits_end_block(&w->rest, start);
}

// Metadata that is local to a function.

// Whether the value is still linked into its function. If not, gather_body gave it no number.
static bool is_in_place(const Value *v) {
  if (v->op == OP_ARGUMENT) return v->argument->index < v->argument->function->type->member_count;
  const Block *block = v->block;
  return (v->previous ? v->previous->next : block->first) == v && (block->previous || block == block->function->first);
}

static bool is_in_function(const BitcodeWriter *w, const Value *v) {
  if (!v || !is_local(v)) return false;
  const Function *home = v->op == OP_ARGUMENT ? v->argument->function : v->block ? v->block->function : NULL;
  return home == w->function && v->type->kind != TYPE_VOID && is_in_place(v);
}

void number_local_metadata(BitcodeWriter *w, Md *node) {
  if (!node || w->metadata_numbers[node->id]) return;
  if (node->kind == MD_ARG_LIST) {
    for (uint32_t i = 0; i < node->count; i++) {
      Md *item = node->fields[i].node;
      if (!md_value(item)) return;
      number_local_metadata(w, item);
      if (!w->metadata_numbers[item->id]) return;
    }
  } else if (!is_in_function(w, md_value(node))) {
    return;
  }
  VEC_PUSH(w->m->scratch, &w->local_nodes, node);
  w->metadata_numbers[node->id] = w->strings.count + w->nodes.count + w->local_nodes.count;
}

void write_local_metadata(BitcodeWriter *w) {
  if (w->local_nodes.count == 0) return;
  size_t start = bits_start_block(&w->rest, BLOCK_METADATA, false);
  for (uint32_t i = 0; i < w->local_nodes.count; i++) {
    const Md *node = w->local_nodes.items[i];
    if (node->kind == MD_VALUE) {
      put_field(w, type_number(w, md_value(node)->type));
      put_field(w, value_number(w, md_value(node)));
    }
    for (uint32_t j = 0; j < node->count; j++) put_field(w, optional_number(w, node->fields[j].node) - 1);
    end_record(w, &w->rest, node->kind == MD_VALUE ? METADATA_VALUE : di_kind_code(MD_ARG_LIST), 0);
  }
  bits_end_block(&w->rest, start);
}

uint32_t metadata_operand_number(const BitcodeWriter *w, const Md *node) {
  return (optional_number(w, node) ? optional_number(w, node) : optional_number(w, w->empty_tuple)) - 1;
}
