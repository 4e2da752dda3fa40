// The text of --device-features, taken apart. It may be a few names, or all that vulkaninfo or clinfo prints.
#ifndef LLSPV_SPIRV_FEATURE_LIST_H
#define LLSPV_SPIRV_FEATURE_LIST_H

#include "base/context.h"
#include "base/map.h"
#include "spirv/host_table.h"

// What the list says of one name.
typedef struct Listed {
  bool is_denied;       // it is given as false somewhere, which outweighs any other mention
  StrVec enumerants;    // a property's, without "VK_"
  VEC(int64_t) numbers; // a limit's
} Listed;

typedef struct FeatureList {
  StrMap names;                       // to Listed
  uint32_t vulkan_minor, spirv_minor; // the newest that it names, or NO_VERSION. The second is for OpenCL
} FeatureList;

// Warns of names that look mistyped, and fails on a list of several devices.
FeatureList read_feature_list(Context *ctx, Environment environment, Str text);
// NULL if the list does not mention the name.
const Listed *list_find(const FeatureList *list, Str name);
bool list_has(const FeatureList *list, Str name);
// Whether the property has one of the enumerants, which are separated by spaces.
bool list_has_value(const FeatureList *list, Str property, Str enumerants);
// The value of a limit such as "maxTexelOffset" or "maxComputeWorkGroupSize[1]". False if the list gives none.
bool list_limit(const FeatureList *list, Str name, int64_t *number);
void list_add(Arena *arena, FeatureList *list, Str name);

#endif
