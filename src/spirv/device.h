// What one device offers: the rows of the host's table that its list of features meets. Lowering asks through may_use.
#ifndef LLSPV_SPIRV_DEVICE_H
#define LLSPV_SPIRV_DEVICE_H

#include "spirv/feature_list.h"

typedef struct Device {
  FeatureList list;
  Environment environment;
  // The ways that it has to each need that the table knows, by the need's name and by its capability.
  StrMap subjects;
  Map capabilities;
  bool has_extension[SpvExtensionCount];
} Device;

// Fills in the rest from the list, once the version of Vulkan is chosen.
void device_settle(Arena *arena, Device *device, uint32_t vulkan_minor);
// Whether the list has each name that the setting asks for. It does not look at the version.
bool device_meets(const Device *device, const HostSetting *setting);
// For `storage` and `width`, see setting_serves. A capability that the table lacks is no matter of the device's.
bool device_has_capability(const Device *device, uint32_t capability, uint32_t storage, uint32_t width);
bool device_has_named(const Device *device, Str subject);
// How a message names a capability: by the feature that the device lacks, or as "the capability X" if `device` is NULL.
const char *spell_capability(Arena *arena, const Device *device, SpvCapability capability);

#endif
