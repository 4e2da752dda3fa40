// A list is words, with anything between them. Most words are names. Those that give the name before them a value are:
//
//   shaderInt64 = false                     "shaderInt64": true                CL_DEVICE_IMAGE_SUPPORT CL_TRUE
//   maxComputeSharedMemorySize = 32768      maxComputeWorkGroupSize: count = 3  1024 1024 64
//   subgroupSupportedStages: count = 2  SHADER_STAGE_FRAGMENT_BIT SHADER_STAGE_COMPUTE_BIT
//
// A name that no table has is ignored. That cannot make a module wrong: at worst it goes without something.
#include "spirv/feature_list.h"

#include "base/bits.h"

typedef struct Reader {
  Context *ctx;
  FeatureList list;
  Str rest;
  Str last_name;
  Listed *last;  // what is known of that name
  Listed *owner; // the same, for as long as its values follow
  StrVec bare;   // the names that have no value, which a person may have typed
  uint32_t devices;
} Reader;

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static char lower(char c) { return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c; }

static bool is_in_word(char c) {
  return is_digit(c) || (lower(c) >= 'a' && lower(c) <= 'z') || c == '_' || c == '.' || c == '-';
}

// Empty at the end. A word may end in an index, as in "maxComputeWorkGroupSize[0]".
static Str next_word(Str *rest) {
  while (rest->size && !is_in_word(rest->data[0])) {
    if (rest->data[0] == '#')
      str_split(rest, '\n');
    else
      *rest = str_drop(*rest, 1);
  }
  size_t size = 0;
  while (size < rest->size && is_in_word(rest->data[size])) size++;
  Str index = str_drop(*rest, size);
  if (index.size >= 3 && index.data[0] == '[' && is_digit(index.data[1]) && index.data[2] == ']') size += 3;
  Str word = str_take(*rest, size);
  *rest = str_drop(*rest, size);
  return word;
}

static bool is_value_next(Str rest) {
  while (rest.size && char_is_one_of(rest.data[0], " \t\"'")) rest = str_drop(rest, 1);
  return rest.size && char_is_one_of(rest.data[0], "=:");
}

// Before Vulkan 1.2, the properties of subgroups had shorter names.
static Str usual_name(Str name) {
  if (str_is(name, "supportedOperations")) return STR("subgroupSupportedOperations");
  if (str_is(name, "supportedStages")) return STR("subgroupSupportedStages");
  return str_is(name, "quadOperationsInAllStages") ? STR("subgroupQuadOperationsInAllStages") : name;
}

static Listed *mention(Arena *arena, FeatureList *list, Str name) {
  return STRMAP_ENSURE(arena, &list->names, usual_name(name), Listed);
}

void list_add(Arena *arena, FeatureList *list, Str name) { mention(arena, list, name); }
const Listed *list_find(const FeatureList *list, Str name) { return strmap_get(&list->names, usual_name(name)); }

bool list_has(const FeatureList *list, Str name) {
  const Listed *listed = list_find(list, name);
  return listed && !listed->is_denied;
}

bool list_has_value(const FeatureList *list, Str property, Str enumerants) {
  const Listed *listed = list_find(list, property);
  while (listed && !listed->is_denied && enumerants.size) {
    Str wanted = str_split(&enumerants, ' ');
    str_eat(&wanted, "VK_");
    for (uint32_t i = 0; i < listed->enumerants.count; i++)
      if (str_equal(listed->enumerants.items[i], wanted)) return true;
  }
  return false;
}

bool list_limit(const FeatureList *list, Str name, int64_t *number) {
  const Listed *listed = list_find(list, name);
  uint64_t index = 0;
  if (!listed) {
    listed = list_find(list, str_split(&name, '['));
    str_eat_number(&name, &index);
  }
  if (!listed || index >= listed->numbers.count) return false;
  *number = listed->numbers.items[index];
  return true;
}

// Versions

static void raise_minor(uint32_t *minor, uint64_t to) {
  if (*minor == NO_VERSION || to > *minor) *minor = (uint32_t)min_u64(to, NO_VERSION - 1);
}

