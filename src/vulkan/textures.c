// Sampling, gathering, fetches and queries. Each handle operand is a load of its descriptor, just before the call.
//
//   call @llvm.spv.resource.getdimensions.xy(%texture)  ->  OpImageQuerySizeLod %texture, 0
#include "legalize/float_formula.h"
#include "legalize/legality.h"
#include "legalize/plain.h"
#include "vulkan/memory/model.h"
#include "vulkan/passes.h"
#include "vulkan/stages.h"

enum { MAX_LANES = 4 };

// A call whose types fit its row.
typedef struct TextureCall {
  Builder *b;
  const Row *row;
  Value *inst;
  Type *type;
  Value **arguments;
  uint32_t count;
} TextureCall;

typedef struct Image {
  Value *handle;
  uint32_t dim;        // SpvDim
  uint32_t axes;       // of a coordinate, without the layer
  uint32_t layer_axes; // 1 if it is an array
  bool is_multisampled, is_storage;
} Image;

// An instruction's operands, with the mask of those that are image operands.
typedef struct Operands {
  Value *values[MAX_RULES];
  uint32_t count, mask_at, mask;
} Operands;

static Image image_of(const TextureCall *call) {
  Value *handle = call->arguments[0];
  const uint32_t *numbers = handle->type->numbers;
  uint32_t dim = numbers[IMAGE_DIM];
  uint32_t axes = dim == SpvDim1D || dim == SpvDimBuffer ? 1 : dim == SpvDim3D || dim == SpvDimCube ? 3 : 2;
  return (Image){handle,
                 dim,
                 axes,
                 numbers[IMAGE_ARRAYED] ? 1 : 0,
                 numbers[IMAGE_MULTISAMPLED] != 0,
                 numbers[IMAGE_SAMPLED] == IMAGE_USE_STORAGE};
}

static bool has_levels(const Image *image) {
  return image->dim <= SpvDimCube && !image->is_multisampled && !image->is_storage;
}

_Noreturn static void refuse(const TextureCall *call, const char *reason) {
  fail_on(call->b->m, call->inst, "%s %s", call->row->name, reason);
}

static Value *first_lanes(const TextureCall *call, Value *vector, uint32_t count, const char *what) {
  if (type_lanes(vector->type) < count)
    fail_on(call->b->m, call->inst, "this image needs %s of %u lanes, not %u", what, count, type_lanes(vector->type));
  return build_lane_range(call->b, vector, 0, count);
}

static void add_operand(Operands *operands, Value *value) { operands->values[operands->count++] = value; }

// They must be added in the order of their bits.
static void add_image_operand(Operands *operands, uint32_t bit, Value *value) {
  if (!operands->mask) operands->mask_at = operands->count++;
  operands->mask |= bit;
  add_operand(operands, value);
}

static Value *build_image_instruction(Builder *b, SpvOp opcode, Type *type, Operands *operands) {
  if (operands->mask) operands->values[operands->mask_at] = const_literal(b->m, operands->mask);
  return build_spirv(b, opcode, type, operands->values, operands->count);
}

static Type *sampled_type(Module *m, const Image *image) {
  Type *type = image->handle->type, *scalar = type->members[0];
  return type->handle == HANDLE_SIGNED_IMAGE && scalar->kind == TYPE_INT ? type_signed_int(m, scalar->bits) : scalar;
}

// The call may want fewer lanes than an instruction gives, narrower ones, or 64-bit ones that are packed in them.
static Value *convert_texel(const TextureCall *call, Value *texel) {
  Builder *b = call->b;
  Type *wanted = type_scalar(call->type), *given = type_scalar(texel->type);
  if (wanted->bits == 64 && given->kind == TYPE_INT && given->bits == 32 && type_lanes(call->type) <= 2 &&
      type_lanes(texel->type) == 4) {
    Value *pair = build_spirv(b, SpvOpBitcast, type_vector(b->m, wanted, 2), VALUES(texel));
    return build_lane_range(b, pair, 0, type_lanes(call->type));
  }
  if (wanted->kind != given->kind || wanted->bits > given->bits || type_lanes(call->type) > type_lanes(texel->type))
    fail_on(b->m, call->inst, "%s cannot give %s from this image, which gives %s", call->row->name,
            type_text(b->m, call->type), type_text(b->m, texel->type));
  if (given->flags & TYPE_SIGNED) texel = build_spirv(b, SpvOpBitcast, type_plain(b->m, texel->type), VALUES(texel));
  texel = build_lane_range(b, texel, 0, type_lanes(call->type));
  return wanted->kind == TYPE_FLOAT ? convert(b, texel, call->type) : build_int_resize(b, texel, call->type, false);
}

