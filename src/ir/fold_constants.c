// Works out whole instructions on constants, for specialisation constants and for constructors that run at compile
// time.
#include "base/bits.h"
#include "base/floats.h"
#include "base/limits.h"
#include "ir/fold.h"
#include "ir/intrinsic.h"
#include "ir/typing.h"

#include <float.h>
#include <math.h>

// Floats. A double holds the exact operands, and is wide enough that rounding its result again changes nothing.

static uint32_t exponent_bits(const Type *type) {
  return type->format == FLOAT_HALF ? 5 : type->format == FLOAT_DOUBLE ? 11 : 8;
}

static double as_double(const Value *v) {
  return float_bits_to_double(v->bits, exponent_bits(v->type), v->type->bits - 1 - exponent_bits(v->type));
}

bool const_is_nan(const Value *v) { return v->op == OP_CONST_FLOAT && v->type->bits <= 64 && isnan(as_double(v)); }

static uint64_t sign_bit(const Type *type) { return (uint64_t)1 << (type->bits - 1); }

bool const_is_subnormal(const Value *v) {
  if (v->op != OP_CONST_FLOAT || v->type->bits > 64) return false;
  uint64_t magnitude = v->bits & ~sign_bit(v->type);
  return magnitude && magnitude < sign_bit(v->type) >> exponent_bits(v->type);
}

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
  default: return NULL;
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
  if ((op != OP_FPTOUI && op != OP_FPTOSI) || type->bits > 64) return NULL;
  double half_range = (double)sign_bit(type), least = op == OP_FPTOSI ? -half_range : 0;
  if (!((number > least - 1 || number == least) && number < least + 2 * half_range)) return const_undef(m, type);
  return op == OP_FPTOSI ? const_signed(m, type, (int64_t)number) : const_int(m, type, (uint64_t)number);
}

// Scalars and lanes.

static bool is_number(const Value *v) {
  return (v->op == OP_CONST_INT || v->op == OP_CONST_FLOAT) && v->type->bits <= 64;
}

// An undefined operand may be any value, but the result may not: `undef & 1` is at most 1.
static Value *zero_if_undefined(Module *m, Value *v) { return is_undefined(v) ? const_zero(m, v->type) : v; }

// The number that a pointer holds, if no symbol is part of it: offsetof is written so.
static bool evaluate_address(Module *m, const Value *pointer, uint64_t *address) {
  if (pointer->op == OP_CONST_NULL) *address = 0;
  if (pointer->op == OP_INTTOPTR) return const_as_int(operand(pointer, 0), address);
  if (pointer->op != OP_GEP) return pointer->op == OP_CONST_NULL;
  if (!evaluate_address(m, operand(pointer, 0), address)) return false;
  Type *type = pointer->source_type;
  for (uint32_t i = 1; i < pointer->count; i++) {
    const Value *index = operand(pointer, i);
    if (!is_number(index)) return false;
    *address += gep_step(m, pointer, i, index->bits, &type);
  }
  return true;
}

static Value *fold_address(Module *m, Value *pointer, Type *type) {
  uint64_t address = 0;
  if (pointer->type->kind != TYPE_POINTER || type->kind != TYPE_INT || !evaluate_address(m, pointer, &address))
    return NULL;
  return const_int(m, type, address & low_bits_mask((uint32_t)type_bits(m, pointer->type)));
}

static Value *fold_integers(Module *m, Op op, Value *left, Value *right) {
  if ((op == OP_SDIV || op == OP_SREM) && right->bits == low_bits_mask(right->type->bits))
    return const_int(m, left->type, op == OP_SDIV ? 0 - left->bits : 0);
  Value *result = fold_binary(m, op, left, right);
  return result ? result : const_undef(m, left->type); // division by zero, or a shift that is too long
}

static Value *choose(Module *m, Predicate predicate, Value *const *values) {
  return values[!fold_compare(m, predicate, values[0], values[1])->bits];
}

static Value *fold_intrinsic(Module *m, Intrinsic intrinsic, Value *const *values) {
  Type *type = values[0]->type;
  switch (intrinsic) {
  case INTRINSIC_SMAX: return choose(m, ICMP_SGT, values);
  case INTRINSIC_SMIN: return choose(m, ICMP_SLT, values);
  case INTRINSIC_UMAX: return choose(m, ICMP_UGT, values);
  case INTRINSIC_UMIN: return choose(m, ICMP_ULT, values);
  case INTRINSIC_COPYSIGN: return with_sign_of(m, values[0], values[1]);
  case INTRINSIC_FMULADD: {
    const Value *product = const_float(m, type, as_double(values[0]) * as_double(values[1]));
    return const_float(m, type, as_double(product) + as_double(values[2]));
  }
  default: return NULL;
  }
}

