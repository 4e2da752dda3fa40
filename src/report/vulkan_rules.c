// The features, properties and format features that Vulkan demands in prose, where no capability stands for them.
// A number in a comment is that of a VUID in its "Runtime SPIR-V Validation".
#include "base/limits.h"
#include "report/findings.h"
#include "spirv/stage.h"

typedef struct ModeRule {
  uint16_t mode;
  char feature[34];
} ModeRule;

static const ModeRule mode_rules[] = {
    {SpvExecutionModeLocalSizeId, "maintenance4"},
    {SpvExecutionModeMaximallyReconvergesKHR, "shaderMaximalReconvergence"},
    {SpvExecutionModeSubgroupUniformControlFlowKHR, "shaderSubgroupUniformControlFlow"},
    {SpvExecutionModeEarlyAndLateFragmentTestsAMD, "shaderEarlyAndLateFragmentTests"},
    {SpvExecutionModeStencilRefUnchangedFrontAMD, "shaderEarlyAndLateFragmentTests"},
    {SpvExecutionModeStencilRefGreaterFrontAMD, "shaderEarlyAndLateFragmentTests"},
    {SpvExecutionModeStencilRefLessFrontAMD, "shaderEarlyAndLateFragmentTests"},
    {SpvExecutionModeStencilRefUnchangedBackAMD, "shaderEarlyAndLateFragmentTests"},
    {SpvExecutionModeStencilRefGreaterBackAMD, "shaderEarlyAndLateFragmentTests"},
    {SpvExecutionModeStencilRefLessBackAMD, "shaderEarlyAndLateFragmentTests"},
};

static void need_feature(Report *report, const char *feature, const uint32_t *cause, const char *detail) {
  add_finding(report, finding_new(FINDING_FEATURE, feature, cause, detail));
}

static void need_property(Report *report, const char *property, const char *value, const uint32_t *cause,
                          const char *detail) {
  Finding finding = finding_new(FINDING_PROPERTY, property, cause, detail);
  finding.value = value;
  add_finding(report, finding);
}

// Variables

static void check_block(Report *report, const uint32_t *variable, const IdFacts *block) {
  uint32_t storage = spirv_word(variable, 3);
  bool is_uniform = storage == SpvStorageClassUniform && !id_decoration(block, SpvDecorationBufferBlock);
  if (is_uniform && id_opcode(last_member(&report->index, block)) == SpvOpTypeRuntimeArray)
    need_feature(report, "shaderUniformBufferUnsizedArray", variable,
                 "of a uniform block that ends in a runtime array");
  if (!(block->layout.fits_at[RULES_STORAGE] & 1)) {
    need_feature(report,
                 storage == SpvStorageClassWorkgroup ? "workgroupMemoryExplicitLayoutScalarBlockLayout"
                                                     : "scalarBlockLayout",
                 variable, "of a block that is packed tighter than std430");
    return;
  }
  if (is_uniform && !(block->layout.fits_at[RULES_UNIFORM] & 1))
    need_feature(report, "uniformBufferStandardLayout", variable,
                 "of a uniform block that is packed tighter than std140");
  if (block->layout.is_relaxed && report->vulkan_minor == 0)
    need_feature(report, "relaxedBlockLayout", variable,
                 "of a block with a vector that is aligned only as its lanes are");
}

static bool has_finding(const Report *report, const char *name) { return strmap_get(&report->names, str_of(name)); }

// Before Vulkan 1.3, an image of unknown format needs the feature for each access that its decorations allow, even if
// the shader never makes that access (07954, 07955).
static void check_image_variable(Report *report, const IdFacts *variable, const uint32_t *image) {
  if (image_field(image, IMAGE_DIM) == SpvDimSubpassData) {
    if (!id_decoration(variable, SpvDecorationInputAttachmentIndex))
      need_feature(report, "dynamicRenderingLocalRead", variable->inst, "of an input attachment with no index");
    return;
  }
  if (report->vulkan_minor >= 3 || image_field(image, IMAGE_SAMPLED) != IMAGE_USE_STORAGE ||
      image_field(image, IMAGE_FORMAT) != SpvImageFormatUnknown)
    return;
  uint32_t access = descriptor_access(&report->index, variable);
  if (access & ACCESS_READ && !has_finding(report, "StorageImageReadWithoutFormat"))
    need_feature(report, "shaderStorageImageReadWithoutFormat", variable->inst,
                 "of a readable image of unknown format");
  if (access & ACCESS_WRITE && !has_finding(report, "StorageImageWriteWithoutFormat"))
    need_feature(report, "shaderStorageImageWriteWithoutFormat", variable->inst,
                 "of a writable image of unknown format");
}

