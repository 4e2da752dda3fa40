// Builds the local linear id and a barrier, for the passes that have one work-item prepare something for its group.
#include "builtin/builtin.h"
#include "ir/rewrite.h"
#include "opencl/opencl.h"

static Value *read_dimension(Builder *b, SpvBuiltIn built_in, uint32_t dimension) {
  Type *size = type_address_int(b->m, SPACE_GLOBAL), *sizes = type_vector(b->m, size, 3);
  Global *variable = builtin_input(b->m, built_in, sizes);
  if (variable->value_type->kind != TYPE_VECTOR || variable->value_type->length != 3 ||
      variable->value_type->element->kind != TYPE_INT)
    fail_on(b->m, &variable->value, "this builtin variable must be a vector of three integers");
  return resize(b, build_extract(b, build_load(b, variable->value_type, &variable->value, 0), dimension), size);
}

Value *build_local_linear_id(Builder *b) {
  Value *linear_id = read_dimension(b, SpvBuiltInLocalInvocationId, 0);
  Value *size = read_dimension(b, SpvBuiltInWorkgroupSize, 0);
  for (uint32_t i = 1; i < 3; i++) {
    linear_id = add(b, linear_id, mul(b, size, read_dimension(b, SpvBuiltInLocalInvocationId, i)));
    if (i < 2) size = mul(b, size, read_dimension(b, SpvBuiltInWorkgroupSize, i));
  }
  return linear_id;
}

Value *build_group_barrier(Builder *b, uint32_t memory_mask) {
  Value *group = const_i32(b->m, SpvScopeWorkgroup);
  Value *semantics = const_i32(b->m, SpvMemorySemanticsSequentiallyConsistentMask | memory_mask);
  return build_spirv(b, SpvOpControlBarrier, b->m->void_type, VALUES(group, group, semantics));
}
