// Each thing that a module needs, with its first cause and what the host must do about it.
#ifndef LLSPV_REPORT_FINDINGS_H
#define LLSPV_REPORT_FINDINGS_H

#include "emit/emit.h"
#include "report/index.h"
#include "report/json.h"
#include "spirv/device.h"

typedef enum FindingKind {
  FINDING_VERSION,
  FINDING_CAPABILITY,
  FINDING_EXTENSION,
  // The rest are needs that no capability stands for. Of these, OpenCL has only features.
  FINDING_FEATURE,
  FINDING_PROPERTY,
  FINDING_LIMIT,
  FINDING_FORMAT, // a feature of the format of a view
} FindingKind;

typedef enum FormatFeature {
  FORMAT_READ,
  FORMAT_WRITE,
  FORMAT_COMPARE,
  FORMAT_IMAGE_ATOMIC,
  FORMAT_BUFFER_ATOMIC,
  FORMAT_FEATURE_COUNT
} FormatFeature;

typedef struct Finding {
  FindingKind kind;
  Str name;
  uint32_t storage;      // SpvStorageClass, or NO_STORAGE_CLASS
  uint32_t width;        // of the floats concerned, where the host's setting depends on it; or 0
  bool is_missing;       // needed, but not declared
  const uint32_t *cause; // NULL if it is only declared
  const char *detail;    // completes the cause's name; or NULL
  // Of a property: a bit's name, or VK_TRUE. Of a limit: NULL, or the enumerants that will do, separated by spaces.
  const char *value;
  int64_t number;      // of a limit, what the device must reach; of a format, the FormatFeature
  HostSetting host;    // all NULL if there is nothing to do
  bool is_unavailable; // no Vulkan device can offer it

  // The first instruction in a function that is the cause, or uses what the cause declares. Each may be unknown.
  const uint32_t *user;
  Str function, file, input;
  uint32_t line, input_line;
} Finding;

typedef struct Report {
  Context *ctx;
  const Target *target;
  uint32_t vulkan_minor;
  Module *ir;
  const Emitted *emitted;
  SpirvIndex index;
  VEC(Finding) findings;
  StrMap names; // of the findings
} Report;

// The findings and their settings, without their places.
Report report_gather(Context *ctx, const Target *target, WordVec module, Module *ir);
Report report_build(Context *ctx, const Target *target, WordVec module, Module *ir, const Emitted *emitted);
const char *finding_kind_name(FindingKind kind);
// Adds a finding, unless it repeats one. A finding with no cause repeats any that has its name. If a limit repeats, the
// more demanding number is kept.
void add_finding(Report *report, Finding finding);
static inline Finding finding_new(FindingKind kind, const char *name, const uint32_t *cause, const char *detail) {
  return (Finding){.kind = kind, .name = str_of(name), .storage = NO_STORAGE_CLASS, .cause = cause, .detail = detail};
}
// Whether a limit is met by a device whose number is lower, as minTexelOffset is.
static inline bool is_lower_limit(Str name) { return str_starts_with(name, "min"); }

// The steps of report_build, in order.
void find_vulkan_features(Report *report);
void find_vulkan_limits(Report *report);
void find_opencl_features(Report *report);
void locate_finding(Report *report, Finding *finding);
void choose_host_setting(const Report *report, Finding *finding);

// Writes "entry_points", "bindings", "push_constants", "specialization_constants", "exports" and "imports".
void reflect_interface(Json *json, const Report *report);
// Writes nothing unless the module, which may be NULL, has a kernel of that name for Vulkan.
void reflect_kernel(Json *json, const Module *m, Str name);

const char *format_feature_name(FormatFeature feature);
// The subgroup size that an entry point was written for, or 0.
uint64_t entry_subgroup_size(const Report *report, const EntryFacts *entry);
// As the module exports it, or else as it names it.
Str spirv_function_name(const SpirvIndex *index, const IdFacts *function);

#endif
