// Prints a module as LLVM's text.
#include "llvm/llvm.h"

#include "llvm/text/printer.h"

enum { MESSAGE_VALUE_SIZE = 240 };

static void print_linkage(Printer *p, Linkage linkage, Visibility visibility) {
  if (linkage != LINKAGE_EXTERNAL) put_keyword(p, keyword_of_linkage(linkage));
  if (visibility != VISIBILITY_DEFAULT) put_keyword(p, (Keyword)(KW_default + visibility));
}

// Lowering takes no notice of comdats, so lowered IR shows none.
static void print_comdat_use(Printer *p, const Value *symbol, const char *separator) {
  const Comdat *comdat = symbol_comdat(symbol);
  if (!comdat || p->is_lowered) return;
  if (strmap_add_key(p->arena, &p->comdat_names, comdat->name)) VEC_PUSH(p->arena, &p->comdats, comdat);
  buffer_format(p->out, "%scomdat", separator);
  if (str_equal(comdat->name, value_name(symbol))) return;
  put(p, "($");
  write_name(p->out, comdat->name);
  put(p, ")");
}

static void print_placement(Printer *p, const Value *symbol, Str section, const char *separator) {
  if (section.size) {
    buffer_format(p->out, "%ssection ", separator);
    write_quoted(p->out, section);
  }
  print_comdat_use(p, symbol, separator);
  if (value_alignment(symbol))
    buffer_format(p->out, "%salign %llu", separator, (unsigned long long)value_alignment(symbol));
}

static void print_global(Printer *p, const Global *g) {
  const Value *initializer = global_initializer(g);
  print_value_name(p, &g->value);
  put(p, " = ");
  if (!initializer && g->linkage == LINKAGE_EXTERNAL)
    put_keyword(p, KW_external);
  else if (!initializer && p->is_lowered)
    put(p, "uninitialized ");
  print_linkage(p, g->linkage, g->visibility);
  if (g->is_thread_local) put_keyword(p, KW_thread_local);
  if (g->unnamed_address) put_keyword(p, KW_unnamed_addr);
  if (g->value.op == OP_GLOBAL_ALIAS) {
    put_keyword(p, KW_alias);
    put_type(p, g->value_type);
    put(p, ", ");
    // LLVM takes these expressions only without a type.
    Op op = initializer ? initializer->op : OP_GLOBAL;
    bool is_bare = op == OP_GEP || op == OP_BITCAST || op == OP_ADDRSPACECAST || op == OP_INTTOPTR;
    (is_bare ? print_value : print_typed_value)(p, initializer);
  } else {
    if (g->value.type->address_space) buffer_format(p->out, "addrspace(%u) ", (unsigned)g->value.type->address_space);
    if (g->externally_initialized) put_keyword(p, KW_externally_initialized);
    put_keyword(p, g->is_constant ? KW_constant : KW_global);
    put_type(p, g->value_type);
    if (initializer) {
      put(p, " ");
      print_value(p, initializer);
    }
    print_placement(p, &g->value, g->section, ", ");
    print_attachments(p, &g->value, ", ");
    print_attribute_group_number(p, &g->attrs);
  }
  print_lowered_suffix(p, &g->value);
  put(p, "\n");
}

// What was just printed ended in a space, which is not wanted after all.
static void drop_space(Printer *p) { p->out->size--; }

static void print_parameters(Printer *p, const Function *fn) {
  put(p, "(");
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    if (i > 0) put(p, ", ");
    put_type(p, fn->type->members[i]);
    put(p, " ");
    print_attributes(p, attrs_of_parameter(fn->attrs, i));
    if (function_is_declaration(fn))
      drop_space(p);
    else
      print_value_name(p, fn->arguments[i]);
    print_pointee_hint(p, fn->arguments[i]->argument->pointee_hint);
    print_lowered_suffix(p, fn->arguments[i]);
  }
  if (fn->type->flags & TYPE_VARIADIC) put(p, fn->type->member_count ? ", ..." : "...");
  put(p, ") ");
}

static void print_body(Printer *p, const Function *fn) {
  put(p, " {");
  FOR_BLOCKS (block, fn) {
    put(p, "\n");
    if (block != fn->first || value_name(&block->value).size) {
      print_label(p, p->block_labels[block->value.id]);
      put(p, ":\n");
    }
    FOR_INSTS (inst, block) {
      put(p, "  ");
      print_instruction(p, inst);
      put(p, "\n");
    }
  }
  put(p, "}");
}

