// Images and samplers.
#include "builtin/family.h"

#include "builtin/builtin.h"
#include "llvm/handle_names.h"

enum { MAX_IMAGE_OPERANDS = 6, EXTENSION_MASKS = SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask };

static bool is_depth_image(const Type *image) { return image->numbers[IMAGE_DEPTH] == 1; }

static bool has_levels(const Type *image) {
  return image->numbers[IMAGE_DIM] != SpvDimBuffer && !image->numbers[IMAGE_MULTISAMPLED];
}

static uint32_t image_dimensions(const Type *image) {
  uint32_t dim = image->numbers[IMAGE_DIM];
  return dim == SpvDim3D ? 3 : dim == SpvDim1D || dim == SpvDimBuffer ? 1 : 2;
}

static uint32_t coordinate_count(const Type *image) {
  return image_dimensions(image) + (image->numbers[IMAGE_ARRAYED] != 0);
}

static Value *image_argument(Call *c) {
  require_signature(c, c->count && c->arguments[0]->type->handle == HANDLE_IMAGE);
  return c->arguments[0];
}

// Old front ends load the initialiser from a constant.
static Value *sampler_from_initializer(Call *c, Value *initializer) {
  Module *m = c->m;
  const Value *source = initializer->op == OP_LOAD ? operand(initializer, 0) : NULL;
  if (source && source->op == OP_GLOBAL && as_global(source)->is_constant && source->count)
    initializer = global_initializer(as_global(source));
  uint64_t bits = 0;
  if (!const_as_int(initializer, &bits)) fail_on(m, c->inst, "a sampler's initialiser must be a constant");
  uint32_t addressing = sampler_addressing((uint32_t)bits);
  if (addressing > SpvSamplerAddressingModeRepeatMirrored)
    fail_on(m, c->inst, "a sampler's initialiser has the unknown addressing mode %u", (unsigned)addressing);
  return const_spirv(m, SpvOpConstantSampler, c->type,
                     VALUES(const_literal(m, addressing), const_literal(m, bits & SAMPLER_NORMALIZED),
                            const_literal(m, (bits & SAMPLER_LINEAR) != 0)));
}

Value *lower_sampler(Call *c) {
  require_signature(c, c->count == 1 && c->type->handle == HANDLE_SAMPLER);
  return sampler_from_initializer(c, c->arguments[0]);
}

Value *sampler_initializer(Module *m, const Value *constant_sampler) {
  uint64_t addressing = operand(constant_sampler, 0)->bits << SAMPLER_ADDRESSING_SHIFT;
  return const_int(m, m->i32,
                   addressing | (operand(constant_sampler, 1)->bits ? SAMPLER_NORMALIZED : 0) |
                       (operand(constant_sampler, 2)->bits ? SAMPLER_LINEAR : SAMPLER_NEAREST));
}

Value *raise_constant_sampler(Raising *r) {
  pass(r, sampler_initializer(r->m, r->inst), false);
  r->is_pure = true;
  return call_builtin(r, STR("__translate_sampler_initializer"), r->type);
}

static Type *texel_element(Module *m, const Row *row) { return rule_type(m, row->signature.rules[0], &(Generics){0}); }

static bool is_texel_type(Module *m, const Type *image, Type *type) {
  const Type *element = type_scalar(type);
  return (element == m->f32 || element == m->f16 || element == m->i32) &&
         (type_lanes(type) == 4 || (type->kind != TYPE_VECTOR && is_depth_image(image)));
}

static Value *coordinate_argument(Call *c, uint32_t index, const Type *image, bool may_be_float) {
  require_signature(c, index < c->count);
  Type *type = c->arguments[index]->type, *element = type_scalar(type);
  require_signature(c, (element == c->m->i32 || (may_be_float && element == c->m->f32)) &&
                           type_lanes(type) >= coordinate_count(image));
  return c->arguments[index];
}

