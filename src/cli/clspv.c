// clspv's flags describe a device piece by piece. Once all are known, they become a target and a list of features.
#include "base/str.h"
#include "cli/command.h"

Str clspv_setting(const Command *command, ClspvSetting setting) {
  return str_of(command->settings[setting] ? command->settings[setting] : "");
}

bool clspv_is_on(const Command *command, ClspvSetting setting) { return str_is(clspv_setting(command, setting), "on"); }
bool clspv_is_off(const Command *command, ClspvSetting setting) {
  return str_is(clspv_setting(command, setting), "off");
}

static bool has_item(Str list, const char *item) {
  while (list.size)
    if (str_is(str_split(&list, ','), item)) return true;
  return false;
}

// What the flags may say. A flag that repeats gives a list.
static bool check_settings(const Command *command) {
  static const struct {
    uint8_t setting;
    char flag[24], words[56];
  } rows[] = {{CLSPV_LANGUAGE, "x", "cl ir"},
              {CLSPV_STANDARD, "cl-std", "CL1.0 CL1.1 CL1.2 CL2.0 CL3.0 CLC++ CLC++1.0 CLC++2021"},
              {CLSPV_FORMAT, "output-format", "spv bc ll"},
              {CLSPV_VERSION, "spv-version", "1.0 1.3 1.4 1.5 1.6"},
              {CLSPV_ARCHITECTURE, "arch", "spir spir64 spirv32 spirv64"},
              {CLSPV_LEVEL, "O", "0 1 2 3 s z"},
              {CLSPV_NO_8_BIT, "no-8bit-storage", "ssbo ubo pushconstant"},
              {CLSPV_NO_16_BIT, "no-16bit-storage", "ssbo ubo pushconstant"},
              {CLSPV_NEAREST, "rounding-mode-rte", "16 32 64"},
              {CLSPV_DENORMALS, "denorm-preserve", "16 32 64"},
              {CLSPV_FLUSHED, "denorm-flush-to-zero", "16 32 64"}};
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    for (Str list = clspv_setting(command, rows[i].setting); list.size;) {
      Str item = str_split(&list, ',');
      if (!str_is_one_of(item, rows[i].words))
        return complain(command, "'-%s' does not take '%.*s'; use one of: %s", rows[i].flag, STR_ARG(item),
                        rows[i].words);
    }
  if (clspv_is_off(command, CLSPV_CLUSTERED))
    return complain(command, "'--cluster-pod-kernel-args=0' is not supported: a kernel's values are always together");
  return !(clspv_is_on(command, CLSPV_VALUES_PUSHED) && clspv_is_on(command, CLSPV_VALUES_UNIFORM)) ||
         complain(command, "-pod-ubo and -pod-pushconstant exclude each other");
}

static bool set_target(const Command *command) {
  Str version = clspv_setting(command, CLSPV_VERSION);
  char minor = version.size ? version.data[2] : '0', triple[sizeof "spirv1.N-vulkan1.N-compute"];
  char vulkan_minor = minor == '0' ? '0' : minor <= '4' ? '1' : minor == '5' ? '2' : '3';
  snprintf(triple, sizeof triple, "spirv1.%c-vulkan1.%c-compute", minor, vulkan_minor);
  return set_option(command, LLSPV_OPTION_TARGET, triple);
}

// The device.

// What clspv takes for granted. A module declares only what it uses, and the host checks that.
static const char assumed_features[] =
    "shaderInt16 shaderInt64 variablePointers variablePointersStorageBuffer shaderSubgroupExtendedTypes "
    "shaderStorageImageReadWithoutFormat shaderStorageImageWriteWithoutFormat shaderSubgroupRotate "
    "VK_KHR_storage_buffer_storage_class VK_KHR_variable_pointers VK_KHR_shader_non_semantic_info VK_KHR_spirv_1_4 "
    "VK_KHR_shader_float_controls VK_KHR_shader_float16_int8 VK_KHR_8bit_storage VK_KHR_16bit_storage "
    "VK_KHR_shader_subgroup_extended_types VK_KHR_shader_subgroup_rotate VK_KHR_shader_integer_dot_product "
    "VK_KHR_uniform_buffer_standard_layout VK_EXT_scalar_block_layout "
    "bufferDeviceAddress VK_KHR_buffer_device_address VK_KHR_device_group "
    "subgroupSupportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT VK_SUBGROUP_FEATURE_VOTE_BIT "
    "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT VK_SUBGROUP_FEATURE_BALLOT_BIT VK_SUBGROUP_FEATURE_SHUFFLE_BIT "
    // The reflection tells the host which size of subgroup a kernel requires.
    "subgroupSizeControl VK_EXT_subgroup_size_control requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT "
    // The flags give each width its own mode.
    "roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL "
    "denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL "
    // Vulkan 1.3 has these, but clvk does not enable them.
    "shaderZeroInitializeWorkgroupMemory = false maintenance4 = false vulkanMemoryModelDeviceScope = false";