// "1.3" or "1_3", and anything after it.
static bool parse_version(Str text, uint64_t *major, uint64_t *minor) {
  return str_eat_number(&text, major) && (str_eat(&text, ".") || str_eat(&text, "_")) && str_eat_number(&text, minor);
}

static bool parse_number(Str word, int64_t *number) {
  bool is_negative = str_eat(&word, "-"), is_hex = str_eat(&word, "0x");
  uint64_t value = 0;
  if (!word.size || (!is_hex && !str_eat_number(&word, &value))) return false;
  for (; is_hex && word.size && char_is_one_of(lower(word.data[0]), "0123456789abcdef"); word = str_drop(word, 1))
    value = value << 4 | (uint64_t)(is_digit(word.data[0]) ? word.data[0] - '0' : lower(word.data[0]) - 'a' + 10);
  *number = (int64_t)min_u64(value, INT64_MAX) * (is_negative ? -1 : 1);
  return word.size == 0;
}

static void count_device(Reader *r) {
  if (r->devices++) fail_option(r->ctx, "the device's features describe several devices; keep the part for one");
}

// It is written as 1.3.0, or packed as VK_MAKE_API_VERSION does.
static void read_api_version(Reader *r) {
  Str word = next_word(&r->rest);
  uint64_t major = 0, minor = 0;
  int64_t packed = 0;
  if (parse_number(word, &packed)) {
    major = (uint64_t)packed >> 22 & 0x7f;
    minor = (uint64_t)packed >> 12 & 0x3ff;
  } else if (!parse_version(word, &major, &minor)) {
    major = 0;
  }
  if (!major) fail_option(r->ctx, "apiVersion is '%.*s' in the device's features; write it as 1.3", STR_ARG(word));
  count_device(r);
  raise_minor(&r->list.vulkan_minor, major > 1 ? UINT64_MAX : minor);
}

// The version follows as "OpenCL 3.0".
static void read_device_version(Reader *r) {
  Str rest = r->rest;
  if (!str_is(next_word(&rest), "OpenCL")) return;
  count_device(r);
  Str version = next_word(&rest);
  list_add(&r->ctx->arena, &r->list, str_format(&r->ctx->arena, "opencl%.*s", STR_ARG(version)));
}

// A version newer than the tables promises at least what their newest does.
static bool read_version(Reader *r, Str word) {
  Arena *arena = &r->ctx->arena;
  uint64_t major = 0, minor = 0;
  bool is_minimum = str_eat(&word, "vulkan");
  bool is_vulkan = is_minimum || str_eat(&word, "VK_VERSION_") || str_eat(&word, "VK_API_VERSION_");
  if ((!is_vulkan && !str_eat(&word, "SPIR-V_")) || !parse_version(word, &major, &minor) || major != 1) return false;
  raise_minor(is_vulkan ? &r->list.vulkan_minor : &r->list.spirv_minor, minor);
  if (is_minimum)
    list_add(arena, &r->list, str_format(arena, "vulkan1.%u", (uint32_t)min_u64(minor, NEWEST_VULKAN_MINOR)));
  return true;
}

// Words

static void add_enumerant(Reader *r, Listed *owner, const char *usual_owner, Str enumerant) {
  if (!owner) owner = mention(&r->ctx->arena, &r->list, str_of(usual_owner));
  VEC_PUSH(&r->ctx->arena, &owner->enumerants, enumerant);
}

// vulkaninfo leaves out the "VK_". An enumerant that follows no property is a value of the usual one.
static bool read_enumerant(Reader *r, Str word) {
  str_eat(&word, "VK_");
  if (str_starts_with(word, "SUBGROUP_FEATURE_")) {
    add_enumerant(r, NULL, "subgroupSupportedOperations", word);
  } else if (str_starts_with(word, "SHADER_STAGE_")) {
    add_enumerant(r, str_ends_with(r->last_name, "Independence") ? NULL : r->owner, "subgroupSupportedStages", word);
  } else if (str_starts_with(word, "SHADER_FLOAT_CONTROLS_INDEPENDENCE_")) {
    Listed *owner = str_ends_with(r->last_name, "Independence") ? r->owner : NULL;
    add_enumerant(r, owner, "denormBehaviorIndependence", word);
    if (!owner) add_enumerant(r, NULL, "roundingModeIndependence", word);
  } else if (str_starts_with(word, "CL_FP_")) {
    add_enumerant(r, r->last, "CL_DEVICE_HALF_FP_CONFIG", word);
  } else if (str_starts_with(word, "FORMAT_FEATURE_")) {
    list_add(&r->ctx->arena, &r->list, str_format(&r->ctx->arena, "VK_%.*s", STR_ARG(word)));
  } else {
    return false;
  }
  return true;
}

