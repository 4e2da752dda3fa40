// Chooses the capabilities, extensions and version that meet a module's demands. Where several would do, it prefers
// what is declared already, then what needs no extension. A "gate" is a demand for a version or an extension.
#include "spirv/requirements.h"

#include "base/map.h"
#include "spirv/device.h"

typedef struct Solver {
  Context *ctx;
  const Target *target;
  Demands demands;
  Map present, implied; // sets of capabilities: those that are chosen or implied, and the latter alone
  bool declared[SpvExtensionCount];
  VEC(Demand) gates; // the versions and extensions that the demands and the chosen capabilities come to
  Solution solution;
} Solver;

// How a capability can be had, best first. One that the device lacks is chosen if nothing better is left, since the
// device's check can then name the missing feature.
typedef enum Cost {
  COST_PRESENT,
  COST_CORE,
  COST_ENABLED,
  COST_TOLERATED,
  COST_NOT_ON_DEVICE,
  COST_NOT_ALLOWED,
  COST_IMPOSSIBLE
} Cost;

static const GrammarEntry *capability_entry(uint32_t capability) {
  return spirv_enumerant(SpvKindCapability, capability);
}

static Demand gate_of(const GrammarEntry *capability, Need cause) {
  return (Demand){.extensions = spirv_entry_extensions(capability),
                  .extension_count = capability->extension_count,
                  .first_minor = capability->first_minor,
                  .last_minor = capability->last_minor,
                  .cause = cause};
}

// One of the gate's extensions that is declared, else enabled, else tolerated; or SpvExtensionCount.
static SpvExtension usable_extension(const Solver *s, const Demand *gate, bool or_tolerated) {
  const bool *choices[] = {s->declared, s->target->enabled, s->target->tolerated};
  for (size_t choice = 0; choice < COUNT_OF(choices) - !or_tolerated; choice++)
    for (uint32_t i = 0; i < gate->extension_count; i++)
      if (choices[choice][gate->extensions[i]]) return (SpvExtension)gate->extensions[i];
  return SpvExtensionCount;
}

static Cost cost_of(const Solver *s, uint32_t capability, bool is_stated) {
  const GrammarEntry *entry = capability_entry(capability);
  if (map_get(&s->present, capability)) return COST_PRESENT;
  if (!entry) return COST_CORE; // only the source can name one that the grammar lacks
  if (target_obstacle(s->target, entry) || (!is_stated && !target_environment_has(s->target, entry)))
    return COST_IMPOSSIBLE;
  const Device *device = s->target->device;
  if (device && !device_has_capability(device, capability, NO_STORAGE_CLASS, 0)) return COST_NOT_ON_DEVICE;
  if (entry->first_minor <= spirv_minor(s->target->version)) return COST_CORE;
  Demand gate = gate_of(entry, (Need){0});
  if (usable_extension(s, &gate, false) != SpvExtensionCount) return COST_ENABLED;
  SpvExtension extension = usable_extension(s, &gate, true);
  if (extension == SpvExtensionCount) return COST_NOT_ALLOWED;
  return device && !device->has_extension[extension] ? COST_NOT_ON_DEVICE : COST_TOLERATED;
}

static void add_need(Solver *s, Need cause, NeedKind kind, uint32_t value) {
  if (kind != NEED_CAPABILITY) cause.storage = NO_STORAGE_CLASS;
  cause.kind = kind;
  cause.value = value;
  for (uint32_t i = 0; i < s->solution.needs.count; i++) {
    Need *need = &s->solution.needs.items[i];
    if (need->kind != kind || need->value != value) continue;
    if (need->storage == cause.storage && need->word > cause.word) *need = cause;
    if (need->storage == cause.storage || cause.storage == NO_STORAGE_CLASS) return;
  }
  VEC_PUSH(&s->ctx->arena, &s->solution.needs, cause);
}

// Messages

static Buffer begin_refusal(Solver *s, const Need *cause) {
  Buffer text = {.arena = &s->ctx->arena};
  buffer_format(&text, "%s%s%s ", spirv_op_name(cause->opcode), cause->detail ? " " : "",
                cause->detail ? cause->detail : "");
  s->solution.unmet_word = cause->word;
  return text;
}

