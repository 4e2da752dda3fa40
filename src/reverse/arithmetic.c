// Reads arithmetic, comparisons and conversions. Those on cooperative matrices, and conversions that round or saturate,
// have no LLVM instruction, and are left for the builtins.
#include "ir/intrinsic.h"
#include "reverse/reader.h"

typedef enum ArithmeticForm { FORM_NONE, FORM_BINARY, FORM_SHIFT, FORM_COMPARE, FORM_CAST, FORM_RESIZE } ArithmeticForm;

typedef struct ArithmeticRow {
  uint8_t form; // ArithmeticForm
  uint8_t op;   // Op, or a comparison's Predicate
} ArithmeticRow;

static const ArithmeticRow rows[] = {
    [SpvOpIAdd] = {FORM_BINARY, OP_ADD},
    [SpvOpISub] = {FORM_BINARY, OP_SUB},
    [SpvOpIMul] = {FORM_BINARY, OP_MUL},
    [SpvOpUDiv] = {FORM_BINARY, OP_UDIV},
    [SpvOpSDiv] = {FORM_BINARY, OP_SDIV},
    [SpvOpUMod] = {FORM_BINARY, OP_UREM},
    [SpvOpSRem] = {FORM_BINARY, OP_SREM},
    [SpvOpFAdd] = {FORM_BINARY, OP_FADD},
    [SpvOpFSub] = {FORM_BINARY, OP_FSUB},
    [SpvOpFMul] = {FORM_BINARY, OP_FMUL},
    [SpvOpFDiv] = {FORM_BINARY, OP_FDIV},
    [SpvOpFRem] = {FORM_BINARY, OP_FREM},
    [SpvOpBitwiseAnd] = {FORM_BINARY, OP_AND},
    [SpvOpBitwiseOr] = {FORM_BINARY, OP_OR},
    [SpvOpBitwiseXor] = {FORM_BINARY, OP_XOR},
    [SpvOpLogicalAnd] = {FORM_BINARY, OP_AND},
    [SpvOpLogicalOr] = {FORM_BINARY, OP_OR},
    [SpvOpShiftLeftLogical] = {FORM_SHIFT, OP_SHL},
    [SpvOpShiftRightLogical] = {FORM_SHIFT, OP_LSHR},
    [SpvOpShiftRightArithmetic] = {FORM_SHIFT, OP_ASHR},
    [SpvOpLogicalEqual] = {FORM_COMPARE, ICMP_EQ},
    [SpvOpLogicalNotEqual] = {FORM_COMPARE, ICMP_NE},
    [SpvOpIEqual] = {FORM_COMPARE, ICMP_EQ},
    [SpvOpINotEqual] = {FORM_COMPARE, ICMP_NE},
    [SpvOpPtrEqual] = {FORM_COMPARE, ICMP_EQ},
    [SpvOpPtrNotEqual] = {FORM_COMPARE, ICMP_NE},
    [SpvOpUGreaterThan] = {FORM_COMPARE, ICMP_UGT},
    [SpvOpUGreaterThanEqual] = {FORM_COMPARE, ICMP_UGE},
    [SpvOpULessThan] = {FORM_COMPARE, ICMP_ULT},
    [SpvOpULessThanEqual] = {FORM_COMPARE, ICMP_ULE},
    [SpvOpSGreaterThan] = {FORM_COMPARE, ICMP_SGT},
    [SpvOpSGreaterThanEqual] = {FORM_COMPARE, ICMP_SGE},
    [SpvOpSLessThan] = {FORM_COMPARE, ICMP_SLT},
    [SpvOpSLessThanEqual] = {FORM_COMPARE, ICMP_SLE},
    [SpvOpFOrdEqual] = {FORM_COMPARE, FCMP_OEQ},
    [SpvOpFOrdNotEqual] = {FORM_COMPARE, FCMP_ONE},
    [SpvOpFOrdLessThan] = {FORM_COMPARE, FCMP_OLT},
    [SpvOpFOrdLessThanEqual] = {FORM_COMPARE, FCMP_OLE},
    [SpvOpFOrdGreaterThan] = {FORM_COMPARE, FCMP_OGT},
    [SpvOpFOrdGreaterThanEqual] = {FORM_COMPARE, FCMP_OGE},
    [SpvOpFUnordEqual] = {FORM_COMPARE, FCMP_UEQ},
    [SpvOpFUnordNotEqual] = {FORM_COMPARE, FCMP_UNE},
    [SpvOpFUnordLessThan] = {FORM_COMPARE, FCMP_ULT},
    [SpvOpFUnordLessThanEqual] = {FORM_COMPARE, FCMP_ULE},
    [SpvOpFUnordGreaterThan] = {FORM_COMPARE, FCMP_UGT},
    [SpvOpFUnordGreaterThanEqual] = {FORM_COMPARE, FCMP_UGE},
    [SpvOpConvertFToU] = {FORM_CAST, OP_FPTOUI},
    [SpvOpConvertFToS] = {FORM_CAST, OP_FPTOSI},
    [SpvOpConvertUToF] = {FORM_CAST, OP_UITOFP},
    [SpvOpConvertSToF] = {FORM_CAST, OP_SITOFP},
    [SpvOpConvertPtrToU] = {FORM_CAST, OP_PTRTOINT},
    [SpvOpConvertUToPtr] = {FORM_CAST, OP_INTTOPTR},
    [SpvOpUConvert] = {FORM_RESIZE, OP_ZEXT},
    [SpvOpSConvert] = {FORM_RESIZE, OP_SEXT},
    [SpvOpFConvert] = {FORM_RESIZE, OP_FPEXT},
};

