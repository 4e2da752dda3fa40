// What a device's features mean for its resources. Without a list of them, all is taken to be there.
#ifndef LLSPV_VULKAN_MEMORY_DEVICE_H
#define LLSPV_VULKAN_MEMORY_DEVICE_H

#include "vulkan/memory/model.h"

// Whether the device takes the offsets and strides of a block in that address space.
bool device_takes_layout(Module *m, const Shape *block, uint32_t space);
// Whether the device takes that index into the root's array of descriptors.
bool device_takes_index(Module *m, const Root *root, const Value *index);

#endif
