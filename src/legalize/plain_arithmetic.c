// Plain forms of SPIR-V's own arithmetic: dot products, bit fields, carries and tests of a float's class.
#include "legalize/expand.h"
#include "legalize/float_formula.h"
#include "legalize/plain.h"

// llvm.is.fpclass's masks.
enum { CLASSES_NORMAL = 0x108, CLASSES_FINITE = 0x1F8 };

Value *build_float_dot(Builder *b, Value *x, Value *y) {
  return x->type->kind == TYPE_VECTOR ? build_spirv(b, SpvOpDot, x->type->element, VALUES(x, y)) : fmul(b, x, y);
}

// The bytes of a word as four words. Shifts need no 8-bit type.
static Value *unpack_bytes(Builder *b, Value *word, bool is_signed) {
  Module *m = b->m;
  Type *words = type_vector(m, m->i32, 4);
  Value *to_top =
      const_aggregate(m, words, VALUES(const_i32(m, 24), const_i32(m, 16), const_i32(m, 8), const_i32(m, 0)));
  return build_binary_int(b, is_signed ? OP_ASHR : OP_LSHR, shl(b, build_splat(b, words, word), to_top), 24);
}

static Value *integer_dot(const Operation *o) {
  Builder *b = o->b;
  bool accumulates = o->code >= SpvOpSDotAccSat;
  uint32_t plain = accumulates ? o->code - SpvOpSDotAccSat + SpvOpSDot : o->code;
  Value *factors[2];
  for (uint32_t i = 0; i < 2; i++) {
    bool is_signed = plain == SpvOpSDot || (plain == SpvOpSUDot && i == 0);
    Value *factor = o->operands[i];
    if (factor->type->kind != TYPE_VECTOR) factor = unpack_bytes(b, factor, is_signed);
    factors[i] = build_int_resize(b, factor, type_shaped_like(b->m, o->type, factor->type), is_signed);
  }
  Value *sum = build_lane_reduction(b, OP_ADD, mul(b, factors[0], factors[1]));
  return accumulates ? call_binary(b, plain == SpvOpUDot ? INTRINSIC_UADD_SAT : INTRINSIC_SADD_SAT, sum, o->operands[2])
                     : sum;
}

// A count of 0 would shift by the whole width, so its result is chosen apart.
static Value *bit_field(const Operation *o) {
  Builder *b = o->b;
  Type *type = o->type, *element = type_scalar(type);
  Value *offset = build_splat(b, type, resize(b, o->operands[o->count - 2], element));
  Value *size = build_splat(b, type, resize(b, o->operands[o->count - 1], element));
  Value *rest = sub(b, const_int(b->m, type, element->bits), size), *is_empty = is_zero(b, size),
        *base = o->operands[0];
  if (o->code != SpvOpBitFieldInsert) {
    Value *at_top = shl(b, base, sub(b, rest, offset));
    Value *field = build_binary(b, o->code == SpvOpBitFieldSExtract ? OP_ASHR : OP_LSHR, at_top, rest);
    return build_select(b, is_empty, zero_like(b, base), field);
  }
  Value *mask = shl(b, lshr(b, const_signed(b->m, type, -1), rest), offset);
  Value *changes = bit_xor(b, base, shl(b, o->operands[1], offset));
  return build_select(b, is_empty, base, bit_xor(b, base, bit_and(b, changes, mask)));
}

static Value *with_carry(const Operation *o) {
  Builder *b = o->b;
  Type *type = o->operands[0]->type, *flagged = type_struct(b->m, (Type *[]){type, int_like(b->m, type, 1)}, 2, false);
  Intrinsic intrinsic = o->code == SpvOpIAddCarry ? INTRINSIC_UADD_OVERFLOW : INTRINSIC_USUB_OVERFLOW;
  Value *pair = build_intrinsic(b, intrinsic, flagged, o->operands, 2), *low = build_extract(b, pair, 0);
  return build_composite(b, o->type, VALUES(low, resize(b, build_extract(b, pair, 1), type)));
}

