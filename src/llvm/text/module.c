// Reads the top level of LLVM's text: the target, globals and functions. Then it settles what had to wait for the end.
#include "llvm/llvm.h"

#include "llvm/lazy.h"
#include "llvm/reading.h"
#include "llvm/text/parser.h"
#include "llvm/typed_pointer.h"

// What may come before "global", "alias" or a function's result type.
typedef struct SymbolPrefix {
  Linkage linkage;
  Visibility visibility;
  bool is_external; // "external" or the like was written, so a global has no initialiser
  bool is_thread_local, unnamed_address;
} SymbolPrefix;

static SymbolPrefix parse_symbol_prefix(Parser *p) {
  SymbolPrefix prefix = {.is_external = accept_lowered(p, "uninitialized")};
  for (uint32_t linkage = LINKAGE_EXTERNAL; linkage <= LINKAGE_EXTERN_WEAK; linkage++) {
    if (!accept_word(p, keyword_of_linkage((Linkage)linkage))) continue;
    prefix.linkage = (Linkage)linkage;
    prefix.is_external |= linkage == LINKAGE_EXTERNAL || linkage == LINKAGE_EXTERN_WEAK;
    break;
  }
  for (Keyword k; (k = current(p)->keyword) >= KW_default && k <= KW_local_unnamed_addr;) {
    if (k <= KW_protected) prefix.visibility = (Visibility)(k - KW_default);
    prefix.is_thread_local |= k == KW_thread_local;
    prefix.unnamed_address |= k == KW_unnamed_addr;
    advance(p);
    if (k == KW_thread_local && at(p, '(')) lexer_skip_parentheses(&p->lexer);
  }
  return prefix;
}

// It may be used before the line that gives its kind.
static Comdat *comdat_named(Parser *p, Str name) {
  void **slot = strmap_slot(p->m->scratch, &p->comdats, name);
  if (!*slot) *slot = arena_copy(p->m->arena, &(Comdat){name}, sizeof(Comdat));
  return *slot;
}

// After "comdat". With no name of its own, it has the symbol's.
static const Comdat *parse_comdat_use(Parser *p, const Value *symbol) {
  if (!accept(p, '(')) return comdat_named(p, value_name(symbol));
  Str name = current(p)->text;
  if (!accept(p, TOKEN_COMDAT)) expected(p, "the name of a comdat");
  expect(p, ')');
  return comdat_named(p, name);
}

// "$name = comdat any"
static void parse_comdat(Parser *p) {
  Comdat *comdat = comdat_named(p, current(p)->text);
  advance(p);
  expect(p, '=');
  parser_expect_word(p, KW_comdat);
  uint32_t kind = 0;
  while (kind <= COMDAT_SAME_SIZE && !str_is(current(p)->text, comdat_spelling((ComdatKind)kind))) kind++;
  if (kind > COMDAT_SAME_SIZE || !accept(p, TOKEN_WORD)) expected(p, "a kind of selection, such as 'any'");
  comdat->kind = (ComdatKind)kind;
}

// A section, an alignment or a comdat. False if it is none of them.
static bool parse_placement(Parser *p, Value *symbol, Str *section) {
  if (accept_word(p, KW_section)) {
    *section = parse_string(p);
  } else if (accept_word(p, KW_align)) {
    value_set_alignment(symbol, parse_alignment(p));
  } else if (accept_word(p, KW_comdat)) {
    as_symbol(symbol)->comdat = parse_comdat_use(p, symbol);
  } else if (accept_word(p, KW_partition) || accept_word(p, KW_gc)) {
    parse_string(p);
  } else {
    return false;
  }
  return true;
}

static void parse_initializer(Parser *p, Global *g, Type *type) {
  const char *start = current(p)->start;
  uint64_t early_uses = p->early_symbol_uses;
  Value *initializer = parse_constant(p, type);
  global_set_initializer(p->m, g, initializer);
  if (p->early_symbol_uses != early_uses)
    VEC_PUSH(p->m->scratch, &p->early_initializers, (EarlyInitializer){g, type, start});
}

static Global *define_global(Parser *p, const Token *name, SymbolPrefix prefix, Type *type, uint32_t space) {
  Global *g = global_new(p->m, name_text(name), type, space);
  value_set_position(&g->value, position_of(p, name));
  g->linkage = prefix.linkage;
  g->visibility = prefix.visibility;
  g->unnamed_address = prefix.unnamed_address;
  g->is_thread_local = prefix.is_thread_local;
  parser_define_value(p, &p->symbols, name, &g->value);
  return g;
}

