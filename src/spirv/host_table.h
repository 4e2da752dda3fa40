// The ways in which a host can meet each need of a module: by a version, extensions, a feature or a property. Reports
// read them to say what the host must do, and a Device to say what a module may use.
#ifndef LLSPV_SPIRV_HOST_TABLE_H
#define LLSPV_SPIRV_HOST_TABLE_H

#include "spirv/grammar.h"

typedef enum Environment { ENV_OPENCL, ENV_VULKAN } Environment;

enum { NEWEST_VULKAN_MINOR = 4, NO_STORAGE_CLASS = 0x7fffffff };

// One way for a host to meet a need. Unused fields are empty.
typedef struct HostSetting {
  uint32_t vulkan_minor;
  const char *extensions; // separated by spaces
  const char *structure;  // Vulkan's, which holds the member
  const char *member;     // a feature to enable, a limit, or with a value a property to check
  const char *value;
} HostSetting;

typedef struct HostRow {
  const char *subject; // a capability, a SPIR-V extension, or the name of a need that is neither
  HostSetting setting;
} HostRow;

//   HostRow row;
//   for (Str table = host_table(ENV_VULKAN); next_host_row(&table, &row);) ...
Str host_table(Environment environment);
bool next_host_row(Str *table, HostRow *row);
// Pairs of NUL-terminated texts: a name, and the names that it stands for. A name comes after those that imply it.
Str implication_table(Environment environment);

// Whether the setting serves that storage class and that width of float. Atomics have a feature for each kind of
// memory, and float controls a property for each width. NO_STORAGE_CLASS and 0 stand for any.
bool setting_serves(const HostSetting *setting, uint32_t storage, uint32_t width);
// How the names of Vulkan's atomic features spell a storage class.
const char *vulkan_memory_word(uint32_t storage);
// NULL if Vulkan has none.
const char *vulkan_format_name(uint32_t image_format);

#endif
