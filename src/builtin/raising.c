#include "builtin/raising.h"

void pass_as(Raising *r, Value *value, const CType *type) {
  VEC_PUSH(r->m->scratch, &r->arguments, value);
  VEC_PUSH(r->m->scratch, &r->parameters, type);
}

void pass(Raising *r, Value *value, bool is_unsigned) { pass_as(r, value, c_type_of(r->m, value->type, is_unsigned)); }

void pass_pointer(Raising *r, Value *pointer, Type *pointee, bool is_unsigned, uint32_t qualifiers) {
  Type *element = pointee->kind == TYPE_VOID ? r->m->i8 : pointee;
  pass_as(r, pointer->type->element == element ? pointer : build_pointer_as(&r->b, pointer, element),
          c_pointer(r->m, c_type_of(r->m, pointee, is_unsigned), qualifiers, pointer->type->address_space));
}

Value *build_private_copy(Builder *b, Value *value) {
  Value *copy = build_alloca(b, value->type);
  build_store(b, copy, value, 0);
  return copy;
}

bool operand_is(const Raising *r, uint32_t index, uint32_t number) {
  if (index >= r->count) return false;
  const Value *v = r->operands[index];
  return (v->op == OP_LITERAL || (v->op == OP_CONST_INT && v->type->bits <= 64)) && v->bits == number;
}

static const AttrList *builtin_attributes(const Raising *r) {
  AttrList *attrs = attrs_copy(r->m, NULL, r->struct_result != NULL);
  attr_add(&attrs->function, ATTR_NO_UNWIND);
  if (r->struct_result) {
    attr_add(&attrs->parameters[0], ATTR_STRUCT_RET);
    attrs->parameters[0].type = r->struct_result;
  }
  if (r->is_pure && !r->struct_result) {
    attr_add(&attrs->function, ATTR_READ_NONE);
    attr_add(&attrs->function, ATTR_WILL_RETURN);
  } else {
    attr_add(&attrs->function, ATTR_CONVERGENT);
  }
  return attrs;
}

static Function *declare_new_builtin(Raising *r, Str name, Type *type, const Type *result) {
  Function *fn = function_new(r->m, arena_copy_str(r->m->arena, name), type);
  fn->convention = CONVENTION_SPIR_FUNC;
  fn->attrs = builtin_attributes(r);
  if (result->kind == TYPE_POINTER) fn->result_pointee_hint = result->element;
  for (uint32_t i = 0; i < type->member_count; i++) {
    const Type *argument = r->arguments.items[i]->type;
    if (argument->kind == TYPE_POINTER) fn->arguments[i]->argument->pointee_hint = argument->element;
  }
  return fn;
}

// A mangled name says nothing of the result, and the module may use the name itself. Then the type's id tells the
// declarations apart.
static Function *declare_builtin(Raising *r, Str name, Type *result) {
  Module *m = r->m;
  uint32_t count = r->is_variadic ? 1 : r->arguments.count;
  Type **parameters = ARENA_ARRAY(m->scratch, Type *, count);
  for (uint32_t i = 0; i < count; i++) parameters[i] = type_plain(m, r->arguments.items[i]->type);
  Type *type = type_function(m, type_plain(m, result), parameters, count, r->is_variadic);
  for (Value *symbol; (symbol = module_find_symbol(m, name)) != NULL;) {
    Function *fn = symbol->op == OP_FUNCTION ? as_function(symbol) : NULL;
    if (fn && fn->type == type && function_is_declaration(fn)) return fn;
    if (fn && linkage_is_local(fn->linkage) && !function_is_declaration(fn)) {
      symbol_set_name(m, symbol, str_format(m->arena, "%.*s.local", STR_ARG(name)));
      break;
    }
    name = str_format(m->scratch, "%.*s.%u", STR_ARG(name), (unsigned)type->id);
  }
  return declare_new_builtin(r, name, type, result);
}

Value *call_builtin(Raising *r, Str stem, Type *result) {
  Module *m = r->m;
  Str name = is_unmangled_builtin(stem) ? stem : mangle(m, stem, r->parameters);
  Value *room = NULL;
  r->struct_result = result->kind == TYPE_STRUCT ? result : NULL;
  if (r->struct_result) {
    room = build_alloca(&r->b, result);
    VEC_RESERVE(m->scratch, &r->arguments, 1);
    memmove(r->arguments.items + 1, r->arguments.items, r->arguments.count++ * sizeof(Value *));
    r->arguments.items[0] = room;
  }
  Function *callee = declare_builtin(r, name, room ? m->void_type : result);
  r->call = build_call(&r->b, callee, r->arguments.items, r->arguments.count);
  if (callee->attrs->parameter_count) value_extra(m, r->call)->attrs = callee->attrs;
  r->arguments.count = r->parameters.count = 0;
  r->is_variadic = false;
  return room ? build_load(&r->b, result, room, 0) : r->call;
}
