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
#include "ir/rewrite.h"
#include "vulkan/kernels/kernels.h"

Value *new_host_constant(Module *m, uint32_t initial, const char *name) {
  Value *constant = new_spec_constant(m, m->host_interface->next_spec_id++, const_i32(m, initial));
  value_set_name(m, constant, str_of(name));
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

// NULL if the host does not dispatch regions.
static Value *region_value(Builder *b, RegionValue value) {
  Module *m = b->m;
  if (!m->options->has_non_uniform_groups) return NULL;
  Global *pushed = b->block->function->entry_point->kernel->push_constants;
  Value *at = build_offset(b, &pushed->value, region_value_offset(m->host_interface, value));
  return build_load(b, type_vector(m, m->i32, 3), at, 4);
}

static Value *region_value_or_constant(Builder *b, RegionValue value, LaunchConstant constant) {
  Value *pushed = region_value(b, value);
  return pushed ? pushed : b->m->host_interface->constants[constant];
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

Value *build_launch_input(Builder *b, uint32_t built_in) {
  const HostInterface *host = b->m->host_interface;
  switch (built_in) {
  case SpvBuiltInWorkDim: return host->constants[LAUNCH_DIMENSIONS];
  case SpvBuiltInSubgroupSize: return count_sub_group(b);
  case SpvBuiltInWorkgroupSize: return host->constants[LAUNCH_GROUP_SIZE];
  case SpvBuiltInEnqueuedWorkgroupSize: return region_value_or_constant(b, REGION_ENQUEUED_SIZE, LAUNCH_GROUP_SIZE);
  case SpvBuiltInGlobalOffset: return region_value_or_constant(b, REGION_GLOBAL_OFFSET, LAUNCH_OFFSET);
  case SpvBuiltInNumWorkgroups: return region_value(b, REGION_GROUP_COUNT);
  case SpvBuiltInGlobalSize: return region_value(b, REGION_GLOBAL_SIZE);
  default: return NULL;
  }
}

Value *build_launch_origin(Builder *b, uint32_t built_in) {
  if (built_in == SpvBuiltInGlobalInvocationId) return region_value_or_constant(b, REGION_FIRST_ID, LAUNCH_OFFSET);
  return built_in == SpvBuiltInWorkgroupId ? region_value(b, REGION_FIRST_GROUP) : NULL;
}
