// What an image's type must be for each instruction, and the operands that may follow.
#include "check/parts.h"

#include "base/bits.h"
#include "ir/typing.h"

// Sets of dimensions.
enum {
  MIPMAPPED = 1 << SpvDim1D | 1 << SpvDim2D | 1 << SpvDim3D | 1 << SpvDimCube,
  SAMPLED = MIPMAPPED | 1 << SpvDimRect,
  ADDRESSED = SAMPLED | 1 << SpvDimBuffer,
  CUBE = 1 << SpvDimCube,
  VOLUME = 1 << SpvDim3D,
  PLANES = 1 << SpvDim2D | 1 << SpvDimCube | 1 << SpvDimRect,
};

// Sets of image operands. Those of Vulkan's memory model are in none.
enum {
  BIAS = SpvImageOperandsBiasMask,
  LOD = SpvImageOperandsLodMask,
  GRAD = SpvImageOperandsGradMask,
  CONST_OFFSET = SpvImageOperandsConstOffsetMask,
  OFFSET = SpvImageOperandsOffsetMask,
  CONST_OFFSETS = SpvImageOperandsConstOffsetsMask,
  SAMPLE = SpvImageOperandsSampleMask,
  MIN_LOD = SpvImageOperandsMinLodMask,
  EXTENDS = SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask,
  IMPLICIT = BIAS | MIN_LOD | CONST_OFFSET,
  EXPLICIT = LOD | GRAD | MIN_LOD | CONST_OFFSET,
  GATHERS = CONST_OFFSET | OFFSET | CONST_OFFSETS,
};

enum { PROJECTS = 1, NEEDS_SAMPLED = 2, NEEDS_STORAGE = 4 };

typedef struct Access {
  uint16_t opcode, sparse_opcode;
  uint8_t mask_index; // of the image operands
  uint8_t dimensions, operands, flags;
} Access;

static const Access accesses[] = {
    {SpvOpImageSampleImplicitLod, SpvOpImageSparseSampleImplicitLod, 2, SAMPLED, IMPLICIT},
    {SpvOpImageSampleExplicitLod, SpvOpImageSparseSampleExplicitLod, 2, SAMPLED, EXPLICIT},
    {SpvOpImageSampleDrefImplicitLod, SpvOpImageSparseSampleDrefImplicitLod, 3, SAMPLED & ~VOLUME, IMPLICIT},
    {SpvOpImageSampleDrefExplicitLod, SpvOpImageSparseSampleDrefExplicitLod, 3, SAMPLED & ~VOLUME, EXPLICIT},
    {SpvOpImageSampleProjImplicitLod, 0, 2, SAMPLED & ~CUBE, IMPLICIT, PROJECTS},
    {SpvOpImageSampleProjExplicitLod, 0, 2, SAMPLED & ~CUBE, EXPLICIT, PROJECTS},
    {SpvOpImageSampleProjDrefImplicitLod, 0, 3, SAMPLED & ~CUBE & ~VOLUME, IMPLICIT, PROJECTS},
    {SpvOpImageSampleProjDrefExplicitLod, 0, 3, SAMPLED & ~CUBE & ~VOLUME, EXPLICIT, PROJECTS},
    {SpvOpImageFetch, SpvOpImageSparseFetch, 2, ADDRESSED & ~CUBE, LOD | SAMPLE | CONST_OFFSET, NEEDS_SAMPLED},
    {SpvOpImageGather, SpvOpImageSparseGather, 3, PLANES, GATHERS},
    {SpvOpImageDrefGather, SpvOpImageSparseDrefGather, 3, PLANES, GATHERS},
    {SpvOpImageRead, 0, 2, ADDRESSED | 1 << SpvDimSubpassData, LOD | SAMPLE, NEEDS_STORAGE},
    {SpvOpImageSparseRead, 0, 2, ADDRESSED, LOD | SAMPLE, NEEDS_STORAGE},
    {SpvOpImageWrite, 0, 3, ADDRESSED, LOD | SAMPLE, NEEDS_STORAGE},
};