// C has no three-lane coordinates or gradients, and SPIR-V allows a gradient no spare lane.
static Value *with_lanes(Builder *b, Value *vector, uint32_t lanes) {
  return build_shuffle(b, vector, const_zero(b->m, vector->type), (const int32_t[]){0, 1, 2, 3}, lanes);
}

static void pass_padded(Raising *r, Value *value) {
  pass(r, type_lanes(value->type) == 3 ? with_lanes(&r->b, value, 4) : value, false);
}

// Adds the image operands: the mask, and then `extras`. An image's format already says if its texels are signed, and
// Intel's GPU compiler cannot link an access that says so again. Only llvm-spirv does, to get its names back.
// Vulkan needs to be told, and vulkan/kernels/ moves the sign to the image's type.
static Value *build_image_operation(Call *c, SpvOp opcode, Type *type, Value *const *values, uint32_t count,
                                    uint32_t mask, Value *const *extras, uint32_t extra_count) {
  Value *all[MAX_IMAGE_OPERANDS];
  memcpy(all, values, count * sizeof(Value *));
  TypeRule element = c->builtin->row->signature.rules[0];
  if (rule_name(element) == I32 && (c->m->host_interface || (c->m->options->profile.states_texel_signs &&
                                                             may_use(c->m->target, as_shortcut(SPIRV_1(4))))))
    mask |= element == I32 ? SpvImageOperandsSignExtendMask : SpvImageOperandsZeroExtendMask;
  if (mask) all[count++] = const_literal(c->m, mask);
  for (uint32_t i = 0; i < extra_count; i++) all[count++] = extras[i];
  return build_operation(c, opcode, type, all, count);
}

// (image, sampler, coordinate), and then nothing, a level of detail, or two gradients.
static Value *lower_sampled_read(Call *c, Value *image) {
  Module *m = c->m;
  Value *sampler = c->arguments[1], *coordinate = coordinate_argument(c, 2, image->type, true);

  require_signature(c, c->count <= 5 && sampler->type->handle == HANDLE_SAMPLER && has_levels(image->type));
  bool has_gradients = c->count == 5;
  uint32_t lanes = has_gradients ? image_dimensions(image->type) : 1;
  Value *extras[2] = {const_zero(m, m->f32)};
  for (uint32_t i = 3; i < c->count; i++) {
    Value *extra = c->arguments[i];
    require_signature(c, type_scalar(extra->type) == m->f32 && type_lanes(extra->type) == (lanes == 3 ? 4 : lanes));
    extras[i - 3] = lanes == 3 ? with_lanes(&c->b, extra, lanes) : extra;
  }
  if (c->builtin->image_type != image->type) {
    c->builtin->image_type = image->type;
    c->builtin->pair_type = type_handle_like(m, HANDLE_SAMPLED_IMAGE, image->type);
  }
  Value *sampled = build_spirv(&c->b, SpvOpSampledImage, c->builtin->pair_type, VALUES(image, sampler));
  Value *texel = build_image_operation(
      c, SpvOpImageSampleExplicitLod, c->type->kind == TYPE_VECTOR ? c->type : type_vector(m, c->type, 4),
      VALUES(sampled, coordinate), has_gradients ? SpvImageOperandsGradMask : SpvImageOperandsLodMask, extras,
      1 + has_gradients);
  return c->type->kind == TYPE_VECTOR ? texel : build_extract(&c->b, texel, 0);
}

Value *lower_image_read(Call *c) {
  Value *image = image_argument(c);
  require_signature(c, c->count >= 2 && is_texel_type(c->m, image->type, c->type));
  if (c->arguments[1]->type->kind == TYPE_TARGET) return lower_sampled_read(c, image);
  bool is_multisampled = image->type->numbers[IMAGE_MULTISAMPLED];
  require_signature(c, c->count == 2U + is_multisampled || (c->count == 3 && has_levels(image->type)));
  Value *coordinate = coordinate_argument(c, 1, image->type, false);
  Value *extra = c->count == 3 ? integer_argument(c, 2, c->m->i32) : NULL;
  uint32_t mask = is_multisampled ? SpvImageOperandsSampleMask : SpvImageOperandsLodMask;
  return build_image_operation(c, SpvOpImageRead, c->type, VALUES(image, coordinate), extra ? mask : 0, &extra,
                               extra != NULL);
}

