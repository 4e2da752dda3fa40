// A kernel's image instructions become a shader's intrinsics, on descriptors with the type of texel that they use:
//
//   OpImageRead %image, %at                  ->   resource.load.level %floats, %at
//   OpImageWrite %image, %at, %texel         ->   resource.store.typedbuffer %floats, %at, %texel
//   OpImageSampleExplicitLod %pair, %at      ->   resource.samplelevel %floats, %sampler, %at + 0.5
//   OpImageQueryOrder %image                 ->   a push constant
//
// Vulkan samples only at floats, and takes unnormalised ones only for level 0 of a 1D or 2D image that is no array.
// Elsewhere the sampler is a normalised one, and the shader divides by the image's size.
#include "vulkan/kernels/images.h"

#include "builtin/builtin.h"
#include "legalize/float_formula.h"
#include "legalize/plain.h"
#include "vulkan/memory/memory.h"

enum { CHANNELS = 4 };

// An image instruction, taken apart.
typedef struct Use {
  Handles *h;
  Builder b;
  Value *inst, *handle;
  const Type *image;
  uint32_t axes, lanes; // of a coordinate, without and with the layer
  uint32_t mask;        // of the image operands
  Value *const *extras; // their values
} Use;

static _Noreturn void refuse(const Use *use, const char *what) {
  fail_on(use->b.m, use->inst, "on Vulkan a kernel cannot %s", what);
}

static void require_form(const Use *use, bool holds) {
  if (!holds) refuse(use, "use an image of this type with these operands");
}

static bool has_levels(const Type *image) {
  return image->numbers[IMAGE_DIM] != SpvDimBuffer && !image->numbers[IMAGE_MULTISAMPLED] && !is_storage_image(image);
}

static Use use_of(Handles *h, Value *inst) {
  Use use = {h, builder_before(h->m, inst), inst, operand(inst, 0), image_type_of(operand(inst, 0)->type)};
  uint32_t dim = use.image->numbers[IMAGE_DIM], opcode = inst->spirv.opcode;
  require_form(&use, dim <= SpvDim3D || dim == SpvDimBuffer);
  use.lanes = image_coordinate_lanes(use.image);
  use.axes = dim == SpvDimBuffer ? 1 : dim - SpvDim1D + 1;
  require_form(&use, use.lanes == use.axes + use.image->numbers[IMAGE_ARRAYED]);
  uint32_t mask_at = opcode == SpvOpImageWrite ? 3 : 2;
  if (opcode <= SpvOpImageWrite && inst->count > mask_at) {
    use.mask = (uint32_t)operand(inst, mask_at)->bits;
    use.extras = operands(inst) + mask_at + 1;
  }
  return use;
}

static Type *lanes_of(Module *m, Type *lane, uint32_t count) { return count == 1 ? lane : type_vector(m, lane, count); }

// Queries.

// The sizes of a level, and then the count of levels or of samples if `family` is one that gives that.
static Value *query(Use *use, Value *image, const char *family, Value *level) {
  Module *m = use->b.m;
  Buffer name = {.arena = m->scratch};
  buffer_text(&name, "getdimensions.");
  buffer_text(&name, family);
  buffer_str(&name, (Str){"xyz", use->lanes});
  Type *type = lanes_of(m, m->i32, use->lanes + (*family != '\0'));
  return call_resource_intrinsic(&use->b, buffer_finish(&name).data, type, (Value *[]){image, level}, level ? 2 : 1);
}

static Value *size_at(Use *use, Value *image, Value *level) {
  if (!level || const_is_zero(level)) return query(use, image, "", NULL);
  if (!has_levels(use->image)) refuse(use, "use the levels of an image that it writes");
  return build_lane_range(&use->b, query(use, image, "levels.", level), 0, use->lanes);
}