// Parses the type of what an alias stands for. An expression is written with no type in front, so it is parsed once to
// find its type, and the lexer then goes back to its start.
static Type *aliasee_type(Parser *p) {
  if (!keyword_is_op(current(p)->keyword)) return parse_type(p);
  const char *start = current(p)->start;
  Value shape = {.op = (uint8_t)(current(p)->keyword - KW_FIRST_OP), .flags = FLAG_CONSTANT};
  if (shape.op != OP_GEP && !op_in(shape.op, OPS_CAST)) expected(p, "a pointer");
  advance(p);
  parse_operation(p, &shape);
  p->values.count = 0;
  lexer_seek(&p->lexer, start);
  return shape.type;
}

static Global *parse_alias(Parser *p, const Token *name, SymbolPrefix prefix) {
  Type *value_type = parse_type(p);
  expect(p, ',');
  Position position = here(p);
  Type *type = aliasee_type(p);
  if (type->kind != TYPE_POINTER) fail_at(p->m->ctx, position, "an alias must stand for a pointer");
  Global *alias = define_global(p, name, prefix, value_type, type->address_space);
  alias->value.op = OP_GLOBAL_ALIAS;
  parse_initializer(p, alias, type);
  return alias;
}

static Global *parse_variable(Parser *p, const Token *name, SymbolPrefix prefix) {
  uint32_t space = parse_address_space(p, 0);
  bool externally_initialized = accept_word(p, KW_externally_initialized), is_constant = accept_word(p, KW_constant);
  if (!is_constant && !accept_word(p, KW_global)) expected(p, "'global', 'constant' or 'alias'");
  Global *g = define_global(p, name, prefix, parse_type(p), space);
  g->is_constant = is_constant;
  g->externally_initialized = externally_initialized;
  if (!prefix.is_external) parse_initializer(p, g, g->value_type);
  return g;
}

static void parse_global(Parser *p) {
  Token name = *current(p);
  advance(p);
  expect(p, '=');
  SymbolPrefix prefix = parse_symbol_prefix(p);
  if (at_word(p, KW_ifunc)) fail_at(p->m->ctx, here(p), "SPIR-V cannot express 'ifunc'");
  Global *g = accept_word(p, KW_alias) ? parse_alias(p, &name, prefix) : parse_variable(p, &name, prefix);
  while (accept(p, ',')) {
    if (parse_placement(p, &g->value, &g->section)) continue;
    if (accept(p, TOKEN_WORD)) // a sanitizer's mark, or a code model
      accept(p, TOKEN_STRING);
    else
      parse_attachment(p, &g->value);
  }
  p->group_numbers.count = 0;
  parse_attributes(p, &g->attrs);
  parser_use_groups(p, &g->value, NULL);
  parse_lowered_suffix(p, &g->value);
}

// What a parameter has besides its type and its attributes.
typedef struct Parameter {
  Token name;
  Type *pointee_hint;
  const Decoration *decorations;
} Parameter;

typedef VEC(Parameter) ParameterVec;

// Pushes their attributes, and gives the function's type as it is written.
static Type *parse_parameters(Parser *p, Type *result, ParameterVec *parameters) {
  Arena *scratch = p->m->scratch;
  bool variadic = false;
  expect(p, '(');
  while (list_continues(p, ')', parameters->count)) {
    variadic = accept(p, TOKEN_ELLIPSIS);
    if (variadic) {
      expect(p, ')');
      break;
    }
    Type *type = parse_type_as_written(p);
    VEC_PUSH(scratch, &p->type_list, type);
    push_attributes(p);
    Parameter parameter = {at(p, TOKEN_LOCAL) ? *current(p) : (Token){.start = current(p)->start}};
    accept(p, TOKEN_LOCAL);
    parameter.pointee_hint = parse_pointee_hint(p);
    parameter.decorations = parse_value_decorations(p);
    VEC_PUSH(scratch, parameters, parameter);
  }
  p->type_list.count = 0;
  return type_function(p->m, result, p->type_list.items, parameters->count, variadic);
}

