// What the host must enable for a finding. The tables hold arrays rather than pointers, so that they cost a process
// that never reads them no relocations.
#include "report/findings.h"

typedef struct VulkanRow {
  char subject[56];
  uint8_t minor;
  char extensions[136], structure[64], member[52], value[44];
} VulkanRow;

typedef struct FormatRow {
  uint8_t image_format;
  char name[39];
} FormatRow;

typedef struct OpenclRow {
  char subject[48], extensions[56], feature[56];
} OpenclRow;

static const VulkanRow vulkan_rows[] = {
#define ENABLE(...) {__VA_ARGS__},
#define FORMAT(...)
#include "gen/vulkan.def"
};

static const FormatRow format_rows[] = {
#define ENABLE(...)
#define FORMAT(...) {__VA_ARGS__},
#include "gen/vulkan.def"
};

static const OpenclRow opencl_rows[] = {
#define OPENCL(...) {__VA_ARGS__},
#include "report/opencl_host.def"
};

const char *vulkan_format_name(uint32_t image_format) {
  for (size_t i = 0; i < COUNT_OF(format_rows); i++)
    if (format_rows[i].image_format == image_format) return format_rows[i].name;
  return NULL;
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

// Lower is better: the right memory and width first, then the target's own version, then an extension.
static uint32_t cost_of(const Report *report, const Finding *finding, const VulkanRow *row, uint32_t width) {
  Arena *scratch = &report->ctx->scratch;
  Str member = str_of(row->member);
  uint32_t cost = row->minor > report->vulkan_minor ? 3 : row->extensions[0] ? 2 : member.size ? 1 : 0;
  if (finding->storage != NO_STORAGE_CLASS &&
      !str_starts_with(member, str_format(scratch, "shader%s", vulkan_memory_word(finding->storage)).data))
    cost += 4;
  if (width && !str_ends_with(member, str_format(scratch, "Float%u", width).data)) cost += 4;
  return cost;
}

static void choose_for_vulkan(const Report *report, Finding *finding) {
  uint32_t width = finding->width;
  if (finding->cause && spirv_opcode(finding->cause) == SpvOpFmaKHR)
    width = 8 * id_at(&report->index, finding->cause, 1)->layout.alignment[RULES_SCALAR];
  const VulkanRow *best = NULL;
  for (size_t i = 0; i < COUNT_OF(vulkan_rows); i++) {
    const VulkanRow *row = &vulkan_rows[i];
    if (!is_about(row->subject, finding)) continue;
    if (!best || cost_of(report, finding, row, width) < cost_of(report, finding, best, width)) best = row;
  }
  finding->is_unavailable = !best;
  if (best && (best->minor > report->vulkan_minor || best->extensions[0] || best->member[0]))
    finding->host = (HostSetting){best->minor, best->extensions, best->structure, best->member, best->value};
}

// One capability serves the collective functions of work-groups and of subgroups.
static HostSetting opencl_group_setting(const Report *report, const uint32_t *cause) {
  if (id_number(id_at(&report->index, cause, 3)) == SpvScopeSubgroup)
    return (HostSetting){0, "cl_khr_subgroups", "", "", ""};
  return (HostSetting){0, "", "", "__opencl_c_work_group_collective_functions", ""};
}

void choose_host_setting(const Report *report, Finding *finding) {
  if (finding->kind == FINDING_VERSION) return;
  if (target_is_vulkan(report->target)) {
    choose_for_vulkan(report, finding);
    return;
  }
  if (finding->cause && str_is(finding->name, "Groups")) finding->host = opencl_group_setting(report, finding->cause);
  for (size_t i = 0; i < COUNT_OF(opencl_rows); i++)
    if (is_about(opencl_rows[i].subject, finding))
      finding->host = (HostSetting){0, opencl_rows[i].extensions, "", opencl_rows[i].feature, ""};
}