// The host gives OpenCL's own numbers.
static Value *channel_value(Use *use, Aspect aspect) {
  return build_binary_int(&use->b, OP_SUB, handle_aspect(use->h, use->handle, aspect, use->inst),
                          aspect == ASPECT_CHANNEL_ORDER ? FIRST_CHANNEL_ORDER : FIRST_CHANNEL_TYPE);
}

static Value *integer_operand(Use *use, Value *value) {
  require_form(use, value->type->kind == TYPE_INT);
  return build_int_resize(&use->b, value, use->b.m->i32, true);
}

static Value *answer_query(Use *use) {
  uint32_t opcode = use->inst->spirv.opcode;
  if (opcode == SpvOpImageQueryOrder) return channel_value(use, ASPECT_CHANNEL_ORDER);
  if (opcode == SpvOpImageQueryFormat) return channel_value(use, ASPECT_CHANNEL_TYPE);
  Value *image = any_image_aspect(use->h, use->handle, use->inst);
  switch (opcode) {
  case SpvOpImageQuerySize: return size_at(use, image, NULL);
  case SpvOpImageQuerySizeLod: return size_at(use, image, integer_operand(use, operand(use->inst, 1)));
  case SpvOpImageQueryLevels:
    if (is_storage_image(use->image)) refuse(use, "use the levels of an image that it writes");
    return build_extract(&use->b, query(use, image, "levels.", const_i32(use->b.m, 0)), use->lanes);
  default:
    require_form(use, opcode == SpvOpImageQuerySamples && use->axes == 2);
    return build_extract(&use->b, query(use, image, "ms.", NULL), use->lanes);
  }
}

static Value *lower_query(Use *use) {
  Value *answer = answer_query(use);
  Type *type = use->inst->type;
  require_form(use, type_scalar(type)->kind == TYPE_INT && type_lanes(type) == type_lanes(answer->type));
  return resize(&use->b, answer, type);
}

// Reads with a sampler.

static Value *with_layer(Use *use, Value *place, Value *layer) {
  if (!layer) return place;
  Value *lanes[CHANNELS];
  for (uint32_t i = 0; i < use->axes; i++) lanes[i] = build_lane_range(&use->b, place, i, 1);
  lanes[use->axes] = layer;
  return build_composite(&use->b, type_vector(use->b.m, layer->type, use->lanes), lanes, use->lanes);
}

static Value *layer_of(Use *use, Value *coordinate) {
  return use->lanes > use->axes ? build_lane_range(&use->b, coordinate, use->axes, 1) : NULL;
}

static Value *to_float(Builder *b, Value *x) {
  return build_cast(b, OP_SITOFP, x, type_shaped_like(b->m, b->m->f32, x->type));
}

static bool is_at_first_level(const Use *use) {
  return !(use->mask & SpvImageOperandsGradMask) &&
         (!(use->mask & SpvImageOperandsLodMask) || const_is_zero(use->extras[0]));
}

static bool needs_normalized_sampler(const Use *use) {
  return use->axes == 3 || use->lanes > use->axes || !is_at_first_level(use);
}

// The quotient is rounded, so for the nearest texel it must be that of the texel's centre.
static Value *fit_to_sampler(Use *use, Value *image, Value *place, Value *mask, bool is_centred) {
  Builder *b = &use->b;
  Value *must_divide = is_zero(b, build_binary_int(b, OP_AND, mask, SAMPLER_NORMALIZED)), *texels = place;
  if (const_is_zero(must_divide)) return place;
  if (!is_centred) {
    Value *centre = fadd_number(b, call_unary(b, INTRINSIC_FLOOR, place), 0.5);
    texels = build_select(b, is_zero(b, build_binary_int(b, OP_AND, mask, SAMPLER_LINEAR)), centre, place);
  }
  Value *size = to_float(b, build_lane_range(b, size_at(use, image, NULL), 0, use->axes));
  return build_select(b, must_divide, fdiv(b, texels, size), place);
}

