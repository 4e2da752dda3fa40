// The SPIR-V instructions that take halves or doubles, where the target lacks those. Each becomes its plain form, or
// the same instruction on floats or on the bits:
//
//   %r = OpenCL.std hypot half %x, %y      ->   fptrunc(OpenCL.std hypot float (fpext %x), (fpext %y))
//   %r = OpGroupBroadcast double %x, %id   ->   bitcast(OpGroupBroadcast i64 (bitcast %x), %id)
#include "legalize/emulated_float.h"
#include "legalize/float_formula.h"
#include "legalize/memory_form.h"
#include "legalize/select.h"

#include <math.h>

static bool points_to_emulated(const Module *m, const Value *v) {
  return v->type->kind == TYPE_POINTER && v->type->element && is_emulated_float(m, v->type->element);
}

static uint32_t value_traits(const Value *inst) {
  uint32_t traits = inst->type->traits;
  for (uint32_t i = 0; i < inst->count; i++) traits |= operand(inst, i)->type->traits;
  return traits;
}

bool involves_emulated_float(const Module *m, const Value *inst) {
  for (uint32_t i = 0; i < inst->count; i++)
    if (points_to_emulated(m, operand(inst, i))) return true;
  return value_traits(inst) & emulated_float_traits(m);
}

// Each such pointer is a cast that was built for this instruction, and stays even if the instruction goes.
static void retype_pointers(const Operation *o) {
  Module *m = o->b->m;
  for (uint32_t i = 0; i < o->count; i++) {
    Value *cast = o->operands[i];
    if (cast->op != OP_BITCAST || !points_to_emulated(m, cast)) continue;
    Type *pointee = cast->type->element;
    pointee = type_is_aggregate(pointee) ? memory_form(&(MemoryForms){.m = m}, pointee)
                                         : int_like(m, pointee, scalar_bits(pointee));
    cast->type = type_pointer_to(m, pointee, cast->type->address_space);
  }
}

// The extended sets

static Value *emulate_extended(const Operation *o, Value *inst) {
  Module *m = o->b->m;
  uint32_t traits = value_traits(inst) & emulated_float_traits(m), number = operation_number(o->code);
  if (o->code & OPERATION_GLSL) return traits & TRAIT_DOUBLE ? build_plain_glsl(o) : build_in_float(o);
  if (number == OpenCLstd_Printf) print_as_floats(o, inst);
  if (number == OpenCLstd_Printf || number == OpenCLstd_Prefetch) return NULL;
  // By way of float, these would store the wrong type, or work on the wrong bits.
  bool stores = number == OpenCLstd_Fract || number == OpenCLstd_Modf || number == OpenCLstd_Sincos;
  bool is_plain = stores || number > OpenCLstd_Fast_normalize || number == OpenCLstd_Nan ||
                  number == OpenCLstd_Nextafter || intrinsic_computed_by(number);
  return is_plain || traits & TRAIT_DOUBLE ? build_plain_opencl(o) : build_in_float(o);
}

// With Float16Buffer a kernel may point to halves, for these instructions alone.
static bool converts_buffer_of_halves(const Operation *o, const Value *inst) {
  const Module *m = o->b->m;
  return o->code >= IN_OPENCL(Vload_half) && o->code <= IN_OPENCL(Vstorea_halfn_r) &&
         !(value_traits(inst) & emulated_float_traits(m)) && may_use(m->target, CAPABILITY(Float16Buffer));
}

// Group operations

// As 32-bit or 64-bit integers, which need no extension that the floats would not have.
static Value *move_words(const Operation *o) {
  Builder *b = o->b;
  Value **values = arena_copy(b->m->scratch, o->operands, o->count * sizeof(Value *));
  Type *type = NULL;
  for (uint32_t i = 0; i < o->count; i++) {
    if (values[i]->type != o->type) continue;
    values[i] = float_to_word(b, values[i]);
    type = values[i]->type;
  }
  return float_from_word(b, build_spirv(b, o->code, type, values, o->count), o->type);
}

// Adding 0 makes the two zeros one.
static Value *all_equal(const Operation *o) {
  Builder *b = o->b;
  Value *x = o->operands[1], *is_number = build_lane_reduction(b, OP_AND, build_compare(b, FCMP_OEQ, x, x));
  Value *bits = float_to_word(b, fadd_number(b, x, 0));
  return bit_and(b, is_number, build_spirv(b, o->code, o->type, VALUES(o->operands[0], bits)));
}

typedef struct GroupFold {
  uint16_t uniform, non_uniform; // SpvOp
  uint8_t op;
  uint16_t intrinsic; // if there is no op
  double identity;
} GroupFold;

