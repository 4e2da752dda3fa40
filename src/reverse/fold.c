// Works out specialisation-constant operations. New LLVMs have few constant expressions, so everything that does not
// depend on an address must become a number.
#include "base/bits.h"
#include "base/floats.h"
#include "base/limits.h"
#include "ir/intrinsic.h"
#include "reverse/reader.h"

#include <float.h>

// Floats. A double holds the exact operands, and is wide enough that rounding its result again changes nothing.

static uint32_t exponent_bits(const Type *type) {
  return type->format == FLOAT_HALF ? 5 : type->format == FLOAT_DOUBLE ? 11 : 8;
}

static double as_double(const Value *v) {
  return float_bits_to_double(v->bits, exponent_bits(v->type), v->type->bits - 1 - exponent_bits(v->type));
}

static uint64_t sign_bit(const Type *type) { return (uint64_t)1 << (type->bits - 1); }

static Value *with_sign_of(Module *m, Value *magnitude, const Value *sign) {
  uint64_t bit = sign_bit(sign->type);
  return const_float_bits(m, sign->type, (magnitude->bits & ~bit) | (sign->bits & bit));
}

// Long division in base two, in which every step is exact.
static Value *float_remainder(Module *m, const Value *dividend, const Value *divisor) {
  double left = as_double(dividend), right = as_double(divisor);
  left = left < 0 ? -left : left;
  right = right < 0 ? -right : right;
  if (!(right > 0) || !(left <= DBL_MAX)) return const_float_bits(m, dividend->type, sign_bit(dividend->type) - 1);
  double step = right;
  while (step <= left - step) step *= 2;
  while (left >= right) {
    if (left >= step) left -= step;
    step /= 2;
  }
  return with_sign_of(m, const_float(m, dividend->type, left), dividend);
}

static Value *fold_floats(Module *m, const Value *inst, Value *left, Value *right) {
  double a = as_double(left), b = as_double(right);
  switch (inst->op) {
  case OP_FADD: return const_float(m, left->type, a + b);
  case OP_FSUB: return const_float(m, left->type, a - b);
  case OP_FMUL: return const_float(m, left->type, a * b);
  case OP_FDIV: return const_float(m, left->type, a / b);
  case OP_FREM: return float_remainder(m, left, right);
  case OP_FCMP: // a predicate has a bit for each outcome
    return const_bool(m, inst->predicate & (a < b ? FCMP_OLT : a > b ? FCMP_OGT : a == b ? FCMP_OEQ : FCMP_UNO));
  default: return intrinsic_of(inst) == INTRINSIC_COPYSIGN ? with_sign_of(m, left, right) : NULL;
  }
}

// Bits that a double cannot hold are gathered in the lowest one that it can, so that only the last rounding counts.
static Value *float_from_integer(Module *m, Type *type, const Value *v, bool is_signed) {
  bool is_negative = is_signed && sign_extend(v->bits, v->type->bits) < 0;
  uint64_t magnitude = is_negative ? 0 - (uint64_t)sign_extend(v->bits, v->type->bits) : v->bits;
  if (type->bits < 64 && magnitude >> 53 && (magnitude & 0x7FF)) magnitude = (magnitude & ~(uint64_t)0x7FF) | 0x800;
  return const_float(m, type, is_negative ? -(double)magnitude : (double)magnitude);
}

static Value *fold_float_cast(Module *m, Op op, Value *v, Type *type) {
  double number = as_double(v);
  if (type->kind == TYPE_FLOAT) return op == OP_FPEXT || op == OP_FPTRUNC ? const_float(m, type, number) : NULL;
  if (type->kind != TYPE_INT) return NULL;
  if (op == OP_FPTOUI)
    return number > -1 && number < 0x1p64 ? const_int(m, type, (uint64_t)number) : const_undef(m, type);
  if (op != OP_FPTOSI) return NULL;
  return number >= -0x1p63 && number < 0x1p63 ? const_signed(m, type, (int64_t)number) : const_undef(m, type);
}

// Scalars and lanes.

static bool is_number(const Value *v) {
  return (v->op == OP_CONST_INT || v->op == OP_CONST_FLOAT) && v->type->bits <= 64;
}