static Function *parse_function_header(Parser *p, ParameterVec *parameters) {
  Module *m = p->m;
  SymbolPrefix prefix = parse_symbol_prefix(p);
  uint8_t convention = parse_convention(p);
  push_attributes(p);
  Type *result = parse_type_as_written(p);
  Token name = *current(p);
  if (!accept(p, TOKEN_GLOBAL)) expected(p, "the name of a function");
  Type *written = parse_parameters(p, result, parameters);

  Function *fn = function_new(m, name_text(&name), parser_erase(p, written));
  for (uint32_t i = 0; m->is_lowered_text && i < parameters->count; i++) {
    fn->arguments[i]->argument->pointee_hint = parameters->items[i].pointee_hint;
    value_set_decorations(m, fn->arguments[i], parameters->items[i].decorations);
  }
  if (p->has_typed_pointers) note_pointee_hints(m, &p->erased_types, fn, written);
  value_set_position(&fn->value, position_of(p, &name));
  fn->linkage = prefix.linkage;
  fn->visibility = prefix.visibility;
  fn->convention = convention;
  fn->unnamed_address = accept_word(p, KW_unnamed_addr);
  accept_word(p, KW_local_unnamed_addr);
  fn->value.type = type_pointer(m, parse_address_space(p, p->program_space));
  parser_define_value(p, &p->symbols, &name, &fn->value);
  parse_function_attributes(p, &fn->value, true);
  while (parse_placement(p, &fn->value, &fn->section)) continue;
  while (accept_word(p, KW_prefix) || accept_word(p, KW_prologue) || accept_word(p, KW_personality))
    parse_constant(p, parse_type(p));
  parse_lowered_function_suffix(p, fn);
  return fn;
}

static void parse_declaration(Parser *p, ParameterVec *parameters) {
  Value early = {.op = OP_FUNCTION, .type = p->m->void_type}; // its attachments come first
  while (at(p, TOKEN_METADATA_NAME)) parse_attachment(p, &early);
  Function *fn = parse_function_header(p, parameters);
  if (has_extra(&early)) {
    value_extra(p->m, &fn->value)->location = extra_of(&early)->location;
    extra_of(&fn->value)->attachments = extra_of(&early)->attachments;
  }
}

static void parse_definition(Parser *p, ParameterVec *parameters) {
  Function *fn = parse_function_header(p, parameters);
  while (at(p, TOKEN_METADATA_NAME)) parse_attachment(p, &fn->value);
  for (uint32_t i = 0; i < parameters->count; i++) {
    const Token *name = &parameters->items[i].name;
    value_set_position(fn->arguments[i], position_of(p, name));
    parser_define_value(p, &p->locals, name, fn->arguments[i]);
    if (name_text(name).size) value_set_name(p->m, fn->arguments[i], name->text);
  }
  p->fn = fn;
  parse_body(p);
  p->fn = NULL;
  names_close(p, &p->locals, "value");
}

static void parse_target(Parser *p) {
  bool is_triple = accept_word(p, KW_triple);
  if (!is_triple && !accept_word(p, KW_datalayout)) expected(p, "'triple' or 'datalayout'");
  expect(p, '=');
  if (is_triple) {
    p->m->triple = parse_string(p);
    return;
  }
  p->data_layout = parse_string(p);
  module_set_data_layout(p->m, p->data_layout);
  p->program_space = layout_address_space(p->data_layout, 'P');
}

// An entry of a ThinLTO summary: "^0 = kind: (...)".
static void skip_summary(Parser *p) {
  advance(p);
  expect(p, '=');
  advance(p);
  if (at(p, '('))
    lexer_skip_parentheses(&p->lexer);
  else
    advance(p);
}

static void parse_worded_entity(Parser *p, ParameterVec *parameters) {
  parameters->count = 0;
  if (accept_word(p, KW_define)) {
    parse_definition(p, parameters);
  } else if (accept_word(p, KW_declare)) {
    parse_declaration(p, parameters);
  } else if (accept_word(p, KW_attributes)) {
    parse_attribute_group(p);
  } else if (accept_word(p, KW_target)) {
    parse_target(p);
  } else if (accept_word(p, KW_source_filename)) {
    expect(p, '=');
    p->m->source_name = parse_string(p);
  } else if (accept_word(p, KW_module)) {
    parser_expect_word(p, KW_asm);
    if (parse_string(p).size) fail(p->m->ctx, "SPIR-V cannot hold module-level assembly");
  } else if (accept_word(p, KW_uselistorder) || accept_word(p, KW_uselistorder_bb)) {
    while (!accept(p, '}') && !at(p, TOKEN_END)) advance(p);
  } else {
    expected(p, "LLVM IR, such as 'define', 'declare' or '@name = global'");
  }
}