static void check_variable(Report *report, const IdFacts *variable) {
  uint32_t storage = variable_storage(variable);
  const IdFacts *type = variable_element(&report->index, variable);
  if (storage == SpvStorageClassWorkgroup && spirv_word_count(variable->inst) > 4)
    need_feature(report, "shaderZeroInitializeWorkgroupMemory", variable->inst,
                 "in Workgroup memory with an initialiser");
  if (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
      storage == SpvStorageClassPushConstant ||
      (storage == SpvStorageClassWorkgroup && id_decoration(type, SpvDecorationBlock)))
    check_block(report, variable->inst, type);
  if (storage == SpvStorageClassUniformConstant && id_opcode(type) == SpvOpTypeImage)
    check_image_variable(report, variable, type->inst);
}

// Entry points

static bool is_writable_descriptor(const SpirvIndex *index, const IdFacts *variable) {
  uint32_t storage = variable_storage(variable);
  const IdFacts *type = variable_element(index, variable);
  bool is_storage = storage == SpvStorageClassStorageBuffer || id_decoration(type, SpvDecorationBufferBlock) ||
                    (id_opcode(type) == SpvOpTypeImage && image_field(type->inst, IMAGE_SAMPLED) == IMAGE_USE_STORAGE &&
                     image_field(type->inst, IMAGE_DIM) != SpvDimSubpassData);
  return is_storage && descriptor_access(index, variable) & ACCESS_WRITE;
}

// Every device has subgroup operations in compute shaders (06343).
static void need_subgroups_in(Report *report, const Stage *stage, const uint32_t *cause, const char *detail) {
  if (stage->model != SpvExecutionModelGLCompute)
    need_property(report, "subgroupSupportedStages", stage->vulkan_bit, cause, detail);
}

static void need_stores_in(Report *report, uint32_t model, const uint32_t *cause, const char *detail) {
  if (model > SpvExecutionModelFragment) return;
  need_feature(report,
               model == SpvExecutionModelFragment ? "fragmentStoresAndAtomics" : "vertexPipelineStoresAndAtomics",
               cause, detail);
}

static void check_stage(Report *report, const EntryFacts *entry, const Stage *stage) {
  for (uint32_t i = 0; i < entry->functions.count; i++)
    entry->functions.items[i]->stages |= stage_of_model(stage->model);
  const uint32_t *uniform_flow = entry_mode(entry, SpvExecutionModeSubgroupUniformControlFlowKHR);
  if (uniform_flow) need_subgroups_in(report, stage, uniform_flow, "SubgroupUniformControlFlowKHR");
  if (entry_subgroup_size(report, entry)) {
    need_feature(report, "subgroupSizeControl", entry->inst, "with a wave size");
    need_property(report, "requiredSubgroupSizeStages", stage->vulkan_bit, entry->inst, "with a wave size");
  }
}

static void check_entry_point(Report *report, const EntryFacts *entry) {
  uint32_t model = spirv_word(entry->inst, 1);
  if (stage_of_model(model)) check_stage(report, entry, first_stage(stage_of_model(model)));
  for (uint32_t i = 0; i < entry->variables.count; i++)
    if (is_writable_descriptor(&report->index, entry->variables.items[i]))
      need_stores_in(report, model, entry->variables.items[i]->inst, "of a writable resource in a graphics stage");
}

// Instructions

static const IdFacts *scalar_type_of(const SpirvIndex *index, const uint32_t *value) {
  const IdFacts *type = id_at(index, value, 1);
  return id_opcode(type) == SpvOpTypeVector ? id_at(index, type->inst, 2) : type;
}