// Vulkan may round a layer that is half-way up, where OpenCL rounds it to even.
static Value *build_sample(Use *use, Value *image, Value *coordinate, Type *type) {
  Builder *b = &use->b;
  Module *m = b->m;
  bool normalizes = needs_normalized_sampler(use), is_whole = type_scalar(coordinate->type) == m->i32;
  Value *mask = handle_aspect(use->h, use->handle, normalizes ? ASPECT_NORMALIZED_MASK : ASPECT_MASK, use->inst);
  Value *sampler =
      handle_aspect(use->h, use->handle, normalizes ? ASPECT_NORMALIZED_SAMPLER : ASPECT_SAMPLER, use->inst);
  b->fast_math = FLAGS_FAST_MATH; // OpenCL leaves a coordinate undefined that is not finite
  if (is_whole) coordinate = to_float(b, coordinate);
  Value *place = build_lane_range(b, coordinate, 0, use->axes), *layer = layer_of(use, coordinate);
  if (is_whole) place = fadd_number(b, place, 0.5);
  if (layer && !is_whole) layer = call_unary(b, INTRINSIC_ROUNDEVEN, layer);
  coordinate = with_layer(use, fit_to_sampler(use, image, place, mask, is_whole), layer);
  b->fast_math = 0;
  Value *no_offset = const_i32(m, 0);
  if (use->mask & SpvImageOperandsGradMask)
    return call_resource_intrinsic(b, "samplegrad", type,
                                   VALUES(image, sampler, coordinate, use->extras[0], use->extras[1], no_offset));
  return call_resource_intrinsic(b, "samplelevel", type, VALUES(image, sampler, coordinate, use->extras[0], no_offset));
}

static Value *build_fetch(Use *use, Value *image, Value *coordinate, Value *level_or_sample, Type *type) {
  return call_resource_intrinsic(&use->b, "load.level", type,
                                 VALUES(image, coordinate, level_or_sample, const_i32(use->b.m, 0)));
}

static Value *clamp_below(Builder *b, Value *x, Value *end) {
  Value *low = call_binary(b, INTRINSIC_SMAX, x, zero_like(b, x));
  return call_binary(b, INTRINSIC_SMIN, low, add_int(b, end, -1));
}

// A literal sampler that can only pick a texel needs no descriptor. A border's colour depends on the image's format.
static Value *build_sampled_read(Use *use, Value *image, Value *coordinate, Type *type) {
  Builder *b = &use->b;
  uint32_t mask = 0;
  if (type_scalar(coordinate->type) != b->m->i32 || !is_at_first_level(use) ||
      !literal_sampler_mask(b->m, use->handle, &mask) || mask & (SAMPLER_NORMALIZED | SAMPLER_LINEAR) ||
      sampler_addressing(mask) > SpvSamplerAddressingModeClampToEdge)
    return build_sample(use, image, coordinate, type);
  if (sampler_addressing(mask) == SpvSamplerAddressingModeClampToEdge || use->lanes > use->axes)
    coordinate = clamp_below(b, coordinate, size_at(use, image, NULL));
  return build_fetch(use, image, coordinate, const_i32(b->m, 0), type);
}

// Reads and writes.

// Some devices have no texel buffers of BGRA bytes, so the host binds those as RGBA.
static Value *swap_if_bgra(Use *use, Value *texel) {
  Builder *b = &use->b;
  if (!b->m->options->swaps_bgra_texel_buffers || use->image->numbers[IMAGE_DIM] != SpvDimBuffer ||
      type_scalar(texel->type) != b->m->f32 || type_lanes(texel->type) != CHANNELS)
    return texel;
  Value *is_bgra = build_compare_int(b, ICMP_EQ, channel_value(use, ASPECT_CHANNEL_ORDER), SpvImageChannelOrderBGRA);
  Value *has_bytes =
      build_compare_int(b, ICMP_EQ, channel_value(use, ASPECT_CHANNEL_TYPE), SpvImageChannelDataTypeUnormInt8);
  Value *lanes[CHANNELS];
  for (uint32_t i = 0; i < CHANNELS; i++) lanes[i] = build_lane_range(b, texel, i % 2 ? i : 2 - i, 1);
  Value *swapped = build_composite(b, texel->type, lanes, CHANNELS);
  return build_select(b, bit_and(b, is_bgra, has_bytes), swapped, texel);
}

