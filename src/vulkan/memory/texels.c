// Accesses through a pointer to a texel become image reads and writes, and atomics get an OpImageTexelPointer.
//
// Vulkan's texels have four channels of 32 bits, or one 64-bit integer. So 16-bit channels are widened, and doubles
// and pairs of 64-bit integers are packed into 32-bit channels.
#include "vulkan/memory/model.h"

#include "base/bits.h"
#include "check/check.h"
#include "ir/intrinsic.h"
#include "ir/rewrite.h"
#include "ir/storage.h"
#include "legalize/plain.h"
#include "spirv/target.h"
#include "vulkan/memory/memory.h"

enum { CHANNELS = 4, PACKED_SIZE = 16 };

typedef struct Texel {
  Memory *memory;
  Builder *b;
  const Place *place;
  const Type *image; // as declared
  Type *lane;        // what the access sees the texel as a vector of
  Type *channel;
  Value *coordinate;
  uint16_t volatile_flag;
} Texel;

// An access must have the sign of the image's format, if that is known, whatever the type's name says.
static bool is_signed_image(const Type *image) {
  uint32_t format = image->numbers[IMAGE_FORMAT];
  if (format < SpvImageFormatRgba32i) return image->handle == HANDLE_SIGNED_IMAGE;
  return format <= SpvImageFormatR8i || format == SpvImageFormatR64i;
}

void check_bound_handle(Module *m, const Value *call) {
  const char *fault = type_is_image(call->type) ? shader_image_fault(call->type) : handle_type_fault(m, call->type);
  if (fault) fail_on(m, call, "on Vulkan %s needs %s", type_text(m, call->type), fault);
}

bool image_is_sampled(const Type *image) { return image->numbers[IMAGE_SAMPLED] == IMAGE_USE_SAMPLED; }

uint32_t image_coordinate_lanes(const Type *image) {
  uint32_t dim = image->numbers[IMAGE_DIM];
  if (dim == SpvDim3D || dim == SpvDimCube) return 3;
  return (dim == SpvDim1D || dim == SpvDimBuffer ? 1 : 2) + (image->numbers[IMAGE_ARRAYED] != 0);
}

// 0 if the format is unknown. Every other name starts with its channels: R32f, Rg16, Rgba8 or Rgb10A2.
static uint32_t format_channels(uint32_t format) {
  if (format == SpvImageFormatUnknown) return 0;
  if (format == SpvImageFormatR11fG11fB10f) return 3;
  Str name = str_of(spirv_enumerant_name(SpvKindImageFormat, format));
  return str_starts_with(name, "Rgb") ? CHANNELS : str_starts_with(name, "Rg") ? 2 : 1;
}

void note_texel_size(Root *root, uint32_t size) {
  root->texel_size = (uint32_t)max_u64(root->texel_size, size);
  if (root_is_opaque(root)) root->extent = max_u64(root->extent, size);
}

void plan_texel_access(Memory *memory, const Site *site, const Place *place) {
  uint64_t size = type_store_size(memory->m, site->type);
  uint64_t end =
      place->offset.count ? size + (uint64_t)offset_step(&place->offset) : size + (uint64_t)place->offset.constant;
  place->root->extent = max_u64(place->root->extent, end);
  note_texel_size(place->root, place->texel_size);
}

// A fetch or a sample of 64-bit lanes shows how many a texel has.
void plan_texel_intrinsic(Memory *memory, const Value *inst, Root *root) {
  if (intrinsic_of(inst) == INTRINSIC_UNKNOWN && type_scalar(inst->type) == memory->m->i64)
    root->extent = max_u64(root->extent, type_store_size(memory->m, inst->type));
}

// Signed texels are mostly read as LLVM's signless integers, with the SignExtend operand. That needs SPIR-V 1.4, and
// atomics have no such operand.
static bool needs_signed_type(const Module *m, const Root *root) {
  return is_signed_image(root->handle) && root->handle->members[0]->kind == TYPE_INT &&
         (!may_use(m->target, SPIRV_1(4)) || root->has_atomics || root->is_fixed);
}

Type *type_signed_int(Module *m, uint32_t bits) {
  return type_intern(m, &(Type){.kind = TYPE_INT, .bits = bits, .flags = TYPE_SIGNED});
}

