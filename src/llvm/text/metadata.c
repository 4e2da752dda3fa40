// Reads metadata. Debug nodes follow the schema of ir/debug_node.def, and are passed over unless they are wanted.
#include "llvm/text/parser.h"

#include "ir/debug_node.h"
#include "llvm/reading.h"

static void push_node(Parser *p, Md *node) { VEC_PUSH(p->m->scratch, &p->nodes, node); }
static Md *parse_optional_metadata(Parser *p) { return accept_word(p, KW_null) ? NULL : parse_metadata(p); }

// After the opening bracket.
static void parse_node_list(Parser *p, Md *node, uint16_t kind, char closing) {
  uint32_t first = p->nodes.count, count = 0;
  for (; list_continues(p, closing, count); count++) push_node(p, parse_optional_metadata(p));
  node->kind = kind;
  node->count = count;
  node->fields = ARENA_ARRAY(p->m->arena, MdField, count);
  for (uint32_t i = 0; i < count; i++) node->fields[i].node = p->nodes.items[first + i];
  p->nodes.count = first;
}

// A number, a name for one, or several joined by '|'. Flags, languages and so on that a later LLVM adds count as 0.
static uint64_t parse_debug_number(Parser *p, DiType type) {
  uint64_t all = 0;
  do {
    uint64_t number = at_word(p, KW_true);
    if (at(p, TOKEN_INTEGER)) {
      all |= parse_integer(p, p->m->i64)->bits;
      continue;
    }
    bool is_bool = at_word(p, KW_true) || at_word(p, KW_false);
    if (!at(p, TOKEN_WORD) || (type < DI_AS_TAG && !is_bool)) expected(p, "a number");
    if (!is_bool && !di_word_named(type, current(p)->text, &number) && (type == DI_AS_TAG || type == DI_AS_OPERATION))
      expected(p, type == DI_AS_TAG ? "a DWARF tag" : "a DWARF operation");
    all |= number;
    advance(p);
  } while (accept(p, '|'));
  return all;
}

static void parse_debug_expression(Parser *p, Md *node) {
  VEC(MdField) fields = {0};
  while (list_continues(p, ')', fields.count)) {
    bool is_encoding = at(p, TOKEN_WORD) && str_starts_with(current(p)->text, "DW_ATE_");
    MdField field = {.number = parse_debug_number(p, is_encoding ? DI_AS_ENCODING : DI_AS_OPERATION)};
    VEC_PUSH(p->m->arena, &fields, field);
  }
  node->kind = MD_EXPRESSION;
  node->count = fields.count;
  node->fields = fields.items;
}

static void parse_debug_field(Parser *p, DiType type, MdField *field) {
  if (type == DI_AS_STRING) {
    Str text = parse_string(p);
    field->node = text.size ? md_new_string(p->m, text) : NULL;
  } else if (type == DI_AS_BOUND && at(p, TOKEN_INTEGER)) {
    field->node = md_new_value(p->m, parse_integer(p, p->m->i64));
  } else if (di_type_is_node(type)) {
    field->node = parse_optional_metadata(p);
  } else if (type == DI_AS_SIZE && !at(p, TOKEN_INTEGER)) {
    md_int(parse_optional_metadata(p), &field->number);
  } else {
    field->number = parse_debug_number(p, type) + (type == DI_AS_PLUS_ONE);
  }
}

static void skip_debug_field(Parser *p) {
  for (uint64_t braces = 0; braces > 0 || (!at(p, ',') && !at(p, ')'));) {
    if (at(p, TOKEN_END)) expected(p, "')'");
    braces += at(p, '{');
    braces -= braces > 0 && at(p, '}');
    if (at(p, '('))
      lexer_skip_parentheses(&p->lexer);
    else
      advance(p);
  }
}

// Before spFlags, each of its bits was a field. False if this is none of them.
static bool parse_old_subprogram_field(Parser *p, DiField field, Str name, uint64_t *flags) {
  uint64_t mask = field == DI_IS_LOCAL        ? DISPFlagLocalToUnit
                  : field == DI_IS_DEFINITION ? DISPFlagDefinition
                  : field == DI_IS_OPTIMIZED  ? DISPFlagOptimized
                                              : 0;
  if (mask)
    *flags = parse_debug_number(p, DI_AS_BOOL) ? *flags | mask : *flags & ~mask;
  else if (str_is(name, "virtuality"))
    *flags |= parse_debug_number(p, DI_AS_VIRTUALITY);
  else
    return false;
  return true;
}

static void parse_debug_fields(Parser *p, Md *node, uint16_t kind) {
  di_init(p->m, node, kind);
  uint64_t old_flags = DISPFlagDefinition;
  bool has_new_flags = false;
  for (uint32_t i = 0; list_continues(p, ')', i); i++) {
    Str name = current(p)->text;
    if (!accept(p, TOKEN_LABEL)) expected(p, "the name of a field");
    DiField field = di_field_named(name);
    int32_t index = di_index(kind, field);
    has_new_flags |= field == DI_SP_FLAGS;
    if (index >= 0)
      parse_debug_field(p, di_slots(kind)[index].type, &node->fields[index]);
    else if (kind != MD_SUBPROGRAM || !parse_old_subprogram_field(p, field, name, &old_flags))
      skip_debug_field(p);
  }
  if (!has_new_flags) di_set_number(node, DI_SP_FLAGS, old_flags);
}

