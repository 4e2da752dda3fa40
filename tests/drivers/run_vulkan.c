// Runs compute shaders on the first Vulkan device, under the validation layer, and prints what they wrote.
//
//   run-vulkan [--no-validation] [--features=LIST] WORD...
//   run-vulkan --print-features
//
// The device gets every feature that it has, or only those in LIST, which may be @FILE. The layer then judges a module
// by that list. The second form prints the device's own list, for this and for llspv's --device-features.
//
//   FILE.spv             loads this module for the launches after it
//   script=FILE          reads more words from FILE: those after each "LAUNCH:", to the end of its line
//   clock                ends the launch, and prints the CPU milliseconds since the last clock
//   entry=NAME           starts a launch, which the words up to the next launch or module describe
//   groups=X[,Y[,Z]]     the number of workgroups, 1 by default
//   timed=N              makes the launch N times, and prints the clock after each
//   push=TYPE:VALUES     adds to the push constants
//   address=DATA         adds a new buffer's device address to them. It is printed as "ENTRY[@OFFSET]"
//   spec=ID:TYPE:VALUE   sets a specialisation constant
//   [SET.]BINDING=WHAT   a descriptor, in set 0 by default; the same binding again is the next element of an array
//
// WHAT is one of:
//   DATA                             a storage buffer
//   uniform:DATA                     a uniform buffer
//   [rw]texels:CHANNELS:DATA         a texel buffer, with "rw" a storage one. CHANNELS is r, rg, rgba or depth, and the
//                                    data's type completes the format
//   [rw]image:SHAPE:SIZE:CHANNELS:DATA   SHAPE is 1d, 2d, 3d, cube, 1darray, 2darray or cubearray, and SIZE is as for
//                                    groups=, with the layers last
//   sampler[:linear][:repeat|:border][:unnormalized][:less]
// DATA is one of these, with types and values as in words.h:
//   in:TYPE:VALUES       not printed
//   inout:TYPE:VALUES    printed
//   out:TYPE:COUNT       likewise, filled with the byte 0xcd
//
// Each printed descriptor is one line: "ENTRY[BINDING]: VALUE VALUE...", with "SET.BINDING" outside set 0.
// The exit code is 1 if the driver or the layer objects, 2 for a wrong word, and 3 if there is no device or layer.
#include "vulkan_device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RESOURCES = 128, MAX_SETS = 8, MAX_SPECIALIZATIONS = 32, MAX_CONSTANT_BYTES = 256 };

typedef struct Constants {
  unsigned char bytes[MAX_CONSTANT_BYTES];
  uint32_t size;
} Constants;

typedef struct Launch {
  char name[256];
  size_t groups[3], timed_count;
  Resource resources[MAX_RESOURCES];
  uint32_t resource_count, set_count, specialization_count;
  Constants push, specialized;
  VkSpecializationMapEntry specializations[MAX_SPECIALIZATIONS];

  VkDescriptorSetLayout set_layouts[MAX_SETS];
  VkDescriptorPool pools[MAX_SETS];
  VkDescriptorSet sets[MAX_SETS];
  VkPipelineLayout layout;
  VkPipeline pipeline;
} Launch;

typedef struct Runner {
  Device device;
  VkShaderModule module;
  VkPipelineCache cache; // for this module: without one, SwiftShader optimises all of it again for each launch
  Launch launch;
} Runner;

static void create_set(VkDevice device, Launch *launch, uint32_t set) {
  VkDescriptorSetLayoutBinding bindings[MAX_RESOURCES];
  VkDescriptorPoolSize sizes[MAX_RESOURCES];
  uint32_t binding_count = 0, size_count = 0;
  for (uint32_t i = 0; i < launch->resource_count; i++) {
    Resource *r = &launch->resources[i];
    if (r->set != set || r->is_addressed) continue;
    uint32_t known = 0;
    while (known < binding_count && bindings[known].binding != r->binding) known++;
    if (known == binding_count)
      bindings[binding_count++] = (VkDescriptorSetLayoutBinding){r->binding, r->type, 0, VK_SHADER_STAGE_COMPUTE_BIT};
    r->element = bindings[known].descriptorCount++;
    sizes[size_count++] = (VkDescriptorPoolSize){r->type, 1};
  }
  VkDescriptorSetLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = binding_count, .pBindings = bindings};
  check(vkCreateDescriptorSetLayout(device, &layout, NULL, &launch->set_layouts[set]), "vkCreateDescriptorSetLayout");
  VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                     .poolSizeCount = size_count, .pPoolSizes = sizes};
  check(vkCreateDescriptorPool(device, &pool, NULL, &launch->pools[set]), "vkCreateDescriptorPool");
  VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, launch->pools[set], 1,
                                      &launch->set_layouts[set]};
  check(vkAllocateDescriptorSets(device, &info, &launch->sets[set]), "vkAllocateDescriptorSets");
}

