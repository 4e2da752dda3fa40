// The limits of a Vulkan device that a module must stay within. One is named only where the module goes beyond what
// every device of the target's version offers.
#include "base/bits.h"
#include "ir/host_interface.h"
#include "report/findings.h"

// From Vulkan's table "Required Limits": LIMIT(id, name, what every device offers before version 1.4, and from 1.4 on).
// 0 means that nothing is guaranteed.
#define LIMITS(LIMIT)                                                     \
  LIMIT(GROUP_X, "maxComputeWorkGroupSize[0]", 128, 256)                  \
  LIMIT(GROUP_Y, "maxComputeWorkGroupSize[1]", 128, 256)                  \
  LIMIT(GROUP_Z, "maxComputeWorkGroupSize[2]", 64, 64)                    \
  LIMIT(INVOCATIONS, "maxComputeWorkGroupInvocations", 128, 256)          \
  LIMIT(SHARED_BYTES, "maxComputeSharedMemorySize", 16384, 16384)         \
  LIMIT(SUBGROUPS, "maxComputeWorkgroupSubgroups", 0, 0)                  \
  LIMIT(SMALLEST_SUBGROUP, "minSubgroupSize", 0, 0)                       \
  LIMIT(LARGEST_SUBGROUP, "maxSubgroupSize", 0, 0)                        \
  LIMIT(PUSH_BYTES, "maxPushConstantsSize", 128, 256)                     \
  LIMIT(UNIFORM_BYTES, "maxUniformBufferRange", 16384, 65536)             \
  LIMIT(STORAGE_BYTES, "maxStorageBufferRange", 1 << 27, 1 << 27)         \
  LIMIT(SETS, "maxBoundDescriptorSets", 4, 7)                             \
  LIMIT(SAMPLERS, "maxPerStageDescriptorSamplers", 16, 16)                \
  LIMIT(UNIFORM_BUFFERS, "maxPerStageDescriptorUniformBuffers", 12, 15)   \
  LIMIT(STORAGE_BUFFERS, "maxPerStageDescriptorStorageBuffers", 4, 4)     \
  LIMIT(SAMPLED_IMAGES, "maxPerStageDescriptorSampledImages", 16, 16)     \
  LIMIT(STORAGE_IMAGES, "maxPerStageDescriptorStorageImages", 4, 4)       \
  LIMIT(INPUT_ATTACHMENTS, "maxPerStageDescriptorInputAttachments", 4, 4) \
  LIMIT(RESOURCES, "maxPerStageResources", 128, 200)                      \
  LIMIT(VERTEX_INPUTS, "maxVertexInputAttributes", 16, 16)                \
  LIMIT(VERTEX_OUTPUTS, "maxVertexOutputComponents", 64, 64)              \
  LIMIT(FRAGMENT_INPUTS, "maxFragmentInputComponents", 64, 64)            \
  LIMIT(FRAGMENT_OUTPUTS, "maxFragmentOutputAttachments", 4, 4)           \
  LIMIT(FRAGMENT_RESOURCES, "maxFragmentCombinedOutputResources", 4, 16)  \
  LIMIT(CLIP, "maxClipDistances", 8, 8)                                   \
  LIMIT(CULL, "maxCullDistances", 8, 8)                                   \
  LIMIT(CLIP_AND_CULL, "maxCombinedClipAndCullDistances", 8, 8)           \
  LIMIT(SAMPLE_MASK, "maxSampleMaskWords", 1, 1)                          \
  LIMIT(LOW_OFFSET, "minTexelOffset", -8, -8)                             \
  LIMIT(HIGH_OFFSET, "maxTexelOffset", 7, 7)                              \
  LIMIT(LOW_GATHER, "minTexelGatherOffset", -8, -8)                       \
  LIMIT(HIGH_GATHER, "maxTexelGatherOffset", 7, 7)                        \
  LIMIT(LANES, "maxVectorComponents", 1024, 1024)

typedef enum Limit {
#define LIMIT(id, ...) id,
  LIMITS(LIMIT)
#undef LIMIT
      NO_LIMIT
} Limit;

static const struct {
  char name[40];
  int32_t before_1_4, from_1_4;
} limits[] = {
#define LIMIT(id, ...) {__VA_ARGS__},
    LIMITS(LIMIT)
#undef LIMIT
};

