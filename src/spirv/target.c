#include "spirv/target.h"

#include "base/bits.h"
#include "spirv/device.h"
#include "spirv/stage.h"

enum { LLC_DEFAULT_MINOR = 4, UNSTATED = NO_VERSION };

// The newest SPIR-V 1.x of each Vulkan 1.x.
static const uint8_t vulkan_spirv_minors[NEWEST_VULKAN_MINOR + 1] = {0, 3, 5, 6, 6};

uint32_t first_vulkan_minor(uint32_t spirv_minor) {
  uint32_t minor = 0;
  while (minor < NEWEST_VULKAN_MINOR && vulkan_spirv_minors[minor] < spirv_minor) minor++;
  return minor;
}

typedef enum Architecture { OF_TRIPLE, SPIRV_32, SPIRV_64, SPIRV_LOGICAL } Architecture;

typedef struct Triple {
  uint32_t pointer_bits;
  uint32_t spirv_minor, vulkan_minor; // or UNSTATED
  bool names_vulkan, names_amdhsa;
  Str vendor, stage;
} Triple;

// Reads "" or "1.N".
static bool parse_minor(Str text, uint32_t newest, uint32_t *minor) {
  uint64_t number = UNSTATED;
  if (text.size && !(str_eat(&text, "1.") && str_eat_number(&text, &number) && number <= newest)) return false;
  *minor = (uint32_t)number;
  return text.size == 0;
}

static bool parse_architecture(Str name, Triple *triple) {
  if (str_is(name, "spir") || str_is(name, "spir64")) {
    triple->pointer_bits = str_is(name, "spir") ? 32 : 64;
    return true;
  }
  if (!str_eat(&name, "spirv")) return false;
  triple->pointer_bits = str_eat(&name, "32") ? 32 : str_eat(&name, "64") ? 64 : 0;
  if (triple->pointer_bits && name.size && !str_eat(&name, "v")) return false;
  return parse_minor(name, NEWEST_SPIRV_MINOR, &triple->spirv_minor);
}

// Gives what is wrong with the triple, or NULL.
static const char *parse_triple(Str text, Architecture architecture, Triple *triple) {
  *triple = (Triple){.spirv_minor = UNSTATED, .vulkan_minor = UNSTATED};
  if (!parse_architecture(str_split(&text, '-'), triple) && architecture == OF_TRIPLE)
    return "it must start with spir, spir64, spirv32, spirv64 or spirv, and name no SPIR-V past 1.6";
  if (architecture != OF_TRIPLE)
    triple->pointer_bits = architecture == SPIRV_32 ? 32 : architecture == SPIRV_64 ? 64 : 0;
  for (bool first = true; text.size; first = false) {
    Str part = str_split(&text, '-');
    triple->names_amdhsa |= str_is(part, "amdhsa");
    if (str_eat(&part, "vulkan")) {
      triple->names_vulkan = true;
      if (!parse_minor(part, NEWEST_VULKAN_MINOR, &triple->vulkan_minor))
        return "the versions of Vulkan are 1.0 to 1.4";
    } else if (triple->names_vulkan && !str_is(part, "unknown")) {
      triple->stage = part;
    } else if (first) {
      triple->vendor = part;
    }
  }
  if (triple->names_vulkan && triple->pointer_bits) return "Vulkan's triples start with spirv, without 32 or 64";
  bool is_known = !triple->stage.size || stage_named(triple->stage) || str_is(triple->stage, "library");
  return is_known ? NULL : "the stages are compute, vertex, pixel and library";
}

uint32_t triple_pointer_bits(Str text) {
  Triple triple;
  return parse_triple(text, OF_TRIPLE, &triple) ? 0 : triple.pointer_bits;
}

uint32_t device_spirv_minor(const Target *t, uint32_t vulkan_minor) {
  if (!t->device) return UNSTATED;
  if (!target_is_vulkan(t)) return t->device->list.spirv_minor;
  if (vulkan_minor == UNSTATED) return UNSTATED;
  static const HostSetting spirv_1_4 = {1, "VK_KHR_shader_float_controls VK_KHR_spirv_1_4", "", "", ""};
  return vulkan_minor == 1 && device_meets(t->device, &spirv_1_4) ? 4 : vulkan_spirv_minors[vulkan_minor];
}

