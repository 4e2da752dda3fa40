#include "vulkan_device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The numbers are those of each extension's features structure, which older headers lack.
static const struct {
  const char *name;
  uint32_t features_type;
} extensions[] = {
    {"VK_EXT_shader_atomic_float", 1000260000},
    {"VK_EXT_shader_atomic_float2", 1000273000},
    {"VK_EXT_shader_image_atomic_int64", 1000234000},
    {"VK_KHR_compute_shader_derivatives", 1000201000},
    {"VK_KHR_shader_clock", 1000181000},
    {"VK_KHR_shader_expect_assume", 1000544000},
    {"VK_KHR_shader_float_controls2", FLOAT_CONTROLS_2_FEATURES},
    {"VK_KHR_shader_maximal_reconvergence", 1000434000},
    {"VK_KHR_shader_quad_control", 1000235000},
    {"VK_KHR_shader_subgroup_rotate", 1000416000},
    {"VK_KHR_workgroup_memory_explicit_layout", 1000336000},
};

enum { EXTENSION_COUNT = sizeof extensions / sizeof extensions[0] };

void check(VkResult result, const char *action) {
  if (result == VK_SUCCESS) return;
  fprintf(stderr, "error: %s failed with %d\n", action, result);
  exit(EXIT_DRIVER);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                               VkDebugUtilsMessageTypeFlagsEXT kinds,
                                               const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
  (void)severity, (void)kinds, (void)user;
  fprintf(stderr, "error: validation: %s\n", data->pMessage);
  _Exit(EXIT_DRIVER); // exit handlers would wait for locks that the layer holds
}

static void open_instance(Device *device, bool validates) {
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                               .pApplicationInfo = &application,
                               .enabledLayerCount = validates,
                               .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
                               .enabledExtensionCount = validates,
                               .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME}};
  VkResult result = vkCreateInstance(&info, NULL, &device->instance);
  if (result == VK_ERROR_LAYER_NOT_PRESENT)
    stop(EXIT_NO_DEVICE, "no validation layer", "set VK_LAYER_PATH, and LD_LIBRARY_PATH to its library's folder");
  uint32_t count = 1;
  if (result != VK_SUCCESS || vkEnumeratePhysicalDevices(device->instance, &count, &device->physical) < 0 || !count)
    stop(EXIT_NO_DEVICE, "no Vulkan device", "set VK_DRIVER_FILES to a driver's manifest");
  if (!validates) return;

  VkDebugUtilsMessengerCreateInfoEXT messenger = {VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                  .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                  .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                  .pfnUserCallback = complain};
  PFN_vkVoidFunction create = vkGetInstanceProcAddr(device->instance, "vkCreateDebugUtilsMessengerEXT");
  check(((PFN_vkCreateDebugUtilsMessengerEXT)create)(device->instance, &messenger, NULL, &device->messenger),
        "vkCreateDebugUtilsMessengerEXT");
}

// Chains the features of the extensions that the device has, and says how many there are.
static uint32_t choose_extensions(const Device *device, const char **names, ExtensionFeatures *features) {
  uint32_t offered_count = 0, count = 0;
  check(vkEnumerateDeviceExtensionProperties(device->physical, NULL, &offered_count, NULL), "listing extensions");
  VkExtensionProperties *offered = resize(NULL, offered_count * sizeof *offered);
  check(vkEnumerateDeviceExtensionProperties(device->physical, NULL, &offered_count, offered), "listing extensions");
  for (uint32_t wanted = 0; wanted < EXTENSION_COUNT; wanted++)
    for (uint32_t i = 0; i < offered_count; i++) {
      if (strcmp(offered[i].extensionName, extensions[wanted].name) != 0) continue;
      features[count] = (ExtensionFeatures){extensions[wanted].features_type, count ? &features[count - 1] : NULL};
      names[count++] = extensions[wanted].name;
    }
  free(offered);
  return count;
}

// The first queue family must support compute, as it does on the drivers that the tests use.
Device open_device(bool validates) {
  Device device = {0};
  open_instance(&device, validates);
  const char *names[EXTENSION_COUNT];
  ExtensionFeatures more[EXTENSION_COUNT];
  uint32_t count = choose_extensions(&device, names, more);
  VkPhysicalDeviceVulkan13Features v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                          count ? &more[count - 1] : NULL};
  VkPhysicalDeviceVulkan12Features v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &v13};
  VkPhysicalDeviceVulkan11Features v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &v12};
  VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11};
  vkGetPhysicalDeviceFeatures2(device.physical, &features);
  // Some devices cannot combine these with robustBufferAccess. No shader depends on them.
  v12.descriptorBindingUniformBufferUpdateAfterBind = v12.descriptorBindingStorageBufferUpdateAfterBind = VK_FALSE;
  v12.descriptorBindingUniformTexelBufferUpdateAfterBind = VK_FALSE;
  v12.descriptorBindingStorageTexelBufferUpdateAfterBind = VK_FALSE;

  VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                   .pQueuePriorities = (float[]){1}};
  VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             &features,
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue,
                             .enabledExtensionCount = count,
                             .ppEnabledExtensionNames = names};
  check(vkCreateDevice(device.physical, &info, NULL, &device.handle), "vkCreateDevice");
  vkGetDeviceQueue(device.handle, 0, 0, &device.queue);
  VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  check(vkCreateCommandPool(device.handle, &pool, NULL, &device.pool), "vkCreateCommandPool");
  return device;
}

void close_device(const Device *device) {
  vkDestroyCommandPool(device->handle, device->pool, NULL);
  vkDestroyDevice(device->handle, NULL);
  PFN_vkVoidFunction destroy = vkGetInstanceProcAddr(device->instance, "vkDestroyDebugUtilsMessengerEXT");
  if (device->messenger) ((PFN_vkDestroyDebugUtilsMessengerEXT)destroy)(device->instance, device->messenger, NULL);
  vkDestroyInstance(device->instance, NULL);
}