// The limits that each type of descriptor counts against.
static const struct {
  char type[24];
  uint8_t limits[3];
} descriptor_limits[] = {
    {"SAMPLER", {SAMPLERS, NO_LIMIT, NO_LIMIT}},
    {"COMBINED_IMAGE_SAMPLER", {SAMPLERS, SAMPLED_IMAGES, RESOURCES}},
    {"SAMPLED_IMAGE", {SAMPLED_IMAGES, RESOURCES, NO_LIMIT}},
    {"UNIFORM_TEXEL_BUFFER", {SAMPLED_IMAGES, RESOURCES, NO_LIMIT}},
    {"STORAGE_IMAGE", {STORAGE_IMAGES, RESOURCES, FRAGMENT_RESOURCES}},
    {"STORAGE_TEXEL_BUFFER", {STORAGE_IMAGES, RESOURCES, FRAGMENT_RESOURCES}},
    {"UNIFORM_BUFFER", {UNIFORM_BUFFERS, RESOURCES, NO_LIMIT}},
    {"STORAGE_BUFFER", {STORAGE_BUFFERS, RESOURCES, FRAGMENT_RESOURCES}},
    {"INPUT_ATTACHMENT", {INPUT_ATTACHMENTS, RESOURCES, NO_LIMIT}},
};

static void need_signed(Report *report, Limit limit, int64_t number, const uint32_t *cause) {
  int32_t offered = report->vulkan_minor < 4 ? limits[limit].before_1_4 : limits[limit].from_1_4;
  Finding finding = finding_new(FINDING_LIMIT, limits[limit].name, cause, NULL);
  finding.number = number;
  if (!offered || (is_lower_limit(finding.name) ? number < offered : number > offered)) add_finding(report, finding);
}

static void need(Report *report, Limit limit, uint64_t amount, const uint32_t *cause) {
  if (amount) need_signed(report, limit, (int64_t)min_u64(amount, INT64_MAX), cause);
}

// A shader cannot state its subgroup size: only the host can ask for one, and only the IR knows which.
uint64_t entry_subgroup_size(const Report *report, const EntryFacts *entry) {
  const uint32_t *mode = entry_mode(entry, SpvExecutionModeSubgroupSize);
  if (mode) return spirv_word(mode, 3);
  Value *symbol = report->ir ? module_find_symbol(report->ir, entry->name) : NULL;
  if (!symbol || symbol->op != OP_FUNCTION) return 0;
  const EntryPoint *point = as_function(symbol)->entry_point;
  if (point && point->kernel) return point->kernel->subgroup_size;
  const Str *sizes = attr_string(&as_function(symbol)->attrs->function, "hlsl.wavesize");
  uint64_t least = 0, most = 0, preferred = 0;
  Str rest = sizes ? *sizes : STR("");
  if (str_eat_number(&rest, &least) && str_eat(&rest, ",") && str_eat_number(&rest, &most) && str_eat(&rest, ","))
    str_eat_number(&rest, &preferred);
  return preferred ? preferred : least;
}

static void check_workgroup(Report *report, const EntryFacts *entry, uint64_t subgroup_size) {
  need(report, SHARED_BYTES, entry_workgroup_memory(&report->index, entry), entry->inst);
  uint64_t size[3], invocations = 1;
  const uint32_t *cause = entry_workgroup_size(&report->index, entry, size);
  if (!cause) return;
  for (uint32_t i = 0; i < COUNT_OF(size); i++) {
    need(report, (Limit)(GROUP_X + i), size[i], cause);
    invocations = size[i] && invocations > UINT64_MAX / size[i] ? UINT64_MAX : invocations * size[i];
  }
  need(report, INVOCATIONS, invocations, cause);
  if (subgroup_size && invocations) need(report, SUBGROUPS, (invocations - 1) / subgroup_size + 1, cause);
}

// How much of each limit an entry point's variables take together.
typedef struct Tally {
  uint64_t used[NO_LIMIT + 1];
  StrMap descriptors;
} Tally;

static void count_descriptor(const SpirvIndex *index, Tally *tally, const IdFacts *variable) {
  const char *type = descriptor_type(index, variable);
  if (!type || !strmap_add_key(&index->ctx->arena, &tally->descriptors, descriptor_key(index, variable))) return;
  for (size_t row = 0; row < COUNT_OF(descriptor_limits); row++) {
    if (strcmp(descriptor_limits[row].type, type) != 0) continue;
    for (size_t i = 0; i < COUNT_OF(descriptor_limits[row].limits); i++)
      tally->used[descriptor_limits[row].limits[i]] += max_u64(descriptor_count(index, variable), 1);
  }
}

