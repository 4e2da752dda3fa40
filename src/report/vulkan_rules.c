// The device features that Vulkan demands in prose ("Runtime SPIR-V Validation"), where no capability stands for them.
#include "report/findings.h"

static void need_feature(Report *report, const char *feature, const uint32_t *cause, const char *detail) {
  Finding finding = {.kind = FINDING_FEATURE, .name = str_of(feature), .storage = NO_STORAGE_CLASS};
  finding.cause = cause;
  finding.detail = detail;
  add_finding(report, finding);
}

static void check_variable(Report *report, const uint32_t *variable) {
  const SpirvIndex *index = &report->index;
  uint32_t storage = inst_word(variable, 3);
  if (storage == SpvStorageClassWorkgroup && spirv_word_count(variable) > 4)
    need_feature(report, "shaderZeroInitializeWorkgroupMemory", variable, "in Workgroup memory with an initialiser");
  if (storage != SpvStorageClassStorageBuffer && storage != SpvStorageClassUniform &&
      storage != SpvStorageClassPushConstant)
    return;
  const IdFacts *block = innermost_element(index, variable_pointee(index, variable));
  bool is_uniform = storage == SpvStorageClassUniform && !id_decoration(block, SpvDecorationBufferBlock);
  if (!(block->layout.fits_at[RULES_STORAGE] & 1))
    need_feature(report, "scalarBlockLayout", variable, "of a block that is packed tighter than std430");
  else if (is_uniform && !(block->layout.fits_at[RULES_UNIFORM] & 1))
    need_feature(report, "uniformBufferStandardLayout", variable,
                 "of a uniform block that is packed tighter than std140");
}

static bool is_writable_descriptor(const SpirvIndex *index, const IdFacts *variable) {
  uint32_t storage = inst_word(variable->inst, 3);
  const IdFacts *type = innermost_element(index, variable_pointee(index, variable->inst));
  bool is_storage = storage == SpvStorageClassStorageBuffer || id_decoration(type, SpvDecorationBufferBlock) ||
                    (id_opcode(type) == SpvOpTypeImage && inst_word(type->inst, IMAGE_WORD_SAMPLED) == 2 &&
                     inst_word(type->inst, IMAGE_WORD_DIM) != SpvDimSubpassData);
  return is_storage && descriptor_access(index, variable) & ACCESS_WRITE;
}

static void check_entry_point(Report *report, const EntryFacts *entry) {
  uint32_t model = inst_word(entry->inst, 1);
  for (uint32_t i = 0; i < entry->variables.count && model <= SpvExecutionModelFragment; i++) {
    const IdFacts *variable = id_facts(&report->index, entry->variables.items[i]);
    if (!is_writable_descriptor(&report->index, variable)) continue;
    need_feature(report,
                 model == SpvExecutionModelFragment ? "fragmentStoresAndAtomics" : "vertexPipelineStoresAndAtomics",
                 variable->inst, "of a writable resource in a graphics stage");
  }
}

static const IdFacts *scalar_type_of(const SpirvIndex *index, const uint32_t *value) {
  const IdFacts *type = id_at(index, value, 1);
  return id_opcode(type) == SpvOpTypeVector ? id_at(index, type->inst, 2) : type;
}

static void check_group_operation(Report *report, const uint32_t *inst) {
  const SpirvIndex *index = &report->index;
  const uint32_t *value = spirv_opcode(inst) == SpvOpGroupNonUniformAllEqual ? id_at(index, inst, 4)->inst : inst;
  const IdFacts *type = scalar_type_of(index, value);
  uint32_t bits = inst_word(type->inst, 2);
  if (id_opcode(type) == SpvOpTypeInt ? bits != 32 : id_opcode(type) == SpvOpTypeFloat && bits == 16)
    need_feature(report, "shaderSubgroupExtendedTypes", inst, "on halves, or integers that are not 32 bits wide");
}

static void check_float_atomic(Report *report, const uint32_t *inst) {
  const SpirvIndex *index = &report->index;
  bool is_store = spirv_opcode(inst) == SpvOpAtomicStore;
  const IdFacts *pointer = id_at(index, id_at(index, inst, is_store ? 1 : 3)->inst, 1);
  const IdFacts *type = id_at(index, is_store ? id_at(index, inst, 4)->inst : inst, 1);
  uint32_t bits = inst_word(type->inst, 2);
  if (id_opcode(type) != SpvOpTypeFloat || (bits != 16 && bits != 32 && bits != 64)) return;
  Str feature =
      str_format(&report->ctx->arena, "shader%sFloat%uAtomics", vulkan_memory_word(inst_word(pointer->inst, 2)), bits);
  need_feature(report, feature.data, inst, "on a float");
}

static void check_instruction(Report *report, const uint32_t *inst) {
  SpvOp opcode = spirv_opcode(inst);
  if (opcode == SpvOpExecutionMode && inst_word(inst, 2) == SpvExecutionModeMaximallyReconvergesKHR)
    need_feature(report, "shaderMaximalReconvergence", inst, "MaximallyReconvergesKHR");
  else if (opcode == SpvOpExecutionModeId && inst_word(inst, 2) == SpvExecutionModeLocalSizeId)
    need_feature(report, "maintenance4", inst, "LocalSizeId");
  else if (opcode >= SpvOpGroupNonUniformAllEqual && opcode <= SpvOpGroupNonUniformQuadSwap)
    check_group_operation(report, inst);
  else if (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicExchange)
    check_float_atomic(report, inst);
}

void find_vulkan_features(Report *report) {
  const SpirvIndex *index = &report->index;
  for (uint32_t i = 0; i < index->variables.count; i++) check_variable(report, index->variables.items[i]);
  for (uint32_t i = 0; i < index->entry_points.count; i++) check_entry_point(report, &index->entry_points.items[i]);
  FOR_SPIRV(inst, index, index->body) check_instruction(report, inst);
}