static bool offer(Command *command, bool is_offered, const char *feature) {
  return !is_offered || append_to_option(command, LLSPV_OPTION_DEVICE_FEATURES, feature);
}

static bool offer_narrow_storage(Command *command) {
  Str no_8 = clspv_setting(command, CLSPV_NO_8_BIT), no_16 = clspv_setting(command, CLSPV_NO_16_BIT);
  bool has_8 = !clspv_is_off(command, CLSPV_INT8);
  return offer(command, has_8, "shaderInt8") &&
         offer(command, has_8 && !has_item(no_8, "ssbo"), "storageBuffer8BitAccess") &&
         offer(command, has_8 && !has_item(no_8, "ubo"), "uniformAndStorageBuffer8BitAccess") &&
         offer(command, has_8 && !has_item(no_8, "pushconstant"), "storagePushConstant8") &&
         offer(command, !has_item(no_16, "ssbo"), "storageBuffer16BitAccess") &&
         offer(command, !has_item(no_16, "ubo"), "uniformAndStorageBuffer16BitAccess") &&
         offer(command, !has_item(no_16, "pushconstant"), "storagePushConstant16");
}

static bool offer_at_widths(Command *command, ClspvSetting setting, const char *property) {
  for (Str list = clspv_setting(command, setting); list.size;) {
    char feature[sizeof "shaderDenormFlushToZeroFloat16"];
    snprintf(feature, sizeof feature, "%s%.2s", property, str_split(&list, ',').data);
    if (!offer(command, true, feature)) return false;
  }
  return true;
}

static bool describe_device(Command *command) {
  bool has_dots = clspv_is_on(command, CLSPV_DOT_PRODUCT);
  return offer(command, true, assumed_features) && offer_narrow_storage(command) &&
         offer(command, !clspv_is_off(command, CLSPV_FP16), "shaderFloat16") &&
         offer(command, !clspv_is_off(command, CLSPV_FP64), "shaderFloat64") &&
         offer(command, true, has_dots ? "shaderIntegerDotProduct" : "shaderIntegerDotProduct = false") &&
         offer(command, clspv_is_on(command, CLSPV_STANDARD_LAYOUT), "uniformBufferStandardLayout") &&
         offer(command, clspv_is_on(command, CLSPV_SCALAR_LAYOUT), "scalarBlockLayout") &&
         offer_at_widths(command, CLSPV_NEAREST, "shaderRoundingModeRTEFloat") &&
         offer_at_widths(command, CLSPV_DENORMALS, "shaderDenormPreserveFloat") &&
         offer_at_widths(command, CLSPV_FLUSHED, "shaderDenormFlushToZeroFloat");
}

// The interface.

static bool describe_launch(const Command *command) {
  Str standard = clspv_setting(command, CLSPV_STANDARD);
  bool is_allowed = clspv_is_on(command, CLSPV_NON_UNIFORM) || (standard.size && !str_starts_with(standard, "CL1."));
  bool has_regions = is_allowed && !clspv_is_on(command, CLSPV_UNIFORM);
  if (clspv_is_on(command, CLSPV_OFFSET_PUSHED) && !has_regions)
    return complain(command, "'--global-offset-push-constant' is supported only with non-uniform workgroups");
  const char *values = clspv_is_on(command, CLSPV_VALUES_PUSHED)    ? "pushed"
                       : clspv_is_on(command, CLSPV_VALUES_UNIFORM) ? "uniform"
                                                                    : "auto";
  return set_option(command, LLSPV_OPTION_KERNEL_VALUES, values) &&
         set_option(command, LLSPV_OPTION_NON_UNIFORM_GROUPS, has_regions ? "on" : "off");
}

static bool choose_format(Command *command) {
  command->output_form = clspv_setting(command, CLSPV_FORMAT).size ? command->settings[CLSPV_FORMAT] : "spv";
  Str form = str_of(command->output_form);
  if (!command->output_path) command->output_path = str_is(form, "bc") ? "a.bc" : str_is(form, "ll") ? "a.ll" : "a.spv";
  return set_option(command, LLSPV_OPTION_LLVM_VERSION, "17"); // typed pointers would only add casts
}

bool settle_clspv(Command *command) {
  return check_settings(command) && set_target(command) && describe_launch(command) && choose_format(command) &&
         set_option(command, LLSPV_OPTION_FLUSH_DENORMALS, command->settings[CLSPV_FLUSHED]) &&
         set_option(command, LLSPV_OPTION_CORRECTLY_ROUNDED_DIVIDE_SQRT, command->settings[CLSPV_EXACT_DIVISION]) &&
         set_option(command, LLSPV_OPTION_DEBUG_INFO, clspv_is_on(command, CLSPV_DEBUG) ? "auto" : "none") &&
         describe_device(command);
}