// An entry point's inputs, or its outputs.
typedef struct Side {
  uint64_t locations; // one past the last
  uint64_t builtin_components, clip, cull, sample_mask;
} Side;

static void count_builtin(Side *side, uint32_t builtin, const IdFacts *type) {
  uint64_t components = type->layout.size / 4;
  side->builtin_components += components;
  if (builtin == SpvBuiltInClipDistance) side->clip += components;
  if (builtin == SpvBuiltInCullDistance) side->cull += components;
  if (builtin == SpvBuiltInSampleMask) side->sample_mask += components;
}

static Side count_side(const SpirvIndex *index, const EntryFacts *entry, uint32_t storage) {
  Side side = {0};
  for (uint32_t i = 0; i < entry->variables.count; i++) {
    const IdFacts *variable = entry->variables.items[i], *type = variable_pointee(index, variable->inst);
    if (variable_storage(variable) != storage) continue;
    if (id_decoration(variable, SpvDecorationBuiltIn))
      count_builtin(&side, decoration_number(variable, SpvDecorationBuiltIn), type);
    if (id_decoration(variable, SpvDecorationLocation))
      side.locations =
          max_u64(side.locations, (uint64_t)decoration_number(variable, SpvDecorationLocation) + type->locations);
    for (uint32_t at = 0; at < member_count(type); at++) {
      Member member = id_member(type, at);
      const IdFacts *part = id_at(index, type->inst, 2 + at);
      if (member.builtin) count_builtin(&side, spirv_word(member.builtin, 4), part);
      if (member.location)
        side.locations = max_u64(side.locations, (uint64_t)spirv_word(member.location, 4) + part->locations);
    }
  }
  return side;
}

static void count_stage_variables(const SpirvIndex *index, Tally *tally, const EntryFacts *entry, bool is_vertex) {
  Side in = count_side(index, entry, SpvStorageClassInput), out = count_side(index, entry, SpvStorageClassOutput);
  // Built-ins take room only between the two stages.
  const Side *between = is_vertex ? &out : &in;
  tally->used[is_vertex ? VERTEX_OUTPUTS : FRAGMENT_INPUTS] = 4 * between->locations + between->builtin_components;
  tally->used[CLIP] = between->clip;
  tally->used[CULL] = between->cull;
  tally->used[CLIP_AND_CULL] = between->clip && between->cull ? between->clip + between->cull : 0;
  tally->used[SAMPLE_MASK] = max_u64(in.sample_mask, out.sample_mask);
  if (is_vertex) {
    tally->used[VERTEX_INPUTS] = in.locations;
    return;
  }
  tally->used[FRAGMENT_OUTPUTS] = out.locations;
  tally->used[FRAGMENT_RESOURCES] += out.locations;
  tally->used[RESOURCES] += out.locations;
}

// A device may have one setting for all widths of float, or one for 32 bits and one for the others. A width that the
// entry point uses with no mode counts as a setting of its own (VUID-RuntimeSpirv 06289 to 06292).
static void check_independence(Report *report, const EntryFacts *entry, const char *property, SpvExecutionMode one,
                               SpvExecutionMode other) {
  uint32_t with_one = 0, with_other = 0;
  const uint32_t *cause = NULL;
  for (uint32_t i = 0; i < entry->function->modes.count; i++) {
    const uint32_t *inst = entry->function->modes.items[i];
    uint32_t mode = spirv_word(inst, 2);
    if (mode != (uint32_t)one && mode != (uint32_t)other) continue;
    *(mode == (uint32_t)one ? &with_one : &with_other) |= spirv_word(inst, 3);
    if (!cause) cause = inst;
  }
  uint32_t all = with_one | with_other, narrow_and_wide = 16 | 64;
  for (uint32_t i = 0; i < entry->functions.count; i++) all |= entry->functions.items[i]->float_widths;
  if (!cause || with_one == all || with_other == all) return;
  bool needs_all = (all & narrow_and_wide) == narrow_and_wide &&
                   (is_power_of_two(with_one & narrow_and_wide) || is_power_of_two(with_other & narrow_and_wide));
  Finding finding = finding_new(FINDING_LIMIT, property, cause, "for only some widths of float");
  finding.number = needs_all;
  finding.value = needs_all
                      ? "VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL"
                      : "VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL";
  add_finding(report, finding);
}

