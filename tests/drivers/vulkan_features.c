// The features that the tests' device is created with: all that it has, or those of a list.
#include "vulkan_device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each structure of features: its extension, the Vulkan 1.x that can chain it, its type, and its members in order. A
// "-" is one that no shader depends on. The types of extensions are numbers, since older headers lack their names.
static const struct {
  const char *extension;
  uint32_t minor, type;
  const char *members;
} structures[STRUCTURE_COUNT] = {
    {"", 0, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
     "- - imageCubeArray - geometryShader tessellationShader sampleRateShading - - - - - - - - - - - multiViewport "
     "- - - - - - vertexPipelineStoresAndAtomics fragmentStoresAndAtomics shaderTessellationAndGeometryPointSize "
     "shaderImageGatherExtended - shaderStorageImageMultisample shaderStorageImageReadWithoutFormat "
     "shaderStorageImageWriteWithoutFormat shaderUniformBufferArrayDynamicIndexing "
     "shaderSampledImageArrayDynamicIndexing shaderStorageBufferArrayDynamicIndexing "
     "shaderStorageImageArrayDynamicIndexing shaderClipDistance shaderCullDistance shaderFloat64 shaderInt64 "
     "shaderInt16 shaderResourceResidency shaderResourceMinLod"},
    {"", 2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
     "storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16 storageInputOutput16 "
     "multiview - - variablePointersStorageBuffer variablePointers - - shaderDrawParameters"},
    {"", 2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
     "- - storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8 shaderBufferInt64Atomics "
     "shaderSharedInt64Atomics shaderFloat16 shaderInt8 - shaderInputAttachmentArrayDynamicIndexing "
     "shaderUniformTexelBufferArrayDynamicIndexing shaderStorageTexelBufferArrayDynamicIndexing "
     "shaderUniformBufferArrayNonUniformIndexing shaderSampledImageArrayNonUniformIndexing "
     "shaderStorageBufferArrayNonUniformIndexing shaderStorageImageArrayNonUniformIndexing "
     "shaderInputAttachmentArrayNonUniformIndexing shaderUniformTexelBufferArrayNonUniformIndexing "
     "shaderStorageTexelBufferArrayNonUniformIndexing - - - - - - - - - runtimeDescriptorArray - scalarBlockLayout "
     "- uniformBufferStandardLayout shaderSubgroupExtendedTypes - - - bufferDeviceAddress - - vulkanMemoryModel "
     "vulkanMemoryModelDeviceScope - shaderOutputViewportIndex shaderOutputLayer subgroupBroadcastDynamicId"},
    {"", 3, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
     "- - - - - shaderDemoteToHelperInvocation - subgroupSizeControl - - - shaderZeroInitializeWorkgroupMemory - "
     "shaderIntegerDotProduct maintenance4"},
    {"VK_EXT_shader_atomic_float", 1, 1000260000,
     "shaderBufferFloat32Atomics shaderBufferFloat32AtomicAdd shaderBufferFloat64Atomics "
     "shaderBufferFloat64AtomicAdd shaderSharedFloat32Atomics shaderSharedFloat32AtomicAdd "
     "shaderSharedFloat64Atomics shaderSharedFloat64AtomicAdd shaderImageFloat32Atomics "
     "shaderImageFloat32AtomicAdd"},
    {"VK_EXT_shader_atomic_float2", 1, 1000273000,
     "shaderBufferFloat16Atomics shaderBufferFloat16AtomicAdd shaderBufferFloat16AtomicMinMax "
     "shaderBufferFloat32AtomicMinMax shaderBufferFloat64AtomicMinMax shaderSharedFloat16Atomics "
     "shaderSharedFloat16AtomicAdd shaderSharedFloat16AtomicMinMax shaderSharedFloat32AtomicMinMax "
     "shaderSharedFloat64AtomicMinMax shaderImageFloat32AtomicMinMax"},
    {"VK_EXT_shader_image_atomic_int64", 1, 1000234000, "shaderImageInt64Atomics"},
    {"VK_KHR_compute_shader_derivatives", 1, 1000201000, "computeDerivativeGroupQuads computeDerivativeGroupLinear"},
    {"VK_KHR_shader_clock", 1, 1000181000, "shaderSubgroupClock shaderDeviceClock"},
    {"VK_KHR_shader_expect_assume", 1, 1000544000, "shaderExpectAssume"},
    {"VK_KHR_shader_float_controls2", 1, FLOAT_CONTROLS_2_FEATURES, "shaderFloatControls2"},
    {"VK_KHR_shader_fma", 1, 1000579000, "shaderFmaFloat16 shaderFmaFloat32 shaderFmaFloat64"},
    {"VK_KHR_shader_maximal_reconvergence", 1, 1000434000, "shaderMaximalReconvergence"},
    {"VK_KHR_shader_quad_control", 1, 1000235000, "shaderQuadControl"},
    {"VK_KHR_shader_subgroup_rotate", 1, 1000416000, "shaderSubgroupRotate shaderSubgroupRotateClustered"},
    {"VK_KHR_workgroup_memory_explicit_layout", 1, 1000336000,
     "workgroupMemoryExplicitLayout workgroupMemoryExplicitLayoutScalarBlockLayout "
     "workgroupMemoryExplicitLayout8BitAccess workgroupMemoryExplicitLayout16BitAccess"},
};