// A front end writes its triple without knowing the device, so the versions in it give way to a device's older ones.
static void fit_triple_to_device(Context *ctx, const Target *t, Triple *triple) {
  uint32_t listed = t->device->list.vulkan_minor;
  if (listed != UNSTATED)
    triple->vulkan_minor = (uint32_t)min_u64(triple->vulkan_minor, min_u64(listed, NEWEST_VULKAN_MINOR));
  uint32_t newest = device_spirv_minor(t, triple->vulkan_minor);
  if (triple->spirv_minor != UNSTATED && triple->spirv_minor > newest) triple->spirv_minor = newest;
  if (spirv_minor(ctx->options.spirv_version) > newest)
    fail_option(ctx, "SPIR-V 1.%u is asked for, but the device takes up to 1.%u",
                spirv_minor(ctx->options.spirv_version), newest);
}

static void choose_version(Context *ctx, Target *t, const Triple *triple) {
  const Options *options = &ctx->options;
  uint32_t stated = triple->spirv_minor == UNSTATED ? 0 : SPIRV_VERSION(1, triple->spirv_minor);
  uint32_t exact = options->spirv_version ? options->spirv_version : stated;
  if (options->max_spirv_version && exact > options->max_spirv_version)
    fail_option(ctx, "SPIR-V 1.%u is asked for, but the newest allowed is 1.%u", spirv_minor(exact),
                spirv_minor(options->max_spirv_version));
  t->version_is_exact = exact || (!options->max_spirv_version && !options->profile.declares_oldest_version);
  t->takes_shortcuts = t->version_is_exact || options->profile.raises_version_for_shortcuts;
  t->version = SPIRV_VERSION(1, t->version_is_exact && !t->is_for_amd_runtime ? LLC_DEFAULT_MINOR : NEWEST_SPIRV_MINOR);
  if (options->max_spirv_version) t->version = options->max_spirv_version;
  if (exact) t->version = exact;
  t->named_version = exact;
  t->newest_version = exact || options->max_spirv_version ? t->version : SPIRV_VERSION(1, NEWEST_SPIRV_MINOR);
  uint32_t of_device = SPIRV_VERSION(1, device_spirv_minor(t, triple->vulkan_minor));
  t->version = (uint32_t)min_u64(t->version, of_device);
  t->newest_version = (uint32_t)min_u64(t->newest_version, of_device);
  if (!target_is_vulkan(t)) return;

  t->vulkan_minor = triple->vulkan_minor != UNSTATED ? triple->vulkan_minor : spirv_minor(exact) == 6 ? 3 : 2;
  uint32_t newest = SPIRV_VERSION(1, vulkan_spirv_minors[t->vulkan_minor]);
  bool by_extension = t->vulkan_minor == 1 && spirv_minor(exact) == 4; // VK_KHR_spirv_1_4
  if (exact > newest && !by_extension)
    fail_option(ctx, "Vulkan 1.%u takes SPIR-V up to 1.%u, not 1.%u", t->vulkan_minor, spirv_minor(newest),
                spirv_minor(exact));
  if (exact) return;
  t->version = (uint32_t)min_u64(t->version, newest);
  if (triple->vulkan_minor != UNSTATED)
    t->newest_version = (uint32_t)min_u64(t->newest_version, t->vulkan_minor == 1 ? SPIRV_VERSION(1, 4) : newest);
}

static _Noreturn void fail_unknown(Context *ctx, const char *what, const Spelling *spelling) {
  if (!spelling->best.size) fail_option(ctx, "unknown %s '%.*s'", what, STR_ARG(spelling->typed));
  fail_option(ctx, "unknown %s '%.*s'; did you mean '%.*s'?", what, STR_ARG(spelling->typed), STR_ARG(spelling->best));
}