static Value *build_access(Use *use, Aspect aspect, Value *coordinate) {
  Builder *b = &use->b;
  Module *m = b->m;
  Value *image = handle_aspect(use->h, use->handle, aspect, use->inst);
  Type *channel = aspect == ASPECT_FLOAT_IMAGE ? m->f32 : m->i32, *type = type_vector(m, channel, CHANNELS);
  if (use->inst->spirv.opcode == SpvOpImageWrite) {
    Value *texel = operand(use->inst, 2);
    Type *wide = type_shaped_like(m, channel, texel->type);
    texel =
        channel == m->f32 ? convert(b, texel, wide) : build_int_resize(b, texel, wide, aspect == ASPECT_SIGNED_IMAGE);
    texel = swap_if_bgra(use, texel);
    call_resource_intrinsic(b, "store.typedbuffer", m->void_type, VALUES(image, coordinate, texel));
    return NULL;
  }
  if (use->inst->spirv.opcode == SpvOpImageSampleExplicitLod) return build_sampled_read(use, image, coordinate, type);
  if (is_storage_image(use->image))
    return call_resource_intrinsic(b, "load.typedbuffer", type, VALUES(image, coordinate));
  bool has_extra = use->mask & (SpvImageOperandsLodMask | SpvImageOperandsSampleMask);
  return build_fetch(use, image, coordinate, has_extra ? integer_operand(use, use->extras[0]) : const_i32(m, 0), type);
}

// An access on Vulkan must have the sign of the image's format. A kernel's SPIR-V need not say which that is.
static Value *build_integer_access(Use *use, Value *coordinate) {
  Builder *b = &use->b;
  if (use->mask & SpvImageOperandsSignExtendMask) return build_access(use, ASPECT_SIGNED_IMAGE, coordinate);
  if (use->mask & SpvImageOperandsZeroExtendMask) return build_access(use, ASPECT_UNSIGNED_IMAGE, coordinate);
  Value *place = add_int(b, channel_value(use, ASPECT_CHANNEL_TYPE), -SpvImageChannelDataTypeSignedInt8);
  uint32_t last = SpvImageChannelDataTypeSignedInt32 - SpvImageChannelDataTypeSignedInt8;
  Branch branch = branch_begin(b, build_compare_int(b, ICMP_ULE, place, last));
  Value *if_signed = build_access(use, ASPECT_SIGNED_IMAGE, coordinate);
  branch_else(b, &branch);
  Value *if_unsigned = build_access(use, ASPECT_UNSIGNED_IMAGE, coordinate);
  return branch_end(b, &branch, if_signed, if_unsigned);
}

static void check_image_operands(const Use *use) {
  enum { ANYWHERE = SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask | SpvImageOperandsNontemporalMask };
  uint32_t opcode = use->inst->spirv.opcode, mask = use->mask & ~(uint32_t)ANYWHERE;
  bool samples = opcode == SpvOpImageSampleExplicitLod;
  require_form(use, samples == (use->handle->type->handle == HANDLE_SAMPLED_IMAGE));
  if (samples)
    require_form(use, has_levels(use->image) && (mask == SpvImageOperandsLodMask || mask == SpvImageOperandsGradMask));
  else if (use->image->numbers[IMAGE_MULTISAMPLED])
    require_form(use, mask == SpvImageOperandsSampleMask && !is_storage_image(use->image));
  else
    require_form(use, !(mask & ~(uint32_t)SpvImageOperandsLodMask));
  require_form(use, opcode != SpvOpImageWrite || is_storage_image(use->image));
  if (!has_levels(use->image) && !is_at_first_level(use)) refuse(use, "use the levels of an image that it writes");
}