// The names that each version's bare minimum stands for.
static const char *const minimums[][2] = {
#define IMPLIES(name, names) {name, names},
#include "../../src/gen/vulkan.def"
};

static bool has_word(const char *list, const char *word, size_t size) {
  for (; *list; list += strspn(list, ", \n")) {
    size_t length = strcspn(list, ", \n");
    if (length == size && strncmp(list, word, size) == 0) return true;
    list += length;
  }
  return false;
}

static bool is_listed(const char *list, const char *name, size_t size) {
  if (!list || has_word(list, name, size)) return true;
  for (size_t i = 0; i < sizeof minimums / sizeof minimums[0]; i++)
    if (has_word(list, minimums[i][0], strlen(minimums[i][0])) && is_listed(minimums[i][1], name, size)) return true;
  return false;
}

uint32_t listed_minor(const char *list) {
  for (uint32_t minor = NEWEST_MINOR + 1; list && minor-- > 0;) {
    char minimum[32], version[32];
    snprintf(minimum, sizeof minimum, "vulkan1.%u", minor);
    snprintf(version, sizeof version, "VK_VERSION_1_%u", minor);
    if (is_listed(list, minimum, strlen(minimum)) || is_listed(list, version, strlen(version))) return minor;
  }
  return NEWEST_MINOR;
}

static bool has_extension(VkPhysicalDevice physical, const char *name) {
  uint32_t count = 0;
  check(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL), "listing extensions");
  VkExtensionProperties *offered = resize(NULL, count * sizeof *offered);
  check(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, offered), "listing extensions");
  bool is_offered = false;
  for (uint32_t i = 0; i < count; i++) is_offered |= strcmp(offered[i].extensionName, name) == 0;
  free(offered);
  return is_offered;
}

// Switches off the members that the list lacks. If `prints`, it prints those that stay on.
static void visit_members(Features *features, const char *list, bool prints) {
  for (uint32_t i = 0; i < STRUCTURE_COUNT; i++) {
    const char *name = structures[i].members;
    for (VkBool32 *value = features->parts[i].features; value < features->parts[i].features + MOST_FEATURES; value++) {
      size_t size = strcspn(name, " ");
      bool is_named = size > 1;
      if (list) *value = *value && is_named && is_listed(list, name, size);
      if (is_named && *value && prints) printf("%.*s\n", (int)size, name);
      name += size + (name[size] == ' ');
    }
  }
}