// A sampled image holds an image's type, or repeats its parameters.
static const Type *image_of(const Type *handle) { return handle->members[0]->handle ? handle->members[0] : handle; }

static bool is_signed_image(const Type *image) {
  return image->members[0]->kind == TYPE_INT &&
         (image->handle == HANDLE_SIGNED_IMAGE || image->members[0]->flags & TYPE_SIGNED);
}

static bool has_dimension(const Type *image, uint32_t dimensions) {
  return image->numbers[IMAGE_DIM] <= SpvDimSubpassData && dimensions >> image->numbers[IMAGE_DIM] & 1;
}

// The lanes of a coordinate, without the layer.
static uint32_t plane_lanes(const Type *image) {
  return has_dimension(image, VOLUME | CUBE) ? 3 : has_dimension(image, 1 << SpvDim1D | 1 << SpvDimBuffer) ? 1 : 2;
}

static void require_image(const Candidate *o, bool holds) {
  if (!holds)
    fail_on(o->m, o->subject, "%s cannot take an image of the type %s", o->name, type_text(o->m, o->values[0]->type));
}

static void check_parameter(const Candidate *o, const Type *image, uint32_t bit, const Value *v) {
  Module *m = o->m;
  bool is_whole = bit & (GATHERS | SAMPLE) || (bit == LOD && type_is_image(o->values[0]->type));
  Type *type = is_whole ? m->i32 : m->f32;
  if (bit & (GRAD | GATHERS) && plane_lanes(image) > 1) type = type_vector(m, type, plane_lanes(image));
  if (bit == CONST_OFFSETS) type = type_array(m, type, 4);
  bool must_be_fixed = bit & (CONST_OFFSET | CONST_OFFSETS);
  if (!types_match(m, v->type, type) || (must_be_fixed && !is_fixed(v)))
    fail_on(m, o->subject, "the operand %s of %s must be %s%s", spirv_enumerant_name(SpvKindImageOperands, bit),
            o->name, must_be_fixed ? "a constant " : "", type_text(m, type));
}

static uint32_t check_image_operands(const Candidate *o, const Access *access, const Type *image) {
  uint32_t at = access->mask_index, mask = at < o->count ? (uint32_t)o->values[at]->bits : 0;
  uint32_t allowed = access->operands | EXTENDS | SpvImageOperandsNontemporalMask;
  if (!has_dimension(image, MIPMAPPED) || image->numbers[IMAGE_MULTISAMPLED]) allowed &= ~(BIAS | LOD | MIN_LOD);
  if (!image->numbers[IMAGE_MULTISAMPLED]) allowed &= ~SAMPLE;
  if (has_dimension(image, CUBE)) allowed &= ~GATHERS;
  if (mask & GATHERS) allowed &= ~GATHERS | (mask & GATHERS & (0 - (mask & GATHERS)));
  if (mask & LOD) allowed &= ~(GRAD | MIN_LOD);
  for (uint32_t bit = 1; bit && bit <= mask; bit <<= 1) {
    if (mask & bit & ~allowed)
      fail_on(o->m, o->subject, "%s cannot have the operand %s here", o->name,
              spirv_enumerant_name(SpvKindImageOperands, bit));
    for (uint32_t i = 0; mask & bit && bit <= MIN_LOD && i <= (bit == GRAD); i++)
      check_parameter(o, image, bit, o->values[++at]);
  }
  require_of(o, access->operands != EXPLICIT || mask & (LOD | GRAD), "the operand Lod or Grad");
  require_of(o, !image->numbers[IMAGE_MULTISAMPLED] || mask & SAMPLE, "the operand Sample for a multisampled image");
  return mask;
}