static void write_descriptor(VkDevice device, const Launch *launch, const Resource *r) {
  if (r->is_addressed) return;
  VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                .dstSet = launch->sets[r->set],
                                .dstBinding = r->binding,
                                .dstArrayElement = r->element,
                                .descriptorCount = 1,
                                .descriptorType = r->type,
                                .pImageInfo = &r->view,
                                .pBufferInfo = &r->buffer,
                                .pTexelBufferView = &r->texels};
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static void create_pipeline(Runner *runner) {
  VkDevice device = runner->device.handle;
  Launch *launch = &runner->launch;
  VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, launch->push.size};
  VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = launch->set_count, .pSetLayouts = launch->set_layouts,
                                       .pushConstantRangeCount = push.size > 0, .pPushConstantRanges = &push};
  check(vkCreatePipelineLayout(device, &layout, NULL, &launch->layout), "vkCreatePipelineLayout");
  VkSpecializationInfo specialization = {launch->specialization_count, launch->specializations,
                                         launch->specialized.size, launch->specialized.bytes};
  VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                           .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = runner->module,
                                           .pName = launch->name, .pSpecializationInfo = &specialization};
  VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage,
                                      .layout = launch->layout};
  check(vkCreateComputePipelines(device, runner->cache, 1, &info, NULL, &launch->pipeline), launch->name);
}

static void record_barrier(VkCommandBuffer commands) {
  VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                             VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
                       NULL);
}

static void record(VkCommandBuffer commands, const Launch *launch) {
  for (uint32_t i = 0; i < launch->resource_count; i++) record_upload(commands, &launch->resources[i]);
  record_barrier(commands);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, launch->pipeline);
  if (launch->set_count)
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, launch->layout, 0, launch->set_count,
                            launch->sets, 0, NULL);
  if (launch->push.size)
    vkCmdPushConstants(commands, launch->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, launch->push.size, launch->push.bytes);
  vkCmdDispatch(commands, (uint32_t)launch->groups[0], (uint32_t)launch->groups[1], (uint32_t)launch->groups[2]);
  record_barrier(commands);
  for (uint32_t i = 0; i < launch->resource_count; i++) record_download(commands, &launch->resources[i]);
  record_barrier(commands);
}