static Value *combine_with_sampler(const TextureCall *call, const Image *image) {
  Module *m = call->b->m;
  if (!has_levels(image)) refuse(call, "needs a sampled 1D, 2D, 3D or cube image that is not multisampled");
  Value *sampler = call->arguments[1];
  Type *type = type_handle(m, HANDLE_SAMPLED_IMAGE, image->handle->type, NULL, 0);
  return build_spirv(call->b, SpvOpSampledImage, type, VALUES(image->handle, sampler));
}

// Drivers take an offset's sign from its type. NULL if it is no plain constant.
static Value *constant_offset(Module *m, Value *offset, uint32_t axes) {
  Value *lanes[MAX_LANES];
  for (uint32_t i = 0; i < axes; i++) {
    Value *lane = offset->type->kind == TYPE_VECTOR ? const_part(m, offset, i) : offset;
    if (!lane || (lane->op != OP_CONST_INT && !is_undefined(lane))) return NULL;
    lanes[i] = const_int(m, type_signed_int(m, 32), lane->op == OP_CONST_INT ? lane->bits : 0);
  }
  return axes == 1 ? lanes[0] : const_aggregate(m, type_vector(m, lanes[0]->type, axes), lanes, axes);
}

static void add_offset(const TextureCall *call, const Image *image, Operands *operands, Value *offset) {
  Module *m = call->b->m;
  if (const_is_zero(offset) || is_undefined(offset)) return;
  if (image->dim == SpvDimCube) refuse(call, "takes no offset on a cube image");
  Value *lanes = first_lanes(call, offset, image->axes, "an offset"),
        *constant = constant_offset(m, offset, image->axes);
  if (constant) {
    add_image_operand(operands, SpvImageOperandsConstOffsetMask, constant);
    return;
  }
  if (row_operation(call->row) != SpvOpImageGather && row_operation(call->row) != SpvOpImageDrefGather)
    refuse(call, "needs a constant offset: on Vulkan only a gather takes a variable one");
  Type *type = type_shaped_like(m, type_signed_int(m, 32), lanes->type);
  add_image_operand(operands, SpvImageOperandsOffsetMask, build_spirv(call->b, SpvOpBitcast, type, VALUES(lanes)));
}

static Value *lower_sample(TextureCall *call) {
  Module *m = call->b->m;
  Image image = image_of(call);
  SpvOp opcode = row_operation(call->row);
  uint32_t wanted = call->row->detail;
  bool is_gather = opcode == SpvOpImageGather || opcode == SpvOpImageDrefGather;
  bool is_comparison = opcode == SpvOpImageSampleDrefImplicitLod || opcode == SpvOpImageSampleDrefExplicitLod;
  if (is_gather && image.dim != SpvDim2D && image.dim != SpvDimCube) refuse(call, "needs a 2D or cube image");
  if (is_comparison && image.dim == SpvDim3D) refuse(call, "cannot compare with a 3D image");

  Operands operands = {.count = 1};
  Value **next = &call->arguments[2];
  add_operand(&operands, first_lanes(call, *next++, image.axes + image.layer_axes, "a coordinate"));
  if (opcode == SpvOpImageGather && ((*next)->op != OP_CONST_INT || (*next)->bits > 3))
    refuse(call, "needs a constant component from 0 to 3");
  if (is_gather || is_comparison) add_operand(&operands, *next++);
  if (wanted & SpvImageOperandsBiasMask) add_image_operand(&operands, SpvImageOperandsBiasMask, *next++);
  if (wanted & SpvImageOperandsLodMask)
    add_image_operand(&operands, SpvImageOperandsLodMask, is_comparison ? const_zero(m, m->f32) : *next++);
  for (uint32_t i = 0; i < 2 && (wanted & SpvImageOperandsGradMask); i++)
    add_image_operand(&operands, SpvImageOperandsGradMask, first_lanes(call, *next++, image.axes, "a gradient"));
  add_offset(call, &image, &operands, *next++);
  if (wanted & SpvImageOperandsMinLodMask) add_image_operand(&operands, SpvImageOperandsMinLodMask, *next);
  operands.values[0] = combine_with_sampler(call, &image);

  Type *type = is_comparison ? sampled_type(m, &image) : type_vector(m, sampled_type(m, &image), 4);
  return convert_texel(call, build_image_instruction(call->b, opcode, type, &operands));
}