// LLVM declares an intrinsic that is only called, once for each type that it is called with.
static void declare_intrinsics(Parser *p) {
  Map by_name_and_type = {0};
  for (uint32_t i = 0; i < p->early_intrinsic_calls.count; i++) {
    const EarlyIntrinsicCall *early = &p->early_intrinsic_calls.items[i];
    Value *call = early->call, *stand_in = call->slots[call->count - 1], *callee = call_callee(call);
    if (callee->op != OP_PLACEHOLDER && value_position(callee)) continue;
    uint64_t key = (uint64_t)stand_in->id << 32 | call->source_type->id;
    Function *fn = map_get(&by_name_and_type, key);
    if (!fn) {
      fn = function_new(p->m, early->name.text, call->source_type);
      fn->value.type = callee->type;
      map_put(p->m->scratch, &by_name_and_type, key, fn);
    }
    if (callee->op == OP_PLACEHOLDER) parser_define_value(p, &p->symbols, &early->name, &fn->value);
    set_operand(call, call->count - 1, &fn->value);
  }
}

static void finish_module(Parser *p) {
  Module *m = p->m;
  declare_intrinsics(p);
  for (uint32_t i = 0; i < p->early_initializers.count; i++) {
    const EarlyInitializer *early = &p->early_initializers.items[i];
    lexer_seek(&p->lexer, early->start);
    global_set_initializer(m, early->global, parse_constant(p, early->type));
  }
  names_close(p, &p->types, "type");
  names_close(p, &p->symbols, "symbol");
  names_close(p, &p->metadata, "metadata");
  names_close(p, &p->spirv_constants, "constant");
  p->lexer.previous_start = NULL; // what fails from here on has no one place
  types_settle(m);
  module_set_data_layout(m, p->data_layout);
  parser_set_default_alignments(p);
  parser_apply_groups(p);
  remove_debug_intrinsics(m);
}

static void parse_module(Parser *p) {
  ParameterVec parameters = {0};
  parse_lowered_heading(p);
  if (p->merger) merge_structs_ahead(p, p->merger);
  while (!at(p, TOKEN_END)) {
    if (parse_lowered_entity(p)) continue;
    switch (current(p)->kind) {
    case TOKEN_LOCAL:
      if (!skip_type_read_ahead(p)) parse_type_definition(p);
      break;
    case TOKEN_GLOBAL: parse_global(p); break;
    case TOKEN_METADATA_NUMBER: parse_metadata_definition(p); break;
    case TOKEN_METADATA_NAME: parse_named_metadata(p); break;
    case TOKEN_COMDAT: parse_comdat(p); break;
    case TOKEN_SUMMARY: skip_summary(p); break;
    default: parse_worded_entity(p, &parameters);
    }
  }
  finish_module(p);
}

// Parses the module, and gives any failure that has no position that of the last token. Such failures come from the
// constructors of types and constants, which know nothing of the text.
static void parse_and_locate_failure(Parser *p) {
  Context *ctx = p->m->ctx;
  jmp_buf *outer = ctx->escape, escape;
  ctx->escape = &escape;
  if (setjmp(escape) == 0) { // NOLINT(cert-err52-cpp)
    parse_module(p);
    ctx->escape = outer;
    return;
  }
  ctx->escape = outer;
  Failure failure = ctx->failure;
  if (failure.kind == FAILURE_INPUT && !failure.position && !failure.subject && p->lexer.previous_start)
    failure.position = lexer_position_of(&p->lexer, p->lexer.previous_start);
  fail_with(ctx, failure);
}

void read_text(Module *m, Str input) { read_text_merged(m, input, NULL); }

void read_text_merged(Module *m, Str input, TypeMerger *merger) {
  ArenaMark mark = arena_mark(m->scratch);
  Parser *p = ARENA_NEW(m->scratch, Parser);
  p->m = m;
  p->merger = merger;
  p->skipped_node = md_new(m, MD_SKIPPED, 0);
  lexer_start(&p->lexer, m->ctx, input);
  parse_and_locate_failure(p);
  arena_release(m->scratch, mark);
}