static void describe_gate(const Solver *s, Buffer *text, const Demand *gate) {
  const Profile *profile = &s->ctx->options.profile;
  const char *extension = gate->extension_count ? spirv_extension_name((SpvExtension)gate->extensions[0]) : NULL;
  bool has_version = gate->first_minor != NO_VERSION;
  buffer_text(text, "needs ");
  if (has_version) buffer_format(text, "SPIR-V 1.%u%s", gate->first_minor, extension ? " or " : "");
  if (extension) buffer_format(text, "the extension %s", extension);
  if (s->target->device && !extension && gate->first_minor > device_spirv_minor(s->target, s->target->vulkan_minor)) {
    buffer_text(text, ", which the device lacks");
    return;
  }
  buffer_text(text, "; allow it with ");
  if (extension)
    buffer_format(text, "%s=+%s", profile->extensions_flag, extension);
  else if (target_is_vulkan(s->target))
    buffer_format(text, "a triple such as spirv1.%u-vulkan1.%u", gate->first_minor,
                  first_vulkan_minor(gate->first_minor));
  else if (!profile->version_flag[0])
    buffer_format(text, "a triple that names version 1.%u", gate->first_minor);
  else
    buffer_format(text, "%s=1.%u", profile->version_flag, gate->first_minor);
}

static void refuse_capability(Solver *s, const Demand *demand, const GrammarEntry *capability, Cost cost) {
  Buffer text = begin_refusal(s, &demand->cause);
  buffer_format(&text, "needs the capability %s, which ", spirv_entry_name(capability));
  const GrammarEntry *obstacle = target_obstacle(s->target, capability);
  if (obstacle && obstacle != capability) buffer_format(&text, "implies %s, which ", spirv_entry_name(obstacle));
  if (cost == COST_NOT_ALLOWED) {
    Demand gate = gate_of(capability, demand->cause);
    describe_gate(s, &text, &gate);
  } else if (obstacle && target_avoids(s->target, (SpvCapability)obstacle->value)) {
    buffer_format(&text, "%s rules out", s->ctx->options.profile.avoid_flag);
  } else {
    buffer_format(&text, "%s does not have", target_is_vulkan(s->target) ? "Vulkan" : "OpenCL");
  }
  s->solution.unmet = buffer_finish(&text).data;
}

// Capabilities

static void add_implied(Solver *s, const GrammarEntry *capability) {
  for (uint32_t i = 0; i < capability->capability_count; i++) {
    uint32_t implied = spirv_entry_capabilities(capability)[i];
    map_add_key(&s->ctx->scratch, &s->present, implied);
    map_add_key(&s->ctx->scratch, &s->implied, implied);
    add_implied(s, capability_entry(implied));
  }
}

static void choose_capability(Solver *s, const Demand *demand) {
  uint32_t best = 0;
  Cost best_cost = COST_IMPOSSIBLE;
  for (uint32_t i = demand->capability_count; i-- > 0;) {
    Cost cost = cost_of(s, demand->capabilities[i], demand->cause.opcode == SpvOpCapability);
    if (cost > best_cost) continue;
    best = demand->capabilities[i];
    best_cost = cost;
  }
  const GrammarEntry *entry = capability_entry(best);
  if (best_cost >= COST_NOT_ON_DEVICE && demand->is_optional) return;
  if (best_cost >= COST_NOT_ALLOWED) {
    refuse_capability(s, demand, entry, best_cost);
    return;
  }
  if (best_cost == COST_PRESENT && demand->capability_count > 1) return;
  add_need(s, demand->cause, NEED_CAPABILITY, best);
  map_add_key(&s->ctx->scratch, &s->present, best);
  if (!entry) return;
  add_implied(s, entry);
  VEC_PUSH(&s->ctx->scratch, &s->gates, gate_of(entry, demand->cause));
}

// Whether to declare a capability that another one implies. Drivers and tests look for these by name, and both of
// LLVM's producers declare them.
static bool is_expected(const Solver *s, uint32_t capability) {
  return capability == SpvCapabilityShader || capability == SpvCapabilityKernel || capability == SpvCapabilityInt64 ||
         capability == SpvCapabilityImageBasic || s->ctx->options.profile.declares_implied_capabilities;
}

