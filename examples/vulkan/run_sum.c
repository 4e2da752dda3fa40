// Usage: run-sum sum.spv, or run-sum --features
#include "launch.h"

#include <inttypes.h>
#include <string.h>

// A list for llspv's --device-features: each feature that main enables, and whether the device has it.
static void print_features(VkPhysicalDevice physical) {
  VkPhysicalDeviceVulkan12Features v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceFeatures2 *all = INFO(PhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2, .pNext = &v12);
  vkGetPhysicalDeviceFeatures2(physical, all);
  printf("apiVersion=1.3 shaderInt64=%u shaderSharedInt64Atomics=%u\n", all->features.shaderInt64,
         v12.shaderSharedInt64Atomics);
}

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "--features") == 0) {
    print_features(first_device());
    return 0;
  }
  // The features that `llspv --explain sum.spv` lists.
  VkPhysicalDeviceFeatures features = {.shaderInt64 = VK_TRUE};
  void *atomics =
      INFO(PhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .shaderSharedInt64Atomics = VK_TRUE);
  const uint64_t *total = run(&(Launch){argc == 2 ? argv[1] : "sum.spv", "main", sizeof *total, &features, atomics});
  printf("%#" PRIx64 "\n", *total);
  return 0;
}