static void check_texel(const Candidate *o, const Type *image, uint32_t mask) {
  Module *m = o->m;
  bool writes = o->code == SpvOpImageWrite;
  Type *texel = writes ? o->values[2]->type : o->type->kind == TYPE_STRUCT ? o->type->members[1] : o->type;
  Type *channel = type_scalar(texel), *stated = image->members[0];
  require_of(o,
             stated->kind == TYPE_VOID ||
                 (types_match(m, channel, stated) && is_signed_image(image) == !!(channel->flags & TYPE_SIGNED)),
             "a texel with the image's type of channel");
  require_of(o, !(mask & EXTENDS) || (channel->kind == TYPE_INT && (mask & EXTENDS) != EXTENDS),
             "integers to extend, in one way");
  if (!is_shader(m)) return;
  require_of(o, o->code != SpvOpImageRead || type_lanes(texel) == 4, "a result of four lanes in a shader");
  uint32_t format = image->numbers[IMAGE_FORMAT];
  bool is_signed = mask & EXTENDS ? mask & SpvImageOperandsSignExtendMask : is_signed_image(image);
  require_of(
      o, format < SpvImageFormatRgba32i || is_signed == (format <= SpvImageFormatR8i || format == SpvImageFormatR64i),
      "texels with the sign of the image's format");
}

static void check_access(const Candidate *o, const Access *access, const Type *image) {
  const uint32_t *numbers = image->numbers;
  require_image(o, has_dimension(image, access->dimensions));
  require_image(o, !numbers[IMAGE_MULTISAMPLED] || access->operands & SAMPLE);
  require_image(o, !(access->flags & PROJECTS) || !numbers[IMAGE_ARRAYED]);
  require_image(o, !(access->flags & NEEDS_SAMPLED) || numbers[IMAGE_SAMPLED] == IMAGE_USE_SAMPLED);
  require_image(o, !(access->flags & NEEDS_STORAGE) || numbers[IMAGE_SAMPLED] != IMAGE_USE_SAMPLED);
  uint32_t lanes = plane_lanes(image) + numbers[IMAGE_ARRAYED] + (access->flags & PROJECTS);
  if (access->flags & NEEDS_STORAGE && has_dimension(image, CUBE)) lanes = 3; // the layer is counted with the face
  Value *coordinate = o->values[1];
  if (type_lanes(coordinate->type) < lanes)
    fail_on(o->m, o->subject, "%s needs a coordinate of %u lanes for this image", o->name, (unsigned)lanes);
  if (is_shader(o->m))
    require_of(o, type_is_image(o->values[0]->type) == (type_scalar(coordinate->type)->kind == TYPE_INT),
               "a coordinate of floats with a sampler, and of integers without, in a shader");
  require_of(
      o, numbers[IMAGE_DIM] != SpvDimSubpassData || (const_is_zero(coordinate) && type_lanes(coordinate->type) == 2),
      "the coordinate (0, 0) for an input attachment");
  check_texel(o, image, check_image_operands(o, access, image));
}

static void check_pairing(const Candidate *o, const Type *image, const Type *paired) {
  uint32_t count = image->number_count;
  require_of(o,
             type_plain(o->m, image->members[0]) == type_plain(o->m, paired->members[0]) &&
                 is_signed_image(image) == is_signed_image(paired) && paired->number_count == count &&
                 memcmp(image->numbers, paired->numbers, count * sizeof(uint32_t)) == 0,
             "an image and a sampled image with the same parameters");
}

static void check_size_query(const Candidate *o, const Type *image) {
  const uint32_t *numbers = image->numbers;
  bool has_levels = has_dimension(image, MIPMAPPED) && !numbers[IMAGE_MULTISAMPLED];
  if (o->code == SpvOpImageQuerySizeLod)
    require_image(o, has_levels && numbers[IMAGE_SAMPLED] != IMAGE_USE_STORAGE);
  else
    require_image(o, has_dimension(image, ADDRESSED) && (!has_levels || numbers[IMAGE_SAMPLED] != IMAGE_USE_SAMPLED));
  uint32_t lanes = plane_lanes(image) - has_dimension(image, CUBE) + numbers[IMAGE_ARRAYED];
  if (type_lanes(o->type) != lanes)
    fail_on(o->m, o->subject, "%s gives %u lanes for this image", o->name, (unsigned)lanes);
}