static void choose_capabilities(Solver *s) {
  // Demands for one capability come first, since what they declare may already meet those that allow several.
  for (int has_choice = 0; has_choice <= 1; has_choice++) {
    for (uint32_t i = 0; i < s->demands.list.count && !s->solution.unmet; i++) {
      const Demand *demand = &s->demands.list.items[i];
      if (demand->capability_count && (demand->capability_count > 1) == has_choice) choose_capability(s, demand);
    }
  }
  Map listed = {0};
  for (uint32_t i = 0; i < s->solution.needs.count; i++) {
    const Need *need = &s->solution.needs.items[i];
    bool is_wanted = need->opcode == SpvOpCapability || is_expected(s, need->value);
    if (map_get(&s->implied, need->value) && !is_wanted) continue;
    if (map_add_key(&s->ctx->scratch, &listed, need->value))
      VEC_PUSH(&s->ctx->arena, &s->solution.capabilities, need->value);
  }
}

// Versions and extensions

static uint32_t choose_minor(const Solver *s) {
  uint32_t newest = spirv_minor(s->target->version);
  if (s->target->version_is_exact) return newest;
  uint32_t minor = 0;
  for (uint32_t i = 0; i < s->gates.count; i++) {
    const Demand *gate = &s->gates.items[i];
    if (gate->first_minor > minor && gate->first_minor <= newest &&
        usable_extension(s, gate, false) == SpvExtensionCount)
      minor = gate->first_minor;
  }
  return minor;
}

static void declare_extension(Solver *s, SpvExtension extension) {
  if (s->declared[extension]) return;
  s->declared[extension] = true;
  VEC_PUSH(&s->ctx->arena, &s->solution.extensions, str_of(spirv_extension_name(extension)));
}

static void pass_gate(Solver *s, const Demand *gate) {
  uint32_t minor = spirv_minor(s->solution.version);
  SpvExtension extension = usable_extension(s, gate, true);
  if (minor > gate->last_minor) {
    Buffer text = begin_refusal(s, &gate->cause);
    buffer_format(&text, "is gone since SPIR-V 1.%u, and the module is 1.%u", gate->last_minor + 1U, minor);
    s->solution.unmet = buffer_finish(&text).data;
  } else if (gate->first_minor <= minor) {
    if (gate->first_minor) add_need(s, gate->cause, NEED_VERSION, SPIRV_VERSION(1, gate->first_minor));
  } else if (extension != SpvExtensionCount) {
    add_need(s, gate->cause, NEED_EXTENSION, extension);
    declare_extension(s, extension);
  } else {
    Buffer text = begin_refusal(s, &gate->cause);
    describe_gate(s, &text, gate);
    s->solution.unmet = buffer_finish(&text).data;
  }
}

static void declare_stated_extensions(Solver *s) {
  StrMap unknown = {0};
  for (uint32_t i = 0; i < s->demands.stated_extensions.count; i++) {
    Str name = s->demands.stated_extensions.items[i];
    SpvExtension extension = SpvExtensionCount;
    if (spirv_extension_named(name, &extension))
      declare_extension(s, extension);
    else if (strmap_add_key(&s->ctx->scratch, &unknown, name))
      VEC_PUSH(&s->ctx->arena, &s->solution.extensions, name);
  }
}

Solution solve_requirements(Context *ctx, const Target *target, const Section *sections, uint32_t section_count,
                            uint32_t id_bound) {
  Solver s = {.ctx = ctx, .target = target};
  s.demands = collect_demands(ctx, target, sections, section_count, id_bound);
  declare_stated_extensions(&s);
  choose_capabilities(&s);
  for (uint32_t i = 0; i < s.demands.list.count; i++) VEC_PUSH(&ctx->scratch, &s.gates, s.demands.list.items[i]);
  s.solution.version = SPIRV_VERSION(1, choose_minor(&s));
  for (uint32_t i = 0; i < s.gates.count && !s.solution.unmet; i++) pass_gate(&s, &s.gates.items[i]);
  return s.solution;
}
