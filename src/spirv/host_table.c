// The tables hold no pointers, so that they cost a process that never reads them no relocations. Each is one run of
// NUL-terminated fields. C limits the length of a string literal, so it is declared as a struct with a char array for
// each row.
#include "spirv/host_table.h"

#define ROW_TEXT(subject, minor, extensions, structure, member, value) \
  subject "\0" #minor "\0" extensions "\0" structure "\0" member "\0" value
#define ROW_NAME_(line) row##line
#define ROW_NAME(line) ROW_NAME_(line)

static const struct {
#define ENABLE(...) char ROW_NAME(__LINE__)[sizeof ROW_TEXT(__VA_ARGS__)];
#include "gen/vulkan.def"
} vulkan_table = {
#define ENABLE(...) ROW_TEXT(__VA_ARGS__),
#include "gen/vulkan.def"
};

static const struct {
#define OPENCL(subject, extensions, feature) \
  char ROW_NAME(__LINE__)[sizeof ROW_TEXT(subject, 0, extensions, "", feature, "")];
#include "spirv/opencl_host.def"
} opencl_table = {
#define OPENCL(subject, extensions, feature) ROW_TEXT(subject, 0, extensions, "", feature, ""),
#include "spirv/opencl_host.def"
};

static const char vulkan_implications[] =
#define IMPLIES(name, names) name "\0" names "\0"
#include "gen/vulkan.def"
    "";

static const char opencl_implications[] =
#define IMPLIES(name, names) name "\0" names "\0"
#include "spirv/opencl_host.def"
    "";

static const struct {
  uint8_t image_format;
  char name[39];
} format_rows[] = {
#define FORMAT(...) {__VA_ARGS__},
#include "gen/vulkan.def"
};

Str host_table(Environment environment) {
  if (environment == ENV_VULKAN) return (Str){(const char *)&vulkan_table, sizeof vulkan_table};
  return (Str){(const char *)&opencl_table, sizeof opencl_table};
}

bool next_host_row(Str *table, HostRow *row) {
  if (!table->size) return false;
  const char *fields[6];
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    fields[i] = table->data;
    *table = str_drop(*table, strlen(fields[i]) + 1);
  }
  *row = (HostRow){fields[0], {(uint32_t)(fields[1][0] - '0'), fields[2], fields[3], fields[4], fields[5]}};
  return true;
}

Str implication_table(Environment environment) {
  if (environment == ENV_VULKAN) return (Str){vulkan_implications, sizeof vulkan_implications - 1};
  return (Str){opencl_implications, sizeof opencl_implications - 1};
}

const char *vulkan_memory_word(uint32_t storage) {
  if (storage == SpvStorageClassWorkgroup) return "Shared";
  return storage == SpvStorageClassImage ? "Image" : "Buffer";
}

static bool serves_storage(Str member, uint32_t storage) {
  if (str_contains(member, "_atomic_"))
    return str_contains(member, storage == SpvStorageClassWorkgroup ? "_local_" : "_global_");
  if (!str_contains(member, "Atomic") || !str_eat(&member, "shader")) return true;
  return str_starts_with(member, vulkan_memory_word(storage)) || str_starts_with(member, "Float");
}

static bool serves_width(Str member, uint32_t width) {
  for (uint32_t other = 16; other <= 64; other *= 2)
    if (str_ends_with(member, other == 16 ? "Float16" : other == 32 ? "Float32" : "Float64")) return other == width;
  return true;
}

bool setting_serves(const HostSetting *setting, uint32_t storage, uint32_t width) {
  Str member = str_of(setting->member);
  return (storage == NO_STORAGE_CLASS || serves_storage(member, storage)) && (!width || serves_width(member, width));
}

const char *vulkan_format_name(uint32_t image_format) {
  for (size_t i = 0; i < COUNT_OF(format_rows); i++)
    if (format_rows[i].image_format == image_format) return format_rows[i].name;
  return NULL;
}