static void print_function(Printer *p, const Function *fn) {
  bool is_declaration = function_is_declaration(fn);
  if (!is_declaration) printer_enter_function(p, fn);
  put(p, "\n");
  put(p, is_declaration ? "declare" : "define");
  if (is_declaration) print_attachments(p, &fn->value, " ");
  put(p, " ");
  print_linkage(p, fn->linkage, fn->visibility);
  print_convention(p, fn->convention);
  print_attributes(p, &fn->attrs->result);
  put_type(p, fn->type->element);
  put(p, " ");
  print_value_name(p, &fn->value);
  print_parameters(p, fn);
  if (fn->unnamed_address) put_keyword(p, KW_unnamed_addr);
  print_code_address_space(p, fn->value.type);
  drop_space(p);
  print_attribute_group_number(p, &fn->attrs->function);
  print_placement(p, &fn->value, fn->section, " ");
  print_lowered_function_suffix(p, fn);
  if (!is_declaration) {
    print_attachments(p, &fn->value, " ");
    print_body(p, fn);
  }
  put(p, "\n");
  p->fn = NULL;
}

static void print_contents(Printer *p) {
  size_t start = p->out->size;
  FOR_GLOBALS (g, p->m) {
    if (p->out->size == start) put(p, "\n");
    print_global(p, g);
  }
  FOR_FUNCTIONS (fn, p->m) print_function(p, fn);
  print_debug_intrinsic_declarations(p);
  print_spirv_definitions(p);
  for (uint32_t i = 0; i < p->groups.count; i++)
    buffer_format(p->out, "%sattributes #%u = { %s}\n", i ? "" : "\n", (unsigned)i, p->groups.items[i].data);
  print_metadata_definitions(p);
}

static void print_setting(Printer *p, const char *name, Str value) {
  if (value.size == 0) return;
  buffer_format(p->out, "%s = ", name);
  write_quoted(p->out, value);
  put(p, "\n");
}

static void print_type_definitions(Printer *p) {
  for (uint32_t i = 0; i < p->named_types.count; i++) {
    const NamedType *named = p->named_types.items[i];
    put(p, i ? "%" : "\n%");
    print_label(p, named->label);
    put(p, " = type ");
    if (named->body)
      write_struct_body(p->out, named->body, &p->style);
    else
      put(p, "opaque");
    put(p, "\n");
  }
}

static void print_comdat_definitions(Printer *p) {
  for (uint32_t i = 0; i < p->comdats.count; i++) {
    put(p, i ? "$" : "\n$");
    write_name(p->out, p->comdats.items[i]->name);
    buffer_format(p->out, " = comdat %s\n", comdat_spelling(p->comdats.items[i]->kind));
  }
}

// The contents are printed to a buffer of their own first. That shows which structs are used, and LLVM needs their
// definitions at the top.
static void print_module(Module *m, Buffer *out, bool is_lowered) {
  Printer p = {.is_lowered = is_lowered};
  Buffer contents = {.arena = m->scratch};
  printer_start(&p, m, &contents);
  print_contents(&p);
  p.out = out;
  if (is_lowered) put(&p, "lowered\n");
  print_setting(&p, "source_filename", m->source_name);
  print_setting(&p, "target datalayout", m->data_layout_text);
  print_setting(&p, "target triple", m->triple);
  print_type_definitions(&p);
  print_comdat_definitions(&p);
  buffer_str(out, buffer_finish(&contents));
}

void write_text(Module *m, Buffer *out) { print_module(m, out, false); }
void write_lowered_text(Module *m, Buffer *out) { print_module(m, out, true); }

void write_value_text(Module *m, const Value *v, Buffer *out) {
  Printer p = {.is_message = true, .style.size_limit = out->size + MESSAGE_VALUE_SIZE};
  printer_start(&p, m, out);
  v = value_current((Value *)v);
  const Block *block = v->op == OP_BLOCK ? as_block(v) : is_instruction(v) ? v->block : NULL;
  const Function *fn = v->op == OP_ARGUMENT ? v->argument->function : block ? block->function : NULL;
  if (fn) printer_enter_function(&p, fn);
  if (is_instruction(v))
    print_instruction(&p, v);
  else
    print_value(&p, v);
}
