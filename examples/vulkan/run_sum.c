// Usage: run-sum sum.spv, or run-sum --features
// Runs the shader on the first Vulkan device. For brevity, the end of the process frees everything.
#include "../read_file.h"

#include <inttypes.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define CHECK(call) check(call, #call)
#define INFO(Type, TAG, ...) (&(Vk##Type){.sType = VK_STRUCTURE_TYPE_##TAG, __VA_ARGS__})

static void check(VkResult result, const char *call) {
  if (result == VK_SUCCESS) return;
  fprintf(stderr, "%.40s... failed with %d\n", call, result);
  exit(1);
}

static VkPhysicalDevice first_device(void) {
  VkInstance instance;
  VkPhysicalDevice physical;
  VkApplicationInfo *application = INFO(ApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
  CHECK(vkCreateInstance(INFO(InstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application), NULL,
                         &instance));
  VkResult found = vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical);
  CHECK(found == VK_INCOMPLETE ? VK_SUCCESS : found);
  return physical;
}

// A list for llspv's --device-features: each feature that create_device enables, and whether the device has it.
static void print_features(VkPhysicalDevice physical) {
  VkPhysicalDeviceVulkan12Features v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceFeatures2 *all = INFO(PhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2, .pNext = &v12);
  vkGetPhysicalDeviceFeatures2(physical, all);
  printf("apiVersion=1.3 shaderInt64=%u shaderSharedInt64Atomics=%u\n", all->features.shaderInt64,
         v12.shaderSharedInt64Atomics);
}

static VkDevice create_device(VkPhysicalDevice physical) {
  // The features that `llspv --explain sum.spv` lists.
  VkPhysicalDeviceFeatures features = {.shaderInt64 = VK_TRUE};
  void *atomics =
      INFO(PhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .shaderSharedInt64Atomics = VK_TRUE);
  void *queue = INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1});
  VkDevice device;
  CHECK(vkCreateDevice(physical,
                       INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = atomics, .queueCreateInfoCount = 1,
                            .pQueueCreateInfos = queue, .pEnabledFeatures = &features),
                       NULL, &device));
  return device;
}

static VkBuffer create_buffer(VkPhysicalDevice physical, VkDevice device, void **mapped) {
  VkBuffer buffer;
  CHECK(vkCreateBuffer(
      device,
      INFO(BufferCreateInfo, BUFFER_CREATE_INFO, .size = sizeof(uint64_t), .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
      NULL, &buffer));
  VkMemoryRequirements needs;
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
  uint32_t kind = 0, wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  while (!(needs.memoryTypeBits >> kind & 1) || (kinds.memoryTypes[kind].propertyFlags & wanted) != wanted) kind++;
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(
      device, INFO(MemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = kind),
      NULL, &memory));
  CHECK(vkBindBufferMemory(device, buffer, memory, 0));
  CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, mapped));
  return buffer;
}

static VkDescriptorSet bind_buffer(VkDevice device, VkBuffer buffer, VkDescriptorSetLayout *layout) {
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  CHECK(vkCreateDescriptorSetLayout(
      device,
      INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &binding),
      NULL, layout));
  VkDescriptorPool pool;
  VkDescriptorPoolSize room = {type, 1};
  CHECK(vkCreateDescriptorPool(device,
                               INFO(DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                    .poolSizeCount = 1, .pPoolSizes = &room),
                               NULL, &pool));
  VkDescriptorSet set;
  CHECK(vkAllocateDescriptorSets(device,
                                 INFO(DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool,
                                      .descriptorSetCount = 1, .pSetLayouts = layout),
                                 &set));
  VkDescriptorBufferInfo whole = {buffer, 0, VK_WHOLE_SIZE};
  vkUpdateDescriptorSets(device, 1,
                         INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set, .descriptorCount = 1,
                              .descriptorType = type, .pBufferInfo = &whole),
                         0, NULL);
  return set;
}

static VkPipeline create_pipeline(VkDevice device, const char *path, VkPipelineLayout layout) {
  size_t size;
  void *spirv = read_file(path, &size);
  VkPipelineShaderStageCreateInfo *stage = INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main");
  CHECK(vkCreateShaderModule(device,
                             INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = spirv),
                             NULL, &stage->module));
  free(spirv);
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(
      device, VK_NULL_HANDLE, 1,
      INFO(ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .stage = *stage, .layout = layout), NULL,
      &pipeline));
  return pipeline;
}

static void dispatch(VkDevice device, VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set) {
  VkCommandPool pool;
  VkCommandBuffer commands;
  CHECK(vkCreateCommandPool(device, INFO(CommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = 0), NULL,
                            &pool));
  CHECK(vkAllocateCommandBuffers(
      device,
      INFO(CommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1),
      &commands));
  CHECK(vkBeginCommandBuffer(commands, INFO(CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdDispatch(commands, 1, 1, 1);
  void *to_host = INFO(MemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                       .dstAccessMask = VK_ACCESS_HOST_READ_BIT);
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, to_host, 0,
                       NULL, 0, NULL);
  CHECK(vkEndCommandBuffer(commands));
  VkQueue queue;
  vkGetDeviceQueue(device, 0, 0, &queue);
  CHECK(vkQueueSubmit(queue, 1, INFO(SubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
                      VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
}

int main(int argc, char **argv) {
  VkPhysicalDevice physical = first_device();
  if (argc == 2 && strcmp(argv[1], "--features") == 0) {
    print_features(physical);
    return 0;
  }
  VkDevice device = create_device(physical);
  void *total;
  VkDescriptorSetLayout set_layout;
  VkDescriptorSet set = bind_buffer(device, create_buffer(physical, device, &total), &set_layout);
  VkPipelineLayout layout;
  CHECK(vkCreatePipelineLayout(
      device,
      INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout),
      NULL, &layout));
  dispatch(device, create_pipeline(device, argc == 2 ? argv[1] : "sum.spv", layout), layout, set);
  printf("%#" PRIx64 "\n", *(uint64_t *)total);
  return 0;
}