// A host may print a mask of bits as the number that it is.
static void add_bits(Reader *r, uint64_t mask) {
  bool has_stages = str_ends_with(r->last_name, "Stages");
  if (!has_stages && !str_is(usual_name(r->last_name), "subgroupSupportedOperations")) return;
  Str names = has_stages ? STR("VERTEX TESSELLATION_CONTROL TESSELLATION_EVALUATION GEOMETRY FRAGMENT COMPUTE")
                         : STR("BASIC VOTE ARITHMETIC BALLOT SHUFFLE SHUFFLE_RELATIVE CLUSTERED QUAD");
  for (; names.size; mask >>= 1) {
    Str name = str_split(&names, ' ');
    if (mask & 1)
      VEC_PUSH(
          &r->ctx->arena, &r->owner->enumerants,
          str_format(&r->ctx->arena, "%s_%.*s_BIT", has_stages ? "SHADER_STAGE" : "SUBGROUP_FEATURE", STR_ARG(name)));
  }
}

static bool read_value(Reader *r, Str word) {
  int64_t number = 0;
  bool is_false = str_is_one_of(word, "false False FALSE VK_FALSE CL_FALSE");
  if (is_false || str_is_one_of(word, "true True TRUE VK_TRUE CL_TRUE")) {
    if (r->last) r->last->is_denied |= is_false;
    r->last = r->owner = NULL;
  } else if (parse_number(word, &number)) {
    if (!r->owner) return true;
    r->owner->is_denied |= number == 0 && r->owner->numbers.count == 0;
    VEC_PUSH(&r->ctx->arena, &r->owner->numbers, number);
    if (number > 0) add_bits(r, (uint64_t)number);
  } else if (r->owner && str_is(word, "count") && is_value_next(r->rest)) {
    next_word(&r->rest);
  } else {
    return read_enumerant(r, word);
  }
  return true;
}

static void read_name(Reader *r, Str name) {
  bool is_removed = str_eat(&name, "-"), has_value = is_value_next(r->rest);
  if (str_is(name, "apiVersion") && has_value) {
    read_api_version(r);
    has_value = false;
  } else if (str_is(name, "CL_DEVICE_VERSION") || (str_is(name, "Version") && str_is(r->last_name, "Device"))) {
    read_device_version(r);
  } else if (!has_value) {
    VEC_PUSH(&r->ctx->scratch, &r->bare, name);
  }
  r->last_name = name;
  r->last = mention(&r->ctx->arena, &r->list, name);
  r->last->is_denied |= is_removed;
  r->owner = has_value ? r->last : NULL;
  if (has_value) r->last->numbers.count = 0;
}

static void read_words(Reader *r, Str text) {
  r->rest = text;
  r->last = r->owner = NULL;
  for (Str word = next_word(&r->rest); word.size; word = next_word(&r->rest))
    if (!read_value(r, word) && !read_version(r, word)) read_name(r, word);
}

// Mistyped names

