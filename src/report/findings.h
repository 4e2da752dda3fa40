// Each thing that a module needs, with its first cause and what the host must do about it.
#ifndef LLSPV_REPORT_FINDINGS_H
#define LLSPV_REPORT_FINDINGS_H

#include "emit/emit.h"
#include "report/index.h"

// One way for a host to meet a need. Unused fields are empty.
typedef struct HostSetting {
  uint32_t vulkan_minor;
  const char *extensions; // separated by spaces
  const char *structure;  // Vulkan's, which holds the member
  const char *member;     // a feature to enable, a limit, or with a value a property to check
  const char *value;
} HostSetting;

typedef enum FindingKind {
  FINDING_VERSION,
  FINDING_CAPABILITY,
  FINDING_EXTENSION,
  // No capability stands for the rest. OpenCL has only the first.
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
  const char
      *value; // of a property, a bit or VK_TRUE; of a limit, NULL or the enumerants that will do, with spaces between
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

Report report_build(Context *ctx, const Target *target, WordVec module, Module *ir, const Emitted *emitted);
const char *finding_kind_name(FindingKind kind);
// Adds a finding, unless there is one like it already. One with no cause is like any of its name. Of two limits, the
// harder one stays.
void add_finding(Report *report, Finding finding);
static inline Finding vulkan_finding(FindingKind kind, const char *name, const uint32_t *cause, const char *detail) {
  return (Finding){.kind = kind, .name = str_of(name), .storage = NO_STORAGE_CLASS, .cause = cause, .detail = detail};
}
// Whether a limit is met by a device whose number is lower, as minTexelOffset is.
static inline bool is_lower_limit(Str name) { return str_starts_with(name, "min"); }

// Its parts, in the order that they run.
void find_vulkan_features(Report *report);
void find_vulkan_limits(Report *report);
void find_opencl_features(Report *report);
void locate_finding(Report *report, Finding *finding);
void choose_host_setting(const Report *report, Finding *finding);

// How the names of Vulkan's atomic features spell a storage class.
const char *vulkan_memory_word(uint32_t storage);
// NULL if Vulkan has none.
const char *vulkan_format_name(uint32_t image_format);
const char *format_feature_name(FormatFeature feature);
// The subgroup size that an entry point was written for, or 0.
uint64_t entry_subgroup_size(const Report *report, const EntryFacts *entry);
// As the module exports it, or else as it names it.
Str spirv_function_name(const SpirvIndex *index, const IdFacts *function);

#endif