// A fetch's coordinate is exact, so adding the offset to it is the same, and works for a variable one too.
static Value *offset_coordinate(const TextureCall *call, const Image *image, Value *coordinate, Value *offset) {
  Builder *b = call->b;
  if (const_is_zero(offset) || is_undefined(offset)) return coordinate;
  offset = first_lanes(call, offset, image->axes, "an offset");
  if (image->layer_axes) {
    Value *lanes[MAX_LANES];
    for (uint32_t i = 0; i < image->axes; i++) lanes[i] = build_lane_range(b, offset, i, 1);
    lanes[image->axes] = const_i32(b->m, 0);
    offset = build_composite(b, coordinate->type, lanes, image->axes + 1);
  }
  return build_binary(b, OP_ADD, coordinate, offset);
}

static Value *lower_fetch(TextureCall *call) {
  Module *m = call->b->m;
  Image image = image_of(call);
  if (image.dim == SpvDimCube) refuse(call, "cannot load from a cube image");
  Value *coordinate = first_lanes(call, call->arguments[1], image.axes + image.layer_axes, "a coordinate");
  Operands operands = {.values = {image.handle, offset_coordinate(call, &image, coordinate, call->arguments[3])},
                       .count = 2};
  if (image.is_multisampled)
    add_image_operand(&operands, SpvImageOperandsSampleMask, call->arguments[2]);
  else if (has_levels(&image))
    add_image_operand(&operands, SpvImageOperandsLodMask, call->arguments[2]);
  Type *type = type_vector(m, sampled_type(m, &image), 4);
  SpvOp opcode = image.is_storage ? SpvOpImageRead : SpvOpImageFetch;
  return convert_texel(call, build_image_instruction(call->b, opcode, type, &operands));
}

static Value *lower_level(TextureCall *call) {
  Builder *b = call->b;
  Image image = image_of(call);
  Value *coordinate = first_lanes(call, call->arguments[2], image.axes, "a coordinate");
  Value *combined = combine_with_sampler(call, &image);
  Value *levels = build_spirv(b, SpvOpImageQueryLod, type_vector(b->m, b->m->f32, 2), VALUES(combined, coordinate));
  return convert(b, build_extract(b, levels, call->row->detail), call->type);
}

static Value *lower_size(TextureCall *call) {
  Builder *b = call->b;
  Module *m = b->m;
  Image image = image_of(call);
  uint32_t wanted = call->row->detail, last_query = row_operation(call->row);
  uint32_t count = (image.dim == SpvDimCube ? 2 : image.axes) + image.layer_axes;
  if (type_lanes(call->type) != wanted + (last_query ? 1 : 0) || type_scalar(call->type) != m->i32)
    refuse(call, "must give one i32 for each size");
  if (wanted > count || image.dim > SpvDimBuffer) refuse(call, "asks for more sizes than this image has");
  if (last_query == SpvOpImageQueryLevels && !has_levels(&image)) refuse(call, "needs an image that has levels");
  if (last_query == SpvOpImageQuerySamples && !image.is_multisampled) refuse(call, "needs a multisampled image");

  Type *type = count == 1 ? m->i32 : type_vector(m, m->i32, count);
  Value *level = call->count > 1 ? call->arguments[1] : const_i32(m, 0);
  Value *sizes = has_levels(&image) ? build_spirv(b, SpvOpImageQuerySizeLod, type, VALUES(image.handle, level))
                                    : build_spirv(b, SpvOpImageQuerySize, type, VALUES(image.handle));
  if (!last_query) return build_lane_range(b, sizes, 0, wanted);
  Value *lanes[MAX_LANES];
  for (uint32_t i = 0; i < wanted; i++) lanes[i] = build_lane_range(b, sizes, i, 1);
  lanes[wanted] = build_spirv(b, last_query, m->i32, VALUES(image.handle));
  return build_composite(b, call->type, lanes, wanted + 1);
}