// The format for an image that has atomics, which need one: a single channel of their type.
static uint32_t atomic_format(const Type *channel, bool is_signed) {
  if (channel->kind == TYPE_FLOAT) return SpvImageFormatR32f;
  if (channel->bits == 64) return is_signed ? SpvImageFormatR64i : SpvImageFormatR64ui;
  return is_signed ? SpvImageFormatR32i : SpvImageFormatR32ui;
}

Type *declared_handle_type(Memory *memory, const Root *root) {
  Module *m = memory->m;
  Type *handle = root->handle;
  if (root->kind == ROOT_GIVEN || !type_is_image(handle)) return handle;
  uint32_t *numbers = arena_copy(m->scratch, handle->numbers, handle->number_count * sizeof *numbers);
  Type *channel = handle->members[0];
  bool is_signed = is_signed_image(handle), is_unknown = numbers[IMAGE_FORMAT] == SpvImageFormatUnknown;
  bool is_pair = is_unknown && root->extent > 8 && root->extent <= PACKED_SIZE;
  if (channel == m->f64 || (channel == m->i64 && is_pair)) {
    channel = m->i32;
    if (is_pair && !image_is_sampled(handle))
      numbers[IMAGE_FORMAT] = is_signed ? SpvImageFormatRgba32i : SpvImageFormatRgba32ui;
  } else if (channel->bits && channel->bits < 32) {
    channel = channel->kind == TYPE_FLOAT ? m->f32 : m->i32;
  } else if (is_unknown && root->has_atomics) {
    numbers[IMAGE_FORMAT] = atomic_format(channel, is_signed);
  }
  if (!needs_signed_type(m, root)) return type_handle(m, HANDLE_IMAGE, channel, numbers, handle->number_count);
  channel = type_signed_int(m, channel->bits);
  return type_handle(m, HANDLE_SIGNED_IMAGE, channel, numbers, handle->number_count);
}

// As build_lane_range, with zeros for the lanes past the end.
static Value *build_padded_range(Builder *b, Value *value, uint32_t first, uint32_t count) {
  uint32_t given = type_lanes(value->type);
  if (first + count <= given) return build_lane_range(b, value, first, count);
  if (given > 1 && count > 1) {
    int32_t lanes[CHANNELS];
    for (uint32_t i = 0; i < count; i++) lanes[i] = (int32_t)min_u64(first + i, given);
    return build_shuffle(b, value, const_zero(b->m, value->type), lanes, count);
  }
  Type *lane = type_scalar(value->type);
  Value *parts[CHANNELS];
  for (uint32_t i = 0; i < count; i++)
    parts[i] = first + i >= given ? const_zero(b->m, lane) : given == 1 ? value : build_extract(b, value, first + i);
  return count == 1 ? parts[0] : build_composite(b, type_vector(b->m, lane, count), parts, count);
}

Value *build_coordinate(Builder *b, Value *coordinate, uint32_t lanes) {
  return build_padded_range(b, build_int_resize(b, coordinate, int_like(b->m, coordinate->type, 32), true), 0, lanes);
}

static Type *lanes_of(Module *m, Type *lane, uint64_t count) { return count == 1 ? lane : type_vector(m, lane, count); }

// The operands of a read or a write, after `count` leading ones.
static uint32_t add_image_operands(const Texel *t, Value **values, uint32_t count) {
  Module *m = t->b->m;
  const uint32_t *numbers = t->image->numbers;
  uint32_t mask = 0;
  if (numbers[IMAGE_MULTISAMPLED])
    mask = SpvImageOperandsSampleMask;
  else if (image_is_sampled(t->image) && numbers[IMAGE_DIM] <= SpvDim3D)
    mask = SpvImageOperandsLodMask;
  bool has_argument = mask != 0;
  if (is_signed_image(t->place->root->handle) && t->channel->kind == TYPE_INT && !(t->channel->flags & TYPE_SIGNED))
    mask |= SpvImageOperandsSignExtendMask;
  if (mask) values[count++] = const_literal(m, mask);
  if (has_argument) values[count++] = const_i32(m, 0);
  return count;
}

