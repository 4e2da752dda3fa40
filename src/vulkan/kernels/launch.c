// OpenCL chooses a workgroup's size, an offset and the number of dimensions at each launch. On Vulkan those are
// specialisation constants, whose defaults serve a host that has no offset:
//
//   get_global_id   ->   GlobalInvocationId + the offset
//
// With non-uniform workgroups, the host dispatches each region of equal workgroups by itself, and push constants say
// where that lies in the launch:
//
//   get_global_id   ->   GlobalInvocationId + the region's first id
#include "base/bits.h"
#include "builtin/builtin.h"
#include "legalize/plain.h"
#include "vulkan/kernels/kernels.h"

Value *new_host_constant(Module *m, uint32_t initial, const char *name) {
  Value *constant = const_spirv_distinct(m, SpvOpSpecConstant, m->i32, VALUES(const_literal(m, initial)));
  decorate_word(m, constant, SpvDecorationSpecId, m->host_interface->next_spec_id++);
  value_set_name(m, constant, str_of(name));
  VEC_PUSH(m->arena, &m->roots, constant);
  return constant;
}

static Value *new_host_triple(Module *m, uint32_t initial, const char *name) {
  Value *parts[3];
  for (uint32_t i = 0; i < 3; i++)
    parts[i] = new_host_constant(m, initial, str_format(m->arena, "%s.%c", name, "xyz"[i]).data);
  Value *triple = const_spirv_distinct(m, SpvOpSpecConstantComposite, type_vector(m, m->i32, 3), parts, 3);
  VEC_PUSH(m->arena, &m->roots, triple);
  return triple;
}

static uint32_t region_values_for(uint32_t built_in) {
  switch (built_in) {
  case SpvBuiltInGlobalInvocationId: return 1 << REGION_FIRST_ID;
  case SpvBuiltInWorkgroupId: return 1 << REGION_FIRST_GROUP;
  case SpvBuiltInGlobalOffset: return 1 << REGION_GLOBAL_OFFSET;
  case SpvBuiltInGlobalSize: return 1 << REGION_GLOBAL_SIZE;
  case SpvBuiltInNumWorkgroups: return 1 << REGION_GROUP_COUNT;
  case SpvBuiltInNumEnqueuedSubgroups:
  case SpvBuiltInEnqueuedWorkgroupSize: return 1 << REGION_ENQUEUED_SIZE;
  case SpvBuiltInGlobalLinearId: return 1 << REGION_FIRST_ID | 1 << REGION_GLOBAL_OFFSET | 1 << REGION_GLOBAL_SIZE;
  default: return 0;
  }
}

bool depends_on_launch(const Module *m, uint32_t built_in) {
  return m->host_interface && (region_values_for(built_in) || built_in == SpvBuiltInWorkgroupSize ||
                               built_in == SpvBuiltInWorkDim || built_in == SpvBuiltInSubgroupSize);
}

// The size that a constant gives counts for every entry point, so the host must then set a required size too.
static void plan_group_size(Module *m) {
  HostInterface *host = m->host_interface;
  bool varies = m->options->has_non_uniform_groups;
  for (uint32_t i = 0; i < host->kernels.count; i++) {
    const KernelInterface *kernel = host->kernels.items[i];
    if (kernel->required_size[0]) continue;
    varies = true;
    Value *one = const_literal(m, 1);
    set_mode(m, kernel->function->entry_point, SpvExecutionModeLocalSize, VALUES(one, one, one));
  }
  if (!varies) return;
  host->constants[LAUNCH_GROUP_SIZE] = new_host_triple(m, 1, "local_size");
  decorate_word(m, host->constants[LAUNCH_GROUP_SIZE], SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize);
}

void plan_launch(Module *m) {
  HostInterface *host = m->host_interface;
  // Ours come after the ids that the source has chosen.
  for (uint32_t i = 0; i < m->roots.count; i++) {
    if (!find_decoration(m->roots.items[i], SpvDecorationSpecId)) continue;
    if (spec_id_of(m->roots.items[i]) > INT32_MAX) continue;
    host->next_spec_id = (uint32_t)max_u64(host->next_spec_id, spec_id_of(m->roots.items[i]) + 1);
  }
  plan_group_size(m);
  uint32_t values = 0, built_in = 0;
  bool reads_dimensions = false;
  FOR_GLOBALS (g, m) {
    if (!variable_built_in(&g->value, &built_in)) continue;
    values |= region_values_for(built_in);
    reads_dimensions |= built_in == SpvBuiltInWorkDim;
  }
  if (m->options->has_non_uniform_groups)
    host->region_values = values;
  else if (values & (1 << REGION_FIRST_ID | 1 << REGION_GLOBAL_OFFSET))
    host->constants[LAUNCH_OFFSET] = new_host_triple(m, 0, "global_offset");
  if (reads_dimensions) host->constants[LAUNCH_DIMENSIONS] = new_host_constant(m, 3, "work_dim");
}

