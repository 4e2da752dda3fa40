// The builtins that ask about a generic pointer, and printf.
#include "builtin/builtin.h"
#include "builtin/family.h"

#include "ir/storage.h"

// SPIR-V has the flags for local and global memory this much higher than OpenCL C.
enum { FENCE_FLAG_SHIFT = 8 };

static Value *generic_argument(Call *c) {
  require_signature(c, c->count == 1 && c->arguments[0]->type->kind == TYPE_POINTER);
  Value *generic = build_cast(&c->b, OP_ADDRSPACECAST, c->arguments[0], type_pointer(c->m, SPACE_GENERIC));
  return build_pointer_as(&c->b, generic, c->m->i8);
}

Value *lower_get_fence(Call *c) {
  Value *semantics = build_operation(c, SpvOpGenericPtrMemSemantics, c->m->i32, VALUES(generic_argument(c)));
  return build_binary_int(&c->b, OP_LSHR, semantics, FENCE_FLAG_SHIFT);
}

Value *raise_get_fence(Raising *r, const Row *row) {
  Value *flags = raise_pattern(r, row);
  return flags ? build_binary_int(&r->b, OP_SHL, flags, FENCE_FLAG_SHIFT) : NULL;
}

Value *lower_pointer_cast(Call *c) {
  uint32_t space = c->type->address_space;
  require_signature(c, c->type->kind == TYPE_POINTER &&
                           (space == SPACE_FUNCTION || space == SPACE_GLOBAL || space == SPACE_WORKGROUP));
  Value *pointer = generic_argument(c);
  return build_operation(c, SpvOpGenericCastToPtrExplicit, c->type,
                         VALUES(pointer, const_literal(c->m, storage_class_of(space))));
}

Value *raise_pointer_cast(Raising *r, const Row *row) {
  if (r->type->kind != TYPE_POINTER || r->type->address_space != row->detail ||
      r->operands[0]->type->kind != TYPE_POINTER)
    return NULL;
  pass_pointer(r, r->operands[0], r->m->void_type, false, 0);
  return call_builtin(r, str_of(row->name), type_pointer(r->m, r->type->address_space));
}

Value *copy_in_constant_memory(Module *m, const Global *g) {
  Str name = value_name(&g->value);
  Global *copy = global_new(m, str_format(m->arena, "%.*s.copy", STR_ARG(name)), g->value_type, SPACE_CONSTANT);
  copy->linkage = LINKAGE_PRIVATE;
  copy->is_constant = true;
  copy->value.align_code = g->value.align_code;
  global_set_initializer(m, copy, global_initializer(g));
  return &copy->value;
}

static bool is_first_element(const Value *v) {
  for (uint32_t i = 1; v->op == OP_GEP && i < v->count; i++)
    if (!const_is_zero(operand(v, i))) return false;
  return v->op == OP_GEP;
}

// The constant string outside constant memory that the pointer is the start of, or NULL.
static const Global *misplaced_string(Module *m, Value *pointer) {
  if (pointer->type->kind != TYPE_POINTER || pointer->type->address_space == SPACE_CONSTANT) return NULL;
  const Value *origin = strip_pointer_casts(pointer);
  while (is_first_element(origin)) origin = strip_pointer_casts(operand(origin, 0));
  Str text;
  bool is_string = origin->op == OP_GLOBAL && as_global(origin)->is_constant &&
                   !as_global(origin)->externally_initialized && origin->count &&
                   const_as_text(m, operand(origin, 0), &text);
  return is_string ? as_global(origin) : NULL;
}

// Without an extension, a string must be in constant memory.
static Value *printable_pointer(Call *c, uint32_t index) {
  Module *m = c->m;
  const Global *string = misplaced_string(m, c->arguments[index]);
  if (string && !may_use(m->target, EXTENSION(EXT_relaxed_printf_string_address_space)))
    return build_pointer_as(&c->b, copy_in_constant_memory(m, string), m->i8);
  return pointer_argument(c, index, m->i8);
}

Value *lower_printf(Call *c) {
  require_signature(c, c->count >= 1 && c->type == c->m->i32);
  Value **values = ARENA_ARRAY(c->m->scratch, Value *, c->count);
  for (uint32_t i = 0; i < c->count; i++)
    values[i] = i == 0 || c->arguments[i]->type->kind == TYPE_POINTER ? printable_pointer(c, i) : c->arguments[i];
  return build_operation(c, OPERATION_EXTENDED | OpenCLstd_Printf, c->type, values, c->count);
}

// OpenCL C's printf takes its format and its other strings only from constant memory.
static Value *printable_operand(Raising *r, uint32_t index) {
  Module *m = r->m;
  const Global *string = m->options->builtin_dialect == DIALECT_SPIRV ? NULL : misplaced_string(m, r->operands[index]);
  return string ? build_pointer_as(&r->b, copy_in_constant_memory(m, string), m->i8) : r->operands[index];
}

Value *raise_printf(Raising *r, const Row *row) {
  if (r->operands[0]->type->kind != TYPE_POINTER) return NULL;
  for (uint32_t i = 1; i < r->count; i++)
    if (r->operands[i]->type->kind == TYPE_VOID) return NULL;
  Value *format = printable_operand(r, 0);
  pass_pointer(r, format, r->m->i8, false, 0);
  for (uint32_t i = 1; i < r->count; i++) pass(r, printable_operand(r, i), false);
  // Only OpenCL C's is variadic. The other has an overload for each list of arguments.
  r->is_variadic = r->m->options->builtin_dialect != DIALECT_SPIRV && format->type->address_space == SPACE_CONSTANT;
  return call_builtin(r, r->is_variadic ? str_of(row->name) : STR("__spirv_ocl_printf"), r->type);
}
