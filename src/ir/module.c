// Modules and their symbols.
#include "ir/module.h"

#include "ir/intrinsic.h"

static Type *plain_kind(Module *m, TypeKind kind) { return type_intern(m, &(Type){.kind = kind}); }

Module *module_new(Context *ctx) {
  Module *m = ARENA_NEW(&ctx->arena, Module);
  m->ctx = ctx;
  m->arena = &ctx->arena;
  m->scratch = &ctx->scratch;
  m->options = &ctx->options;
  m->void_type = plain_kind(m, TYPE_VOID);
  m->label_type = plain_kind(m, TYPE_LABEL);
  m->metadata_type = plain_kind(m, TYPE_METADATA);
  m->token_type = plain_kind(m, TYPE_TOKEN);
  m->i1 = type_int(m, 1);
  m->i8 = type_int(m, 8);
  m->i16 = type_int(m, 16);
  m->i32 = type_int(m, 32);
  m->i64 = type_int(m, 64);
  m->f16 = type_float(m, FLOAT_HALF);
  m->f32 = type_float(m, FLOAT_SINGLE);
  m->f64 = type_float(m, FLOAT_DOUBLE);
  module_set_data_layout(m, STR(""));
  return m;
}

// The table keeps entries for symbols that were since removed or renamed.
static bool still_has_name(const Value *symbol, Str name) {
  return symbol && is_symbol(symbol) && str_equal(value_name(symbol), name);
}

Value *module_find_symbol(const Module *m, Str name) {
  Value *symbol = strmap_get(&m->symbols, name);
  return still_has_name(symbol, name) ? symbol : NULL;
}

void symbol_set_name(Module *m, Value *symbol, Str name) {
  value_extra(m, symbol)->name = STR("");
  if (name.size == 0) return;
  void **slot = strmap_slot(m->arena, &m->symbols, name);

  for (Str stem = name; still_has_name(*slot, name); slot = strmap_slot(m->arena, &m->symbols, name))
    name = str_format(m->arena, "%.*s.%u", STR_ARG(stem), (unsigned)++m->renamed_count);
  *slot = symbol;
  extra_of(symbol)->name = name;
  if (symbol->op == OP_FUNCTION)
    as_function(symbol)->intrinsic = str_starts_with(name, "llvm.") ? intrinsic_named(name) : INTRINSIC_NONE;
}

static void start_symbol(Module *m, Value *symbol, Op op, Str name, uint32_t address_space) {
  symbol->op = (uint8_t)op;
  symbol->flags = FLAG_CONSTANT;
  symbol->id = m->constant_count++;
  symbol->type = type_pointer(m, address_space);
  symbol_set_name(m, symbol, name);
}

Global *global_new(Module *m, Str name, Type *value_type, uint32_t address_space) {
  Global *g = ARENA_NEW(m->arena, Global);
  start_symbol(m, &g->value, OP_GLOBAL, name, address_space);
  g->value_type = value_type;
  VEC_PUSH(m->arena, &m->globals, g);
  return g;
}

void global_set_initializer(Module *m, Global *g, Value *initializer) {
  set_operands(m, &g->value, &initializer, initializer != NULL);
}

Function *function_new(Module *m, Str name, Type *type) {
  static const AttrList no_attrs;
  if (type->kind != TYPE_FUNCTION) fail(m->ctx, "a function cannot have the type %s", type_text(m, type));
  Function *fn = ARENA_NEW(m->arena, Function);
  start_symbol(m, &fn->value, OP_FUNCTION, name, 0);
  fn->module = m;
  fn->attrs = &no_attrs;
  function_set_type(m, fn, type);
  VEC_PUSH(m->arena, &m->functions, fn);
  return fn;
}

void function_set_type(Module *m, Function *fn, Type *type) {
  uint32_t old_count = fn->type ? fn->type->member_count : 0;
  if (type->member_count > old_count) {
    Value **arguments = ARENA_ARRAY(m->arena, Value *, type->member_count);
    if (old_count) memcpy(arguments, fn->arguments, old_count * sizeof *arguments);
    fn->arguments = arguments;
  }
  fn->type = type;
  for (uint32_t i = 0; i < type->member_count; i++) {
    if (i >= old_count) {
      Argument *argument = ARENA_NEW(m->arena, Argument);
      argument->value.op = OP_ARGUMENT;
      argument->value.id = fn->value_count++;
      argument->value.argument = argument;
      argument->function = fn;
      argument->index = i;
      fn->arguments[i] = &argument->value;
    }
    fn->arguments[i]->type = type->members[i];
    fn->traits |= type->members[i]->traits;
  }
}

bool is_llvm_own(const Global *g) {
  Str name = value_name(&g->value);
  if (str_is(name, "llvm.global_ctors") || str_is(name, "llvm.global_dtors")) return g->value_type->length == 0;
  if (attr_string(&g->attrs, "VCGlobalVariable")) return false; // Intel's vector compiler reads its lists back
  // AMD's run time reads these two.
  if (str_is_one_of(name, "llvm.cmdline llvm.amdgcn.feature.predicate.ids")) return g->section.size != 0;
  return str_starts_with(name, "llvm.") || str_is(g->section, "llvm.metadata");
}