// "all" and "KHR" do not enable these; the user must name them. Lowerings would use them in a great many modules, and
// few drivers have them.
static bool is_pervasive(SpvExtension e) {
  return e == SpvExtensionKHR_untyped_pointers || e == SpvExtensionKHR_float_controls2 ||
         e == SpvExtensionKHR_poison_freeze || e == SpvExtensionKHR_abort;
}

// What the names start with for which "all" or "KHR" stands. NULL for any other name.
static const char *group_prefix(Str name) {
  return str_is(name, "all") ? "SPV_" : str_is_one_of(name, "KHR khr") ? "SPV_KHR_" : NULL;
}

// Takes the first name off a list such as "+SPV_A,-all".
static Str next_extension(Str *list, bool *enable) {
  Str name = str_split(list, ',');
  *enable = str_eat(&name, "+") || !str_eat(&name, "-");
  return name;
}

bool list_enables(Str list, SpvExtension extension) {
  const char *wanted = spirv_extension_name(extension);
  bool is_enabled = false, enable = false;
  while (list.size) {
    Str name = next_extension(&list, &enable);
    const char *prefix = group_prefix(name);
    if (prefix ? str_starts_with(str_of(wanted), prefix) : str_is(name, wanted)) is_enabled = enable;
  }
  return is_enabled;
}

static void apply_extension(Context *ctx, Target *t, Str name, bool enable) {
  SpvExtension named = SpvExtensionCount;
  const char *prefix = group_prefix(name);
  if (prefix) {
    for (SpvExtension e = 0; e < SpvExtensionCount; e++) {
      if (!str_starts_with(str_of(spirv_extension_name(e)), prefix)) continue;
      t->tolerated[e] = enable && (!target_is_vulkan(t) || spirv_extension_is_in_vulkan(e));
      t->enabled[e] = t->tolerated[e] && (t->enabled[e] || !is_pervasive(e));
      t->forbidden[e] = !enable;
    }
    if (str_is(name, "all")) t->forbidden[SpvExtensionCount] = !enable;
  } else if (spirv_extension_named(name, &named)) {
    t->enabled[named] = enable;
    t->tolerated[named] = false;
    t->forbidden[named] = !enable;
    // The 16-bit atomic add also needs the extension that defines the instruction.
    if (enable && named == SpvExtensionEXT_shader_atomic_float16_add) {
      t->tolerated[SpvExtensionEXT_shader_atomic_float_add] = true;
      t->forbidden[SpvExtensionEXT_shader_atomic_float_add] = false;
    }
  } else {
    Spelling spelling = {.typed = name};
    for (SpvExtension e = 0; e < SpvExtensionCount; e++) spelling_offer(&spelling, str_of(spirv_extension_name(e)));
    fail_unknown(ctx, "extension", &spelling);
  }
}

static void choose_extensions(Context *ctx, Target *t, const Triple *triple) {
  const Options *options = &ctx->options;
  if (target_is_vulkan(t))
    for (SpvExtension e = 0; e < SpvExtensionCount; e++) t->tolerated[e] = spirv_extension_is_in_vulkan(e);
  // Intel's triple, as clang's OpenMP offloading uses it, promises these.
  if (str_is(triple->vendor, "intel")) {
    t->enabled[SpvExtensionINTEL_function_pointers] = true;
    t->enabled[SpvExtensionEXT_relaxed_printf_string_address_space] = true;
  }
  if (t->is_for_amd_runtime) apply_extension(ctx, t, STR("all"), true);
  // An option that asks for a non-semantic instruction set also allows the extension that such sets need.
  t->tolerated[SpvExtensionKHR_non_semantic_info] |= options->preserve_auxiliary_data || options->has_clspv_reflection;
  if (options->debug_format == DEBUG_FORMAT_SHADER100 || options->debug_format == DEBUG_FORMAT_SHADER200)
    t->enabled[SpvExtensionKHR_non_semantic_info] = true;
  for (Str list = options->extensions; list.size;) {
    bool enable = false;
    Str name = next_extension(&list, &enable);
    if (name.size) apply_extension(ctx, t, name, enable);
  }
  if (t->forbidden[SpvExtensionEXT_shader_atomic_float_add])
    t->enabled[SpvExtensionEXT_shader_atomic_float16_add] = false;
}

