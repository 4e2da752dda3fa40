// Reads arithmetic, comparisons and conversions. Those on cooperative matrices, and conversions that round or saturate,
// have no LLVM instruction, and are left for the builtins.
#include "ir/intrinsic.h"
#include "reverse/reader.h"

typedef struct ArithmeticRow {
  uint8_t op;        // Op, or 0 for an opcode without a row
  uint8_t predicate; // of a comparison
} ArithmeticRow;

static const ArithmeticRow rows[] = {
    [SpvOpLogicalAnd] = {OP_AND},
    [SpvOpLogicalOr] = {OP_OR},
    [SpvOpLogicalEqual] = {OP_ICMP, ICMP_EQ},
    [SpvOpLogicalNotEqual] = {OP_ICMP, ICMP_NE},
    [SpvOpPtrEqual] = {OP_ICMP, ICMP_EQ},
    [SpvOpPtrNotEqual] = {OP_ICMP, ICMP_NE},
#define OPERATION(op, opcode) [opcode] = {op},
#define COMPARISON(op, predicate, opcode) [opcode] = {op, predicate},
#include "ir/spirv_opcode.def"
};

static inline Value *binary(SpirvReader *r, Op op, Value *left, Value *right) {
  return reader_append(r, op, left->type, VALUES(left, right));
}

static Value *compare(SpirvReader *r, Predicate predicate, Value *left, Value *right) {
  Type *type = type_shaped_like(r->m, r->m->i1, left->type);
  Value *inst = reader_append(r, predicate < ICMP_EQ ? OP_FCMP : OP_ICMP, type, VALUES(left, right));
  inst->predicate = (uint8_t)predicate;
  return inst;
}

static Value *cast(SpirvReader *r, Op op, Value *value, Type *type) { return reader_append(r, op, type, &value, 1); }

// SPIR-V has one opcode for widening and for narrowing, where LLVM has two operations.
static Value *resize(SpirvReader *r, Op widening, Value *value, Type *type) {
  if (value->type == type) return value;
  uint32_t from = type_scalar(value->type)->bits, to = type_scalar(type)->bits;
  if (widening != OP_FPEXT) return cast(r, from < to ? widening : OP_TRUNC, value, type);
  if (from == to) value = cast(r, OP_FPEXT, value, type_shaped_like(r->m, r->m->f32, type)); // half and bfloat
  return cast(r, from < to ? OP_FPEXT : OP_FPTRUNC, value, type);
}

// Whether the conversion needs a builtin call. Rounding to the nearest bfloat does not: OpenCL C has no such builtin,
// and fptrunc does just that.
static bool rounds_or_saturates(const SpirvReader *r, uint32_t id, const Type *type) {
  const uint32_t *rounding = reader_decoration(r, id, SpvDecorationFPRoundingMode);
  if (rounding && *rounding == SpvFPRoundingModeRTE && (type->traits & TRAIT_BFLOAT)) return false;
  return rounding || reader_decoration(r, id, SpvDecorationSaturatedConversion);
}

// Whether the conversion is to be a call of convert_T though LLVM has a cast for it.
static bool converts_by_call(const SpirvReader *r, Op op, Type *from, Type *to) {
  const Module *m = r->m;
  const uint32_t foreign = TRAIT_BOOL | TRAIT_ODD_INT | TRAIT_ODD_VECTOR | TRAIT_BFLOAT | TRAIT_POINTER;
  if (!m->options->profile.converts_by_calls || m->options->builtin_dialect == DIALECT_SPIRV) return false;
  if (r->b.block->function == r->workbench) return false; // a constant must fold
  bool is_wanted = to->kind == TYPE_VECTOR || (op == OP_SEXT && to->bits < from->bits);
  return is_wanted && from != to && type_lanes(from) == type_lanes(to) && !((from->traits | to->traits) & foreign);
}

