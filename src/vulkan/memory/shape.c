// Derives shapes from LLVM's types. Padding becomes gaps between offsets, and what SPIR-V has no type for becomes an
// array of the same bytes.
#include "vulkan/memory/shape.h"

#include "base/bits.h"
#include "gen/spirv_enums.h"
#include "ir/storage.h"
#include "legalize/legality.h"

static const uint64_t RUNTIME_SIZE = (uint64_t)1 << 47;

bool type_is_descriptor(const Type *type) {
  return type_is_image(type) || type->handle == HANDLE_BUFFER || type->handle == HANDLE_SAMPLER ||
         type->handle == HANDLE_SAMPLED_IMAGE || type->handle == HANDLE_ACCELERATION_STRUCTURE;
}

Type *type_as_data(Shapes *shapes, Type *type) {
  Module *m = shapes->m;
  if (!(type->traits & (TRAIT_POINTER | TRAIT_HANDLE))) return type;
  Type *data = map_get(&shapes->data_types, type->id);
  if (data) return data;
  data = type;
  if (type_is_reference(type)) {
    data = type->kind == TYPE_POINTER && shapes->has_narrow_pointers ? m->i32 : type_vector(m, m->i32, 2);
  } else if (type->kind == TYPE_STRUCT) {
    Type **members = ARENA_ARRAY(m->scratch, Type *, type->member_count);
    bool changed = false;
    for (uint32_t i = 0; i < type->member_count; i++) {
      members[i] = type_as_data(shapes, type->members[i]);
      changed |= members[i] != type->members[i];
    }
    if (changed) data = type_struct(m, members, type->member_count, false);
  } else if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR) {
    Type *element = type_as_data(shapes, type->element);
    if (element != type->element) data = type_array(m, element, type->length);
  }
  map_put(m->scratch, &shapes->data_types, type->id, data);
  return data;
}

// target("spirv.Layout", struct, size, offsets...)
static bool is_explicit_layout(const Type *type) {
  return type->handle == HANDLE_LAYOUT && type->number_count == type->members[0]->member_count + 1;
}

Type *layout_struct(Type *type) {
  return type->kind == TYPE_STRUCT ? type : is_explicit_layout(type) ? type->members[0] : NULL;
}

uint64_t layout_member_offset(Module *m, Type *type, uint32_t index) {
  return type->kind == TYPE_STRUCT ? type_part_offset(m, type, index) : type->numbers[index + 1];
}

static Shape *new_shape(Shapes *shapes, Shape shape) { return arena_copy(shapes->m->scratch, &shape, sizeof shape); }

static const Decoration *with_number(Module *m, const Decoration *list, uint32_t kind, int32_t member, uint64_t n) {
  return decoration_new(m, list, kind, member, VALUES(const_literal(m, (uint32_t)n)));
}

static Shape *leaf_shape(Shapes *shapes, Type *type, uint64_t size) {
  Shape *leaf = new_shape(shapes, (Shape){.type = type, .source = type, .size = size, .alignment = (uint32_t)size});
  leaf->scalar_sizes = type->kind == TYPE_TARGET ? 0 : (uint8_t)size;
  leaf->has_padding = type_is_int(type, 1); // seven bits of it
  leaf->has_emulated_int = is_emulated_int(shapes->m, type);
  return leaf;
}

static Shape *array_shape(Shapes *shapes, const Shape *element, uint64_t length, uint64_t stride, ShapeForm form) {
  Module *m = shapes->m;
  if (form == FORM_FLAT && element->kind == SHAPE_ARRAY && element->length * element->stride == stride)
    return array_shape(shapes, element->element, length * element->length, element->stride, form);
  Type declared = {.kind = TYPE_ARRAY, .element = element->type, .length = length};
  if (form == FORM_LAID_OUT) {
    declared.flags = length ? 0 : TYPE_RUNTIME;
    declared.decorations = with_number(m, NULL, SpvDecorationArrayStride, NO_MEMBER, stride);
  }
  Shape *shape = new_shape(shapes, *element);
  shape->kind = SHAPE_ARRAY;
  shape->type = type_intern(m, &declared);
  shape->element = element;
  shape->length = length;
  shape->stride = stride;
  shape->size = length * stride;
  shape->longest_array = max_u64(element->longest_array, length);
  shape->has_padding |= element->size < stride;
  shape->is_undeclarable |= stride % element->alignment != 0 || element->size > stride;
  return shape;
}

