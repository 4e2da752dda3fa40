// Builds compute pipelines under the validation layer, each on a device that has only the features it is told of.
//
//   build-pipeline FILE.spv WORD... [FILE.spv WORD...]...
//
//   extension=NAME                    enables a device extension
//   feature=STRUCT::MEMBER            enables a feature
//   binding=SET,BINDING,COUNT,TYPE    adds to the layout; TYPE is the name of a VkDescriptorType
//   push=SIZE                         likewise
//   entry=NAME
//   unchecked                         builds on the device with every feature. In the first pipeline's words, it also
//                                     leaves out the layer
//
// The exit code is 1 if the driver or the layer objects, 2 for a wrong word, and 3 if there is no device or layer.
#include "vulkan_device.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_EXTENSIONS = 16, MAX_SETS = 8, MAX_BINDINGS = 128 };

typedef struct Request {
  VkPhysicalDeviceFeatures2 v10;
  VkPhysicalDeviceVulkan11Features v11;
  VkPhysicalDeviceVulkan12Features v12;
  VkPhysicalDeviceVulkan13Features v13;
  VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT images;
  ExtensionFeatures float_controls;
  bool is_unchecked;
  const char *extensions[MAX_EXTENSIONS], *entry;
  VkDescriptorSetLayoutBinding bindings[MAX_SETS][MAX_BINDINGS];
  uint32_t extension_count, binding_counts[MAX_SETS], push_size;
} Request;

#define FEATURE(structure, part, member) \
  { "VkPhysicalDevice" #structure "::" #member, offsetof(Request, part.member) }
#define FEATURE_10(member) FEATURE(Features, v10.features, member)
#define FEATURE_11(member) FEATURE(Vulkan11Features, v11, member)
#define FEATURE_12(member) FEATURE(Vulkan12Features, v12, member)
#define FEATURE_13(member) FEATURE(Vulkan13Features, v13, member)

static const struct {
  const char *name;
  size_t offset;
} features[] = {
    FEATURE_10(shaderFloat64),
    FEATURE_10(shaderInt16),
    FEATURE_10(shaderInt64),
    FEATURE_10(shaderSampledImageArrayDynamicIndexing),
    FEATURE_10(shaderStorageBufferArrayDynamicIndexing),
    FEATURE_10(shaderStorageImageArrayDynamicIndexing),
    FEATURE_10(shaderUniformBufferArrayDynamicIndexing),
    FEATURE_11(storageBuffer16BitAccess),
    FEATURE_11(uniformAndStorageBuffer16BitAccess),
    FEATURE_12(scalarBlockLayout),
    FEATURE_12(shaderBufferInt64Atomics),
    FEATURE_12(shaderFloat16),
    FEATURE_12(shaderInt8),
    FEATURE_12(shaderSampledImageArrayNonUniformIndexing),
    FEATURE_12(shaderSharedInt64Atomics),
    FEATURE_12(shaderStorageBufferArrayNonUniformIndexing),
    FEATURE_12(shaderStorageImageArrayNonUniformIndexing),
    FEATURE_12(shaderStorageTexelBufferArrayDynamicIndexing),
    FEATURE_12(shaderStorageTexelBufferArrayNonUniformIndexing),
    FEATURE_12(shaderSubgroupExtendedTypes),
    FEATURE_12(shaderUniformBufferArrayNonUniformIndexing),
    FEATURE_12(shaderUniformTexelBufferArrayDynamicIndexing),
    FEATURE_12(shaderUniformTexelBufferArrayNonUniformIndexing),
    FEATURE_12(uniformBufferStandardLayout),
    FEATURE_12(vulkanMemoryModel),
    FEATURE_12(vulkanMemoryModelDeviceScope),
    FEATURE_13(shaderDemoteToHelperInvocation),
    FEATURE_13(shaderIntegerDotProduct),
    FEATURE_13(shaderZeroInitializeWorkgroupMemory),
    FEATURE(ShaderImageAtomicInt64FeaturesEXT, images, shaderImageInt64Atomics),
    {"VkPhysicalDeviceShaderFloatControls2FeaturesKHR::shaderFloatControls2",
     offsetof(Request, float_controls.features)},
};

// In the order of their numbers.
static const char *const descriptor_types[] = {"SAMPLER",        "COMBINED_IMAGE_SAMPLER", "SAMPLED_IMAGE",
                                               "STORAGE_IMAGE",  "UNIFORM_TEXEL_BUFFER",   "STORAGE_TEXEL_BUFFER",
                                               "UNIFORM_BUFFER", "STORAGE_BUFFER"};

static void enable_feature(Request *request, const char *name) {
  for (size_t i = 0; i < sizeof features / sizeof features[0]; i++) {
    if (strcmp(features[i].name, name) != 0) continue;
    memcpy((char *)request + features[i].offset, &(VkBool32){VK_TRUE}, sizeof(VkBool32));
    return;
  }
  stop(EXIT_USAGE, "unknown feature", name);
}

static void add_binding(Request *request, const char *text) {
  size_t numbers[3];
  for (int i = 0; i < 3; i++) {
    numbers[i] = (size_t)eat_integer(&text, 10);
    eat(&text, ",");
  }
  eat(&text, "VK_DESCRIPTOR_TYPE_");
  size_t set = numbers[0];
  if (set >= MAX_SETS || request->binding_counts[set] == MAX_BINDINGS) stop(EXIT_USAGE, "too many bindings", text);
  for (uint32_t type = 0; type < sizeof descriptor_types / sizeof descriptor_types[0]; type++) {
    if (strcmp(descriptor_types[type], text) != 0) continue;
    request->bindings[set][request->binding_counts[set]++] = (VkDescriptorSetLayoutBinding){
        (uint32_t)numbers[1], (VkDescriptorType)type, (uint32_t)numbers[2], VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    return;
  }
  stop(EXIT_USAGE, "unknown descriptor type", text);
}

static void read_word(Request *request, const char *word) {
  if (request->extension_count < MAX_EXTENSIONS && eat(&word, "extension="))
    request->extensions[request->extension_count++] = word;
  else if (eat(&word, "feature="))
    enable_feature(request, word);
  else if (eat(&word, "binding="))
    add_binding(request, word);
  else if (eat(&word, "push="))
    request->push_size = (uint32_t)eat_integer(&word, 10);
  else if (eat(&word, "entry="))
    request->entry = word;
  else if (strcmp(word, "unchecked") == 0)
    request->is_unchecked = true;
  else
    stop(EXIT_USAGE, "unknown word", word);
}

static VkDevice create_device(VkPhysicalDevice physical, Request *request) {
  request->v10.pNext = &request->v11;
  request->v11.pNext = &request->v12;
  request->v12.pNext = &request->v13;
  if (request->images.shaderImageInt64Atomics) request->v13.pNext = &request->images;
  request->float_controls.next = request->v13.pNext;
  if (request->float_controls.features[0]) request->v13.pNext = &request->float_controls;
  VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                   .pQueuePriorities = (float[]){1}};
  VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             &request->v10,
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue,
                             .enabledExtensionCount = request->extension_count,
                             .ppEnabledExtensionNames = request->extensions};
  VkDevice device = VK_NULL_HANDLE;
  check(vkCreateDevice(physical, &info, NULL, &device), "vkCreateDevice");
  return device;
}