static Value *read_row(SpirvReader *r, const uint32_t *inst, ArithmeticRow row) {
  Type *type = reader_type(r, inst[1]);
  Value *first = reader_value(r, inst[3]);
  if (type->kind == TYPE_TARGET || first->type->kind == TYPE_TARGET) return NULL;
  Op op = (Op)row.op;
  if (op_in(op, OPS_COMPARISON)) return compare(r, (Predicate)row.predicate, first, reader_value(r, inst[4]));
  if (op_in(op, OPS_SHIFT)) return binary(r, op, first, resize(r, OP_ZEXT, reader_value(r, inst[4]), first->type));
  if (op_in(op, OPS_BINARY)) return binary(r, op, first, reader_value(r, inst[4]));
  if (rounds_or_saturates(r, inst[2], type) || converts_by_call(r, op, first->type, type)) return NULL;
  return op_in(op, OPS_INT_RESIZE) || op == OP_FPEXT ? resize(r, op, first, type) : cast(r, op, first, type);
}

// The first operand, which must be made of that kind of number; NULL if it is a cooperative matrix.
static Value *numeric_operand(SpirvReader *r, const uint32_t *inst, TypeKind kind) {
  Value *value = reader_value(r, inst[3]);
  if (value->type->kind == TYPE_TARGET) return NULL;
  if (type_scalar(value->type)->kind != kind) reader_fail(r, "has an operand of the wrong type");
  return value;
}

// A remainder has the dividend's sign, and a modulus the divisor's. Where they differ, the divisor is added.
static Value *signed_modulus(SpirvReader *r, Value *dividend, Value *divisor) {
  Value *zero = const_zero(r->m, dividend->type), *remainder = binary(r, OP_SREM, dividend, divisor);
  Value *signs_differ = compare(r, ICMP_SLT, binary(r, OP_XOR, dividend, divisor), zero);
  Value *needs_divisor = binary(r, OP_AND, signs_differ, compare(r, ICMP_NE, remainder, zero));
  Value *sum = binary(r, OP_ADD, remainder, divisor);
  return build(&r->b, OP_SELECT, sum->type, VALUES(needs_divisor, sum, remainder));
}

static Value *float_modulus(SpirvReader *r, Value *dividend, Value *divisor) {
  if (divisor->type != dividend->type) reader_fail(r, "has an operand of the wrong type");
  Value *remainder = binary(r, OP_FREM, dividend, divisor);
  Value *with_sign = build_intrinsic(&r->b, INTRINSIC_COPYSIGN, dividend->type, VALUES(remainder, divisor));
  Value *sum = binary(r, OP_FADD, remainder, divisor), *needs_divisor = compare(r, FCMP_ONE, remainder, with_sign);
  return build(&r->b, OP_SELECT, sum->type, VALUES(needs_divisor, sum, with_sign));
}

static Value *read_select(SpirvReader *r, const uint32_t *inst) {
  Value *condition = reader_value(r, inst[3]), *if_true = reader_value(r, inst[4]),
        *if_false = reader_value(r, inst[5]);
  return reader_append(r, OP_SELECT, if_true->type, VALUES(condition, if_true, if_false));
}

Value *read_arithmetic(SpirvReader *r, const uint32_t *inst) {
  SpvOp opcode = spirv_opcode(inst);
  if (opcode < COUNT_OF(rows) && rows[opcode].op) return read_row(r, inst, rows[opcode]);
  Value *first;
  switch (opcode) {
  case SpvOpSelect: return read_select(r, inst);
  case SpvOpFNegate:
    first = numeric_operand(r, inst, TYPE_FLOAT);
    return first ? build(&r->b, OP_FNEG, first->type, &first, 1) : NULL;
  case SpvOpSNegate:
    first = numeric_operand(r, inst, TYPE_INT);
    return first ? binary(r, OP_SUB, const_zero(r->m, first->type), first) : NULL;
  case SpvOpNot:
  case SpvOpLogicalNot:
    first = numeric_operand(r, inst, TYPE_INT);
    return first ? binary(r, OP_XOR, first, const_signed(r->m, first->type, -1)) : NULL;
  case SpvOpSMod:
    first = numeric_operand(r, inst, TYPE_INT);
    return first ? signed_modulus(r, first, reader_value(r, inst[4])) : NULL;
  case SpvOpFMod:
    first = numeric_operand(r, inst, TYPE_FLOAT);
    return first ? float_modulus(r, first, reader_value(r, inst[4])) : NULL;
  default: return NULL;
  }
}