// The widest units that make up the bytes.
static Shape *bytes_shape(Shapes *shapes, uint64_t size, ShapeForm form) {
  uint32_t unit = size % 4 == 0 ? 4 : size % 2 == 0 ? 2 : 1;
  Shape *leaf = leaf_shape(shapes, type_int(shapes->m, 8 * unit), unit);
  return size == unit ? leaf : array_shape(shapes, leaf, size / unit, unit, form);
}

static bool is_whole_scalar(const Type *type) {
  return (type->kind == TYPE_INT || type->kind == TYPE_FLOAT) && type->bits >= 8 && type->bits <= 64 &&
         is_power_of_two(type->bits);
}

static Shape *scalar_shape(Shapes *shapes, Type *type, ShapeForm form) {
  if (type_is_int(type, 1) && form != FORM_LAID_OUT) return leaf_shape(shapes, type, 1);
  if (is_emulated_float(shapes->m, type)) type = type_int(shapes->m, type->bits);
  if (is_whole_scalar(type) && !(type->traits & TRAIT_BFLOAT)) return leaf_shape(shapes, type, type->bits / 8);
  return bytes_shape(shapes, type_size(shapes->m, type), form);
}

static Shape *vector_shape(Shapes *shapes, Type *type, ShapeForm form) {
  Module *m = shapes->m;
  if (type_is_int(type->element, 1) && form != FORM_LAID_OUT && type->length >= 2 && type->length <= 4)
    return leaf_shape(shapes, type, 1); // only in a stage's interface
  if (!is_whole_scalar(type->element) && type->element->kind != TYPE_POINTER)
    return bytes_shape(shapes, type_size(m, type), form);
  const Shape *lane = shape_of_type(shapes, type->element, form);
  if (type->length == 1) return new_shape(shapes, *lane);
  if (type->length > 4 || lane->kind != SHAPE_LEAF) return array_shape(shapes, lane, type->length, lane->size, form);
  return new_shape(shapes, (Shape){.kind = SHAPE_VECTOR,
                                   .type = type_vector(m, lane->type, type->length),
                                   .size = type->length * lane->size,
                                   .length = type->length,
                                   .stride = lane->size,
                                   .element = lane,
                                   .scalar_sizes = lane->scalar_sizes,
                                   .has_emulated_int = lane->has_emulated_int,
                                   .alignment = lane->alignment});
}

// Whether the type is <{ T, padding }>, which is how a constant buffer's arrays get their stride.
static bool is_padded_element(const Type *type) {
  return type->kind == TYPE_STRUCT && !(type->flags & TYPE_IDENTIFIED) && type->member_count == 2 &&
         type->members[1]->handle == HANDLE_PADDING;
}

// Whether it is <{ [N x <{ T, padding }>], T }>: an array of N + 1, whose last element has no padding.
static bool is_peeled_array(const Type *type) {
  if (type->kind != TYPE_STRUCT || type->member_count != 2 || !(type->flags & TYPE_PACKED)) return false;
  const Type *head = type->members[0];
  return head->kind == TYPE_ARRAY && is_padded_element(head->element) && head->element->members[0] == type->members[1];
}

static Shape *sequence_shape(Shapes *shapes, Type *element, uint64_t length, ShapeForm form) {
  const Shape *part = shape_of_type(shapes, is_padded_element(element) ? element->members[0] : element, form);
  if (part->size == 0) return new_shape(shapes, *part);
  return array_shape(shapes, part, length, max_u64(type_size(shapes->m, element), 1), form);
}