// The device's extensions are enabled, but for those that change a module without making its code better. The others
// are tolerated, so that a module that cannot do without one gets as far as the error that names what the device lacks.
static void choose_device_extensions(Context *ctx, Target *t, Device *device) {
  // A name in --ext is the user's word that the device has it, where no feature can say so.
  for (SpvExtension e = 0; e < SpvExtensionCount; e++)
    if (t->enabled[e] && !t->tolerated[e]) list_add(&ctx->arena, &device->list, str_of(spirv_extension_name(e)));
  // size_t is as wide as a pointer.
  if (t->pointer_bits == 64) list_add(&ctx->arena, &device->list, STR("__opencl_c_int64"));
  device_settle(&ctx->arena, device, t->vulkan_minor);
  for (SpvExtension e = 0; e < SpvExtensionCount; e++) {
    if (t->forbidden[e]) continue;
    bool is_better =
        e != SpvExtensionKHR_non_semantic_info && (!is_pervasive(e) || e == SpvExtensionKHR_float_controls2);
    t->enabled[e] = device->has_extension[e] && (t->enabled[e] || is_better);
    t->tolerated[e] = true;
  }
}

static void choose_avoided_capabilities(Context *ctx, Target *t) {
  for (Str list = ctx->options.avoided_capabilities; list.size;) {
    Spelling spelling = {.typed = str_split(&list, ',')};
    const GrammarEntry *entry = spirv_enumerant_named(SpvKindCapability, spelling.typed);
    if (entry) {
      VEC_PUSH(&ctx->arena, &t->avoided_capabilities, entry->value);
    } else if (spelling.typed.size) {
      uint32_t count = 0;
      const GrammarEntry *all = spirv_enumerants(SpvKindCapability, &count);
      for (uint32_t i = 0; i < count; i++) spelling_offer(&spelling, str_of(spirv_entry_name(&all[i])));
      fail_unknown(ctx, "capability", &spelling);
    }
  }
}

static Target target_of_environment(uint32_t pointer_bits) {
  if (pointer_bits)
    return (Target){.environment = ENV_OPENCL,
                    .entry_kind = ENTRY_KIND_KERNEL,
                    .maths_set = SpvSetOpenCL,
                    .has_kernel_operations = true,
                    .rounds_to_nearest = true,
                    .addressing_model =
                        pointer_bits == 32 ? SpvAddressingModelPhysical32 : SpvAddressingModelPhysical64,
                    .memory_model = SpvMemoryModelOpenCL,
                    .pointer_bits = pointer_bits,
                    .least_int_bits = 8}; // which keeps the size of a kernel's argument
  return (Target){.environment = ENV_VULKAN,
                  .entry_kind = ENTRY_KIND_SHADER,
                  .maths_set = SpvSetGLSL,
                  .has_only_32_bit_counts = true,
                  .addressing_model = SpvAddressingModelLogical,
                  .memory_model = SpvMemoryModelGLSL450,
                  .has_logical_pointers = true,
                  .least_int_bits = 32}; // a narrower one costs a device feature
}

// Every OpenCL device has Int8 and Int16, and one with 64-bit addresses has Int64.
static uint32_t missing_widths(const Target *t) {
  uint32_t narrow = (may_use(t, CAPABILITY(Int8)) ? 0 : 8) | (may_use(t, CAPABILITY(Int16)) ? 0 : 16);
  return (t->has_logical_pointers ? narrow : 0) | (t->pointer_bits == 64 || may_use(t, CAPABILITY(Int64)) ? 0 : 64);
}

static uint32_t device_float_widths(const Target *t) {
  static const SpvCapability with_halves[] = {SpvCapabilityFloat16, SpvCapabilityStorageBuffer16BitAccess,
                                              SpvCapabilityUniformAndStorageBuffer16BitAccess,
                                              SpvCapabilityStoragePushConstant16, SpvCapabilityStorageInputOutput16};
  uint32_t widths = may_use(t, CAPABILITY(Float64)) ? 32 | 64 : 32;
  for (size_t i = 0; i < COUNT_OF(with_halves); i++)
    if (may_use(t, ENUMERANT(Capability, with_halves[i]))) widths |= 16;
  return widths;
}