// Whether the two differ only in case, or by one slip: a letter added, lost or changed, or two swapped. A last number
// that is no width may count up, as maintenance4 did, so that is no slip.
static bool is_slip(Str typed, Str known) {
  if (typed.size + 1 < known.size || typed.size > known.size + 1) return false;
  size_t start = 0, end = 0, shorter = (size_t)min_u64(typed.size, known.size);
  while (start < shorter && lower(typed.data[start]) == lower(known.data[start])) start++;
  while (start + end < shorter && lower(typed.data[typed.size - 1 - end]) == lower(known.data[known.size - 1 - end]))
    end++;
  Str is = str_take(str_drop(typed, start), typed.size - start - end);
  Str was = str_take(str_drop(known, start), known.size - start - end);
  if (is.size == 2 && was.size == 2) return is.data[0] == was.data[1] && is.data[1] == was.data[0];
  if (is.size > 1 || was.size > 1) return false;
  bool ends_in_width = is_digit(known.data[known.size - 1]) && is_digit(known.data[known.size - 2]);
  bool only_counts =
      (is.size || was.size) && (!is.size || is_digit(is.data[0])) && (!was.size || is_digit(was.data[0]));
  return ends_in_width || !only_counts;
}

typedef struct Vocabulary {
  StrMap known;
  StrVec absent; // the known names that the list does not mention
} Vocabulary;

static void learn(Reader *r, Vocabulary *v, Str names) {
  while (names.size) {
    Str name = str_split(&names, ' ');
    if (strmap_add_key(&r->ctx->scratch, &v->known, name) && !list_find(&r->list, name))
      VEC_PUSH(&r->ctx->scratch, &v->absent, name);
  }
}

static void warn_of_slips(Reader *r, Environment environment) {
  Vocabulary v = {0};
  HostRow row;
  for (Str table = host_table(environment); next_host_row(&table, &row);) {
    learn(r, &v, str_of(row.setting.extensions));
    learn(r, &v, str_of(row.setting.member));
  }
  for (Str table = implication_table(environment); table.size; str_split(&table, '\0'))
    learn(r, &v, str_split(&table, '\0'));
  for (uint32_t i = 0; i < r->bare.count; i++) {
    Str name = r->bare.items[i];
    if (!strmap_add_key(&r->ctx->scratch, &v.known, name)) continue;
    for (uint32_t at = 0; at < v.absent.count; at++) {
      if (!is_slip(name, v.absent.items[at])) continue;
      warn(r->ctx, "'%.*s' in the device's features is ignored; did you mean '%.*s'?", STR_ARG(name),
           STR_ARG(v.absent.items[at]));
      break;
    }
  }
}

// Such a list offers nothing, so a forgotten --target would quietly give a slow module for the wrong API.
static void warn_of_other_api(Reader *r, Environment environment) {
  bool is_vulkan = r->list.vulkan_minor != NO_VERSION, is_opencl = false;
  for (Str table = implication_table(ENV_OPENCL); table.size; str_split(&table, '\0')) {
    Str name = str_split(&table, '\0');
    is_opencl |= str_starts_with(name, "opencl") && list_has(&r->list, name);
  }
  if (is_vulkan != is_opencl && is_vulkan != (environment == ENV_VULKAN))
    warn(r->ctx, "the device's features are %s's, but the target is %s; name another with --target",
         is_vulkan ? "Vulkan" : "OpenCL", is_vulkan ? "OpenCL" : "Vulkan");
}

FeatureList read_feature_list(Context *ctx, Environment environment, Str text) {
  Reader r = {.ctx = ctx, .list = {.vulkan_minor = NO_VERSION, .spirv_minor = NO_VERSION}};
  read_words(&r, text);
  warn_of_slips(&r, environment);
  warn_of_other_api(&r, environment);
  // clinfo prints the platform's profile too.
  if (list_has(&r.list, STR("EMBEDDED_PROFILE"))) mention(&ctx->arena, &r.list, STR("FULL_PROFILE"))->is_denied = true;
  // A device may round its halves towards zero, and then they are no use for LLVM's.
  const Listed *halves = list_find(&r.list, STR("CL_DEVICE_HALF_FP_CONFIG"));
  if (halves && !list_has_value(&r.list, STR("CL_DEVICE_HALF_FP_CONFIG"), STR("CL_FP_ROUND_TO_NEAREST")))
    mention(&ctx->arena, &r.list, STR("cl_khr_fp16"))->is_denied = true;
  for (Str table = implication_table(environment); table.size;) {
    Str name = str_split(&table, '\0'), implied = str_split(&table, '\0');
    if (list_has(&r.list, name)) read_words(&r, implied);
  }
  return r.list;
}