// The first byte after the last scalar.
static uint64_t data_end(const Shape *shape) {
  if (shape->kind == SHAPE_LEAF || shape->length == 0) return shape->size;
  if (shape->kind != SHAPE_STRUCT) return (shape->length - 1) * shape->stride + data_end(shape->element);
  const Field *last = &shape->fields[shape->length - 1];
  return last->offset + data_end(last->shape);
}

static Shape *struct_shape(Shapes *shapes, const Field *fields, uint32_t count, uint64_t size) {
  Shape shape = {.kind = SHAPE_STRUCT, .size = size, .length = count, .fields = fields, .alignment = 1};
  shape.has_struct = true;
  uint64_t end = 0, filled = 0;
  for (uint32_t i = 0; i < count; i++) {
    const Shape *part = fields[i].shape;
    shape.alignment = (uint32_t)max_u64(shape.alignment, part->alignment);
    shape.longest_array = max_u64(shape.longest_array, part->longest_array);
    shape.scalar_sizes |= part->scalar_sizes;
    shape.has_padding |= part->has_padding;
    shape.has_opaque |= part->has_opaque;
    shape.has_emulated_int |= part->has_emulated_int;
    shape.is_undeclarable |= part->is_undeclarable || fields[i].offset % part->alignment || fields[i].offset < end;
    end = fields[i].offset + data_end(part);
    filled += part->size;
  }
  shape.has_padding |= filled < size;
  return new_shape(shapes, shape);
}

static const Decoration *member_offsets(Module *m, const Shape *shape, const Decoration *list) {
  for (uint32_t i = 0; i < shape->length; i++)
    list = with_number(m, list, SpvDecorationOffset, (int32_t)i, shape->fields[i].offset);
  return list;
}

static Type *declare_struct(Module *m, const Shape *shape, Str name, const Decoration *decorations) {
  Type **members = ARENA_ARRAY(m->scratch, Type *, shape->length);
  for (uint32_t i = 0; i < shape->length; i++) members[i] = shape->fields[i].shape->type;
  return type_intern(m, &(Type){.kind = TYPE_STRUCT,
                                .flags = name.size ? TYPE_IDENTIFIED : 0,
                                .name = name,
                                .members = members,
                                .member_count = (uint32_t)shape->length,
                                .decorations = decorations});
}

static const Shape *unbounded(Shapes *shapes, const Shape *array) {
  Shape *shape = new_shape(shapes, *array);
  shape->size = RUNTIME_SIZE;
  return shape;
}

static bool is_empty_array(const Shape *shape) { return shape->kind == SHAPE_ARRAY && shape->length == 0; }

// It has no declared type yet.
static Shape *members_shape(Shapes *shapes, Type *type, ShapeForm form, bool may_end_unbounded) {
  Module *m = shapes->m;
  const Type *members = layout_struct(type);
  uint64_t size = type->kind == TYPE_STRUCT ? type_size(m, type) : type->numbers[0];
  Field *fields = ARENA_ARRAY(m->scratch, Field, members->member_count);
  uint32_t count = 0;
  for (uint32_t i = 0; i < members->member_count; i++) {
    if (members->members[i]->handle == HANDLE_PADDING) continue;
    const Shape *part = shape_of_type(shapes, members->members[i], form);
    if (may_end_unbounded && i + 1 == members->member_count && is_empty_array(part)) {
      part = unbounded(shapes, part);
      size = RUNTIME_SIZE;
    }
    if (part->size) fields[count++] = (Field){layout_member_offset(m, type, i), part};
  }
  return struct_shape(shapes, fields, count, count ? size : 0);
}

static Shape *record_shape(Shapes *shapes, Type *type, ShapeForm form) {
  Module *m = shapes->m;
  Shape *shape = members_shape(shapes, type, form, false);
  bool is_unchanged = form != FORM_LAID_OUT && type->kind == TYPE_STRUCT && shape->length == type->member_count;
  for (uint32_t i = 0; is_unchanged && i < shape->length; i++)
    is_unchanged = shape->fields[i].shape->type == type->members[i];
  const Decoration *offsets = form == FORM_LAID_OUT ? member_offsets(m, shape, NULL) : NULL;
  shape->type = is_unchanged ? type : declare_struct(m, shape, layout_struct(type)->name, offsets);
  return shape;
}

