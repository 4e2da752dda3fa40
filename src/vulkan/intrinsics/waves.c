// What invocations compute together: waves, quads and derivatives.
#include "vulkan/intrinsics/intrinsics.h"

Value *lower_shader_reduction(ShaderCall *call) {
  Module *m = call->b->m;
  const ShaderIntrinsic *row = call->row;
  uint32_t opcode = type_scalar(call->type)->kind == TYPE_FLOAT ? row->second : row->number;
  uint32_t operation = row->family == FAMILY_SCAN ? SpvGroupOperationExclusiveScan : SpvGroupOperationReduce;
  return build_spirv(call->b, opcode, call->type,
                     VALUES(const_i32(m, SpvScopeSubgroup), const_literal(m, operation), call->arguments[0]));
}

// The instruction gives one answer for a whole vector, and the intrinsic one for each lane.
static Value *all_equal(Builder *b, Value *scope, Value *x, Type *type) {
  Value *answers[SHADER_LANE_LIMIT];
  for (uint32_t i = 0; i < type_lanes(type); i++)
    answers[i] = build_spirv(b, SpvOpGroupNonUniformAllEqual, b->m->i1, VALUES(scope, build_lane_range(b, x, i, 1)));
  return build_composite(b, type, answers, type_lanes(type));
}

Value *lower_shader_wave(ShaderCall *call) {
  Builder *b = call->b;
  Module *m = b->m;
  uint32_t opcode = call->row->number;
  Value *scope = const_i32(m, SpvScopeSubgroup), *x = call->arguments[0];
  switch (opcode) {
  case SpvOpGroupNonUniformAllEqual: return all_equal(b, scope, x, call->type);
  case SpvOpGroupNonUniformBallotBitCount: {
    Value *ballot = build_spirv(b, SpvOpGroupNonUniformBallot, type_vector(m, m->i32, 4), VALUES(scope, x));
    return build_spirv(b, opcode, m->i32, VALUES(scope, const_literal(m, call->row->second), ballot));
  }
  case SpvOpGroupNonUniformQuadSwap:
    return build_spirv(b, opcode, call->type, VALUES(scope, x, const_i32(m, call->row->second)));
  default: return build_spirv(b, opcode, call->type, (Value *[]){scope, x, call->arguments[1]}, 1 + call->count);
  }
}

// The instructions take 32-bit floats only.
Value *lower_shader_derivative(ShaderCall *call) {
  Builder *b = call->b;
  if (type_scalar(call->type) == b->m->f64) fail_on(b->m, call->inst, "Vulkan has no derivatives of doubles");
  Value *x = build_float_resize(b, call->arguments[0], b->m->f32);
  return build_float_resize(b, build_spirv(b, call->row->number, x->type, VALUES(x)), type_scalar(call->type));
}