// Changes the width of each lane, or else packs or unpacks them.
static Value *convert_lanes(const Texel *t, Value *value, Type *lane) {
  Builder *b = t->b;
  Module *m = b->m;
  Type *from = type_scalar(value->type);
  if (from->bits == lane->bits) return build_reinterpret(b, value, type_shaped_like(m, lane, value->type));
  if (from->bits >= 32 && lane->bits >= 32)
    return build_spirv(b, SpvOpBitcast, lanes_of(m, lane, from->bits * type_lanes(value->type) / lane->bits),
                       VALUES(value));
  Type *narrow = t->place->root->handle->members[0];
  bool widens = from->bits < lane->bits;
  Type *middle = type_shaped_like(m, widens ? narrow : type_plain(m, from), value->type);
  Type *resized = type_shaped_like(m, widens ? type_plain(m, lane) : narrow, value->type);
  value = build_reinterpret(b, value, middle);
  Builder texel_rules = *b; // an image converts its channels as it likes, and this is part of that
  texel_rules.fast_math = FLAGS_FAST_MATH;
  if (narrow->kind == TYPE_FLOAT)
    value = build_cast(&texel_rules, widens ? OP_FPEXT : OP_FPTRUNC, value, resized);
  else
    value = build_int_resize(b, value, resized, is_signed_image(t->place->root->handle));
  return build_reinterpret(b, value, type_shaped_like(m, lane, value->type));
}

static Value *read_texel(const Texel *t) {
  Value *values[4] = {build_descriptor_load(t->memory, t->b, t->place), t->coordinate};
  Type *type = type_vector(t->b->m, t->channel, CHANNELS);
  uint32_t opcode = image_is_sampled(t->image) ? SpvOpImageFetch : SpvOpImageRead;
  Value *read = build_spirv(t->b, opcode, type, values, add_image_operands(t, values, 2));
  read->flags |= t->volatile_flag;
  t->place->root->is_read = true; // even by a store to some channels
  return convert_lanes(t, read, t->lane);
}

// A write must have as many channels as the view that the host binds, which may have four if the format is unknown.
static void write_texel(const Texel *t, Value *lanes) {
  Value *channels = convert_lanes(t, lanes, t->channel);
  if (t->image->numbers[IMAGE_FORMAT] == SpvImageFormatUnknown && t->channel->bits == 32)
    channels = build_padded_range(t->b, channels, 0, CHANNELS);
  Value *values[5] = {build_descriptor_load(t->memory, t->b, t->place), t->coordinate, channels};
  build_spirv(t->b, SpvOpImageWrite, t->b->m->void_type, values, add_image_operands(t, values, 3));
}

static Value *lane_index(const Texel *t, uint32_t lane) {
  int64_t size = t->lane->bits / 8;
  Offset offset = offset_plus(t->place->offset, (uint64_t)size * lane);
  return offset_in_units(t->b, &offset, size);
}

static Value *load_lanes(const Texel *t, Type *type) {
  Value *texel = read_texel(t), *parts[CHANNELS];
  const Offset *offset = &t->place->offset;
  if (offset->count == 0)
    return build_padded_range(t->b, texel, (uint32_t)(offset->constant * 8 / t->lane->bits), type_lanes(type));
  for (uint32_t i = 0; i < type_lanes(type); i++)
    parts[i] = build(t->b, OP_EXTRACT_ELEMENT, t->lane, VALUES(texel, lane_index(t, i)));
  return build_composite(t->b, type, parts, type_lanes(type));
}

// A write replaces every channel, so a store to only some of them reads the others first.
static void store_lanes(const Texel *t, Value *value) {
  Builder *b = t->b;
  uint64_t channel_size = t->lane->bits < 32 ? t->lane->bits / 8 : t->channel->bits / 8;
  uint64_t whole = format_channels(t->image->numbers[IMAGE_FORMAT]) * channel_size;
  if (whole == 0) whole = t->place->texel_size ? t->place->texel_size : t->place->root->texel_size;
  if (whole == 0) whole = CHANNELS * channel_size;
  if (offset_is_zero(&t->place->offset) && type_store_size(b->m, value->type) >= whole) {
    write_texel(t, value);
    return;
  }
  Value *texel = read_texel(t);
  for (uint32_t i = 0; i < type_lanes(value->type); i++) {
    Value *lane = build_lane_range(b, value, i, 1);
    texel = build(b, OP_INSERT_ELEMENT, texel->type, VALUES(texel, lane, lane_index(t, i)));
  }
  write_texel(t, texel);
}

