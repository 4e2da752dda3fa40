// Splits an instruction on vectors into several on shorter ones, or on scalars.
#include "legalize/plain.h"

#include "base/bits.h"

Value *build_lane_range(Builder *b, Value *vector, uint32_t first, uint32_t count) {
  if (vector->type->kind != TYPE_VECTOR) return vector;
  if (count == 1) return build_extract(b, vector, first);
  if (count == type_lanes(vector->type)) return vector;
  int32_t at = (int32_t)first;
  return build_shuffle(b, vector, NULL, (int32_t[]){at, at + 1, at + 2, at + 3}, count);
}

Value *build_lane_reduction(Builder *b, Op op, Value *vector) {
  Value *result = build_lane_range(b, vector, 0, 1);
  for (uint32_t lane = 1; lane < type_lanes(vector->type); lane++)
    result = build_binary(b, op, result, build_extract(b, vector, lane));
  return result;
}

uint32_t group_value_index(uint32_t op) {
  if ((op >= SpvOpGroupIAdd && op <= SpvOpGroupSMax) || (op >= SpvOpGroupIMulKHR && op <= SpvOpGroupLogicalXorKHR) ||
      (op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformLogicalXor))
    return 2;
  return op == SpvOpGroupBroadcast || op == SpvOpGroupNonUniformRotateKHR || op == SpvOpGroupNonUniformQuadSwap ||
         op == SpvOpGroupNonUniformQuadBroadcast ||
         (op >= SpvOpGroupNonUniformAllEqual && op <= SpvOpGroupNonUniformBroadcastFirst) ||
         (op >= SpvOpGroupNonUniformShuffle && op <= SpvOpGroupNonUniformShuffleDown);
}

bool is_lanewise_operation(uint32_t code) {
  static const uint16_t ranges[][2] = {
      {SpvOpConvertFToU, SpvOpQuantizeToF16},
      {SpvOpSatConvertSToU, SpvOpSatConvertUToS},
      {SpvOpSNegate, SpvOpFMod},
      {SpvOpIsNan, SpvOpNot},
      {SpvOpBitReverse, SpvOpBitCount},
      {SpvOpDPdx, SpvOpFwidthCoarse},
      {SpvOpGroupNonUniformQuadBroadcast, SpvOpGroupNonUniformQuadSwap},
      {IN_OPENCL(Acos), IN_OPENCL(Fmod)},
      {IN_OPENCL(Hypot), IN_OPENCL(Lgamma)},
      {IN_OPENCL(Log), IN_OPENCL(Minmag)},
      {IN_OPENCL(Nan), IN_OPENCL(Remainder)},
      {IN_OPENCL(Rint), IN_OPENCL(Sin)},
      {IN_OPENCL(Sinh), IN_OPENCL(Sign)},
      {IN_OPENCL(SAbs), IN_OPENCL(UMul24)},
      {IN_OPENCL(Bitselect), IN_OPENCL(Bitselect)},
      {IN_OPENCL(UAbs), IN_OPENCL(UMad_hi)},
      {IN_GLSL(Round), IN_GLSL(InverseSqrt)},
      {IN_GLSL(FMin), IN_GLSL(Fma)},
      {IN_GLSL(Ldexp), IN_GLSL(Ldexp)},
      {IN_GLSL(FindILsb), IN_GLSL(FindUMsb)},
      {IN_GLSL(NMin), IN_GLSL(NClamp)},
  };
  for (size_t i = 0; i < COUNT_OF(ranges); i++)
    if (code >= ranges[i][0] && code <= ranges[i][1]) return true;
  return group_value_index(code) && code != SpvOpGroupNonUniformAllEqual;
}

static Value *build_like(const Operation *o, Type *type, Value *const *values) {
  Value *like = build_coded(o->b, o->code, type, values, o->count);
  value_set_decorations(o->b->m, like, o->decorations);
  return like;
}

Value *build_in_pieces(const Operation *o, uint32_t step) {
  Builder *b = o->b;
  uint32_t lanes = type_lanes(o->type), only = group_value_index(o->code);
  Type *scalar = type_scalar(o->type);
  Value **values = ARENA_ARRAY(b->m->scratch, Value *, o->count),
        **results = ARENA_ARRAY(b->m->scratch, Value *, lanes);
  for (uint32_t first = 0; first < lanes; first += step) {
    uint32_t count = (uint32_t)min_u64(step, lanes - first);
    for (uint32_t i = 0; i < o->count; i++)
      values[i] = only && i != only ? o->operands[i] : build_lane_range(b, o->operands[i], first, count);
    Value *piece = build_like(o, count == 1 ? scalar : type_vector(b->m, scalar, count), values);
    for (uint32_t i = 0; i < count; i++) results[first + i] = build_lane_range(b, piece, i, 1);
  }
  return build_composite(b, o->type, results, lanes);
}

Value *build_plain_group_operation(const Operation *o) {
  Builder *b = o->b;
  Module *m = b->m;
  uint32_t index = group_value_index(o->code);
  if (!index) return NULL;
  Type *type = o->operands[index]->type;
  bool compares = o->code == SpvOpGroupNonUniformAllEqual;
  uint64_t scope = 0;
  bool is_subgroup = const_as_int(o->operands[0], &scope) && scope == SpvScopeSubgroup;
  if (o->type != (compares ? m->i1 : type)) return NULL;
  // The three directions of a swap, from 0, flip the lowest bit of the id, the next, or both.
  if (o->code == SpvOpGroupNonUniformQuadSwap && is_subgroup && o->operands[2]->type->kind == TYPE_INT) {
    Value *flipped = add_int(b, resize(b, o->operands[2], m->i32), 1);
    return build_spirv(b, SpvOpGroupNonUniformShuffleXor, type, VALUES(o->operands[0], o->operands[1], flipped));
  }
  if (type == m->i1 && index == 1) {
    Value **values = arena_copy(m->scratch, o->operands, o->count * sizeof(Value *));
    values[index] = resize(b, values[index], m->i32);
    return compares ? build_like(o, m->i1, values) : is_nonzero(b, build_like(o, m->i32, values));
  }
  bool takes_vectors = (o->code == SpvOpGroupBroadcast || o->code == SpvOpGroupNonUniformBroadcast) && is_subgroup &&
                       !(type->traits & (TRAIT_BOOL | TRAIT_ODD_VECTOR));
  if (type->kind != TYPE_VECTOR || takes_vectors) return NULL;
  Operation by_lane = *o;
  by_lane.type = type_shaped_like(m, type_scalar(o->type), type);
  Value *lanes = build_in_pieces(&by_lane, 1);
  return compares ? build_lane_reduction(b, OP_AND, lanes) : lanes;
}