static uint32_t first_image_operand(uint32_t opcode) { return opcode == SpvOpImageWrite ? 3 : 2; }

static uint32_t image_operand_mask(const Raising *r) {
  uint32_t index = first_image_operand(r->operation);
  return index < r->count ? (uint32_t)r->operands[index]->bits : 0;
}

bool is_nontemporal_access(const Raising *r) {
  bool is_access =
      r->operation == SpvOpImageRead || r->operation == SpvOpImageWrite || r->operation == SpvOpImageSampleExplicitLod;
  return is_access && image_operand_mask(r) & SpvImageOperandsNontemporalMask;
}

bool has_unsigned_texels(const Raising *r) { return (image_operand_mask(r) & SpvImageOperandsZeroExtendMask) != 0; }

// Whether OpenCL C has a function for this texel and these image operands.
static bool access_fits(const Raising *r, const Row *row, const Type *image, Type *texel, uint32_t allowed) {
  uint32_t mask = image_operand_mask(r) & ~(uint32_t)(EXTENSION_MASKS | SpvImageOperandsNontemporalMask);
  return image->handle == HANDLE_IMAGE && handle_opencl_name(r->m, image).size && is_texel_type(r->m, image, texel) &&
         type_scalar(texel) == texel_element(r->m, row) && (mask & (mask - 1)) == 0 && (mask & ~allowed) == 0 &&
         (type_scalar(texel)->kind == TYPE_FLOAT || has_unsigned_texels(r) == (row->signature.rules[0] == UINT));
}

// Level 0 is what the plain function reads and writes.
static void pass_image_operands(Raising *r) {
  for (uint32_t i = first_image_operand(r->operation) + 1; i < r->count; i++)
    if (!(image_operand_mask(r) & SpvImageOperandsLodMask) || !const_is_zero(r->operands[i]))
      pass_padded(r, r->operands[i]);
}

Value *raise_image_read(Raising *r, const Row *row) {
  Value *image = r->operands[0], *sampler = NULL;
  uint32_t allowed = SpvImageOperandsLodMask | SpvImageOperandsSampleMask;
  if (r->operation == SpvOpImageSampleExplicitLod) {
    if (!is_spirv(image, SpvOpSampledImage)) return NULL;
    sampler = operand(image, 1);
    image = operand(image, 0);
    allowed = SpvImageOperandsLodMask | SpvImageOperandsGradMask;
  }
  if (!access_fits(r, row, image->type, r->type, allowed)) return NULL;
  pass(r, image, false);
  if (sampler) pass(r, sampler, false);
  pass_padded(r, r->operands[1]);
  pass_image_operands(r);
  Value *texel = call_builtin(r, str_of(row->name), is_depth_image(image->type) ? type_scalar(r->type) : r->type);
  return texel->type == r->type ? texel : build_insert(&r->b, const_zero(r->m, r->type), texel, 0);
}

// (image, coordinate, texel), with perhaps a level before the texel.
Value *lower_image_write(Call *c) {
  Value *image = image_argument(c), *coordinate = coordinate_argument(c, 1, image->type, false);
  Value *texel = c->arguments[c->count - 1];
  require_signature(c, (c->count == 3 || (c->count == 4 && has_levels(image->type))) && c->type->kind == TYPE_VOID &&
                           !image->type->numbers[IMAGE_MULTISAMPLED] && is_texel_type(c->m, image->type, texel->type));
  Value *level = c->count == 4 ? integer_argument(c, 2, c->m->i32) : NULL;
  return build_image_operation(c, SpvOpImageWrite, c->type, VALUES(image, coordinate, texel),
                               level ? SpvImageOperandsLodMask : 0, &level, level != NULL);
}