// Not every driver can multiply integers of 128 bits, but each has mul_hi.
static Value *extended_product(const Operation *o) {
  Builder *b = o->b;
  bool is_signed = o->code == SpvOpSMulExtended;
  Value *x = o->operands[0], *y = o->operands[1], *low = mul(b, x, y), *high = NULL;
  uint32_t bits = scalar_bits(x->type);
  // The way back has no target.
  if (b->m->target && (is_emulated_int(b->m, x->type) || b->m->options->avoids_extended_products)) {
    high = build_high_product(b, x, y, is_signed);
  } else if (bits == 64) {
    high = build_coded(b, is_signed ? IN_OPENCL(SMul_hi) : IN_OPENCL(UMul_hi), x->type, o->operands, 2);
  } else {
    Type *wide = int_like(b->m, x->type, 2 * bits);
    x = build_int_resize(b, x, wide, is_signed);
    high = resize(b, lshr_by(b, mul(b, x, build_int_resize(b, y, wide, is_signed)), bits), low->type);
  }
  return build_composite(b, o->type, VALUES(low, high));
}

// Bit N of the table is the result where the operands' bits spell N, with the first operand's lowest. Each operand in
// turn chooses between neighbouring entries, which halves the table.
static Value *bitwise_function(const Operation *o) {
  Builder *b = o->b;
  Value *entries[8];
  for (uint32_t i = 0; i < COUNT_OF(entries); i++) {
    Value *is_set = is_nonzero(b, build_binary_int(b, OP_AND, o->operands[3], 1U << i));
    entries[i] = build_splat(b, o->type, build_int_resize(b, is_set, type_scalar(o->type), true));
  }
  for (uint32_t i = 0, left = COUNT_OF(entries) / 2; left; i++, left /= 2)
    for (size_t j = 0; j < left; j++) {
      Value *changes = bit_xor(b, entries[2 * j], entries[2 * j + 1]);
      entries[j] = bit_xor(b, entries[2 * j], bit_and(b, changes, o->operands[i]));
    }
  return entries[0];
}

static Value *is_of_class(const Operation *o, uint32_t classes) {
  return build_intrinsic(o->b, INTRINSIC_IS_FPCLASS, o->type, VALUES(o->operands[0], const_i32(o->b->m, classes)));
}

Value *build_plain_arithmetic(const Operation *o) {
  Builder *b = o->b;
  Value *x = o->operands[0];
  switch (o->code) {
  case SpvOpIAddCarry:
  case SpvOpISubBorrow: return with_carry(o);
  case SpvOpUMulExtended:
  case SpvOpSMulExtended: return extended_product(o);
  case SpvOpBitCount: return resize(b, call_unary(b, INTRINSIC_CTPOP, x), o->type);
  case SpvOpBitReverse: return call_unary(b, INTRINSIC_BITREVERSE, x);
  case SpvOpBitFieldInsert:
  case SpvOpBitFieldSExtract:
  case SpvOpBitFieldUExtract: return bit_field(o);
  case SpvOpBitwiseFunctionINTEL: return bitwise_function(o);
  case SpvOpDot: return build_lane_reduction(b, OP_FADD, fmul(b, x, o->operands[1]));
  case SpvOpAny: return build_lane_reduction(b, OP_OR, x);
  case SpvOpAll: return build_lane_reduction(b, OP_AND, x);
  case SpvOpIsFinite: return is_of_class(o, CLASSES_FINITE);
  case SpvOpIsNormal: return is_of_class(o, CLASSES_NORMAL);
  case SpvOpSignBitSet: return is_negative(b, float_bits(b, x));
  case SpvOpOrdered: return build_compare(b, FCMP_ORD, x, o->operands[1]);
  case SpvOpUnordered: return build_compare(b, FCMP_UNO, x, o->operands[1]);
  default: return is_integer_dot(o->code) ? integer_dot(o) : NULL;
  }
}
