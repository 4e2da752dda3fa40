// On the way back: the arithmetic that an OpenCL C library has no function for, as ordinary IR.
#include "builtin/family.h"

#include "ir/intrinsic.h"

enum { LONGEST_FLOAT_DOT = 4 };

static bool is_made_of(const Value *v, TypeKind kind) { return type_scalar(v->type)->kind == kind; }

static bool operands_have_type(const Raising *r, uint32_t count, const Type *type) {
  for (uint32_t i = 0; i < count; i++)
    if (r->operands[i]->type != type) return false;
  return true;
}

static bool is_pair_of(const Type *pair, const Type *member) {
  return pair->kind == TYPE_STRUCT && pair->member_count == 2 && pair->members[0] == member &&
         pair->members[1] == member;
}

static bool accumulates(uint32_t opcode) { return opcode >= SpvOpSDotAccSat; }

// cl_khr_integer_dot_product has only four bytes, packed or not, with a result of 32 bits.
static bool integer_dot_lacks_function(const Raising *r) {
  Module *m = r->m;
  Type *type = r->operands[0]->type;
  bool is_packed = type == m->i32, has_bytes = is_packed || type == type_vector(m, m->i8, 4);
  bool is_valid = (is_packed || type->kind == TYPE_VECTOR) && is_made_of(r->operands[0], TYPE_INT) &&
                  operands_have_type(r, 2, type) && r->type->kind == TYPE_INT &&
                  (!accumulates(r->operation) || r->operands[2]->type == r->type);
  return is_valid && !(has_bytes && r->type == m->i32);
}

bool is_plain_arithmetic(const Raising *r) {
  if (!r->count) return false;
  Value *first = r->operands[0];
  bool has_integers = is_made_of(first, TYPE_INT);
  switch (r->operation) {
  case SpvOpIAddCarry:
  case SpvOpISubBorrow:
  case SpvOpUMulExtended:
  case SpvOpSMulExtended:
    return has_integers && operands_have_type(r, 2, first->type) && is_pair_of(r->type, first->type);
  case SpvOpBitCount:
    return has_integers && type_scalar(r->type)->kind == TYPE_INT && type_lanes(r->type) == type_lanes(first->type) &&
           (r->type != first->type || (r->type->traits & TRAIT_ODD_INT));
  case SpvOpBitReverse: return has_integers && r->type == first->type;
  case SpvOpBitFieldInsert:
  case SpvOpBitFieldSExtract:
  case SpvOpBitFieldUExtract:
    return has_integers && operands_have_type(r, r->count - 2, r->type) &&
           r->operands[r->count - 2]->type->kind == TYPE_INT && r->operands[r->count - 1]->type->kind == TYPE_INT;
  case SpvOpBitwiseFunctionINTEL:
    return has_integers && operands_have_type(r, 3, r->type) && r->operands[3]->type == r->m->i32;
  case SpvOpDot:
    return first->type->kind == TYPE_VECTOR && is_made_of(first, TYPE_FLOAT) && operands_have_type(r, 2, first->type) &&
           r->type == first->type->element && (first->type->length == 1 || first->type->length > LONGEST_FLOAT_DOT);
  default: return is_integer_dot(r->operation) && integer_dot_lacks_function(r);
  }
}

static Value *with_carry(Raising *r) {
  Module *m = r->m;
  Type *type = r->operands[0]->type;
  Type *flagged = type_struct(m, (Type *[]){type, type_shaped_like(m, m->i1, type)}, 2, false);
  Intrinsic intrinsic = r->operation == SpvOpIAddCarry ? INTRINSIC_UADD_OVERFLOW : INTRINSIC_USUB_OVERFLOW;
  Value *pair = build_intrinsic(&r->b, intrinsic, flagged, r->operands, 2);
  Value *low = build_extract(&r->b, pair, 0);
  Value *carry = build_int_resize(&r->b, build_extract(&r->b, pair, 1), type, false);
  return build_composite(&r->b, r->type, VALUES(low, carry));
}

// Not every driver can multiply integers of 128 bits, but each has mul_hi.
static Value *high_half_of_product(Raising *r, bool is_signed) {
  Builder *b = &r->b;
  Type *type = r->operands[0]->type;
  uint32_t bits = type_scalar(type)->bits;
  if (bits == 64 && !(type->traits & TRAIT_ODD_VECTOR)) {
    pass(r, r->operands[0], !is_signed);
    pass(r, r->operands[1], !is_signed);
    r->is_pure = true;
    return call_builtin(r, STR("mul_hi"), type);
  }
  Type *wide = type_shaped_like(r->m, type_int(r->m, 2 * bits), type);
  Value *left = build_int_resize(b, r->operands[0], wide, is_signed);
  Value *product = build_binary(b, OP_MUL, left, build_int_resize(b, r->operands[1], wide, is_signed));
  return build_int_resize(b, build_binary_int(b, OP_LSHR, product, bits), type, false);
}

