// Usage: run-kernel squares-for-vulkan.spv
// Runs the kernel of ../opencl/squares.cl on Vulkan. `llspv --reflect` gives the ids and the features that it uses.
#include "launch.h"

enum { COUNT = 8, LOCAL_SIZE_X_ID = 0 };

int main(int argc, char **argv) {
  const uint32_t local_size = COUNT;
  VkSpecializationInfo constants = {1, &(VkSpecializationMapEntry){LOCAL_SIZE_X_ID, 0, sizeof local_size},
                                    sizeof local_size, &local_size};
  const float *results = run(&(Launch){.path = argc == 2 ? argv[1] : "squares-for-vulkan.spv",
                                       .entry_point = "squares",
                                       .buffer_size = COUNT * sizeof *results,
                                       .features = &(VkPhysicalDeviceFeatures){.shaderInt64 = VK_TRUE},
                                       .constants = &constants});
  for (int i = 0; i < COUNT; i++) printf("%g%c", results[i], i + 1 < COUNT ? ' ' : '\n');
  return 0;
}
