#include "spirv/device.h"

typedef VEC(HostSetting) Ways;

bool device_meets(const Device *device, const HostSetting *setting) {
  const FeatureList *list = &device->list;
  for (Str names = str_of(setting->extensions); names.size;)
    if (!list_has(list, str_split(&names, ' '))) return false;
  Str member = str_of(setting->member), value = str_of(setting->value);
  if (value.size && !str_is(value, "VK_TRUE")) return list_has_value(list, member, value);
  return !member.size || list_has(list, member);
}

// An extension with no row of its own comes with a capability that has one, or else must be in the list itself.
static void settle_extensions(Device *device) {
  uint32_t count = 0;
  const GrammarEntry *capabilities = spirv_enumerants(SpvKindCapability, &count);
  for (const GrammarEntry *entry = capabilities; entry < capabilities + count; entry++) {
    const Ways *ways = map_get(&device->capabilities, entry->value);
    for (uint32_t i = 0; ways && ways->count && i < entry->extension_count; i++)
      device->has_extension[spirv_entry_extensions(entry)[i]] = true;
  }
  for (SpvExtension e = 0; e < SpvExtensionCount; e++) {
    Str name = str_of(spirv_extension_name(e));
    const Ways *ways = strmap_get(&device->subjects, name);
    device->has_extension[e] = ways ? ways->count > 0 : device->has_extension[e] || list_has(&device->list, name);
  }
}

void device_settle(Arena *arena, Device *device, uint32_t vulkan_minor) {
  HostRow row;
  for (Str table = host_table(device->environment); next_host_row(&table, &row);) {
    const GrammarEntry *capability = spirv_enumerant_named(SpvKindCapability, str_of(row.subject));
    Ways *ways = capability ? MAP_ENSURE(arena, &device->capabilities, capability->value, Ways)
                            : STRMAP_ENSURE(arena, &device->subjects, str_of(row.subject), Ways);
    if (row.setting.vulkan_minor <= vulkan_minor && device_meets(device, &row.setting))
      VEC_PUSH(arena, ways, row.setting);
  }
  settle_extensions(device);
}

static bool any_serves(const Ways *ways, uint32_t storage, uint32_t width) {
  for (uint32_t i = 0; i < ways->count; i++)
    if (setting_serves(&ways->items[i], storage, width)) return true;
  return false;
}

bool device_has_capability(const Device *device, uint32_t capability, uint32_t storage, uint32_t width) {
  const Ways *ways = map_get(&device->capabilities, capability);
  if (ways && storage == SpvStorageClassGeneric)
    return any_serves(ways, SpvStorageClassCrossWorkgroup, width) && any_serves(ways, SpvStorageClassWorkgroup, width);
  return !ways || any_serves(ways, storage, width);
}

bool device_has_named(const Device *device, Str subject) {
  const Ways *ways = strmap_get(&device->subjects, subject);
  return ways && ways->count;
}

const char *spell_capability(Arena *arena, const Device *device, SpvCapability capability) {
  const char *name = spirv_enumerant_name(SpvKindCapability, capability);
  HostRow row;
  for (Str table = device ? host_table(device->environment) : STR(""); next_host_row(&table, &row);)
    if (strcmp(row.subject, name) == 0)
      return str_format(arena, "%s, which the device lacks",
                        row.setting.member[0] ? row.setting.member : row.setting.extensions)
          .data;
  return str_format(arena, "the capability %s", name).data;
}