static Shape *derive_shape(Shapes *shapes, Type *type, ShapeForm form) {
  Module *m = shapes->m;
  if (type_is_reference(type)) {
    Type *data = type_as_data(shapes, type);
    if (type->kind == TYPE_POINTER && type_size(m, type) != type_size(m, data))
      fail(m->ctx, "on Vulkan a pointer can be kept in memory only if " POINTER_WIDTHS);
    return data == m->i32 ? scalar_shape(shapes, data, form) : vector_shape(shapes, data, form);
  }
  if (is_peeled_array(type)) {
    Shape *shape = sequence_shape(shapes, type->members[0]->element, type->members[0]->length + 1, form);
    if (shape->size) shape->size = type_size(m, type);
    return shape;
  }
  if (layout_struct(type)) return record_shape(shapes, type, form);
  if (type->handle == HANDLE_PADDING) return record_shape(shapes, type_struct(m, NULL, 0, false), form);
  if (type->kind == TYPE_ARRAY) {
    Shape *shape = sequence_shape(shapes, type->element, type->length, form);
    if (type->decorations && shape->element && shape->element->type == type->element) shape->type = type;
    return shape;
  }
  if (type->kind == TYPE_VECTOR) return vector_shape(shapes, type, form);
  if (type->kind != TYPE_TARGET) return scalar_shape(shapes, type, form);
  Shape *shape = leaf_shape(shapes, type, max_u64(type_size(m, type), 1));
  shape->alignment = 1;
  shape->has_opaque = true;
  return shape;
}

const Shape *shape_of_type(Shapes *shapes, Type *type, ShapeForm form) {
  Module *m = shapes->m;
  Shape *shape = map_get(&shapes->by_type[form], type->id);
  if (shape) return shape;
  if (type->kind != TYPE_TARGET && type_size(m, type) > UINT32_MAX)
    fail(m->ctx, "%s is too large for Vulkan, whose offsets have 32 bits", type_text(m, type));
  shape = derive_shape(shapes, type, form);
  shape->source = type;
  map_put(m->scratch, &shapes->by_type[form], type->id, shape);
  return shape;
}

const Shape *shape_of_block(Shapes *shapes, Type *content, uint32_t space, bool is_read_only) {
  Module *m = shapes->m;
  const Shape *whole = shape_of_type(shapes, content, FORM_LAID_OUT);
  bool is_record = layout_struct(content) && !is_peeled_array(content);
  Shape *block;
  if (is_record) {
    block = members_shape(shapes, content, FORM_LAID_OUT, true);
  } else {
    Field field = {0, is_empty_array(whole) ? unbounded(shapes, whole) : whole};
    block = struct_shape(shapes, arena_copy(m->scratch, &field, sizeof field), 1, field.shape->size);
  }
  block->is_undeclarable |= block->size == 0;
  SpvDecoration kind = emitted_address_space(m->target, space) == space ? SpvDecorationBlock : SpvDecorationBufferBlock;
  const Decoration *decorations = member_offsets(m, block, decoration_new(m, NULL, kind, NO_MEMBER, NO_VALUES));
  for (uint32_t i = 0; is_read_only && i < block->length; i++)
    decorations = decoration_new(m, decorations, SpvDecorationNonWritable, (int32_t)i, NO_VALUES);
  block->type = declare_struct(m, block, is_record ? layout_struct(content)->name : STR(""), decorations);
  return block;
}

uint64_t shape_fields_up_to(const Shape *shape, int64_t offset) {
  uint64_t low = 0, high = shape->length;
  while (low < high) {
    uint64_t middle = low + (high - low) / 2;
    if ((int64_t)shape->fields[middle].offset <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}