void choose_features(VkPhysicalDevice physical, const char *list, Features *features) {
  *features = (Features){.minor = listed_minor(list)};
  ExtensionFeatures *last = NULL;
  for (uint32_t i = 0; i < STRUCTURE_COUNT; i++) {
    const char *extension = structures[i].extension;
    if (structures[i].minor > features->minor) continue;
    if (*extension && !(is_listed(list, extension, strlen(extension)) && has_extension(physical, extension))) continue;
    if (*extension) features->extensions[features->extension_count++] = extension;
    features->parts[i].type = (VkStructureType)structures[i].type;
    if (last) last->next = &features->parts[i];
    last = &features->parts[i];
  }
  if (features->minor)
    vkGetPhysicalDeviceFeatures2(physical, (VkPhysicalDeviceFeatures2 *)features->parts);
  else
    vkGetPhysicalDeviceFeatures(physical, (VkPhysicalDeviceFeatures *)features->parts[0].features);
  // Some devices cannot combine these with robustBufferAccess. No shader depends on them.
  VkPhysicalDeviceVulkan12Features *v12 = (VkPhysicalDeviceVulkan12Features *)&features->parts[2];
  v12->descriptorBindingUniformBufferUpdateAfterBind = v12->descriptorBindingStorageBufferUpdateAfterBind = VK_FALSE;
  v12->descriptorBindingUniformTexelBufferUpdateAfterBind = VK_FALSE;
  v12->descriptorBindingStorageTexelBufferUpdateAfterBind = VK_FALSE;
  visit_members(features, list, false);
}

static void print_bits(const char *prefix, uint32_t bits, const char *names) {
  for (; *names; names += strspn(names, " "), bits >>= 1) {
    size_t size = strcspn(names, " ");
    if (bits & 1) printf("%s%.*s_BIT\n", prefix, (int)size, names);
    names += size;
  }
}

static void print_properties(VkPhysicalDevice physical) {
  VkPhysicalDeviceVulkan13Properties v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  VkPhysicalDeviceVulkan12Properties v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, &v13};
  VkPhysicalDeviceVulkan11Properties v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, &v12};
  VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &v11};
  vkGetPhysicalDeviceProperties2(physical, &all);
  const char *stages = "VERTEX TESSELLATION_CONTROL TESSELLATION_EVALUATION GEOMETRY FRAGMENT COMPUTE";
  print_bits("VK_SUBGROUP_FEATURE_", v11.subgroupSupportedOperations,
             "BASIC VOTE ARITHMETIC BALLOT SHUFFLE SHUFFLE_RELATIVE CLUSTERED QUAD");
  print_bits("subgroupSupportedStages=VK_SHADER_STAGE_", v11.subgroupSupportedStages, stages);
  print_bits("requiredSubgroupSizeStages=VK_SHADER_STAGE_", v13.requiredSubgroupSizeStages, stages);
  if (v11.subgroupQuadOperationsInAllStages) puts("subgroupQuadOperationsInAllStages");
  if (v12.quadDivergentImplicitLod) puts("quadDivergentImplicitLod");
  const char *independence[] = {"32_BIT_ONLY", "ALL", "NONE"};
  printf("denormBehaviorIndependence=VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_%s\n",
         independence[v12.denormBehaviorIndependence]);
  printf("roundingModeIndependence=VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_%s\n",
         independence[v12.roundingModeIndependence]);
  // The float controls lie side by side, each at its three widths.
  const char *controls[] = {"SignedZeroInfNanPreserve", "DenormPreserve", "DenormFlushToZero", "RoundingModeRTE",
                            "RoundingModeRTZ"};
  VkBool32 has_control[5][3];
  memcpy(has_control,
         (char *)&v12 + offsetof(VkPhysicalDeviceVulkan12Properties, shaderSignedZeroInfNanPreserveFloat16),
         sizeof has_control);
  for (int control = 0; control < 5; control++)
    for (int width = 0; width < 3; width++)
      if (has_control[control][width]) printf("shader%sFloat%d\n", controls[control], 16 << width);
}

void print_features(VkPhysicalDevice physical) {
  Features features;
  choose_features(physical, NULL, &features);
  printf("VK_VERSION_1_%u\n", features.minor);
  for (uint32_t i = 0; i < features.extension_count; i++) puts(features.extensions[i]);
  visit_members(&features, NULL, true);
  print_properties(physical);
}