static void check_group_operation(Report *report, const uint32_t *inst, const IdFacts *function) {
  const SpirvIndex *index = &report->index;
  SpvOp opcode = spirv_opcode(inst);
  const uint32_t *value = opcode == SpvOpGroupNonUniformAllEqual ? id_at(index, inst, 4)->inst : inst;
  const IdFacts *type = scalar_type_of(index, value);
  uint32_t bits = spirv_word(type->inst, 2);
  if (id_opcode(type) == SpvOpTypeInt ? bits != 32 : id_opcode(type) == SpvOpTypeFloat && bits == 16)
    need_feature(report, "shaderSubgroupExtendedTypes", inst, "on halves, or integers that are not 32 bits wide");
  SpvOp lane = id_opcode(id_at(index, inst, 5));
  if ((opcode == SpvOpGroupNonUniformBroadcast || opcode == SpvOpGroupNonUniformQuadBroadcast) &&
      (lane < SpvOpConstantTrue || lane > SpvOpSpecConstantOp))
    need_feature(report, "subgroupBroadcastDynamicId", inst, "from a lane that is not constant");
  if (opcode == SpvOpGroupNonUniformRotateKHR && spirv_word_count(inst) > 6)
    need_feature(report, "shaderSubgroupRotateClustered", inst, "in clusters");
  bool is_quad = opcode == SpvOpGroupNonUniformQuadBroadcast || opcode == SpvOpGroupNonUniformQuadSwap ||
                 opcode == SpvOpGroupNonUniformQuadAllKHR || opcode == SpvOpGroupNonUniformQuadAnyKHR;
  for (uint32_t stages = function->stages; stages; stages &= stages - 1)
    need_subgroups_in(report, first_stage(stages), inst, "outside a compute shader");
  if (is_quad && function->stages & ~(uint32_t)(STAGE_PIXEL | STAGE_COMPUTE))
    need_property(report, "subgroupQuadOperationsInAllStages", "VK_TRUE", inst, "outside a fragment or compute shader");
}

// The word of the pointer through which the instruction writes, or 0.
static uint32_t written_word(const uint32_t *inst) {
  SpvOp opcode = spirv_opcode(inst);
  if (opcode == SpvOpStore || opcode == SpvOpCopyMemory || opcode == SpvOpAtomicStore) return 1;
  return opcode != SpvOpAtomicLoad && str_starts_with(str_of(spirv_op_name(opcode)), "OpAtomic") ? 3 : 0;
}

// A device address has no descriptor to say that its memory is writable.
static void check_addressed_write(Report *report, const uint32_t *inst, const IdFacts *function) {
  const SpirvIndex *index = &report->index;
  if (!written_word(inst)) return;
  const IdFacts *type = id_at(index, id_at(index, inst, written_word(inst))->inst, 1);
  if (spirv_word(type->inst, 2) != SpvStorageClassPhysicalStorageBuffer) return;
  for (uint32_t stages = function->stages; stages; stages &= stages - 1)
    need_stores_in(report, first_stage(stages)->model, inst, "through a device address in a graphics stage");
}

static void check_float_atomic(Report *report, const uint32_t *inst) {
  const SpirvIndex *index = &report->index;
  bool is_store = spirv_opcode(inst) == SpvOpAtomicStore;
  const IdFacts *pointer = id_at(index, id_at(index, inst, is_store ? 1 : 3)->inst, 1);
  const IdFacts *type = id_at(index, is_store ? id_at(index, inst, 4)->inst : inst, 1);
  uint32_t bits = spirv_word(type->inst, 2);
  if (id_opcode(type) != SpvOpTypeFloat || (bits != 16 && bits != 32 && bits != 64)) return;
  Str feature =
      str_format(&report->ctx->arena, "shader%sFloat%uAtomics", vulkan_memory_word(spirv_word(pointer->inst, 2)), bits);
  need_feature(report, feature.data, inst, "on a float");
}