static const KernelInterface *kernel_at(const Builder *b) { return b->block->function->entry_point->kernel; }

static Value *shader_input(Builder *b, SpvBuiltIn built_in) {
  Type *triple = type_vector(b->m, b->m->i32, 3);
  return build_load(b, triple, &builtin_input(b->m, built_in, triple)->value, 0);
}

static Value *region_value(Builder *b, RegionValue value) {
  Value *at = build_offset(b, &kernel_at(b)->push_constants->value, region_value_offset(b->m->host_interface, value));
  return build_load(b, type_vector(b->m, b->m->i32, 3), at, 4);
}

static Value *group_size(Builder *b) {
  Module *m = b->m;
  const uint32_t *size = kernel_at(b)->required_size;
  if (m->host_interface->constants[LAUNCH_GROUP_SIZE]) return m->host_interface->constants[LAUNCH_GROUP_SIZE];
  return const_aggregate(m, type_vector(m, m->i32, 3),
                         VALUES(const_i32(m, size[0]), const_i32(m, size[1]), const_i32(m, size[2])));
}

static Value *shader_word(Builder *b, SpvBuiltIn built_in) {
  return build_load(b, b->m->i32, &builtin_input(b->m, built_in, b->m->i32)->value, 0);
}

// A shader's SubgroupSize is the greatest size, and Vulkan does not say how a workgroup fills its sub-groups.
static Value *count_sub_group(Builder *b) {
  Module *m = b->m;
  Value *scope = const_i32(m, SpvScopeSubgroup);
  Value *votes =
      build_spirv(b, SpvOpGroupNonUniformBallot, type_vector(m, m->i32, 4), VALUES(scope, const_bool(m, true)));
  return build_spirv(b, SpvOpGroupNonUniformBallotBitCount, m->i32,
                     VALUES(scope, const_literal(m, SpvGroupOperationReduce), votes));
}

static Value *count_enqueued_sub_groups(Builder *b) {
  Value *count = build_lane_reduction(b, OP_MUL, region_value(b, REGION_ENQUEUED_SIZE));
  Value *size = shader_word(b, SpvBuiltInSubgroupSize);
  return build_binary(b, OP_UDIV, add_int(b, add(b, count, size), -1), size);
}

Value *build_launch_input(Builder *b, uint32_t built_in) {
  const HostInterface *host = b->m->host_interface;
  bool has_regions = b->m->options->has_non_uniform_groups;
  switch (built_in) {
  case SpvBuiltInWorkDim: return host->constants[LAUNCH_DIMENSIONS];
  case SpvBuiltInSubgroupSize: return count_sub_group(b);
  case SpvBuiltInNumEnqueuedSubgroups:
    return has_regions ? count_enqueued_sub_groups(b) : shader_word(b, SpvBuiltInNumSubgroups);
  case SpvBuiltInWorkgroupSize: return group_size(b);
  case SpvBuiltInEnqueuedWorkgroupSize: return has_regions ? region_value(b, REGION_ENQUEUED_SIZE) : group_size(b);
  case SpvBuiltInGlobalOffset:
    return has_regions ? region_value(b, REGION_GLOBAL_OFFSET) : host->constants[LAUNCH_OFFSET];
  case SpvBuiltInNumWorkgroups: return has_regions ? region_value(b, REGION_GROUP_COUNT) : shader_input(b, built_in);
  case SpvBuiltInGlobalSize:
    return has_regions ? region_value(b, REGION_GLOBAL_SIZE)
                       : mul(b, shader_input(b, SpvBuiltInNumWorkgroups), group_size(b));
  case SpvBuiltInWorkgroupId: {
    Value *id = shader_input(b, built_in);
    return has_regions ? add(b, id, region_value(b, REGION_FIRST_GROUP)) : id;
  }
  default: {
    Value *id = shader_input(b, SpvBuiltInGlobalInvocationId);
    return add(b, id, has_regions ? region_value(b, REGION_FIRST_ID) : host->constants[LAUNCH_OFFSET]);
  }
  }
}