static void build_pipeline(VkDevice device, const Request *request, const char *path) {
  VkDescriptorSetLayout sets[MAX_SETS];
  for (uint32_t set = 0; set < MAX_SETS; set++) {
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = request->binding_counts[set],
                                            .pBindings = request->bindings[set]};
    check(vkCreateDescriptorSetLayout(device, &info, NULL, &sets[set]), "vkCreateDescriptorSetLayout");
  }
  VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, request->push_size};
  VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = MAX_SETS,
                                       .pSetLayouts = sets, .pushConstantRangeCount = push.size > 0,
                                       .pPushConstantRanges = &push};
  VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = request->entry}};
  check(vkCreatePipelineLayout(device, &layout, NULL, &info.layout), "vkCreatePipelineLayout");

  VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
  void *code = read_file(path, &module.codeSize);
  module.pCode = code;
  check(vkCreateShaderModule(device, &module, NULL, &info.stage.module), "vkCreateShaderModule");
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline), "vkCreateComputePipelines");

  free(code);
  vkDestroyPipeline(device, pipeline, NULL);
  vkDestroyShaderModule(device, info.stage.module, NULL);
  vkDestroyPipelineLayout(device, info.layout, NULL);
  for (uint32_t set = 0; set < MAX_SETS; set++) vkDestroyDescriptorSetLayout(device, sets[set], NULL);
}

// Reads the words up to the next module, and gives their number.
static int read_request(Request *request, char **words) {
  *request = (Request){{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2},
                       {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES},
                       {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES},
                       {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES},
                       {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT},
                       {(VkStructureType)FLOAT_CONTROLS_2_FEATURES},
                       .entry = "main"};
  int count = 0;
  while (words[count] && !ends_with(words[count], ".spv")) read_word(request, words[count++]);
  return count;
}

int main(int argc, char **argv) {
  if (argc < 2) stop(EXIT_USAGE, "usage", "build-pipeline FILE.spv WORD...");
  Device full = {0};
  for (int next = 1; next < argc;) {
    const char *path = argv[next++];
    Request request;
    next += read_request(&request, argv + next);
    if (!full.handle) full = open_device(!request.is_unchecked, NULL);
    VkDevice device = request.is_unchecked ? full.handle : create_device(full.physical, &request);
    build_pipeline(device, &request, path);
    if (!request.is_unchecked) vkDestroyDevice(device, NULL);
  }
  close_device(&full);
  return 0;
}