// Flags that leave out any of these three ask for what SignedZeroInfNanPreserve does (09559 to 09564).
static void check_fast_math(Report *report, const uint32_t *cause, uint64_t flags, uint32_t widths) {
  static const char properties[][40] = {"shaderSignedZeroInfNanPreserveFloat16",
                                        "shaderSignedZeroInfNanPreserveFloat32",
                                        "shaderSignedZeroInfNanPreserveFloat64"};
  uint32_t all = SpvFPFastMathModeNSZMask | SpvFPFastMathModeNotInfMask | SpvFPFastMathModeNotNaNMask;
  for (uint32_t i = 0; i < COUNT_OF(properties) && (flags & all) != all; i++)
    if (widths & 16U << i)
      need_property(report, properties[i], "VK_TRUE", cause, "with fast-math flags that lack NSZ, NotInf or NotNaN");
}

static void check_fast_math_decoration(Report *report, const uint32_t *inst) {
  const SpirvIndex *index = &report->index;
  const uint32_t *decoration = id_decoration(id_facts(index, spirv_result(inst)), SpvDecorationFPFastMathMode);
  if (!decoration) return;
  uint32_t widths = id_at(index, inst, 1)->float_widths;
  for (OperandWalk walk = spirv_walk(inst); spirv_walk_next(&walk);)
    if (walk.kind == SpvKindIdRef) widths |= id_at(index, id_facts(index, inst[walk.at])->inst, 1)->float_widths;
  check_fast_math(report, inst, spirv_word(decoration, 3), widths);
}

static void check_mode(Report *report, const uint32_t *inst) {
  const SpirvIndex *index = &report->index;
  uint32_t mode = spirv_word(inst, 2);
  for (size_t i = 0; i < COUNT_OF(mode_rules); i++)
    if (mode_rules[i].mode == mode)
      need_feature(report, mode_rules[i].feature, inst, spirv_enumerant_name(SpvKindExecutionMode, mode));
  if (mode == SpvExecutionModeFPFastMathDefault)
    check_fast_math(report, inst, id_number(id_facts(index, spirv_word(inst, 4))),
                    id_facts(index, spirv_word(inst, 3))->float_widths);
}

static void need_format(Report *report, FormatFeature feature, const uint32_t *cause, IdFacts *image,
                        const char *detail) {
  IdFacts *variable = source_variable(&report->index, image);
  if (descriptor_type(&report->index, variable)) variable->format_features |= 1U << feature;
  Finding finding = finding_new(FINDING_FORMAT, format_feature_name(feature), cause, detail);
  finding.number = feature;
  add_finding(report, finding);
}

// From Vulkan 1.3 on, access to an image of unknown format depends on the format of its view, not on a device feature.
// An extension brings that to older versions.
static void check_texel_access(Report *report, const uint32_t *inst, uint32_t image_word, FormatFeature feature) {
  IdFacts *image = id_at(&report->index, inst, image_word);
  const uint32_t *type = id_at(&report->index, image->inst, 1)->inst;
  const Device *device = report->target->device;
  bool is_by_view =
      report->vulkan_minor >= 3 || (device && list_has(&device->list, STR("VK_KHR_format_feature_flags2")));
  if (is_by_view && image_field(type, IMAGE_FORMAT) == SpvImageFormatUnknown &&
      image_field(type, IMAGE_DIM) != SpvDimSubpassData)
    need_format(report, feature, inst, image, "on an image of unknown format");
}

// Every device has atomics on the two formats of one 32-bit integer.
static void check_texel_pointer(Report *report, const uint32_t *inst) {
  IdFacts *image = id_at(&report->index, inst, 3);
  const uint32_t *type = variable_pointee(&report->index, image->inst)->inst;
  uint32_t format = image_field(type, IMAGE_FORMAT);
  if (format != SpvImageFormatR32i && format != SpvImageFormatR32ui)
    need_format(report, image_field(type, IMAGE_DIM) == SpvDimBuffer ? FORMAT_BUFFER_ATOMIC : FORMAT_IMAGE_ATOMIC, inst,
                image, NULL);
}

static bool is_non_uniform(const SpirvIndex *index, const IdFacts *value) {
  for (uint32_t steps = 0; steps < LIMIT_NESTING && value != index->undefined && id_opcode(value) != SpvOpVariable;
       steps++) {
    if (id_decoration(value, SpvDecorationNonUniform)) return true;
    value = id_at(index, value->inst, 3);
  }
  return false;
}

