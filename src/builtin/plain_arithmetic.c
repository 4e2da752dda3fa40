// On the way back: finds the arithmetic that an OpenCL C library has no function for, and that has a plain form.
#include "builtin/family.h"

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

bool keeps_translator_name(const Raising *r) {
  const Options *options = r->m->options;
  uint32_t op = r->operation;
  return options->profile.keeps_spirv_arithmetic_calls && options->builtin_dialect == DIALECT_OPENCL_1_2 &&
         (op == SpvOpAtomicFAddEXT || op == SpvOpUMulExtended || op == SpvOpSMulExtended ||
          op == SpvOpBitwiseFunctionINTEL || is_integer_dot(op));
}

void define_as_plain_arithmetic(Module *m, Function *fn, uint32_t opcode, Type *type) {
  bool has_room = type->kind == TYPE_STRUCT; // for the result, as the first parameter
  Builder b = builder_at_end(m, block_append_new(m, fn));
  Operation o = {&b, opcode, type, fn->arguments + has_room, fn->type->member_count - has_room};
  Value *relaxed_atomic[] = {o.operands[0], NULL, const_i32(m, 0), o.operands[1]};
  Value *result = spirv_op_is_atomic(opcode)
                      ? build_plain_atomic(&(Operation){&b, opcode, type, relaxed_atomic, 4}, SCOPE_DEFAULT)
                      : build_plain_arithmetic(&o);
  if (has_room) build_store(&b, fn->arguments[0], result, 1);
  build(&b, OP_RET, m->void_type, &result, !has_room);
  AttrList *attrs = attrs_copy(m, fn->attrs, fn->attrs->parameter_count);
  attr_add(&attrs->function, ATTR_ALWAYS_INLINE);
  fn->attrs = attrs;
  fn->linkage = LINKAGE_INTERNAL;
}