static const GroupFold group_folds[] = {
    {SpvOpGroupFAdd, SpvOpGroupNonUniformFAdd, OP_FADD, INTRINSIC_NONE, 0},
    {SpvOpGroupFMulKHR, SpvOpGroupNonUniformFMul, OP_FMUL, INTRINSIC_NONE, 1},
    {SpvOpGroupFMin, SpvOpGroupNonUniformFMin, 0, INTRINSIC_MINNUM, INFINITY},
    {SpvOpGroupFMax, SpvOpGroupNonUniformFMax, 0, INTRINSIC_MAXNUM, -INFINITY},
};

static Value *sum_in_group(const Operation *o, const GroupFold *fold, SpvGroupOperation how, Value *x) {
  SpvOp opcode = o->code == fold->uniform ? SpvOpGroupIAdd : SpvOpGroupNonUniformIAdd;
  return build_spirv(o->b, opcode, x->type, VALUES(o->operands[0], const_literal(o->b->m, how), x));
}

// The number that one invocation offers, in all of them. It travels as a sum of integers, where the others add 0.
static Value *offered_number(const Operation *o, const GroupFold *fold, Value *offers, Value *words) {
  Builder *b = o->b;
  Value **parts = build_lanes(b, words);
  for (uint32_t i = 0; i < 2; i++)
    parts[i] = sum_in_group(o, fold, SpvGroupOperationReduce, build_select(b, offers, parts[i], const_i32(b->m, 0)));
  return bitcast(b, build_composite(b, words->type, parts, 2), o->type);
}

// Whether the invocation of that rank is in this one's cluster.
static Value *is_in_cluster(const Operation *o, Value *offers) {
  Value *values[] = {o->operands[0], o->operands[1], one_if(o->b, offers, o->b->m->i32), o->operands[3]};
  return is_nonzero(o->b, build_spirv(o->b, SpvOpGroupNonUniformIAdd, o->b->m->i32, values, COUNT_OF(values)));
}

// Each invocation in turn offers its number, and each that the operation says takes it into its result. That needs
// only the integer form of the same instruction, whichever invocations are active.
static Value *fold_in_group(const Operation *o, const GroupFold *fold) {
  Builder *b = o->b;
  Module *m = b->m;
  uint64_t how = o->operands[1]->bits;
  if (how > SpvGroupOperationClusteredReduce || (how == SpvGroupOperationClusteredReduce) != (o->count == 4))
    return NULL;
  if (o->type->kind == TYPE_VECTOR) return build_in_pieces(o, 1);
  Value *one = const_i32(m, 1), *words = bitcast(b, o->operands[2], type_vector(m, m->i32, 2));
  Value *rank = sum_in_group(o, fold, SpvGroupOperationExclusiveScan, one);
  Value *size = sum_in_group(o, fold, SpvGroupOperationReduce, one);

  Loop loop = loop_begin(b);
  Value *turn = loop_variable(b, &loop, const_i32(m, 0)), *is_started = loop_variable(b, &loop, const_bool(m, false));
  Value *result = loop_variable(b, &loop, const_float(m, o->type, fold->identity));
  Value *offers = build_compare(b, ICMP_EQ, turn, rank), *x = offered_number(o, fold, offers, words);
  Value *takes = how == SpvGroupOperationReduce            ? const_bool(m, true)
                 : how == SpvGroupOperationClusteredReduce ? is_in_cluster(o, offers)
                 : how == SpvGroupOperationInclusiveScan   ? build_compare(b, ICMP_ULE, turn, rank)
                                                           : build_compare(b, ICMP_ULT, turn, rank);
  Value *combined = fold->intrinsic ? call_binary(b, fold->intrinsic, result, x) : build_binary(b, fold->op, result, x);
  Value *next_result = build_select(b, takes, build_select(b, is_started, combined, x), result);
  Value *next_turn = add(b, turn, one);
  loop_continue_with(b, turn, next_turn);
  loop_continue_with(b, is_started, bit_or(b, is_started, takes));
  loop_continue_with(b, result, next_result);
  loop_end(b, &loop, build_compare(b, ICMP_ULT, next_turn, size));
  return next_result;
}

// The other core instructions

static bool only_moves(uint32_t code) {
  return code == SpvOpGroupBroadcast || code == SpvOpGroupNonUniformRotateKHR ||
         code == SpvOpGroupNonUniformBroadcast || code == SpvOpGroupNonUniformBroadcastFirst ||
         (code >= SpvOpGroupNonUniformShuffle && code <= SpvOpGroupNonUniformShuffleDown) ||
         code == SpvOpGroupNonUniformQuadBroadcast || code == SpvOpGroupNonUniformQuadSwap ||
         (code >= SpvOpSubgroupShuffleINTEL && code <= SpvOpSubgroupShuffleXorINTEL) ||
         code == SpvOpSubgroupFirstInvocationKHR || code == SpvOpSubgroupReadInvocationKHR;
}