static Value *build_texel_atomic(const Texel *t, const Site *site) {
  Builder *b = t->b;
  Module *m = b->m;
  Type *channel = t->channel;
  if (type_plain(m, channel) != site->type || !offset_is_zero(&t->place->offset) || image_is_sampled(t->image) ||
      format_channels(t->image->numbers[IMAGE_FORMAT]) != 1 || t->place->root->kind == ROOT_GIVEN)
    fail_on(m, site->inst, "an atomic on a texel needs a bound storage image with one channel of type %s",
            type_text(m, site->type));
  Type *type = type_pointer_to(m, channel, address_space_of(SpvStorageClassImage));
  Value *image = build_descriptor_pointer(t->memory, b, t->place);
  Value *pointer = build_spirv(b, SpvOpImageTexelPointer, type, VALUES(image, t->coordinate, const_i32(m, 0)));
  return build_atomic_copy(b, site->inst, pointer);
}

// The optimiser folds bitcasts into loads and stores, so an access may cut the texel up in another way than its
// channels do. Lanes of 32 and 64 bits can be used as they are on a packed texel.
static Type *type_in_channels(const Texel *t, Type *type) {
  Module *m = t->b->m;
  Type *stated = t->place->root->handle->members[0], *lane = type_scalar(type);
  if ((lane->kind != TYPE_INT && lane->kind != TYPE_FLOAT) || lane->bits < 8 || stated->bits < 8 ||
      t->channel->bits < 32)
    return NULL;
  if (lane->bits == stated->bits || (stated->bits >= 32 && lane->bits >= t->channel->bits)) return type;
  uint64_t bits = type_bits(m, type);
  return bits % stated->bits == 0 ? lanes_of(m, stated, bits / stated->bits) : NULL;
}

static bool is_within_texel(const Texel *t, const Type *type) {
  const Offset *offset = &t->place->offset;
  int64_t size = t->lane->bits / 8, lanes = t->lane->bits > t->channel->bits ? CHANNELS / 2 : CHANNELS;
  return offset->constant % size == 0 && offset_step(offset) % size == 0 && type_lanes(type) <= lanes &&
         (offset->count || (offset->constant >= 0 && offset->constant / size < lanes));
}

static bool loads_part_of_channel(Module *m, const Site *site, const Place *place) {
  if (site->inst->op != OP_LOAD || is_atomic_access(site->inst) || !type_is_image(place->root->handle) ||
      site->type->traits & (TRAIT_AGGREGATE | TRAIT_POINTER | TRAIT_HANDLE))
    return false;
  int64_t channel = place->root->handle->members[0]->bits / 8, size = (int64_t)type_store_size(m, site->type);
  return size < channel && place->offset.count == 0 && floor_mod(place->offset.constant, channel) + size <= channel;
}

// Loads the whole channel and extracts the bits. The optimiser narrows loads to the bits that are used.
static Value *load_part_of_channel(Memory *memory, Builder *b, const Site *site, Place place) {
  Module *m = b->m;
  Site whole = *site;
  whole.type = type_int(m, place.root->handle->members[0]->bits);
  int64_t byte = floor_mod(place.offset.constant, whole.type->bits / 8);
  place.offset.constant -= byte;
  Value *bits = build_bits_of(b, build_texel_access(memory, b, &whole, &place), const_i32(m, 8 * (uint32_t)byte),
                              type_int(m, (uint32_t)type_bits(m, site->type)));
  return build_reinterpret(b, bits, site->type);
}

Value *build_texel_access(Memory *memory, Builder *b, const Site *site, const Place *given) {
  Place place = *given;
  if (loads_part_of_channel(b->m, site, &place)) return load_part_of_channel(memory, b, site, place);
  assume_access_alignment(memory, b, site, &place);
  Texel t = {memory, b, &place, root_view(memory, place.root, NULL)->shape->type};
  t.volatile_flag = site->inst->flags & FLAG_VOLATILE;
  Type *type = NULL;
  if (place.coordinate && type_is_image(t.image)) {
    t.channel =
        needs_signed_type(b->m, place.root) ? type_signed_int(b->m, t.image->members[0]->bits) : t.image->members[0];
    type = type_in_channels(&t, site->type);
  }
  if (type) t.lane = type_scalar(type);
  if (!type || !is_within_texel(&t, type))
    fail_on(b->m, site->inst, "this access to %s does not cover whole channels of a texel of %s",
            type_text(b->m, site->type), type_text(b->m, place.root->handle));
  t.coordinate = build_coordinate(b, place.coordinate, image_coordinate_lanes(t.image));
  if (is_atomic_access(site->inst)) return build_texel_atomic(&t, site);
  if (site->inst->op == OP_LOAD) return build_reinterpret(b, load_lanes(&t, type), site->type);
  store_lanes(&t, build_reinterpret(b, operand(site->inst, 1), type));
  return NULL;
}