static Value *lower_access(Use *use) {
  Builder *b = &use->b;
  Module *m = b->m;
  check_image_operands(use);
  bool writes = use->inst->spirv.opcode == SpvOpImageWrite;
  Value *coordinate = operand(use->inst, 1);
  Type *type = writes ? operand(use->inst, 2)->type : use->inst->type, *channel = type_scalar(type);
  bool is_whole = type_scalar(coordinate->type)->kind == TYPE_INT, is_float = channel == m->f32 || channel == m->f16;
  require_form(use, is_whole || (type_scalar(coordinate->type) == m->f32 && use->handle->type->handle != HANDLE_IMAGE));
  require_form(use, type_lanes(coordinate->type) >= use->lanes && type_lanes(type) <= CHANNELS &&
                        (is_float || (channel->kind == TYPE_INT && channel->bits <= 32)));
  coordinate = build_lane_range(b, coordinate, 0, use->lanes);
  if (is_whole) coordinate = build_int_resize(b, coordinate, int_like(m, coordinate->type, 32), true);
  Value *texel = is_float ? build_access(use, ASPECT_FLOAT_IMAGE, coordinate) : build_integer_access(use, coordinate);
  if (writes) return NULL;
  texel = build_lane_range(b, swap_if_bgra(use, texel), 0, type_lanes(type));
  require_form(use, type_lanes(type) > 1 || type == channel);
  return is_float ? convert(b, texel, type) : resize(b, texel, type);
}

// The order of lowering. A sampler must be known to be normalised before its other uses, and a query takes whichever
// descriptor an access has made.
typedef enum Round { ROUND_NORMALIZED, ROUND_ACCESS, ROUND_QUERY, ROUND_COUNT, ROUND_NONE } Round;

static Round round_of(Handles *h, Value *inst) {
  if (inst->op != OP_SPIRV || !inst->count || !is_kernel_handle(operand(inst, 0)->type) ||
      operand(inst, 0)->type->handle == HANDLE_SAMPLER)
    return ROUND_NONE;
  switch (inst->spirv.opcode) {
  case SpvOpImageSampleExplicitLod: {
    Use use = use_of(h, inst);
    return needs_normalized_sampler(&use) ? ROUND_NORMALIZED : ROUND_ACCESS;
  }
  case SpvOpImageFetch:
  case SpvOpImageRead:
  case SpvOpImageWrite: return ROUND_ACCESS;
  default:
    return inst->spirv.opcode >= SpvOpImageQueryFormat && inst->spirv.opcode <= SpvOpImageQuerySamples ? ROUND_QUERY
                                                                                                       : ROUND_NONE;
  }
}

void lower_images(Handles *h) {
  Module *m = h->m;
  if (!(h->kernel->function->traits & TRAIT_HANDLE)) return;
  ValueVec rounds[ROUND_COUNT] = {{0}}, forwarders = {0};
  FOR_BODY (inst, h->kernel->function) {
    Round round = round_of(h, inst);
    if (round != ROUND_NONE || forwards_handle(inst)) {
      VEC_PUSH(m->scratch, round != ROUND_NONE ? &rounds[round] : &forwarders, inst);
      continue;
    }
    for (uint32_t i = 0; i < inst->count; i++)
      if (is_kernel_handle(operand(inst, i)->type))
        fail_on(m, inst, "on Vulkan a kernel can give an image or a sampler only to OpenCL's image functions");
  }
  for (Round round = 0; round < ROUND_COUNT; round++)
    while (rounds[round].count) { // backwards, so that splitting a block moves each instruction once
      Use use = use_of(h, VEC_POP(&rounds[round]));
      Value *result = round == ROUND_QUERY ? lower_query(&use) : lower_access(&use);
      if (result)
        value_replace(use.inst, result);
      else
        value_remove(use.inst);
    }
  for (uint32_t i = 0; i < forwarders.count; i++)
    value_replace(forwarders.items[i], const_poison(m, forwarders.items[i]->type));
}