static Value *fold_scalar(Module *m, const Value *inst, Type *type, Value *const *values, uint32_t count) {
  Value *first = values[0];
  if (inst->op == OP_SELECT) return is_number(first) ? values[first->bits ? 1 : 2] : NULL;
  for (uint32_t i = 0; i < count; i++) {
    if (is_undefined(values[i])) return const_undef(m, type);
    if (!is_number(values[i]) || values[i]->type != first->type) return NULL;
  }
  Op op = (Op)inst->op;
  if (first->op == OP_CONST_FLOAT) {
    if (op == OP_FNEG) return const_float_bits(m, type, first->bits ^ sign_bit(type));
    return count == 2 ? fold_floats(m, inst, first, values[1]) : fold_float_cast(m, op, first, type);
  }
  if (op == OP_ICMP) return fold_compare(m, (Predicate)inst->predicate, first, values[1]);
  if (op_class(op) == CLASS_INT_BINARY) {
    Value *result = fold_binary(m, op, first, values[1]);
    return result ? result : const_undef(m, type); // division by zero, or a shift that is too long
  }
  if (op == OP_UITOFP || op == OP_SITOFP)
    return type->kind == TYPE_FLOAT ? float_from_integer(m, type, first, op == OP_SITOFP) : NULL;
  return op >= OP_TRUNC && op <= OP_SEXT && type->kind == TYPE_INT ? fold_cast(m, op, first, type) : NULL;
}

static Value *fold_lanes(Module *m, const Value *inst) {
  uint32_t count = inst->op == OP_CALL ? call_argument_count(inst) : inst->count, lanes = type_lanes(inst->type);
  Value **results = ARENA_ARRAY(m->scratch, Value *, lanes), *values[3] = {0};
  for (uint32_t lane = 0; lane < lanes; lane++) {
    for (uint32_t i = 0; i < count; i++) {
      Value *v = operand(inst, i);
      values[i] = v->type->kind != TYPE_VECTOR ? v : v->type->length == lanes ? const_part(m, v, lane) : NULL;
      if (!values[i]) return NULL;
    }
    results[lane] = fold_scalar(m, inst, type_scalar(inst->type), values, count);
    if (!results[lane]) return NULL;
  }
  return inst->type->kind == TYPE_VECTOR ? const_aggregate(m, inst->type, results, lanes) : results[0];
}

// Composites.

static Value *fold_insert(Module *m, Value *whole, Value *part, const Value *index) {
  uint64_t count = type_part_count(whole->type);
  if (count > LIMIT_VECTOR_LENGTH || (index->op != OP_LITERAL && !is_number(index)) || index->bits >= count)
    return NULL;
  Value **parts = ARENA_ARRAY(m->scratch, Value *, count);
  for (uint32_t i = 0; i < count; i++) {
    parts[i] = i == index->bits ? part : const_part(m, whole, i);
    if (!parts[i]) return NULL;
  }
  return const_aggregate(m, whole->type, parts, (uint32_t)count);
}

static Value *fold_shuffle(Module *m, const Value *inst) {
  uint32_t count = type_lanes(inst->type), length = type_lanes(operand(inst, 0)->type);
  Value **parts = ARENA_ARRAY(m->scratch, Value *, count);
  for (uint32_t i = 0; i < count; i++) {
    int32_t lane = shuffle_lane(inst, i);
    parts[i] = lane < 0 ? const_undef(m, inst->type->element)
                        : const_part(m, operand(inst, (uint32_t)lane / length), (uint32_t)lane % length);
    if (!parts[i]) return NULL;
  }
  return const_aggregate(m, inst->type, parts, count);
}

Value *fold_instruction(Module *m, Value *inst) {
  Value **values = operands(inst), *folded = NULL;
  for (uint32_t i = 0; i < inst->count; i++)
    if (!is_constant(values[i])) return NULL;
  switch (inst->op) {
  case OP_EXTRACT_VALUE:
  case OP_EXTRACT_ELEMENT:
    if (values[1]->op != OP_LITERAL && !is_number(values[1])) return NULL;
    return values[1]->bits < type_part_count(values[0]->type) ? const_part(m, values[0], values[1]->bits) : NULL;
  case OP_INSERT_VALUE:
  case OP_INSERT_ELEMENT: return fold_insert(m, values[0], values[1], values[2]);
  case OP_SHUFFLE: return fold_shuffle(m, inst);
  case OP_BITCAST:
    if (values[0]->type == inst->type) return values[0];
    break;
  case OP_GEP: break;
  default: folded = fold_lanes(m, inst);
  }
  if (folded || inst->op == OP_CALL) return folded;
  return const_intern(m, inst);
}