static void check_entry_point(Report *report, const EntryFacts *entry) {
  const SpirvIndex *index = &report->index;
  uint32_t model = spirv_word(entry->inst, 1);
  Tally tally = {0};
  tally.used[SMALLEST_SUBGROUP] = tally.used[LARGEST_SUBGROUP] = entry_subgroup_size(report, entry);
  if (model == SpvExecutionModelGLCompute) check_workgroup(report, entry, tally.used[LARGEST_SUBGROUP]);
  for (uint32_t i = 0; i < entry->variables.count; i++) count_descriptor(index, &tally, entry->variables.items[i]);
  if (model == SpvExecutionModelVertex || model == SpvExecutionModelFragment)
    count_stage_variables(index, &tally, entry, model == SpvExecutionModelVertex);
  if (model != SpvExecutionModelFragment) tally.used[FRAGMENT_RESOURCES] = 0;
  for (uint32_t limit = 0; limit < NO_LIMIT; limit++) need(report, (Limit)limit, tally.used[limit], entry->inst);
  check_independence(report, entry, "denormBehaviorIndependence", SpvExecutionModeDenormPreserve,
                     SpvExecutionModeDenormFlushToZero);
  check_independence(report, entry, "roundingModeIndependence", SpvExecutionModeRoundingModeRTE,
                     SpvExecutionModeRoundingModeRTZ);
}

static void check_variable(Report *report, const IdFacts *variable) {
  const SpirvIndex *index = &report->index;
  uint64_t size = variable_element(index, variable)->layout.size;
  if (variable_storage(variable) == SpvStorageClassPushConstant)
    need(report, PUSH_BYTES, align_up(size, 4), variable->inst);
  const char *type = descriptor_type(index, variable);
  if (!type) return;
  need(report, SETS, decoration_number(variable, SpvDecorationDescriptorSet) + 1ULL, variable->inst);
  need(report, strcmp(type, "UNIFORM_BUFFER") == 0 ? UNIFORM_BYTES : STORAGE_BYTES, size, variable->inst);
}

// An offset is a number or a vector, or for a gather an array of four vectors.
static void check_offset(Report *report, const uint32_t *inst, const IdFacts *offset, uint32_t depth) {
  const SpirvIndex *index = &report->index;
  if (id_opcode(offset) == SpvOpConstantComposite || id_opcode(offset) == SpvOpSpecConstantComposite) {
    for (uint32_t i = 0; i < 4 && depth < 2; i++)
      check_offset(report, inst, id_at(index, offset->inst, 3 + i), depth + 1);
    return;
  }
  bool is_gather = strstr(spirv_op_name(spirv_opcode(inst)), "Gather") != NULL;
  uint64_t bits = 8 * min_u64(id_at(index, offset->inst, 1)->layout.size, 8);
  int64_t number = bits ? sign_extend(id_number(offset), (uint32_t)bits) : 0;
  need_signed(report, is_gather ? LOW_GATHER : LOW_OFFSET, number, inst);
  need_signed(report, is_gather ? HIGH_GATHER : HIGH_OFFSET, number, inst);
}

// The operands follow their mask in the order of its bits, and Grad has two.
static void check_image_operands(Report *report, const uint32_t *inst, uint32_t at) {
  uint32_t mask = inst[at++];
  for (uint32_t bit = 1; bit <= SpvImageOperandsConstOffsetsMask; bit <<= 1) {
    if (!(mask & bit)) continue;
    if (bit >= SpvImageOperandsConstOffsetMask) check_offset(report, inst, id_at(&report->index, inst, at), 0);
    at += bit == SpvImageOperandsGradMask ? 2 : 1;
  }
}

void find_vulkan_limits(Report *report) {
  const SpirvIndex *index = &report->index;
  for (uint32_t i = 0; i < index->entry_points.count; i++) check_entry_point(report, &index->entry_points.items[i]);
  for (uint32_t i = 0; i < index->variables.count; i++) check_variable(report, index->variables.items[i]);
  FOR_SPIRV(inst, index, index->body) {
    if (spirv_opcode(inst) == SpvOpTypeVector) need(report, LANES, spirv_word(inst, 3), inst);
    if (spirv_opcode(inst) == SpvOpTypeVectorIdEXT) need(report, LANES, id_number(id_at(index, inst, 3)), inst);
    for (OperandWalk walk = spirv_walk(inst); spirv_walk_next(&walk);)
      if (walk.kind == SpvKindImageOperands) check_image_operands(report, inst, walk.at);
  }
}