// The opcodes of image instructions are scattered, but their names say what they do.
static void check_sampling(Report *report, const uint32_t *inst) {
  const SpirvIndex *index = &report->index;
  const char *name = spirv_op_name(spirv_opcode(inst));
  if (!str_starts_with(str_of(name), "OpImage")) return;
  IdFacts *image = id_at(index, inst, 3);
  const IdFacts *sampler = id_opcode(image) == SpvOpSampledImage ? id_at(index, image->inst, 4) : image;
  if ((strstr(name, "ImplicitLod") || spirv_opcode(inst) == SpvOpImageQueryLod) &&
      (is_non_uniform(index, image) || is_non_uniform(index, sampler)))
    need_property(report, "quadDivergentImplicitLod", "VK_TRUE", inst, "on a non-uniform image or sampler");
  if (strstr(name, "Dref") && report->vulkan_minor >= 3) need_format(report, FORMAT_COMPARE, inst, image, NULL);
  for (OperandWalk walk = spirv_walk(inst); spirv_walk_next(&walk);)
    if (walk.kind == SpvKindImageOperands && inst[walk.at] & SpvImageOperandsOffsetMask && !strstr(name, "Gather"))
      need_feature(report, "maintenance8", inst, "with an offset that is not constant");
}

static void check_instruction(Report *report, const uint32_t *inst, const IdFacts *function) {
  const SpirvIndex *index = &report->index;
  SpvOp opcode = spirv_opcode(inst);
  switch (opcode) {
  case SpvOpMemoryModel:
    if (report->vulkan_minor == 1 && spirv_minor(index->words.items[1]) == 4)
      need_feature(report, "spirv14", inst, "of a SPIR-V 1.4 module");
    break;
  case SpvOpExecutionMode:
  case SpvOpExecutionModeId: check_mode(report, inst); break;
  case SpvOpDecorate:
  case SpvOpMemberDecorate: {
    uint32_t at = opcode == SpvOpDecorate ? 2 : 3;
    if (spirv_word(inst, at) == SpvDecorationBuiltIn && spirv_word(inst, at + 1) == SpvBuiltInPrimitiveShadingRateKHR)
      need_feature(report, "primitiveFragmentShadingRate", inst, "with PrimitiveShadingRateKHR");
    break;
  }
  case SpvOpExtInstWithForwardRefsKHR: need_feature(report, "shaderRelaxedExtendedInstruction", inst, NULL); break;
  case SpvOpReadClockKHR:
    need_feature(report,
                 id_number(id_at(index, inst, 3)) == SpvScopeDevice ? "shaderDeviceClock" : "shaderSubgroupClock", inst,
                 NULL);
    break;
  case SpvOpAtomicLoad:
  case SpvOpAtomicStore:
  case SpvOpAtomicExchange: check_float_atomic(report, inst); break;
  case SpvOpImageRead:
  case SpvOpImageSparseRead: check_texel_access(report, inst, 3, FORMAT_READ); break;
  case SpvOpImageWrite: check_texel_access(report, inst, 1, FORMAT_WRITE); break;
  case SpvOpImageTexelPointer: check_texel_pointer(report, inst); break;
  default: break;
  }
  if (opcode >= SpvOpBitFieldInsert && opcode <= SpvOpBitCount &&
      spirv_word(scalar_type_of(index, id_at(index, inst, 3)->inst)->inst, 2) != 32)
    need_feature(report, "maintenance9", inst, "on integers that are not 32 bits wide");
  if (str_starts_with(str_of(spirv_op_name(opcode)), "OpGroupNonUniform"))
    check_group_operation(report, inst, function);
  check_addressed_write(report, inst, function);
  check_sampling(report, inst);
  check_fast_math_decoration(report, inst);
}

void find_vulkan_features(Report *report) {
  const SpirvIndex *index = &report->index;
  for (uint32_t i = 0; i < index->variables.count; i++) check_variable(report, index->variables.items[i]);
  for (uint32_t i = 0; i < index->entry_points.count; i++) check_entry_point(report, &index->entry_points.items[i]);
  const IdFacts *function = index->undefined;
  FOR_SPIRV(inst, index, index->body) {
    if (spirv_opcode(inst) == SpvOpFunction) function = id_facts(index, spirv_result(inst));
    check_instruction(report, inst, function);
  }
}