// The widths that can have a float control whichever others a shader uses. A device may tie all widths to one setting,
// or 16 to 64 bits, and one that does not say is taken to tie all.
static uint32_t controlled_widths(const Target *t, Feature control, Str independence) {
  const FeatureList *list = &t->device->list;
  uint32_t present = device_float_widths(t), lacking = 0;
  for (uint32_t width = 16; width <= 64; width *= 2)
    if (!may_use(t, at_width(control, width))) lacking |= width & present;
  if (!lacking || list_has_value(list, independence, STR("VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL")))
    return present & ~lacking;
  if (!list_has_value(list, independence, STR("VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY"))) return 0;
  return present & ~lacking & (lacking & (16 | 64) ? 32 : 16 | 64);
}

static void add_facts_of_float_controls(Target *t) {
  if (!t->device) {
    t->rounds_to_nearest |= may_use(t, as_last_resort(CAPABILITY(RoundingModeRTE)));
  } else if (target_is_vulkan(t)) {
    t->nearest_widths = controlled_widths(t, CAPABILITY(RoundingModeRTE), STR("roundingModeIndependence"));
    t->denormal_widths = controlled_widths(t, CAPABILITY(DenormPreserve), STR("denormBehaviorIndependence"));
    t->rounds_to_nearest = t->nearest_widths == device_float_widths(t);
  }
}

static void add_facts_of_capabilities(Target *t) {
  t->missing_widths = missing_widths(t);
  t->missing_floats = (may_use(t, CAPABILITY(Float16)) ? 0 : 16) | (may_use(t, CAPABILITY(Float64)) ? 0 : 64);
  add_facts_of_float_controls(t);
  t->has_untyped_pointers = !t->has_logical_pointers && may_use(t, CAPABILITY(UntypedPointersKHR));
  t->most_lanes = may_use(t, CAPABILITY(Vector16)) ? 16 : 4;
  t->has_any_length = may_use(t, CAPABILITY(VectorAnyINTEL)) || may_use(t, CAPABILITY(LongVectorEXT));
  t->has_pointer_vectors = may_use(t, CAPABILITY(MaskedGatherScatterINTEL));
  t->has_any_width = !t->missing_widths && may_use(t, CAPABILITY(ArbitraryPrecisionIntegersINTEL));
  t->has_int4 = may_use(t, CAPABILITY(Int4TypeINTEL));
  t->has_bfloat = may_use(t, CAPABILITY(BFloat16TypeKHR));
  t->has_bfloat_arithmetic = t->has_bfloat && may_use(t, CAPABILITY(BFloat16ArithmeticINTEL));
}

Target *target_new(Context *ctx, Str module_triple) {
  Str text = ctx->options.triple.size ? ctx->options.triple : module_triple.size ? module_triple : STR("spirv64");
  Triple triple;
  const char *fault = parse_triple(text, (Architecture)ctx->options.architecture, &triple);
  if (fault && ctx->options.triple.size) fail_option(ctx, "unsupported target '%.*s': %s", STR_ARG(text), fault);
  if (fault) fail(ctx, "unsupported target triple '%.*s' in the module: %s", STR_ARG(text), fault);

  Target *t = ARENA_NEW(&ctx->arena, Target);
  *t = target_of_environment(triple.pointer_bits);
  if (t->has_logical_pointers && ctx->options.has_device_addresses)
    t->addressing_model = SpvAddressingModelPhysicalStorageBuffer64;
  t->is_library = str_is(triple.stage, "library");
  t->is_for_amd_runtime = triple.pointer_bits == 64 && str_is(triple.vendor, "amd") && triple.names_amdhsa;
  Device *device = ctx->options.has_device_features ? ARENA_NEW(&ctx->arena, Device) : NULL;
  if (device) {
    device->list = read_feature_list(ctx, t->environment, ctx->options.device_features);
    device->environment = t->environment;
    t->device = device;
    fit_triple_to_device(ctx, t, &triple);
  }
  choose_version(ctx, t, &triple);
  choose_extensions(ctx, t, &triple);
  if (device) choose_device_extensions(ctx, t, device);
  choose_avoided_capabilities(ctx, t);
  add_facts_of_capabilities(t);
  return t;
}

