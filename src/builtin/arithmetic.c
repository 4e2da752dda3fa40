// OpenCL C's dot products, any and all.
#include "builtin/family.h"

#include "ir/intrinsic.h"

static Value *lower_float_dot(Call *c) {
  require_signature(c, c->count == 2 && c->type == type_scalar(c->arguments[0]->type) &&
                           c->builtin->row->operations[NUMBER_FLOAT]);
  if (c->arguments[0]->type->kind == TYPE_VECTOR) return become_operation(c, SpvOpDot);
  return build_binary(&c->b, OP_FMUL, c->arguments[0], c->arguments[1]);
}

// Where the target would need a newer version for the instruction, its plain form does as well.
Value *build_integer_dot(Call *c, uint32_t opcode, Value *const *values, uint32_t count) {
  if (may_use(c->m->target, as_shortcut(CAPABILITY(DotProduct))))
    return build_operation(c, opcode, c->type, values, count);
  return build_plain_arithmetic(&(Operation){&c->b, opcode, c->type, values, count});
}

static bool is_narrow_vector(const Module *m, const Type *type) {
  return type->kind == TYPE_VECTOR && (type->element == m->i8 || type->element == m->i16);
}

// The name and the signs of the arguments choose the instruction. The rows' own operations are for the way back.
Value *lower_dot(Call *c) {
  Module *m = c->m;
  require_signature(c, c->count >= 2 && c->arguments[0]->type == c->arguments[1]->type);
  Type *type = c->arguments[0]->type;
  if (type_scalar(type)->kind == TYPE_FLOAT) return lower_float_dot(c);

  Str name = c->builtin->stem;
  bool accumulates = str_contains(name, "_acc_sat"), is_packed = str_contains(name, "packed_");
  require_signature(c, c->type == m->i32 && c->count == 2U + accumulates &&
                           (!accumulates || c->arguments[2]->type == c->type));
  require_signature(c, is_packed ? type == m->i32 : is_narrow_vector(m, type));
  bool is_unsigned[2] = {is_packed ? str_contains(name, "packed_u") : argument_is_unsigned(c, 0),
                         is_packed ? str_contains(name, "u_") : argument_is_unsigned(c, 1)};

  uint32_t opcode = is_unsigned[0] != is_unsigned[1] ? SpvOpSUDot : is_unsigned[0] ? SpvOpUDot : SpvOpSDot;
  bool swaps = is_unsigned[0] && !is_unsigned[1];
  Value *values[4] = {c->arguments[swaps], c->arguments[!swaps]};
  uint32_t count = 2;
  if (accumulates) values[count++] = c->arguments[2];
  if (is_packed) values[count++] = const_literal(m, SpvPackedVectorFormatPackedVectorFormat4x8Bit);
  return build_integer_dot(c, accumulates ? opcode - SpvOpSDot + SpvOpSDotAccSat : opcode, values, count);
}

// The sum wraps, and SPIR-V only has an instruction for one that saturates.
Value *lower_dot_and_add(Call *c) {
  require_signature(c, c->count == 3 && c->type == c->m->i32 && c->arguments[2]->type == c->type);
  Type *type = c->arguments[0]->type;
  require_signature(c, c->arguments[1]->type == type && is_narrow_vector(c->m, type) &&
                           argument_is_unsigned(c, 0) == argument_is_unsigned(c, 1));
  Value *product = build_integer_dot(c, argument_is_unsigned(c, 0) ? SpvOpUDot : SpvOpSDot, c->arguments, 2);
  return add(&c->b, product, c->arguments[2]);
}

Value *raise_dot(Raising *r, const Row *row) {
  r->is_pure = true;
  return raise_pattern(r, row);
}

Value *raise_fused_multiply_add(Raising *r) {
  if (r->operation != SpvOpFmaKHR || type_scalar(r->type)->kind != TYPE_FLOAT) return NULL;
  for (uint32_t i = 0; i < r->count; i++)
    if (r->operands[i]->type != r->type) return NULL;
  return build_intrinsic(&r->b, INTRINSIC_FMA, r->type, r->operands, r->count);
}

// These test the top bit of each lane.
Value *lower_any_all(Call *c) {
  require_signature(c,
                    c->count == 1 && c->type->kind == TYPE_INT && type_scalar(c->arguments[0]->type)->kind == TYPE_INT);
  Value *tests = build_compare_int(&c->b, ICMP_SLT, c->arguments[0], 0);
  if (tests->type->kind == TYPE_VECTOR) tests = build_operation(c, row_operation(c->builtin->row), c->m->i1, &tests, 1);
  return build_truth_value(&c->b, tests, c->type);
}

Value *raise_any_all(Raising *r, const Row *row) {
  Value *tests = r->operands[0];
  if (r->type != r->m->i1 || type_scalar(tests->type)->kind != TYPE_INT) return NULL;
  // LLVM's back end passes on the integers that OpenCL C's function was given.
  if (type_scalar(tests->type) == r->m->i1)
    tests = build_int_resize(&r->b, tests, type_shaped_like(r->m, r->m->i8, tests->type), true);
  pass(r, tests, false);
  r->is_pure = true;
  return build_compare_int(&r->b, ICMP_NE, call_builtin(r, str_of(row->name), r->m->i32), 0);
}
