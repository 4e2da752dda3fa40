// Runs one workgroup of a compute shader that has one buffer, on the first Vulkan device. For brevity, the end of the
// process frees everything.
#ifndef EXAMPLES_VULKAN_LAUNCH_H
#define EXAMPLES_VULKAN_LAUNCH_H

#include "../read_file.h"

#include <vulkan/vulkan.h>

#define CHECK(call) check(call, #call)
#define INFO(Type, TAG, ...) (&(Vk##Type){.sType = VK_STRUCTURE_TYPE_##TAG, __VA_ARGS__})

typedef struct Launch {
  const char *path, *entry_point;
  size_t buffer_size;
  const VkPhysicalDeviceFeatures *features;
  const void *newer_features;
  const VkSpecializationInfo *constants;
} Launch;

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

static VkDevice create_device(VkPhysicalDevice physical, const Launch *launch) {
  void *queue = INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1});
  VkDevice device;
  CHECK(
      vkCreateDevice(physical,
                     INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = launch->newer_features,
                          .queueCreateInfoCount = 1, .pQueueCreateInfos = queue, .pEnabledFeatures = launch->features),
                     NULL, &device));
  return device;
}

static VkBuffer create_buffer(VkPhysicalDevice physical, VkDevice device, size_t size, void **mapped) {
  VkBuffer buffer;
  CHECK(vkCreateBuffer(
      device, INFO(BufferCreateInfo, BUFFER_CREATE_INFO, .size = size, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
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

static VkPipeline create_pipeline(VkDevice device, const Launch *launch, VkPipelineLayout layout) {
  size_t size;
  void *spirv = read_file(launch->path, &size);
  VkPipelineShaderStageCreateInfo *stage =
      INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
           .pName = launch->entry_point, .pSpecializationInfo = launch->constants);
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

// Gives the buffer's bytes.
static void *run(const Launch *launch) {
  VkPhysicalDevice physical = first_device();
  VkDevice device = create_device(physical, launch);
  void *bytes;
  VkDescriptorSetLayout set_layout;
  VkDescriptorSet set = bind_buffer(device, create_buffer(physical, device, launch->buffer_size, &bytes), &set_layout);
  VkPipelineLayout layout;
  CHECK(vkCreatePipelineLayout(
      device,
      INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout),
      NULL, &layout));
  dispatch(device, create_pipeline(device, launch, layout), layout, set);
  return bytes;
}

#endif