// The remainder with the divisor's sign.
static Value *modulo(Builder *b, Value *x, Value *y) {
  Value *rest = build_binary(b, OP_FREM, x, y), *rest_bits = float_bits(b, rest);
  Value *is_short = is_negative(b, bit_xor(b, rest_bits, float_bits(b, y)));
  is_short = bit_and(b, is_short, compare_with(b, FCMP_ONE, rest, 0));
  return call_binary(b, INTRINSIC_COPYSIGN, build_select(b, is_short, fadd(b, rest, y), rest), y);
}

// For the instructions that need a plain form only here, since every target has them.
static Value *build_as_llvm(const Operation *o) {
  Builder *b = o->b;
  Value *x = o->operands[0], *y = o->operands[o->count > 1];
#define OPERATION(op, opcode) \
  if (o->code == (opcode) && op_in(op, OPS_FLOAT_BINARY)) return build_binary(b, op, x, y);
#define COMPARISON(op, predicate, opcode) \
  if (o->code == (opcode)) return build_compare(b, predicate, x, y);
#include "ir/spirv_opcode.def"
  switch (o->code) {
  case SpvOpFNegate: return build_fneg(b, x);
  case SpvOpFMod: return modulo(b, x, y);
  case SpvOpFmaKHR: return build_intrinsic(b, INTRINSIC_FMA, o->type, o->operands, 3);
  case SpvOpVectorTimesScalar: return fmul(b, x, build_splat(b, o->type, y));
  case SpvOpIsNan: return is_nan(b, x);
  case SpvOpIsInf: return compare_with(b, FCMP_OEQ, absolute(b, x), INFINITY);
  case SpvOpLessOrGreater: return build_compare(b, FCMP_ONE, x, y);
  case SpvOpCopyObject:
  case SpvOpArithmeticFenceEXT: return x;
  case SpvOpBitcast: return (o->type->traits | x->type->traits) & TRAIT_POINTER ? NULL : bitcast(b, x, o->type);
  case SpvOpVectorExtractDynamic: return build(b, OP_EXTRACT_ELEMENT, o->type, o->operands, 2);
  case SpvOpVectorInsertDynamic: return build(b, OP_INSERT_ELEMENT, o->type, o->operands, 3);
  case SpvOpCompositeConstruct:
    return o->count == type_part_count(o->type) ? build_composite(b, o->type, o->operands, o->count) : NULL;
  default: return NULL;
  }
}

static Value *emulate_core(const Operation *o, uint32_t traits) {
  if (traits & TRAIT_HANDLE) {
    bool is_texel_access = o->code >= SpvOpImageSampleImplicitLod && o->code <= SpvOpImageWrite;
    return is_texel_access && !(traits & TRAIT_DOUBLE) ? build_in_float(o) : NULL;
  }
  if (only_moves(o->code)) return type_is_aggregate(o->type) ? NULL : move_words(o);
  if (o->code == SpvOpGroupNonUniformAllEqual) return all_equal(o);
  for (const GroupFold *fold = group_folds; fold < group_folds + COUNT_OF(group_folds); fold++)
    if (o->code == fold->uniform || o->code == fold->non_uniform)
      return traits & TRAIT_DOUBLE ? fold_in_group(o, fold) : build_in_float(o);
  if (o->code == SpvOpDot && !(traits & TRAIT_DOUBLE)) return build_in_float(o);
  Value *result = build_plain_conversion(o);
  if (!result) result = build_plain_arithmetic(o);
  return result ? result : build_as_llvm(o);
}

Value *emulate_float_builtin(const Operation *o, Value *inst) {
  Module *m = o->b->m;
  if (converts_buffer_of_halves(o, inst)) return NULL;
  retype_pointers(o);
  bool is_extended = is_in_extended_set(o->code);
  uint32_t traits = value_traits(inst);
  if (!is_extended && (!(traits & emulated_float_traits(m)) || spirv_op_is_atomic(o->code))) return NULL;
  if (o->code >= SpvOpConvertFToU && o->code <= SpvOpFConvert) { // `o` still has them
    take_decoration(m, inst, SpvDecorationFPRoundingMode);
    take_decoration(m, inst, SpvDecorationSaturatedConversion);
  }
  drop_float_decorations(m, inst);
  Value *result = is_extended ? emulate_extended(o, inst) : emulate_core(o, traits);
  if (result || !(value_traits(inst) & emulated_float_traits(m))) return result;
  refuse_emulation(m, inst, traits,
                   is_extended ? spirv_entry_name(spirv_extended(operation_set(o->code), operation_number(o->code)))
                               : spirv_op_name(o->code));
}
