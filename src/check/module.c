// The walk of the final check, and its rules for the capabilities and extensions that a module declares.
#include "check/parts.h"

static void check_function(Module *m, Function *fn) {
  check_decorations(m, &fn->value);
  for (uint32_t i = 0; i < fn->type->member_count; i++) check_decorations(m, fn->arguments[i]);
  FOR_BODY (inst, fn) {
    if (inst->op == OP_SPIRV || inst->op == OP_EXT_INST) check_instruction(m, inst);
    if (has_extra(inst)) check_decorations(m, inst);
  }
}

void check_spirv(Module *m) {
  FOR_GLOBALS (g, m) check_global(m, &g->value);
  FOR_FUNCTIONS (fn, m) {
    if (fn->entry_point) check_modes(m, fn);
    if (m->names_spirv) check_function(m, fn);
  }
}

// These two tables hold what the grammar leaves out.
static const struct {
  uint16_t capability;
  bool only_in_shaders;
  char lacks[40];
} unusable_capabilities[] = {
    {SpvCapabilityVulkanMemoryModel, false, "the Vulkan memory model"},
    {SpvCapabilityVulkanMemoryModelDeviceScope, false, "the Vulkan memory model"},
    {SpvCapabilityCooperativeMatrixKHR, true, "the Vulkan memory model"},
    {SpvCapabilityBindlessTextureNV, false, "OpSamplerImageAddressingModeNV"},
    {SpvCapabilityTileShadingQCOM, false, "tile shading's modes"},
    {SpvCapabilityGraphARM, false, "a graph"},
};

static const struct {
  uint16_t extension;
  uint8_t first_minor;
} late_extensions[] = {
    {SpvExtensionKHR_vulkan_memory_model, 3},
    {SpvExtensionQCOM_cooperative_matrix_conversion, 3},
    {SpvExtensionKHR_workgroup_memory_explicit_layout, 4},
    {SpvExtensionEXT_mesh_shader, 4},
    {SpvExtensionEXT_shader_invocation_reorder, 4},
    {SpvExtensionNV_shader_invocation_reorder, 4},
    {SpvExtensionNV_cluster_acceleration_structure, 4},
    {SpvExtensionNV_linear_swept_spheres, 4},
    {SpvExtensionQCOM_image_processing, 4},
    {SpvExtensionQCOM_image_processing2, 4},
};

uint32_t missing_minor(const Module *m, SpvExtension extension) {
  uint32_t minor = m->target->version_is_exact ? spirv_minor(m->target->version) : 0;
  for (size_t i = 0; i < COUNT_OF(late_extensions); i++)
    if (late_extensions[i].extension == extension && minor < late_extensions[i].first_minor)
      return late_extensions[i].first_minor;
  return 0;
}

const char *capability_fault(Module *m, uint32_t capability) {
  const GrammarEntry *entry = spirv_enumerant(SpvKindCapability, capability);
  if (!entry || capability <= SpvCapabilityUniformDecoration) return NULL; // the core's have no such rules
  const char *name = spirv_entry_name(entry), *fault = NULL;
  for (size_t i = 0; i < COUNT_OF(unusable_capabilities); i++)
    if (capability == unusable_capabilities[i].capability &&
        (is_shader(m) || !unusable_capabilities[i].only_in_shaders))
      return str_format(m->arena, "the capability %s needs %s, which llspv does not write", name,
                        unusable_capabilities[i].lacks)
          .data;
  uint32_t minor = entry->extension_count ? missing_minor(m, (SpvExtension)spirv_entry_extensions(entry)[0]) : 0;
  if (minor) return str_format(m->arena, "the capability %s needs a target of SPIR-V 1.%u", name, (unsigned)minor).data;
  for (uint32_t i = 0; i < entry->capability_count && !fault; i++)
    fault = capability_fault(m, spirv_entry_capabilities(entry)[i]);
  return fault;
}

void check_solution(Module *m, Solution *solution) {
  for (uint32_t i = 0; i < solution->needs.count && !solution->unmet; i++) {
    const Need *need = &solution->needs.items[i];
    if (need->kind == NEED_CAPABILITY) solution->unmet = capability_fault(m, need->value);
    solution->unmet_word = need->word;
  }
}
