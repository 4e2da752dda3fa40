#include "vulkan/memory/device.h"

#include "spirv/block_layout.h"
#include "spirv/target.h"

static bool has_feature(const Module *m, const char *subject) {
  return may_use(m->target, as_last_resort(DEVICE_FEATURE(subject)));
}

static const TypeLayout *layout_of_shape(Module *m, Map *known, const Shape *shape) {
  uint64_t key = shape->type->id;
  TypeLayout *layout = map_get(known, key);
  if (layout) return layout;
  layout = MAP_ENSURE(m->scratch, known, key, TypeLayout);
  if (shape->kind == SHAPE_LEAF) {
    *layout = scalar_layout(8 * (uint32_t)shape->size);
  } else if (shape->kind == SHAPE_VECTOR) {
    *layout = vector_layout(layout_of_shape(m, known, shape->element), shape->length, false);
  } else if (shape->kind == SHAPE_ARRAY) {
    *layout = array_layout(layout_of_shape(m, known, shape->element), shape->length, shape->stride);
  } else {
    StructLayout members = struct_layout_begin(false);
    for (const Field *field = shape->fields; field < shape->fields + shape->length; field++)
      struct_layout_add(&members, layout_of_shape(m, known, field->shape), field->offset,
                        field->shape->kind == SHAPE_VECTOR);
    *layout = members.whole;
  }
  return layout;
}

bool device_takes_layout(Module *m, const Shape *block, uint32_t space) {
  if (!m->target->device) return true;
  const TypeLayout *layout = layout_of_shape(m, &(Map){0}, block);
  if (!(layout->fits_at[RULES_STORAGE] & 1)) return has_feature(m, "scalarBlockLayout");
  if (layout->is_relaxed && m->target->vulkan_minor == 0 && !has_feature(m, "relaxedBlockLayout")) return false;
  return space != SPACE_UNIFORM || layout->fits_at[RULES_UNIFORM] & 1 || has_feature(m, "uniformBufferStandardLayout");
}

// Whether it is computed only from constants, uniform buffers and push constants. The analysis of uniformity knows
// more, but can run only when the accesses have been made.
static bool is_plainly_uniform(Module *m, const Value *v, uint32_t depth) {
  if (is_constant(v)) return true;
  if (!depth || !is_instruction(v)) return false;
  if (v->op == OP_LOAD) {
    uint32_t space = operand(v, 0)->type->address_space;
    if (space != SPACE_UNIFORM && space != SPACE_PUSH_CONSTANT) return false;
  } else if (v->op == OP_CALL ? !resource_call_of(m, v) || !type_is_reference(v->type)
                              : !op_in(v->op, OPS_BINARY | OPS_CAST | OPS_LANES) && v->op != OP_GEP) {
    return false;
  }
  for (uint32_t i = 0; i < v->count; i++)
    if (!is_plainly_uniform(m, operand(v, i), depth - 1)) return false;
  return true;
}

#define INDEXING(kind) (is_uniform ? CAPABILITY(kind##ArrayDynamicIndexing) : CAPABILITY(kind##ArrayNonUniformIndexing))

static Feature indexing_of(const Root *root, bool is_uniform) {
  if (!root_is_opaque(root)) return root->space == SPACE_UNIFORM ? INDEXING(UniformBuffer) : INDEXING(StorageBuffer);
  if (!type_is_image(root->handle)) return INDEXING(SampledImage);
  bool is_sampled = image_is_sampled(root->handle);
  switch (root->handle->numbers[IMAGE_DIM]) {
  case SpvDimSubpassData: return INDEXING(InputAttachment);
  case SpvDimBuffer: return is_sampled ? INDEXING(UniformTexelBuffer) : INDEXING(StorageTexelBuffer);
  default: return is_sampled ? INDEXING(SampledImage) : INDEXING(StorageImage);
  }
}

bool device_takes_index(Module *m, const Root *root, const Value *index) {
  enum { SEARCH_DEPTH = 6 };
  if (!m->target->device || is_constant(index)) return true;
  return may_use(m->target, indexing_of(root, true)) &&
         (may_use(m->target, indexing_of(root, false)) || is_plainly_uniform(m, index, SEARCH_DEPTH));
}
