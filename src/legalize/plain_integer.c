// Plain forms of the instructions on integers that LLVM has too. They serve for a type that the target lacks.
//
//   %n = OpSNegate i64 %x  ->  %n = sub i64 0, %x
#include "legalize/plain.h"

static const uint8_t binary_ops[][2] = {
    {SpvOpIAdd, OP_ADD},
    {SpvOpISub, OP_SUB},
    {SpvOpIMul, OP_MUL},
    {SpvOpUDiv, OP_UDIV},
    {SpvOpSDiv, OP_SDIV},
    {SpvOpUMod, OP_UREM},
    {SpvOpSRem, OP_SREM},
    {SpvOpShiftRightLogical, OP_LSHR},
    {SpvOpShiftRightArithmetic, OP_ASHR},
    {SpvOpShiftLeftLogical, OP_SHL},
    {SpvOpBitwiseOr, OP_OR},
    {SpvOpBitwiseXor, OP_XOR},
    {SpvOpBitwiseAnd, OP_AND},
};

// In the order of the opcodes, from OpIEqual.
static const uint8_t predicates[] = {ICMP_EQ,  ICMP_NE,  ICMP_UGT, ICMP_SGT, ICMP_UGE,
                                     ICMP_SGE, ICMP_ULT, ICMP_SLT, ICMP_ULE, ICMP_SLE};

// The remainder with the divisor's sign.
static Value *signed_modulus(Builder *b, Value *x, Value *y) {
  Value *remainder = build_binary(b, OP_SREM, x, y), *signs_differ = is_negative(b, bit_xor(b, remainder, y));
  Value *steps = bit_and(b, signs_differ, is_nonzero(b, remainder));
  return build_select(b, steps, add(b, remainder, y), remainder);
}

Value *build_plain_integer(const Operation *o) {
  Builder *b = o->b;
  Value *x = o->operands[0], *y = o->operands[o->count > 1];
  for (size_t i = 0; i < COUNT_OF(binary_ops); i++)
    if (binary_ops[i][0] == o->code) return build_binary(b, (Op)binary_ops[i][1], x, resize(b, y, x->type));
  if (o->code >= SpvOpIEqual && o->code <= SpvOpSLessThanEqual)
    return build_compare(b, (Predicate)predicates[o->code - SpvOpIEqual], x, y);
  switch (o->code) {
  case SpvOpSNegate: return negate(b, x);
  case SpvOpNot: return build_not(b, x);
  case SpvOpSMod: return signed_modulus(b, x, y);
  case SpvOpCopyObject:
  case SpvOpExpectKHR: return x;
  case SpvOpSelect: return build_select(b, x, y, o->operands[2]);
  case SpvOpVectorExtractDynamic:
  case SpvOpVectorInsertDynamic:
    if (x->type->kind != TYPE_VECTOR) return NULL;
    return build(b, o->count == 2 ? OP_EXTRACT_ELEMENT : OP_INSERT_ELEMENT, o->type, o->operands, o->count);
  case SpvOpConvertPtrToU: return build_cast(b, OP_PTRTOINT, x, o->type);
  case SpvOpConvertUToPtr: return build_cast(b, OP_INTTOPTR, x, o->type);
  default: return NULL;
  }
}
