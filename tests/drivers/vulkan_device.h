// The first Vulkan device, with all its features or those of a list, and resources in memory that the host can see.
#ifndef LLSPV_TESTS_DRIVERS_VULKAN_DEVICE_H
#define LLSPV_TESTS_DRIVERS_VULKAN_DEVICE_H

#include "words.h"

#include <vulkan/vulkan.h>

enum { FLOAT_CONTROLS_2_FEATURES = 1000528000, MOST_FEATURES = 56, STRUCTURE_COUNT = 16, NEWEST_MINOR = 3 };

// Any extension's features structure. Older headers lack some of them.
typedef struct ExtensionFeatures {
  VkStructureType type;
  void *next;
  VkBool32 features[MOST_FEATURES];
} ExtensionFeatures;

// What a device is created with. The parts are chained from the first, which is a VkPhysicalDeviceFeatures2.
typedef struct Features {
  uint32_t minor, extension_count;
  const char *extensions[STRUCTURE_COUNT];
  ExtensionFeatures parts[STRUCTURE_COUNT];
} Features;

// A list has names, as --device-features does, with commas or white space between them. NULL stands for all.
uint32_t listed_minor(const char *list);
void choose_features(VkPhysicalDevice physical, const char *list, Features *features);
// The list of all that can be chosen.
void print_features(VkPhysicalDevice physical);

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
Device open_device(bool validates, const char *list);
void close_device(const Device *device);

// One descriptor. An image's texels go to and from its buffer.
typedef struct Resource {
  uint32_t set, binding, element;
  VkDescriptorType type;
  bool is_printed;
  bool is_addressed; // it is a buffer with no descriptor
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
uint64_t resource_address(const Device *device, const Resource *resource);
void record_upload(VkCommandBuffer commands, const Resource *resource);
void record_download(VkCommandBuffer commands, const Resource *resource);
void read_resource(const Device *device, Resource *resource);
void destroy_resource(const Device *device, const Resource *resource);

#endif
