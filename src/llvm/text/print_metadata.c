// Prints metadata and debug records.
#include "llvm/text/printer.h"

#include "base/bits.h"
#include "ir/debug_node.h"

enum { FIRST_VERSION_WITH_RECORDS = 19 };

static const char record_names[][8] = {
    [RECORD_VALUE] = "value", [RECORD_DECLARE] = "declare", [RECORD_LABEL] = "label"};

static void print_word_or_number(Printer *p, DiType type, uint64_t number) {
  const char *word = di_word_spelling(type, number);
  if (word)
    put(p, word);
  else
    buffer_unsigned(p->out, number);
}

static void print_debug_flags(Printer *p, DiType type, uint64_t flags) {
  if (flags == 0) put(p, "0");
  while (flags) {
    uint64_t flag = flags & (0 - flags);
    // Accessibility and inheritance each take two bits.
    if (type == DI_AS_FLAGS && (flag & DIFlagPublic)) flag = flags & DIFlagPublic;
    if (type == DI_AS_FLAGS && (flag & DIFlagVirtualInheritance)) flag = flags & DIFlagVirtualInheritance;
    print_word_or_number(p, type, flag);
    flags &= ~flag;
    if (flags) put(p, " | ");
  }
}

static void print_debug_field(Printer *p, DiType type, MdField field) {
  const Value *bound = type == DI_AS_BOUND ? md_value(field.node) : NULL;
  switch (type) {
  case DI_AS_STRING: write_quoted(p->out, md_string(field.node)); break;
  case DI_AS_BOUND:
  case DI_AS_NODE:
    if (bound && bound->op == OP_CONST_INT && bound->type->bits > 1)
      print_value(p, bound);
    else
      print_metadata(p, field.node);
    break;
  case DI_AS_SIGNED: buffer_signed(p->out, (int64_t)field.number); break;
  case DI_AS_BOOL: put(p, field.number ? "true" : "false"); break;
  case DI_AS_PLUS_ONE: buffer_unsigned(p->out, field.number - 1); break;
  case DI_AS_UNSIGNED:
  case DI_AS_SIZE: buffer_unsigned(p->out, field.number); break;
  case DI_AS_FLAGS:
  case DI_AS_SP_FLAGS: print_debug_flags(p, type, field.number); break;
  default: print_word_or_number(p, type, field.number);
  }
}

static void print_debug_fields(Printer *p, const Md *node) {
  const char *separator = "";
  for (uint32_t i = 0; i < node->count && i < di_slot_count(node->kind); i++) {
    DiSlot slot = di_slots(node->kind)[i];
    MdField field = node->fields[i];
    if (!slot.required && (di_type_is_node(slot.type) ? !field.node : field.number == slot.initial)) continue;
    buffer_format(p->out, "%s%s: ", separator, di_field_spelling(slot.field));
    bool is_unsigned = slot.type == DI_AS_SIGNED && di_number(node, DI_IS_UNSIGNED);
    print_debug_field(p, is_unsigned ? DI_AS_UNSIGNED : slot.type, field);
    separator = ", ";
  }
}

static void print_debug_expression(Printer *p, const Md *node) {
  for (uint32_t i = 0; i < node->count;) {
    uint64_t operation = node->fields[i].number;
    if (i++ > 0) put(p, ", ");
    print_word_or_number(p, DI_AS_OPERATION, operation);
    for (uint32_t j = 0; j < di_operation_argument_count(operation) && i < node->count; j++) {
      put(p, ", ");
      bool is_encoding = operation == DW_OP_LLVM_convert && j == 1;
      print_word_or_number(p, is_encoding ? DI_AS_ENCODING : DI_AS_UNSIGNED, node->fields[i++].number);
    }
  }
}

// Metadata does not keep a value alive, so one that has been removed is printed as undef.
static void print_value_node(Printer *p, const Md *node) {
  const Value *v = md_value(node);
  if (v && !is_gone(v) && (is_constant(v) || printer_can_name(p, v))) {
    print_typed_value(p, v);
    return;
  }
  put_type(p, v ? v->type : p->m->i32);
  put(p, " undef");
}

