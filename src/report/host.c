// What the host must enable for a finding: the best of the table's rows for it.
#include "report/findings.h"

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

// A capability may go by several names.
static bool is_about(const char *subject, const Finding *finding, Str name) {
  if (str_is(name, subject)) return true;
  if (finding->kind != FINDING_CAPABILITY) return false;
  const GrammarEntry *capability = spirv_enumerant_named(SpvKindCapability, str_of(subject));
  return capability && str_is(name, spirv_entry_name(capability));
}

// Lower is better: what the device has first, then a feature that the module needs anyway, then the target's own
// version, then an extension, then the nearest later version. OpenCL's rows are in order.
static uint32_t cost_of(const Report *report, const Finding *finding, const HostSetting *row) {
  const Device *device = report->target->device;
  bool is_too_new = row->vulkan_minor > report->vulkan_minor;
  uint32_t cost = device && (is_too_new || !device_meets(device, row)) ? 16 : 0;
  if (!target_is_vulkan(report->target)) return cost;
  if (finding->kind == FINDING_CAPABILITY && !strmap_get(&report->names, str_of(row->member))) cost += 8;
  return cost + (is_too_new ? 2 + row->vulkan_minor : row->extensions[0] ? 2 : row->member[0] ? 1 : 0);
}

// One capability serves OpenCL's collective functions of work-groups and of subgroups.
static Str subject_of(const Report *report, const Finding *finding) {
  if (target_is_vulkan(report->target) || !finding->cause || !str_is(finding->name, "Groups")) return finding->name;
  bool is_subgroup = id_number(id_at(&report->index, finding->cause, 3)) == SpvScopeSubgroup;
  return is_subgroup ? STR("cl_khr_subgroups") : STR("__opencl_c_work_group_collective_functions");
}

void choose_host_setting(const Report *report, Finding *finding) {
  if (finding->kind == FINDING_VERSION || finding->kind == FINDING_FORMAT) return;
  Str subject = subject_of(report, finding);
  uint32_t least = UINT32_MAX;
  HostRow row;
  for (Str table = host_table(report->target->environment); next_host_row(&table, &row);) {
    HostSetting *way = &row.setting;
    if (!is_about(row.subject, finding, subject) || !setting_serves(way, finding->storage, finding->width)) continue;
    if (finding->value) way->value = finding->value;
    uint32_t cost = cost_of(report, finding, way);
    if (cost >= least) continue;
    least = cost;
    bool is_needed = way->vulkan_minor > report->vulkan_minor || way->extensions[0] || way->member[0];
    finding->host = is_needed ? *way : (HostSetting){0};
  }
  if (least != UINT32_MAX || !target_is_vulkan(report->target)) return;
  if (finding->kind == FINDING_LIMIT)
    finding->host = (HostSetting){0, "", "VkPhysicalDeviceLimits", finding->name.data, ""};
  else
    finding->is_unavailable = true;
}