Value *fold_lane(Module *m, const Value *inst, Value **values, uint32_t count) {
  Op op = (Op)inst->op;
  Type *type = type_scalar(inst->type);
  Value *first = values[0] = zero_if_undefined(m, values[0]);
  if (op == OP_SELECT) return is_number(first) ? values[first->bits ? 1 : 2] : NULL;
  if (op == OP_PTRTOINT) return fold_address(m, first, type);
  for (uint32_t i = 0; i < count; i++) {
    values[i] = zero_if_undefined(m, values[i]);
    if (!is_number(values[i]) || values[i]->type != first->type) return NULL;
  }
  if (op == OP_CALL) return fold_intrinsic(m, intrinsic_of(inst), values);
  if (first->op == OP_CONST_FLOAT) {
    if (op == OP_FNEG) return const_float_bits(m, type, first->bits ^ sign_bit(type));
    return count == 2 ? fold_floats(m, inst, first, values[1]) : fold_float_cast(m, op, first, type);
  }
  if (op == OP_ICMP) return fold_compare(m, (Predicate)inst->predicate, first, values[1]);
  if (op_in(op, OPS_INT_BINARY)) return fold_integers(m, op, first, values[1]);
  if (op == OP_UITOFP || op == OP_SITOFP)
    return type->kind == TYPE_FLOAT ? float_from_integer(m, type, first, op == OP_SITOFP) : NULL;
  return op_in(op, OPS_INT_RESIZE) && type->kind == TYPE_INT ? fold_cast(m, op, first, type) : NULL;
}

static Value *from_lanes(Module *m, Type *type, Value *const *lanes) {
  return type->kind == TYPE_VECTOR ? const_aggregate(m, type, lanes, type_lanes(type)) : lanes[0];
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
    results[lane] = fold_lane(m, inst, values, count);
    if (!results[lane]) return NULL;
  }
  return from_lanes(m, inst->type, results);
}

static Value *lane_of(Module *m, Value *v, uint32_t lane) {
  Value *part = v->type->kind == TYPE_VECTOR ? const_part(m, v, lane) : v;
  return part ? zero_if_undefined(m, part) : NULL;
}

// The first lane has the lowest bits.
static Value *fold_bitcast(Module *m, Value *value, Type *type) {
  Type *from = type_scalar(value->type), *to = type_scalar(type);
  if (!from->bits || !to->bits || to->bits > 64 || type_bits(m, value->type) != type_bits(m, type)) return NULL;
  Value **lanes = ARENA_ARRAY(m->scratch, Value *, type_lanes(type));
  for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
    uint64_t bits = 0;
    for (uint32_t filled = 0; filled < to->bits;) {
      uint32_t at = lane * to->bits + filled;
      const Value *source = lane_of(m, value, at / from->bits);
      if (!source || !is_number(source)) return NULL;
      bits |= source->bits >> at % from->bits << filled;
      filled += from->bits - at % from->bits;
    }
    lanes[lane] = const_words(m, to, &bits, 1);
  }
  return from_lanes(m, type, lanes);
}

// NaN gives 0.
static Value *saturate(Module *m, const Value *v, bool from_signed, Type *type, bool to_signed) {
  bool is_negative = from_signed && sign_extend(v->bits, v->type->bits) < 0;
  uint64_t magnitude = is_negative ? 0 - (uint64_t)sign_extend(v->bits, v->type->bits) : v->bits;
  if (v->op == OP_CONST_FLOAT) {
    is_negative = as_double(v) < 0;
    double size = is_negative ? -as_double(v) : as_double(v);
    magnitude = size >= 0x1p64 ? UINT64_MAX : size >= 0 ? (uint64_t)size : 0;
  }
  uint64_t largest = low_bits_mask(type->bits - to_signed);
  if (!is_negative) return const_int(m, type, min_u64(magnitude, largest));
  return const_int(m, type, to_signed ? 0 - min_u64(magnitude, largest + 1) : 0);
}

Value *fold_saturated_conversion(Module *m, SpvOp opcode, Value *value, Type *type) {
  Type *to = type_scalar(type);
  if (to->kind != TYPE_INT || to->bits > 64 || type_lanes(value->type) != type_lanes(type)) return NULL;
  Value **lanes = ARENA_ARRAY(m->scratch, Value *, type_lanes(type));
  for (uint32_t i = 0; i < type_lanes(type); i++) {
    const Value *v = lane_of(m, value, i);
    if (!v || !is_number(v)) return NULL;
    lanes[i] = saturate(m, v, opcode == SpvOpSConvert, to, opcode == SpvOpSConvert || opcode == SpvOpConvertFToS);
  }
  return from_lanes(m, type, lanes);
}

// Composites.

static Value *fold_insert(Module *m, Value *whole, Value *part, const Value *index) {
  uint64_t count = type_part_count(whole->type);
  if (count > LIMIT_INSTRUCTION_WORDS || (index->op != OP_LITERAL && !is_number(index)) || index->bits >= count)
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
    if (values[1]->bits >= type_part_count(values[0]->type)) return NULL;
    folded = const_part(m, values[0], values[1]->bits);
    break;
  case OP_INSERT_VALUE:
  case OP_INSERT_ELEMENT: folded = fold_insert(m, values[0], values[1], values[2]); break;
  case OP_SHUFFLE: folded = fold_shuffle(m, inst); break;
  case OP_BITCAST: folded = values[0]->type == inst->type ? values[0] : fold_bitcast(m, values[0], inst->type); break;
  case OP_GEP: break;
  default: folded = fold_lanes(m, inst);
  }
  if (folded || inst->op == OP_CALL || inst->op == OP_EXTRACT_VALUE || inst->op == OP_INSERT_VALUE) return folded;
  return const_intern(m, inst);
}