static void print_node_contents(Printer *p, const Md *node) {
  bool is_debug = node->kind >= MD_FIRST_DEBUG;
  buffer_format(p->out, "!%s%c", is_debug ? di_kind_spelling(node->kind) : "", is_debug ? '(' : '{');
  if (node->kind == MD_EXPRESSION) {
    print_debug_expression(p, node);
  } else if (node->kind == MD_TUPLE || node->kind == MD_ARG_LIST) {
    for (uint32_t i = 0; i < node->count; i++) {
      if (i > 0) put(p, ", ");
      (is_debug ? print_value_node : print_metadata)(p, node->fields[i].node);
    }
  } else if (is_debug) {
    print_debug_fields(p, node);
  }
  put(p, is_debug ? ")" : "}");
}

void print_metadata(Printer *p, const Md *node) {
  if (!node) {
    put(p, "null");
  } else if (node->kind == MD_STRING) {
    put(p, "!");
    write_quoted(p->out, node->string);
  } else if (p->is_message) {
    put(p, "!...");
  } else if (node->kind == MD_VALUE) {
    print_value_node(p, node);
  } else if (node->kind == MD_EXPRESSION || node->kind == MD_ARG_LIST) {
    print_node_contents(p, node);
  } else {
    uint32_t number = printer_number(p, &p->node_numbers, node->id, p->nodes.count);
    if (number == p->nodes.count) VEC_PUSH(p->arena, &p->nodes, node);
    put(p, "!");
    buffer_unsigned(p->out, number);
  }
}

static void print_metadata_name(Printer *p, Str name) {
  put(p, "!");
  for (size_t i = 0; i < name.size; i++) {
    char c = name.data[i];
    if (((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c && strchr("-$._", c)) || (i > 0 && c >= '0' && c <= '9'))
      buffer_char(p->out, c);
    else
      buffer_format(p->out, "\\%02X", (unsigned)(unsigned char)c);
  }
}

static void print_attachment(Printer *p, const char *separator, Str kind, const Md *node) {
  if (!node || node->kind == MD_SKIPPED) return;
  put(p, separator);
  print_metadata_name(p, kind);
  put(p, " ");
  print_metadata(p, node);
}

void print_attachments(Printer *p, const Value *v, const char *separator) {
  if (!has_extra(v)) return;
  print_attachment(p, separator, STR("dbg"), extra_of(v)->location);
  for (const Attachment *a = value_attachments(v); a; a = a->next) print_attachment(p, separator, a->kind, a->node);
}

void print_debug_record(Printer *p, const Value *record) {
  bool as_call = p->m->options->llvm_version < FIRST_VERSION_WITH_RECORDS;
  buffer_format(p->out, "%s%s(", as_call ? "call void @llvm.dbg." : "  #dbg_", record_names[record->record]);
  for (uint32_t i = 0; i < md_count(record->metadata); i++) {
    if (i > 0) put(p, ", ");
    if (as_call) put_keyword(p, KW_metadata);
    if (md_item(record->metadata, i))
      print_metadata(p, md_item(record->metadata, i));
    else
      put(p, "!{}");
  }
  if (!as_call) {
    put(p, ", ");
    print_metadata(p, value_location(record));
  }
  put(p, ")");
  if (!as_call) return;
  print_attachments(p, record, ", ");
  p->debug_intrinsics_used |= 1U << record->record;
}

void print_debug_intrinsic_declarations(Printer *p) {
  for (uint32_t kind = 0; kind < COUNT_OF(record_names); kind++)
    if (p->debug_intrinsics_used >> kind & 1)
      buffer_format(p->out, "\ndeclare void @llvm.dbg.%s(%s)\n", record_names[kind],
                    kind == RECORD_LABEL ? "metadata" : "metadata, metadata, metadata");
}

void print_metadata_definitions(Printer *p) {
  for (uint32_t i = 0; i < p->m->named_metadata.count; i++) {
    const NamedMetadata *named = &p->m->named_metadata.items[i];
    if (i == 0) put(p, "\n");
    print_metadata_name(p, named->name);
    put(p, " = ");
    print_node_contents(p, named->tuple);
    put(p, "\n");
  }
  for (uint32_t i = 0; i < p->nodes.count; i++) {
    buffer_format(p->out, "%s!%u = %s", i ? "" : "\n", (unsigned)i, p->nodes.items[i]->distinct ? "distinct " : "");
    print_node_contents(p, p->nodes.items[i]);
    put(p, "\n");
  }
}
