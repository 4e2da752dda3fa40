// What the host must enable for a finding. The tables hold no pointers, so that they cost a process
// that never reads them no relocations.
#include "report/findings.h"

typedef struct FormatRow {
  uint8_t image_format;
  char name[39];
} FormatRow;

static const FormatRow format_rows[] = {
#define ENABLE(...)
#define FORMAT(...) {__VA_ARGS__},
#include "gen/vulkan.def"
};

// A table of settings is one run of NUL-terminated fields, six to a row. C limits the length of a string literal, so
// it is declared as a struct with a char array for each row.
#define ROW_TEXT(subject, minor, extensions, structure, member, value) \
  subject "\0" #minor "\0" extensions "\0" structure "\0" member "\0" value
#define ROW_NAME_(line) row##line
#define ROW_NAME(line) ROW_NAME_(line)

static const struct {
#define ENABLE(...) char ROW_NAME(__LINE__)[sizeof ROW_TEXT(__VA_ARGS__)];
#define FORMAT(...)
#include "gen/vulkan.def"
} vulkan_table = {
#define ENABLE(...) ROW_TEXT(__VA_ARGS__),
#define FORMAT(...)
#include "gen/vulkan.def"
};

static const struct {
#define OPENCL(subject, extensions, feature) \
  char ROW_NAME(__LINE__)[sizeof ROW_TEXT(subject, 0, extensions, "", feature, "")];
#include "report/opencl_host.def"
} opencl_table = {
#define OPENCL(subject, extensions, feature) ROW_TEXT(subject, 0, extensions, "", feature, ""),
#include "report/opencl_host.def"
};

const char *vulkan_format_name(uint32_t image_format) {
  for (size_t i = 0; i < COUNT_OF(format_rows); i++)
    if (format_rows[i].image_format == image_format) return format_rows[i].name;
  return NULL;
}

const char *format_feature_name(FormatFeature feature) {
  static const char names[][56] = {
      [FORMAT_READ] = "VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT",
      [FORMAT_WRITE] = "VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT",
      [FORMAT_COMPARE] = "VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT",
      [FORMAT_IMAGE_ATOMIC] = "VK_FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT",
      [FORMAT_BUFFER_ATOMIC] = "VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_ATOMIC_BIT",
  };
  return names[feature];
}

const char *vulkan_memory_word(uint32_t storage) {
  if (storage == SpvStorageClassWorkgroup) return "Shared";
  return storage == SpvStorageClassImage ? "Image" : "Buffer";
}

// A capability may go by several names.
static bool is_about(const char *subject, const Finding *finding) {
  if (str_is(finding->name, subject)) return true;
  if (finding->kind != FINDING_CAPABILITY) return false;
  const GrammarEntry *capability = spirv_enumerant_named(SpvKindCapability, str_of(subject));
  return capability && str_is(finding->name, spirv_entry_name(capability));
}

// Takes rows off the table until one is about the finding.
static bool next_setting(Str *table, const Finding *finding, HostSetting *setting) {
  while (table->size) {
    const char *fields[6];
    for (size_t i = 0; i < COUNT_OF(fields); i++) fields[i] = str_split(table, '\0').data;
    *setting = (HostSetting){(uint32_t)(fields[1][0] - '0'), fields[2], fields[3], fields[4], fields[5]};
    if (is_about(fields[0], finding)) return true;
  }
  return false;
}

// Lower is better: the right memory and width first, then a feature that the module needs anyway, then the target's
// own version, then an extension, then the nearest later version.
static uint32_t cost_of(const Report *report, const Finding *finding, const HostSetting *row) {
  Arena *scratch = &report->ctx->scratch;
  Str member = str_of(row->member);
  uint32_t cost = row->extensions[0] ? 2 : member.size ? 1 : 0;
  if (row->vulkan_minor > report->vulkan_minor) cost = 2 + row->vulkan_minor;
  if (finding->kind == FINDING_CAPABILITY && !strmap_get(&report->names, member)) cost += 8;
  if (finding->storage != NO_STORAGE_CLASS &&
      !str_starts_with(member, str_format(scratch, "shader%s", vulkan_memory_word(finding->storage)).data))
    cost += 16;
  if (finding->width && !str_ends_with(member, str_format(scratch, "Float%u", finding->width).data)) cost += 16;
  return cost;
}

static void choose_for_vulkan(const Report *report, Finding *finding) {
  uint32_t least = UINT32_MAX;
  HostSetting row;
  for (Str table = {(const char *)&vulkan_table, sizeof vulkan_table}; next_setting(&table, finding, &row);) {
    uint32_t cost = cost_of(report, finding, &row);
    if (cost >= least) continue;
    least = cost;
    if (finding->value) row.value = finding->value;
    bool is_needed = row.vulkan_minor > report->vulkan_minor || row.extensions[0] || row.member[0];
    finding->host = is_needed ? row : (HostSetting){0};
  }
  if (least == UINT32_MAX && finding->kind == FINDING_LIMIT)
    finding->host = (HostSetting){0, "", "VkPhysicalDeviceLimits", finding->name.data, ""};
  else
    finding->is_unavailable = least == UINT32_MAX;
}

// One capability serves the collective functions of work-groups and of subgroups.
static HostSetting opencl_group_setting(const Report *report, const uint32_t *cause) {
  bool is_subgroup = id_number(id_at(&report->index, cause, 3)) == SpvScopeSubgroup;
  const char *feature = is_subgroup ? "" : "__opencl_c_work_group_collective_functions";
  return (HostSetting){0, is_subgroup ? "cl_khr_subgroups" : "", "", feature, ""};
}

void choose_host_setting(const Report *report, Finding *finding) {
  if (finding->kind == FINDING_VERSION || finding->kind == FINDING_FORMAT) return;
  if (target_is_vulkan(report->target)) {
    choose_for_vulkan(report, finding);
    return;
  }
  if (finding->cause && str_is(finding->name, "Groups")) finding->host = opencl_group_setting(report, finding->cause);
  Str table = {(const char *)&opencl_table, sizeof opencl_table};
  HostSetting row;
  if (next_setting(&table, finding, &row)) finding->host = row;
}