static Value *lower_texture_call(void *state, Value *inst) {
  Module *m = state;
  const Row *row = called_intrinsic_row(inst);
  if (!row || row->family < FAMILY_SAMPLE) {
    if (intrinsic_of(inst) == INTRINSIC_UNKNOWN && str_starts_with(function_name(called_function(inst)), "llvm.spv."))
      fail_on(m, inst, "'%.*s' is not an intrinsic that a shader can call",
              STR_ARG(function_name(called_function(inst))));
    return NULL;
  }
  check_intrinsic_call(m, inst, row);
  Builder b = builder_before(m, inst);
  TextureCall call = {&b, row, inst, inst->type, operands(inst), call_argument_count(inst)};
  switch (row->family) {
  case FAMILY_SAMPLE: return lower_sample(&call);
  case FAMILY_FETCH: return lower_fetch(&call);
  case FAMILY_LEVEL: return lower_level(&call);
  default: return lower_size(&call);
  }
}

static uint32_t wrapping_traits(const Module *m) { return TRAIT_ODD_VECTOR | emulated_float_traits(m); }

// A texture call must wait for its descriptor, and types are legalised meanwhile. So its one-lane vectors go now, and
// it gives floats in place of emulated halves, and the bits of emulated doubles.
static Value *legalize_texture_call(void *state, Value *inst) {
  Module *m = state;
  const Row *row = called_intrinsic_row(inst);
  if (!row || row->family < FAMILY_SAMPLE) return NULL;
  Function *callee = called_function(inst);
  uint32_t traits = inst->type->traits, count = call_argument_count(inst);
  for (uint32_t i = 0; i < count; i++) traits |= operand(inst, i)->type->traits;
  if (!(traits & wrapping_traits(m))) return NULL;
  check_intrinsic_call(m, inst, row);
  Builder b = builder_before(m, inst);
  Value *arguments[MAX_RULES];
  Type *types[MAX_RULES];
  for (uint32_t i = 0; i < count; i++) {
    arguments[i] = build_lane_range(&b, operand(inst, i), 0, type_lanes(operand(inst, i)->type));
    types[i] = arguments[i]->type;
  }
  Type *result = type_lanes(inst->type) == 1 ? type_scalar(inst->type) : inst->type;
  Type *wanted = result;
  if (is_emulated_float(m, result)) result = type_shaped_like(m, scalar_bits(result) == 16 ? m->f32 : m->i64, result);
  Str name = str_format(m->arena, "%.*s.%u", STR_ARG(function_name(callee)), m->functions.count);
  Value *call = build_call(&b, function_new(m, name, type_function(m, result, types, count, false)), arguments, count);
  call = build_cast(&b, scalar_bits(wanted) == 16 ? OP_FPTRUNC : OP_BITCAST, call, wanted);
  return wanted == inst->type ? call : build_composite(&b, inst->type, VALUES(call));
}

void unwrap_texture_operands(Module *m) {
  FOR_DEFINITIONS (fn, m)
    if (fn->traits & TRAIT_INTRINSIC && fn->traits & wrapping_traits(m))
      rewrite_function(m, fn, OP_BIT(OP_CALL), legalize_texture_call, m);
}

void lower_texture_intrinsics(Module *m) {
  FOR_DEFINITIONS (fn, m)
    if (fn->traits & TRAIT_INTRINSIC) rewrite_function(m, fn, OP_BIT(OP_CALL), lower_texture_call, m);
}

bool calls_implicit_level(const Value *inst) {
  const Row *row = called_intrinsic_row(inst);
  return row && (row->family == FAMILY_LEVEL || opcode_takes_derivatives(row_operation(row)));
}
