// The builtins that ask about a generic pointer, and printf.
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
  if (r->type->kind != TYPE_POINTER || r->type->address_space != (uint32_t)(row->pattern[0] - '0') ||
      r->operands[0]->type->kind != TYPE_POINTER)
    return NULL;
  pass_pointer(r, r->operands[0], r->m->void_type, false, 0);
  return call_builtin(r, str_of(row->name), type_pointer(r->m, r->type->address_space));
}

Value *lower_printf(Call *c) {
  require_signature(c, c->count >= 1 && c->type == c->m->i32);
  Value **values = ARENA_ARRAY(c->m->scratch, Value *, c->count);
  for (uint32_t i = 0; i < c->count; i++) {
    bool is_pointer = i == 0 || c->arguments[i]->type->kind == TYPE_POINTER;
    values[i] = is_pointer ? pointer_argument(c, i, c->m->i8) : c->arguments[i];
  }
  return build_operation(c, OPERATION_EXTENDED | OpenCLstd_Printf, c->type, values, c->count);
}

// OpenCL C's printf takes only a constant format.
Value *raise_printf(Raising *r, const Row *row) {
  const Type *format = r->operands[0]->type;
  if (format->kind != TYPE_POINTER) return NULL;
  pass_pointer(r, r->operands[0], r->m->i8, false, 0);
  for (uint32_t i = 1; i < r->count; i++) VEC_PUSH(r->m->scratch, &r->arguments, r->operands[i]);
  bool is_opencl = r->m->options->builtin_dialect != DIALECT_SPIRV && format->address_space == SPACE_CONSTANT;
  VEC_PUSH(r->m->scratch, &r->parameters, c_scalar(C_ELLIPSIS));
  r->is_variadic = true;
  return call_builtin(r, is_opencl ? str_of(row->name) : STR("__spirv_ocl_printf"), r->type);
}