static Value *binary(SpirvReader *r, Op op, Value *left, Value *right) {
  return reader_append(r, op, left->type, VALUES(left, right));
}

static Value *compare(SpirvReader *r, Predicate predicate, Value *left, Value *right) {
  Type *type = type_shaped_like(r->m, r->m->i1, left->type);
  Value *inst = reader_append(r, predicate < ICMP_EQ ? OP_FCMP : OP_ICMP, type, VALUES(left, right));
  inst->predicate = (uint8_t)predicate;
  return inst;
}

static Value *cast(SpirvReader *r, Op op, Value *value, Type *type) { return reader_append(r, op, type, &value, 1); }

static Value *resize(SpirvReader *r, Op widening, Value *value, Type *type) {
  if (value->type == type) return value;
  uint32_t from = type_scalar(value->type)->bits, to = type_scalar(type)->bits;
  if (widening != OP_FPEXT) return cast(r, from < to ? widening : OP_TRUNC, value, type);
  if (from == to) value = cast(r, OP_FPEXT, value, type_shaped_like(r->m, r->m->f32, type)); // half and bfloat
  return cast(r, from < to ? OP_FPEXT : OP_FPTRUNC, value, type);
}

// OpenCL C has no conversion to bfloat, but LLVM's own rounds to nearest.
static bool rounds_or_saturates(const SpirvReader *r, uint32_t id, const Type *type) {
  const uint32_t *rounding = reader_decoration(r, id, SpvDecorationFPRoundingMode);
  if (rounding && *rounding == SpvFPRoundingModeRTE && (type->traits & TRAIT_BFLOAT)) return false;
  return rounding || reader_decoration(r, id, SpvDecorationSaturatedConversion);
}

static Value *read_row(SpirvReader *r, const uint32_t *inst, ArithmeticRow row) {
  Type *type = reader_type(r, inst[1]);
  Value *first = reader_value(r, inst[3]);
  if (type->kind == TYPE_TARGET || first->type->kind == TYPE_TARGET) return NULL;
  switch ((ArithmeticForm)row.form) {
  case FORM_COMPARE: return compare(r, (Predicate)row.op, first, reader_value(r, inst[4]));
  case FORM_SHIFT: return binary(r, (Op)row.op, first, resize(r, OP_ZEXT, reader_value(r, inst[4]), first->type));
  case FORM_CAST: return rounds_or_saturates(r, inst[2], type) ? NULL : cast(r, (Op)row.op, first, type);
  case FORM_RESIZE: return rounds_or_saturates(r, inst[2], type) ? NULL : resize(r, (Op)row.op, first, type);
  default: return binary(r, (Op)row.op, first, reader_value(r, inst[4]));
  }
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
  if (opcode < COUNT_OF(rows) && rows[opcode].form) return read_row(r, inst, rows[opcode]);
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
