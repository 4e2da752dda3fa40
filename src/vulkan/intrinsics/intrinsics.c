// Finds each llvm.spv.* call's row, checks its signature, cuts its vectors to size, and hands it to its family.
#include "vulkan/intrinsics/intrinsics.h"

#include "base/bits.h"
#include "vulkan/passes.h"
#include "vulkan/stages.h"

static const ShaderIntrinsic rows[] = {
#define SHADER_INTRINSIC(id, name, signature, family, shape, number, second) \
  {name, signature, SHADER_##id, FAMILY_##family, SHAPE_##shape, number, second},
#include "vulkan/intrinsics/intrinsic.def"
};

// The longest name that matches up to a dot: what follows names the overload's types.
static const ShaderIntrinsic *row_named(Str name) {
  if (str_is(name, "__hlsl_wave_get_lane_index")) return &rows[SHADER_LANE_INDEX];
  if (!str_eat(&name, "llvm.spv.")) return NULL;
  const ShaderIntrinsic *best = NULL;
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    Str rest = name;
    if (rest.size == 0 || rest.data[0] != rows[i].name[0] || !str_eat(&rest, rows[i].name)) continue;
    if ((rest.size == 0 || rest.data[0] == '.') && (!best || strlen(rows[i].name) > strlen(best->name)))
      best = &rows[i];
  }
  return best;
}

ShaderIntrinsics shader_intrinsics_of(Module *m) {
  ShaderIntrinsics intrinsics = {0};
  FOR_FUNCTIONS (fn, m) {
    const ShaderIntrinsic *row = function_is_declaration(fn) ? row_named(function_name(fn)) : NULL;
    if (row) map_put(m->scratch, &intrinsics.rows, fn->value.id, (void *)row);
  }
  return intrinsics;
}

const ShaderIntrinsic *shader_intrinsic_of(const ShaderIntrinsics *intrinsics, const Value *inst) {
  Function *callee = called_function(inst);
  return callee ? map_get(&intrinsics->rows, callee->value.id) : NULL;
}

bool calls_implicit_level(const Value *inst) {
  const ShaderIntrinsic *row = called_function(inst) ? row_named(function_name(called_function(inst))) : NULL;
  return row &&
         (row->family == FAMILY_LEVEL || (row->family == FAMILY_SAMPLE && opcode_takes_derivatives(row->number)));
}

Value *build_lane_range(Builder *b, Value *vector, uint32_t first, uint32_t count) {
  if (vector->type->kind != TYPE_VECTOR) return vector;
  if (count == 1) return build_extract(b, vector, first);
  if (count == type_lanes(vector->type)) return vector;
  int32_t lanes[SHADER_LANE_LIMIT];
  for (uint32_t i = 0; i < count; i++) lanes[i] = (int32_t)(first + i);
  return build_shuffle(b, vector, NULL, lanes, count);
}

Value *build_float_resize(Builder *b, Value *value, Type *scalar) {
  Op op = scalar->bits < type_scalar(value->type)->bits ? OP_FPTRUNC : OP_FPEXT;
  return build_cast(b, op, value, type_shaped_like(b->m, scalar, value->type));
}

static Value *lower_by_family(ShaderCall *call) {
  switch ((ShaderFamily)call->row->family) {
  case FAMILY_MATHS: return lower_shader_maths(call);
  case FAMILY_CLASSIFY: return lower_shader_classification(call);
  case FAMILY_ID: return lower_shader_id(call);
  case FAMILY_BARRIER: return lower_shader_barrier(call);
  case FAMILY_INTERLOCKED: return lower_shader_interlocked(call);
  case FAMILY_DISCARD: return lower_shader_discard(call);
  case FAMILY_SPECIALIZATION: return lower_shader_specialization(call);
  case FAMILY_REDUCE:
  case FAMILY_SCAN: return lower_shader_reduction(call);
  case FAMILY_WAVE: return lower_shader_wave(call);
  case FAMILY_DERIVATIVE: return lower_shader_derivative(call);
  case FAMILY_SAMPLE: return lower_shader_sample(call);
  case FAMILY_FETCH: return lower_shader_fetch(call);
  case FAMILY_LEVEL: return lower_shader_level(call);
  case FAMILY_SIZE: break;
  }
  return lower_shader_size(call);
}