Value *raise_image_write(Raising *r, const Row *row) {
  if (!access_fits(r, row, r->operands[0]->type, r->operands[2]->type, SpvImageOperandsLodMask)) return NULL;
  pass(r, r->operands[0], false);
  pass_padded(r, r->operands[1]);
  pass_image_operands(r);
  pass(r, r->operands[2], has_unsigned_texels(r));
  return call_builtin(r, str_of(row->name), r->type);
}

Value *lower_image_size(Call *c) {
  Module *m = c->m;
  Value *image = image_argument(c);
  uint32_t lanes = coordinate_count(image->type), dimensions = image_dimensions(image->type);
  require_signature(c, c->count == 1 && type_scalar(c->type)->kind == TYPE_INT);
  uint32_t which = c->builtin->row->detail;
  Type *lane_type = which == EXTENT_LAYERS && m->options->profile.queries_layers_as_size ? size_type(m) : m->i32;
  Type *type = lanes == 1 ? lane_type : type_vector(m, lane_type, lanes);
  Value *size = has_levels(image->type)
                    ? build_operation(c, SpvOpImageQuerySizeLod, type, VALUES(image, const_i32(m, 0)))
                    : build_operation(c, SpvOpImageQuerySize, type, &image, 1);
  if (which == EXTENT_ALL) {
    require_signature(c, dimensions > 1);
    if (lanes == 2) return size;
    return with_lanes(&c->b, size, dimensions == 2 ? 2 : 4);
  }
  uint32_t lane = which == EXTENT_LAYERS ? dimensions : which;
  require_signature(c, lane < (which == EXTENT_LAYERS ? lanes : dimensions) && c->type->kind == TYPE_INT);
  return build_int_resize(&c->b, lanes == 1 ? size : build_extract(&c->b, size, lane), c->type, false);
}

static Value *query_image(Raising *r, const char *name, Type *type) {
  pass(r, r->operands[0], false);
  return call_builtin(r, str_of(name), type);
}

// OpenCL C gives only the size of level 0.
Value *raise_image_size(Raising *r, const Row *row) {
  (void)row;
  Module *m = r->m;
  const Type *image = r->operands[0]->type;
  if (image->handle != HANDLE_IMAGE || type_scalar(r->type)->kind != TYPE_INT ||
      type_lanes(r->type) != coordinate_count(image) || (r->count > 1 && !const_is_zero(r->operands[1])))
    return NULL;
  r->is_pure = true;
  uint32_t dimensions = image_dimensions(image), count = 0;
  Value *parts[4];
  if (dimensions == 1) {
    parts[count++] = query_image(r, "get_image_width", m->i32);
  } else {
    Value *size = query_image(r, "get_image_dim", type_vector(m, m->i32, dimensions == 2 ? 2 : 4));
    if (size->type == r->type && !image->numbers[IMAGE_ARRAYED]) return size;
    for (; count < dimensions; count++) parts[count] = build_extract(&r->b, size, count);
  }
  if (image->numbers[IMAGE_ARRAYED]) parts[count++] = query_image(r, "get_image_array_size", size_type(m));
  for (uint32_t i = 0; i < count; i++) parts[i] = build_int_resize(&r->b, parts[i], type_scalar(r->type), false);
  return build_composite(&r->b, r->type, parts, count);
}

static uint32_t first_channel_value(const Row *row) {
  return row_operation(row) == SpvOpImageQueryOrder ? FIRST_CHANNEL_ORDER : FIRST_CHANNEL_TYPE;
}

Value *lower_image_channel(Call *c) {
  require_signature(c, c->count == 1);
  Value *value = build_operation(c, row_operation(c->builtin->row), c->m->i32, VALUES(image_argument(c)));
  return build_binary_int(&c->b, OP_ADD, value, first_channel_value(c->builtin->row));
}

Value *raise_image_channel(Raising *r, const Row *row) {
  r->is_pure = true;
  Value *value = raise_pattern(r, row);
  return value ? build_binary_int(&r->b, OP_SUB, value, first_channel_value(row)) : NULL;
}