static void parse_debug_node(Parser *p, Md *node) {
  uint16_t kind = p->m->keeps_debug_info ? di_kind_named(current(p)->text) : MD_SKIPPED;
  advance(p);
  if (!at(p, '(')) expected(p, "'('");
  if (kind == MD_SKIPPED) {
    lexer_skip_parentheses(&p->lexer);
    return;
  }
  advance(p);
  if (kind == MD_EXPRESSION)
    parse_debug_expression(p, node);
  else if (kind == MD_ARG_LIST)
    parse_node_list(p, node, kind, ')');
  else
    parse_debug_fields(p, node, kind);
}

// A node is MD_SKIPPED until its contents are read.
static Md *new_node(Parser *p) { return md_new(p->m, MD_SKIPPED, 0); }

static Md *parse_reference(Parser *p) {
  NameBinding *binding = names_use(p, &p->metadata, current(p));
  if (!binding->item) binding->item = new_node(p);
  advance(p);
  return binding->item;
}

static Md *parse_inline_metadata(Parser *p) {
  if (at(p, TOKEN_METADATA_NAME)) {
    Md *node = p->m->keeps_debug_info ? new_node(p) : p->skipped_node;
    parse_debug_node(p, node);
    return node;
  }
  if (!accept(p, '!')) {
    Type *type = parse_type(p);
    if (type->kind == TYPE_METADATA || type->kind == TYPE_LABEL) expected(p, "metadata");
    return md_new_value(p->m, parse_value(p, type));
  }
  if (at(p, TOKEN_STRING)) return md_new_string(p->m, parse_string(p));
  Md *tuple = new_node(p);
  expect(p, '{');
  parse_node_list(p, tuple, MD_TUPLE, '}');
  return tuple;
}

Md *parse_metadata(Parser *p) {
  if (at(p, TOKEN_METADATA_NUMBER)) return parse_reference(p);
  parser_enter(p, "metadata is");
  Md *node = parse_inline_metadata(p);
  parser_leave(p);
  return node;
}

// `v` is NULL for an instruction that is not kept.
void parse_attachment(Parser *p, Value *v) {
  Str kind = current(p)->text;
  if (!accept(p, TOKEN_METADATA_NAME)) expected(p, "an attachment such as '!dbg'");
  bool is_debug = str_is(kind, "dbg");
  bool is_wanted = v && (is_debug ? p->m->keeps_debug_info : is_symbol(v) || attachment_is_kept(p->m, kind));
  if (!is_wanted && accept(p, TOKEN_METADATA_NUMBER)) return;
  Md *node = parse_metadata(p);
  if (!is_wanted) return;
  if (is_debug && v->op != OP_GLOBAL)
    value_extra(p->m, v)->location = node;
  else
    md_attach(p->m, v, kind, node);
}

Value *parse_debug_record(Parser *p) {
  enum { MAX_OPERANDS = 7 };
  Str name = current(p)->text;
  DebugRecord kind = str_is(name, "dbg_label")     ? RECORD_LABEL
                     : str_is(name, "dbg_declare") ? RECORD_DECLARE
                                                   : RECORD_VALUE;
  if (!str_starts_with(name, "dbg_")) expected(p, "an instruction");
  advance(p);
  if (!at(p, '(')) expected(p, "'('");
  if (!p->m->keeps_debug_info) {
    lexer_skip_parentheses(&p->lexer);
    return NULL;
  }
  advance(p);
  Md *nodes[MAX_OPERANDS];
  uint32_t count = kind == RECORD_LABEL ? 2 : str_is(name, "dbg_assign") ? MAX_OPERANDS : 4;
  for (uint32_t i = 0; i < count; i++) {
    nodes[i] = parse_metadata(p);
    expect(p, i + 1 < count ? ',' : ')');
  }
  Value *record = kind == RECORD_LABEL ? debug_record_new(p->m, p->fn, kind, NULL, nodes[0], NULL)
                                       : debug_record_new(p->m, p->fn, kind, nodes[0], nodes[1], nodes[2]);
  value_extra(p->m, record)->location = nodes[count - 1];
  return record;
}

void parse_metadata_definition(Parser *p) {
  NameBinding *binding = names_define(p, &p->metadata, current(p));
  advance(p);
  expect(p, '=');
  bool distinct = accept_word(p, KW_distinct), is_debug_node = at(p, TOKEN_METADATA_NAME);
  if (!binding->item) binding->item = is_debug_node && !p->m->keeps_debug_info ? p->skipped_node : new_node(p);
  Md *node = binding->item;
  if (is_debug_node) {
    parse_debug_node(p, node);
  } else {
    expect(p, '!');
    expect(p, '{');
    parse_node_list(p, node, MD_TUPLE, '}');
  }
  node->distinct = distinct && node->kind != MD_SKIPPED;
}

void parse_named_metadata(Parser *p) {
  Str name = current(p)->text;
  Position position = here(p);
  uint32_t index = p->m->named_metadata.count;
  bool lists_units = str_is(name, "llvm.dbg.cu");
  advance(p);
  expect(p, '=');
  expect(p, '!');
  expect(p, '{');
  for (uint32_t i = 0; list_continues(p, '}', i); i++) {
    Md *node = parse_metadata(p);
    p->m->has_debug_info |= lists_units;
    if (p->m->keeps_debug_info || !lists_units) md_named_append(p->m, name, node);
  }
  if (index < p->m->named_metadata.count) p->m->named_metadata.items[index].position = position;
}