static Value *lower_in_pieces(const ShaderCall *call, uint32_t lanes) {
  Builder *b = call->b;
  Type *scalar = type_scalar(call->type);
  Value **results = ARENA_ARRAY(b->m->scratch, Value *, lanes);
  for (uint32_t first = 0; first < lanes; first += SHADER_LANE_LIMIT) {
    uint32_t count = (uint32_t)min_u64(SHADER_LANE_LIMIT, lanes - first);
    ShaderCall piece = *call;
    piece.type = count == 1 ? scalar : type_vector(b->m, scalar, count);
    for (uint32_t i = 0; i < call->count; i++)
      piece.arguments[i] = build_lane_range(b, call->arguments[i], first, count);
    Value *result = lower_by_family(&piece);
    for (uint32_t i = 0; i < count; i++) results[first + i] = build_lane_range(b, result, i, 1);
  }
  return build_composite(b, call->type, results, lanes);
}

static void lower_call(Module *m, ShaderIntrinsics *intrinsics, Value *inst, const ShaderIntrinsic *row) {
  check_shader_signature(m, inst, row);
  Builder b = builder_before(m, inst);
  ShaderCall call = {&b, intrinsics, row, inst, inst->type, {0}, call_argument_count(inst)};
  for (uint32_t i = 0; i < call.count; i++) call.arguments[i] = operand(inst, i);

  Type *shape = row->shape == SHAPE_ANY ? m->i32 : call.arguments[0]->type;
  uint32_t lanes = type_lanes(shape);
  if (lanes > SHADER_LANE_LIMIT && row->shape == SHAPE_WHOLE)
    fail_on(m, inst, "llvm.spv.%s takes vectors of at most %d lanes", row->name, SHADER_LANE_LIMIT);
  bool fits = shape->kind != TYPE_VECTOR || (lanes > 1 && lanes <= SHADER_LANE_LIMIT);
  Value *result = fits ? lower_by_family(&call) : lower_in_pieces(&call, lanes);
  value_replace(inst, result);
}

// A texture call must wait for its descriptor, and types are legalised meanwhile, so its one-lane vectors go now.
static void unwrap_single_lanes(Module *m, Value *inst, const ShaderIntrinsic *row) {
  Function *callee = called_function(inst);
  uint32_t traits = inst->type->traits, count = call_argument_count(inst);
  for (uint32_t i = 0; i < count; i++) traits |= operand(inst, i)->type->traits;
  if (!(traits & TRAIT_ODD_VECTOR)) return;
  check_shader_signature(m, inst, row);
  Builder b = builder_before(m, inst);
  Value *arguments[SHADER_ARGUMENT_LIMIT];
  Type *types[SHADER_ARGUMENT_LIMIT];
  for (uint32_t i = 0; i < count; i++) {
    arguments[i] = build_lane_range(&b, operand(inst, i), 0, type_lanes(operand(inst, i)->type));
    types[i] = arguments[i]->type;
  }
  Type *result = type_lanes(inst->type) == 1 ? type_scalar(inst->type) : inst->type;
  Str name = str_format(m->arena, "%.*s.%u", STR_ARG(function_name(callee)), m->functions.count);
  Value *call = build_call(&b, function_new(m, name, type_function(m, result, types, count, false)), arguments, count);
  value_replace(inst, result == inst->type ? call : build_composite(&b, inst->type, VALUES(call)));
}

static void refuse_unknown(Module *m, const Value *inst) {
  Function *callee = called_function(inst);
  if (callee && callee->intrinsic && str_starts_with(function_name(callee), "llvm.spv."))
    fail_on(m, inst, "'%.*s' is not an intrinsic that a shader can call", STR_ARG(function_name(callee)));
}

static void lower_calls(Module *m, bool with_textures) {
  ShaderIntrinsics intrinsics = shader_intrinsics_of(m);
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->traits & (TRAIT_INTRINSIC | TRAIT_EXTERNAL_CALL))) continue;
    FOR_BLOCKS (block, fn) {
      FOR_INSTS (inst, block) {
        const ShaderIntrinsic *row = shader_intrinsic_of(&intrinsics, inst);
        if (row && (with_textures || row->family < FAMILY_SAMPLE))
          lower_call(m, &intrinsics, inst, row);
        else if (row)
          unwrap_single_lanes(m, inst, row);
        else if (with_textures)
          refuse_unknown(m, inst);
      }
    }
  }
}

void lower_shader_intrinsics(Module *m) { lower_calls(m, false); }

void lower_texture_intrinsics(Module *m) { lower_calls(m, true); }