static Value *extended_product(Raising *r) {
  Value *low = build_binary(&r->b, OP_MUL, r->operands[0], r->operands[1]);
  Value *high = high_half_of_product(r, r->operation == SpvOpSMulExtended);
  return build_composite(&r->b, r->type, VALUES(low, high));
}

// Bit N of the table is the result where the operands' bits spell N, with the first operand's lowest. Each operand in
// turn chooses between neighbouring entries, which halves the table.
static Value *bitwise_function(Raising *r) {
  Builder *b = &r->b;
  Value *entries[8];
  for (uint32_t i = 0; i < COUNT_OF(entries); i++) {
    Value *is_set = build_compare_int(b, ICMP_NE, build_binary_int(b, OP_AND, r->operands[3], 1U << i), 0);
    entries[i] = build_splat(b, r->type, build_int_resize(b, is_set, type_scalar(r->type), true));
  }
  for (uint32_t i = 0, left = COUNT_OF(entries) / 2; left; i++, left /= 2)
    for (size_t j = 0; j < left; j++) {
      Value *changes = build_binary(b, OP_XOR, entries[2 * j], entries[2 * j + 1]);
      entries[j] = build_binary(b, OP_XOR, entries[2 * j], build_binary(b, OP_AND, changes, r->operands[i]));
    }
  return entries[0];
}

static Value *integer_dot(Raising *r) {
  uint32_t plain = accumulates(r->operation) ? r->operation - SpvOpSDotAccSat + SpvOpSDot : r->operation;
  const bool is_unsigned[2] = {plain == SpvOpUDot, plain != SpvOpSDot};
  Value *sum = build_integer_dot(&r->b, r->type, r->operands, is_unsigned);
  if (!accumulates(r->operation)) return sum;
  Intrinsic add = plain == SpvOpUDot ? INTRINSIC_UADD_SAT : INTRINSIC_SADD_SAT;
  return build_intrinsic(&r->b, add, r->type, VALUES(sum, r->operands[2]));
}

Value *build_plain_arithmetic(Raising *r) {
  Builder *b = &r->b;
  Value *first = r->operands[0];
  switch (r->operation) {
  case SpvOpIAddCarry:
  case SpvOpISubBorrow: return with_carry(r);
  case SpvOpUMulExtended:
  case SpvOpSMulExtended: return extended_product(r);
  case SpvOpBitCount:
    return build_int_resize(b, build_intrinsic(b, INTRINSIC_CTPOP, first->type, &first, 1), r->type, false);
  case SpvOpBitReverse: return build_intrinsic(b, INTRINSIC_BITREVERSE, r->type, &first, 1);
  case SpvOpBitFieldInsert:
  case SpvOpBitFieldSExtract:
  case SpvOpBitFieldUExtract: return build_bit_field(b, r->operation, r->operands, r->count);
  case SpvOpBitwiseFunctionINTEL: return bitwise_function(r);
  case SpvOpDot: return build_lane_reduction(b, OP_FADD, build_binary(b, OP_FMUL, first, r->operands[1]));
  default: return integer_dot(r);
  }
}

bool keeps_translator_name(const Raising *r) {
  const Options *options = r->m->options;
  uint32_t op = r->operation;
  return options->profile.keeps_spirv_arithmetic_calls && options->builtin_dialect == DIALECT_OPENCL_1_2 &&
         (op == SpvOpUMulExtended || op == SpvOpSMulExtended || op == SpvOpBitwiseFunctionINTEL || is_integer_dot(op));
}

void define_as_plain_arithmetic(Module *m, Function *fn, uint32_t opcode, Type *type) {
  bool has_room = type->kind == TYPE_STRUCT; // for the result, as the first parameter
  Raising r = {m,
               builder_at_end(m, block_append_new(m, fn)),
               .operation = opcode,
               .operands = fn->arguments + has_room,
               .count = fn->type->member_count - has_room,
               .type = type};
  Value *result = build_plain_arithmetic(&r);
  if (has_room) build_store(&r.b, fn->arguments[0], result, 1);
  build(&r.b, OP_RET, m->void_type, &result, !has_room);
  AttrList *attrs = attrs_copy(m, fn->attrs, fn->attrs->parameter_count);
  attr_add(&attrs->function, ATTR_ALWAYS_INLINE);
  fn->attrs = attrs;
  fn->linkage = LINKAGE_INTERNAL;
}