static void dispatch(const Device *device, const Launch *launch) {
  VkCommandBuffer commands = VK_NULL_HANDLE;
  VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = device->pool,
                                      .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device->handle, &info, &commands), "vkAllocateCommandBuffers");
  check(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}),
        "vkBeginCommandBuffer");
  record(commands, launch);
  check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
  VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(vkQueueSubmit(device->queue, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
  check(vkQueueWaitIdle(device->queue), launch->name);
  vkFreeCommandBuffers(device->handle, device->pool, 1, &commands);
}

static void print_resource(Runner *runner, Resource *r) {
  read_resource(&runner->device, r);
  printf("%s[", runner->launch.name);
  if (r->is_addressed) putchar('@');
  if (r->set) printf("%u.", r->set);
  printf("%u]:", r->binding);
  print_data(&r->data);
}

static void finish_launch(Runner *runner) {
  Launch *launch = &runner->launch;
  VkDevice device = runner->device.handle;
  if (!launch->name[0]) return;
  for (uint32_t set = 0; set < launch->set_count; set++) create_set(device, launch, set);
  for (uint32_t i = 0; i < launch->resource_count; i++) write_descriptor(device, launch, &launch->resources[i]);
  create_pipeline(runner);
  if (!launch->timed_count) dispatch(&runner->device, launch);
  for (size_t i = 0; i < launch->timed_count; i++) {
    dispatch(&runner->device, launch);
    print_clock();
  }
  for (uint32_t i = 0; i < launch->resource_count; i++) {
    if (launch->resources[i].is_printed) print_resource(runner, &launch->resources[i]);
    destroy_resource(&runner->device, &launch->resources[i]);
  }
  fflush(stdout);
  vkDestroyPipeline(device, launch->pipeline, NULL);
  vkDestroyPipelineLayout(device, launch->layout, NULL);
  for (uint32_t set = 0; set < launch->set_count; set++) {
    vkDestroyDescriptorPool(device, launch->pools[set], NULL);
    vkDestroyDescriptorSetLayout(device, launch->set_layouts[set], NULL);
  }
  memset(launch, 0, sizeof *launch);
}

static void unload_module(const Runner *runner) {
  vkDestroyShaderModule(runner->device.handle, runner->module, NULL);
  vkDestroyPipelineCache(runner->device.handle, runner->cache, NULL);
}

static void load_module(Runner *runner, const char *path) {
  VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
  void *words = read_file(path, &info.codeSize);
  info.pCode = words;
  unload_module(runner);
  VkPipelineCacheCreateInfo cache = {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
  check(vkCreatePipelineCache(runner->device.handle, &cache, NULL, &runner->cache), "vkCreatePipelineCache");
  check(vkCreateShaderModule(runner->device.handle, &info, NULL, &runner->module), path);
  free(words);
}

static uint32_t add_constants(Constants *constants, const char *text) {
  Data data = parse_data(text);
  size_t size = data.count * data.item_size;
  if (size > MAX_CONSTANT_BYTES - constants->size) stop(EXIT_USAGE, "too many constants", text);
  memcpy(constants->bytes + constants->size, data.bytes, size);
  constants->size += (uint32_t)size;
  free(data.bytes);
  return (uint32_t)size;
}

static void add_specialization(Launch *launch, const char *text) {
  if (launch->specialization_count == MAX_SPECIALIZATIONS) stop(EXIT_USAGE, "too many constants", text);
  VkSpecializationMapEntry *entry = &launch->specializations[launch->specialization_count++];
  entry->constantID = (uint32_t)eat_integer(&text, 10);
  entry->offset = launch->specialized.size;
  eat(&text, ":");
  entry->size = add_constants(&launch->specialized, text);
}

static void add_resource(Runner *runner, const char *text) {
  Launch *launch = &runner->launch;
  if (launch->resource_count == MAX_RESOURCES) stop(EXIT_USAGE, "too many descriptors", text);
  Resource *r = &launch->resources[launch->resource_count++];
  r->binding = (uint32_t)eat_integer(&text, 10);
  if (eat(&text, ".")) {
    r->set = r->binding;
    r->binding = (uint32_t)eat_integer(&text, 10);
  }
  if (r->set >= MAX_SETS || !eat(&text, "=")) stop(EXIT_USAGE, "expected [SET.]BINDING=, with a set below 8", text);
  if (r->set >= launch->set_count) launch->set_count = r->set + 1;
  create_resource(&runner->device, r, text);
}

static void add_address(Runner *runner, const char *text) {
  Launch *launch = &runner->launch;
  if (launch->resource_count == MAX_RESOURCES) stop(EXIT_USAGE, "too many descriptors", text);
  Resource *r = &launch->resources[launch->resource_count++];
  *r = (Resource){.binding = launch->push.size, .is_addressed = true};
  create_resource(&runner->device, r, text);
  uint64_t address = resource_address(&runner->device, r);
  char words[32];
  snprintf(words, sizeof words, "u32:%u,%u", (uint32_t)address, (uint32_t)(address >> 32));
  add_constants(&launch->push, words);
}

static void run_word(void *context, const char *word) {
  Runner *runner = context;
  Launch *launch = &runner->launch;
  if (eat(&word, "script=")) {
    run_script(word, run_word, runner);
  } else if (strcmp(word, "clock") == 0) {
    finish_launch(runner);
    print_clock();
  } else if (ends_with(word, ".spv")) {
    finish_launch(runner);
    load_module(runner, word);
  } else if (runner->module && eat(&word, "entry=")) {
    finish_launch(runner);
    snprintf(launch->name, sizeof launch->name, "%s", word);
    launch->groups[0] = launch->groups[1] = launch->groups[2] = 1;
  } else if (!launch->name[0]) {
    stop(EXIT_USAGE, "expected a module and then entry=NAME", word);
  } else if (eat(&word, "groups=")) {
    eat_sizes(&word, launch->groups);
  } else if (eat(&word, "timed=")) {
    launch->timed_count = (size_t)eat_integer(&word, 10);
  } else if (eat(&word, "push=")) {
    add_constants(&launch->push, word);
  } else if (eat(&word, "address=")) {
    add_address(runner, word);
  } else if (eat(&word, "spec=")) {
    add_specialization(launch, word);
  } else {
    add_resource(runner, word);
  }
}

int main(int argc, char **argv) {
  static Runner runner;
  int next = 1;
  bool prints = argc == 2 && strcmp(argv[1], "--print-features") == 0;
  bool validates = !prints && (argc < 2 || strcmp(argv[1], "--no-validation") != 0);
  if (!validates) next++;
  const char *list = next < argc ? argv[next] : "";
  if (eat(&list, "--features="))
    next++;
  else
    list = NULL;
  if (list && eat(&list, "@")) list = read_file(list, &(size_t){0});
  runner.device = open_device(validates, list);
  if (prints) print_features(runner.device.physical);
  for (; next < argc; next++) run_word(&runner, argv[next]);
  finish_launch(&runner);
  unload_module(&runner);
  close_device(&runner.device);
  return 0;
}