void check_image_instruction(const Candidate *o) {
  const Type *handle = o->count ? o->values[0]->type : o->type;
  if (!type_is_image(handle) && handle->handle != HANDLE_SAMPLED_IMAGE) return;
  const Type *image = image_of(handle);
  const uint32_t *numbers = image->numbers;
  for (const Access *access = accesses; access < accesses + COUNT_OF(accesses); access++)
    if (o->code == access->opcode || o->code == access->sparse_opcode) check_access(o, access, image);
  switch (o->code) {
  case SpvOpSampledImage:
  case SpvOpImage: check_pairing(o, image, image_of(o->type)); break;
  case SpvOpImageQuerySize:
  case SpvOpImageQuerySizeLod: check_size_query(o, image); break;
  case SpvOpImageQueryLod:
    require_image(o, has_dimension(image, MIPMAPPED));
    require_of(o, type_lanes(o->values[1]->type) >= plane_lanes(image), "a coordinate with a lane for each dimension");
    break;
  case SpvOpImageQueryLevels:
    require_image(o, has_dimension(image, MIPMAPPED) && numbers[IMAGE_SAMPLED] != IMAGE_USE_STORAGE);
    break;
  case SpvOpImageQuerySamples: require_image(o, numbers[IMAGE_DIM] == SpvDim2D && numbers[IMAGE_MULTISAMPLED]); break;
  default: break;
  }
}

const char *shader_image_fault(const Type *image) {
  const uint32_t *numbers = image->numbers;
  const Type *channel = image->members[0];
  uint32_t dim = numbers[IMAGE_DIM], format = numbers[IMAGE_FORMAT];
  if (channel->bits < 8 || channel->bits > 64 || !is_power_of_two(channel->bits))
    return "channels that are numbers of 8 to 64 bits";
  if (!numbers[IMAGE_SAMPLED]) return "to be marked as sampled (1) or as storage (2)";
  if (dim == SpvDimRect || dim > SpvDimSubpassData) return "another dimension";
  if (numbers[IMAGE_ARRAYED] && (dim == SpvDim3D || dim == SpvDimBuffer || dim == SpvDimSubpassData))
    return "another dimension to be arrayed";
  if (numbers[IMAGE_MULTISAMPLED] && dim != SpvDim2D && dim != SpvDimSubpassData) return "to be 2D to be multisampled";
  if (dim == SpvDimSubpassData && (format || numbers[IMAGE_SAMPLED] != IMAGE_USE_STORAGE))
    return "to be storage (2) of no format to be an input attachment";
  bool is_integer = channel->kind == TYPE_INT || channel->bits == 64;
  if (format &&
      ((format >= SpvImageFormatRgba32i) != is_integer || (format >= SpvImageFormatR64ui) != type_is_int(channel, 64)))
    return "a format that suits its channels";
  return NULL;
}

const char *image_type_fault(Module *m, const Type *handle) {
  const Type *image = image_of(handle), *channel = image->members[0];
  if (!type_is_image(handle) && (image->numbers[IMAGE_SAMPLED] == IMAGE_USE_STORAGE || !has_dimension(image, SAMPLED)))
    return "an image that can be sampled";
  if (!is_shader(m))
    return has_dimension(image, ADDRESSED) && image->numbers[IMAGE_SAMPLED] != IMAGE_USE_STORAGE
               ? NULL
               : "a dimension and a use that a kernel has";
  return channel->bits == 32 || type_is_int(channel, 64) ? shader_image_fault(image) : "channels of float, i32 or i64";
}
