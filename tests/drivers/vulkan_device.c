#include "vulkan_device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static void open_instance(Device *device, bool validates, uint32_t minor) {
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .apiVersion = VK_MAKE_API_VERSION(0, 1, minor, 0)};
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

// The first queue family must support compute, as it does on the drivers that the tests use.
Device open_device(bool validates, const char *list) {
  Device device = {0};
  open_instance(&device, validates, listed_minor(list));
  Features features;
  choose_features(device.physical, list, &features);
  VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                   .pQueuePriorities = (float[]){1}};
  VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             features.minor ? features.parts : NULL,
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue,
                             .enabledExtensionCount = features.extension_count,
                             .ppEnabledExtensionNames = features.extensions,
                             .pEnabledFeatures =
                                 features.minor ? NULL : (VkPhysicalDeviceFeatures *)features.parts[0].features};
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