bool target_forbids(const Target *t, Str extension) {
  SpvExtension known = SpvExtensionCount;
  return t->forbidden[spirv_extension_named(extension, &known) ? known : SpvExtensionCount];
}

bool target_avoids(const Target *t, SpvCapability capability) {
  for (uint32_t i = 0; i < t->avoided_capabilities.count; i++)
    if (t->avoided_capabilities.items[i] == (uint32_t)capability) return true;
  return false;
}

const GrammarEntry *target_obstacle(const Target *t, const GrammarEntry *capability) {
  SpvCapability excluded = t->entry_kind == ENTRY_KIND_SHADER ? SpvCapabilityKernel : SpvCapabilityShader;
  if (capability->value == (uint32_t)excluded || target_avoids(t, (SpvCapability)capability->value)) return capability;
  for (uint32_t i = 0; i < capability->capability_count; i++) {
    const GrammarEntry *implied = spirv_enumerant(SpvKindCapability, spirv_entry_capabilities(capability)[i]);
    const GrammarEntry *obstacle = target_obstacle(t, implied);
    if (obstacle) return obstacle;
  }
  return NULL;
}

bool target_environment_has(const Target *t, const GrammarEntry *capability) {
  // Vulkan has no Linkage, but a library is linked before Vulkan sees it.
  bool is_for_linker = capability->value == SpvCapabilityLinkage || capability->value == SpvCapabilityWeakLinkageAMD;
  return !target_is_vulkan(t) || capability->flags & ENTRY_IS_IN_VULKAN || is_for_linker;
}

static bool has_extension(const Target *t, uint32_t extension, Feature feature) {
  if (t->device && !t->device->has_extension[extension]) return false;
  return t->enabled[extension] || (feature.is_last_resort && t->tolerated[extension]);
}

static bool has_version(const Target *t, uint32_t minor, Feature feature) {
  return minor <= (feature.is_shortcut && !t->takes_shortcuts ? 0 : spirv_minor(t->version));
}

static bool has_version_or_extension(const Target *t, const GrammarEntry *entry, Feature feature) {
  if (!entry || spirv_minor(t->version) > entry->last_minor) return false;
  for (uint32_t i = 0; i < entry->extension_count; i++)
    if (has_extension(t, spirv_entry_extensions(entry)[i], feature)) return true;
  return has_version(t, entry->first_minor, feature);
}

static bool has_capability(const Target *t, uint32_t capability, Feature feature) {
  const GrammarEntry *entry = spirv_enumerant(SpvKindCapability, capability);
  uint32_t storage = feature.is_in_memory ? feature.storage : NO_STORAGE_CLASS;
  if (t->device && !device_has_capability(t->device, capability, storage, feature.width)) return false;
  return has_version_or_extension(t, entry, feature) && target_environment_has(t, entry) && !target_obstacle(t, entry);
}

bool may_use(const Target *t, Feature feature) {
  if (feature.kind == FEATURE_VERSION) return has_version(t, feature.value, feature);
  if (feature.kind == FEATURE_EXTENSION) return has_extension(t, feature.value, feature);
  if (feature.kind == FEATURE_OF_DEVICE)
    return t->device ? device_has_named(t->device, str_of(feature.name)) : feature.is_last_resort;
  bool is_opcode = feature.kind == FEATURE_OPCODE;
  if (!is_opcode && feature.enumerant_kind == SpvKindCapability) return has_capability(t, feature.value, feature);
  const GrammarEntry *entry =
      is_opcode ? spirv_op_entry(feature.value) : spirv_enumerant(feature.enumerant_kind, feature.value);
  if (!has_version_or_extension(t, entry, feature)) return false;
  for (uint32_t i = 0; i < entry->capability_count; i++)
    if (has_capability(t, spirv_entry_capabilities(entry)[i], feature)) return true;
  return entry->capability_count == 0;
}
