// Dot products, bit fields, any and all. Where the target lacks the instruction, ordinary arithmetic stands in.
#include "builtin/family.h"

#include "ir/intrinsic.h"

static Value *lower_float_dot(Call *c) {
  require_signature(c, c->count == 2 && c->type == type_scalar(c->arguments[0]->type) &&
                           c->builtin->row->operations[NUMBER_FLOAT]);
  if (c->arguments[0]->type->kind == TYPE_VECTOR) return become_operation(c, SpvOpDot);
  return build_binary(&c->b, OP_FMUL, c->arguments[0], c->arguments[1]);
}

Value *build_lane_reduction(Builder *b, Op op, Value *vector) {
  Value *result = build_extract(b, vector, 0);
  for (uint32_t lane = 1; lane < vector->type->length; lane++)
    result = build_binary(b, op, result, build_extract(b, vector, lane));
  return result;
}

Value *build_integer_dot(Builder *b, Type *type, Value *const *factors, const bool *is_unsigned) {
  Value *wide[2];
  for (uint32_t i = 0; i < 2; i++) {
    Value *factor = factors[i];
    if (factor->type->kind != TYPE_VECTOR) factor = build_cast(b, OP_BITCAST, factor, type_vector(b->m, b->m->i8, 4));
    wide[i] = build_int_resize(b, factor, type_shaped_like(b->m, type, factor->type), !is_unsigned[i]);
  }
  return build_lane_reduction(b, OP_ADD, build_binary(b, OP_MUL, wide[0], wide[1]));
}

static Value *expand_integer_dot(Call *c, const bool *is_unsigned) {
  Value *sum = build_integer_dot(&c->b, c->type, c->arguments, is_unsigned);
  if (c->count == 2) return sum;
  uint32_t add = is_unsigned[0] && is_unsigned[1] ? OpenCLstd_UAdd_sat : OpenCLstd_SAdd_sat;
  return build_operation(c, OPERATION_EXTENDED | add, c->type, VALUES(sum, c->arguments[2]));
}

Value *lower_dot(Call *c) {
  Module *m = c->m;
  require_signature(c, c->count >= 2 && c->arguments[0]->type == c->arguments[1]->type);
  Type *type = c->arguments[0]->type;
  if (type_scalar(type)->kind == TYPE_FLOAT) return lower_float_dot(c);

  Str name = c->builtin->stem;
  bool accumulates = str_contains(name, "_acc_sat"), is_packed = str_contains(name, "packed_");
  require_signature(c, c->type == m->i32 && c->count == 2U + accumulates &&
                           (!accumulates || c->arguments[2]->type == c->type));
  require_signature(c, is_packed ? type == m->i32
                                 : type->kind == TYPE_VECTOR && (type->element == m->i8 || type->element == m->i16));
  bool is_unsigned[2] = {is_packed ? str_contains(name, "packed_u") : argument_is_unsigned(c, 0),
                         is_packed ? str_contains(name, "u_") : argument_is_unsigned(c, 1)};
  if (!may_use(m->target, as_shortcut(CAPABILITY(DotProduct)))) return expand_integer_dot(c, is_unsigned);

  uint32_t opcode = is_unsigned[0] != is_unsigned[1] ? SpvOpSUDot : is_unsigned[0] ? SpvOpUDot : SpvOpSDot;
  bool swaps = is_unsigned[0] && !is_unsigned[1];
  Value *values[4] = {c->arguments[swaps], c->arguments[!swaps]};
  uint32_t count = 2;
  if (accumulates) values[count++] = c->arguments[2];
  if (is_packed) values[count++] = const_literal(m, SpvPackedVectorFormatPackedVectorFormat4x8Bit);
  return build_operation(c, accumulates ? opcode - SpvOpSDot + SpvOpSDotAccSat : opcode, c->type, values, count);
}

Value *raise_dot(Raising *r, const Row *row) {
  r->is_pure = true;
  return raise_pattern(r, row);
}

// A count of 0 would shift by the whole width, so its result is chosen apart.
Value *build_bit_field(Builder *b, uint32_t opcode, Value *const *values, uint32_t count) {
  Type *type = values[0]->type, *element = type_scalar(type);
  Value *offset = build_splat(b, type, build_int_resize(b, values[count - 2], element, false));
  Value *size = build_splat(b, type, build_int_resize(b, values[count - 1], element, false));
  Value *rest = build_binary(b, OP_SUB, const_int(b->m, type, element->bits), size);
  Value *is_empty = build_compare_int(b, ICMP_EQ, size, 0), *base = values[0];
  if (opcode != SpvOpBitFieldInsert) {
    Value *at_top = build_binary(b, OP_SHL, base, build_binary(b, OP_SUB, rest, offset));
    Value *field = build_binary(b, opcode == SpvOpBitFieldSExtract ? OP_ASHR : OP_LSHR, at_top, rest);
    return build_select(b, is_empty, const_zero(b->m, type), field);
  }
  Value *mask = build_binary(b, OP_SHL, build_binary(b, OP_LSHR, const_signed(b->m, type, -1), rest), offset);
  Value *changes = build_binary(b, OP_XOR, base, build_binary(b, OP_SHL, values[1], offset));
  return build_select(b, is_empty, base, build_binary(b, OP_XOR, base, build_binary(b, OP_AND, changes, mask)));
}

Value *lower_bit_field(Call *c) {
  if (may_use(c->m->target, CAPABILITY(BitInstructions))) return lower_pattern(c);
  Pattern pattern = row_pattern(c->builtin->row);
  Value *values[MAX_PATTERN_OPERANDS];
  require_signature(c, type_scalar(c->type)->kind == TYPE_INT &&
                           lower_pattern_operands(c, &pattern, c->type, values) == c->count);
  uint32_t opcode = row_operation(c->builtin->row);
  return opcode == SpvOpBitReverse ? build_intrinsic(&c->b, INTRINSIC_BITREVERSE, c->type, values, 1)
                                   : build_bit_field(&c->b, opcode, values, pattern.count);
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
