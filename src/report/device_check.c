// Holds a finished module to the device's features. It goes by the findings of the reports, so what they call a need
// and what is refused here cannot drift apart.
#include "report/findings.h"
#include "report/report.h"

#include <inttypes.h>

static void add_name(Buffer *lacks, Str name) {
  buffer_format(lacks, "%s%.*s", lacks->size ? " and " : "", STR_ARG(name));
}

static void add_setting(const Report *report, const HostSetting *host, Buffer *lacks) {
  const Device *device = report->target->device;
  if (host->vulkan_minor > report->vulkan_minor) buffer_format(lacks, "Vulkan 1.%u", host->vulkan_minor);
  for (Str names = str_of(host->extensions); names.size;) {
    Str name = str_split(&names, ' ');
    if (!list_has(&device->list, name)) add_name(lacks, name);
  }
  if (device_meets(device, &(HostSetting){0, "", "", host->member, host->value})) return;
  add_name(lacks, str_of(host->member));
  Str values = str_of(host->value), least = str_split(&values, ' ');
  if (least.size && !str_is(least, "VK_TRUE")) buffer_format(lacks, "=%.*s", STR_ARG(least));
}

// A limit that the list does not give is left to the host.
static void add_limit(const Report *report, const Finding *finding, Buffer *lacks) {
  int64_t offered = 0;
  bool is_lower = is_lower_limit(finding->name);
  if (list_limit(&report->target->device->list, finding->name, &offered) &&
      (is_lower ? finding->number < offered : finding->number > offered))
    buffer_format(lacks, "a %.*s of at %s %" PRId64, STR_ARG(finding->name), is_lower ? "most" : "least",
                  finding->number);
}

// A format has what its atomics and comparisons need if the device has those at all. Only access to an image of unknown
// format is the device's to promise, for all formats or for those of the host's views.
static void add_format(const Report *report, const Finding *finding, Buffer *lacks) {
  const FeatureList *list = &report->target->device->list;
  if (finding->number != FORMAT_READ && finding->number != FORMAT_WRITE) return;
  const char *feature =
      finding->number == FORMAT_READ ? "shaderStorageImageReadWithoutFormat" : "shaderStorageImageWriteWithoutFormat";
  if (!list_has(list, str_of(feature)) && !list_has(list, finding->name))
    buffer_format(lacks, "%s or %.*s", feature, STR_ARG(finding->name));
}

static bool has_extension(const Device *device, Str name) {
  SpvExtension known = SpvExtensionCount;
  return spirv_extension_named(name, &known) ? device->has_extension[known] : list_has(&device->list, name);
}

// Writes the names that the finding needs and the list lacks.
static void add_lacks(const Report *report, const Finding *finding, Buffer *lacks) {
  const Device *device = report->target->device;
  const HostSetting *host = &finding->host;
  if (finding->kind == FINDING_FORMAT) {
    add_format(report, finding, lacks);
  } else if (finding->kind == FINDING_LIMIT && !finding->value) {
    add_limit(report, finding, lacks);
  } else if (host->member) {
    // OpenCL's properties count only if the list gives them, as its limits do.
    if (target_is_vulkan(report->target) || !host->value[0] || list_find(&device->list, str_of(host->member)))
      add_setting(report, host, lacks);
  } else if (finding->kind == FINDING_EXTENSION) {
    bool has_row = target_is_vulkan(report->target) && !finding->is_unavailable;
    if (!has_row && !has_extension(device, finding->name)) add_name(lacks, finding->name);
  } else if (finding->is_unavailable && (finding->kind != FINDING_CAPABILITY || finding->storage != NO_STORAGE_CLASS)) {
    add_name(lacks, finding->name);
  }
}

Shortfall find_shortfall(Context *ctx, const Target *target, WordVec module, Module *ir) {
  Report report = report_gather(ctx, target, module, ir);
  for (uint32_t i = 0; i < report.findings.count; i++) {
    Finding *finding = &report.findings.items[i];
    Buffer lacks = {.arena = &ctx->arena}, text = {.arena = &ctx->arena};
    add_lacks(&report, finding, &lacks);
    if (!lacks.size) continue;
    if (finding->cause) {
      locate_finding(&report, finding);
      buffer_format(&text, "%s%s%s", spirv_op_name(spirv_opcode(finding->cause)), finding->detail ? " " : "",
                    finding->detail ? finding->detail : "");
    } else {
      buffer_format(&text, "the %s %.*s", finding_kind_name(finding->kind), STR_ARG(finding->name));
    }
    buffer_format(&text, " needs %s, which the device lacks", buffer_finish(&lacks).data);
    const uint32_t *place = finding->user ? finding->user : finding->cause;
    return (Shortfall){buffer_finish(&text).data, place ? (size_t)(place - module.items) : 0};
  }
  return (Shortfall){0};
}
