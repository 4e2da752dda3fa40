// The first Vulkan device, with every feature that it has, and resources in memory that the host can see.
#ifndef LLSPV_TESTS_DRIVERS_VULKAN_DEVICE_H
#define LLSPV_TESTS_DRIVERS_VULKAN_DEVICE_H

#include "words.h"

#include <vulkan/vulkan.h>

enum { FLOAT_CONTROLS_2_FEATURES = 1000528000, MOST_FEATURES = 16 };

// Any extension's features structure. Older headers lack some of them.
typedef struct ExtensionFeatures {
  VkStructureType type;
  void *next;
  VkBool32 features[MOST_FEATURES];
} ExtensionFeatures;

typedef struct Device {
  VkInstance instance;
  VkDebugUtilsMessengerEXT messenger;
  VkPhysicalDevice physical;
  VkDevice handle;
  VkQueue queue;
  VkCommandPool pool;
} Device;

void check(VkResult result, const char *action);
// With validation, the layer's first error ends the process.
Device open_device(bool validates);
void close_device(const Device *device);

// One descriptor. An image's texels go to and from its buffer.
typedef struct Resource {
  uint32_t set, binding, element;
  VkDescriptorType type;
  bool is_printed;
  Data data;
  VkFormat format;
  VkImageViewType shape;
  VkBufferImageCopy region;
  VkDeviceMemory memory, image_memory;
  VkDescriptorBufferInfo buffer;
  VkBufferView texels;
  VkImage image;
  VkDescriptorImageInfo view;
} Resource;

// `text` is what follows the "=" of a binding.
void create_resource(const Device *device, Resource *resource, const char *text);
void record_upload(VkCommandBuffer commands, const Resource *resource);
void record_download(VkCommandBuffer commands, const Resource *resource);
void read_resource(const Device *device, Resource *resource);
void destroy_resource(const Device *device, const Resource *resource);

#endif
