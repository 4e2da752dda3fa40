// Asks the requirements solver why the module declares what it does, by solving it again without its declarations.
#include "report/findings.h"

const char *finding_kind_name(FindingKind kind) {
  static const char names[][12] = {"version", "capability", "extension", "feature", "property", "limit", "format"};
  return names[kind];
}

// A module may declare any number of unknown extensions, so the list is searched only if the name is already in it.
void add_finding(Report *report, Finding finding) {
  Arena *arena = &report->ctx->arena;
  bool is_known = !strmap_add_key(arena, &report->names, finding.name);
  if (is_known && !finding.cause) return;
  for (uint32_t i = 0; is_known && i < report->findings.count; i++) {
    Finding *other = &report->findings.items[i];
    if (!str_equal(other->name, finding.name) || other->kind != finding.kind) continue;
    if (other->storage != finding.storage || other->width != finding.width) continue;
    if (finding.kind == FINDING_PROPERTY && !str_is(str_of(other->value), finding.value)) continue;
    if (is_lower_limit(finding.name) ? finding.number < other->number : finding.number > other->number)
      *other = finding;
    return;
  }
  VEC_PUSH(arena, &report->findings, finding);
}

static void declare_capability(Report *report, Map *declared, uint32_t capability) {
  if (!map_add_key(&report->ctx->arena, declared, capability)) return;
  const GrammarEntry *entry = spirv_enumerant(SpvKindCapability, capability);
  for (uint32_t i = 0; entry && i < entry->capability_count; i++)
    declare_capability(report, declared, spirv_entry_capabilities(entry)[i]);
}

// A target that prefers what the module declares, and tolerates anything else.
static Target *target_of_declarations(Report *report, Map *declared) {
  const SpirvIndex *index = &report->index;
  Target *target = arena_copy(&report->ctx->arena, report->target, sizeof(Target));
  target->version = index->words.items[1];
  target->version_is_exact = true;
  target->avoided_capabilities = (WordVec){0};
  target->device = NULL;
  for (uint32_t i = 0; i < SpvExtensionCount; i++) {
    target->enabled[i] = false;
    target->tolerated[i] = true;
  }
  FOR_SPIRV(inst, index, SPIRV_HEADER_WORDS) {
    SpvExtension extension = SpvExtensionCount;
    if (inst >= index->words.items + index->body) break;
    if (spirv_opcode(inst) == SpvOpCapability)
      declare_capability(report, declared, spirv_word(inst, 1));
    else if (spirv_extension_named(inst_string(index, inst, 1), &extension))
      target->enabled[extension] = true;
  }
  return target;
}

static Solution solve(Report *report, Target *target, const Map *declared) {
  const SpirvIndex *index = &report->index;
  uint32_t count = 0, bound = index->words.items[3];
  const GrammarEntry *capabilities = spirv_enumerants(SpvKindCapability, &count);
  for (uint32_t i = 0; i < count; i++)
    if (!map_get(declared, capabilities[i].value))
      VEC_PUSH(&report->ctx->arena, &target->avoided_capabilities, capabilities[i].value);
  Section body = {index->words.items + index->body, index->words.count - index->body};
  Solution solution = solve_requirements(report->ctx, target, &body, 1, bound);
  if (!solution.unmet) return solution;
  // The module needs a capability that it does not declare. Allow them all, to find out which.
  target->avoided_capabilities.count = 0;
  solution = solve_requirements(report->ctx, target, &body, 1, bound);
  if (solution.unmet) warn(report->ctx, "the report is incomplete: %s", solution.unmet);
  return solution;
}

static Str capability_name(Report *report, uint32_t capability) {
  const GrammarEntry *entry = spirv_enumerant(SpvKindCapability, capability);
  return entry ? str_of(spirv_entry_name(entry)) : str_format(&report->ctx->arena, "%u", capability);
}

static Finding finding_of(Report *report, FindingKind kind, Str name, const Need *need) {
  const SpirvIndex *index = &report->index;
  Finding finding = {.kind = kind, .name = name, .storage = need->storage, .detail = need->detail};
  // A need of the module as a whole has no position, so its cause is the first instruction with the solver's opcode.
  FOR_SPIRV(inst, index, index->body + need->word) {
    if (spirv_opcode(inst) != need->opcode) continue;
    finding.cause = inst;
    break;
  }
  return finding;
}

static void add_version(Report *report, const Solution *solution) {
  const Need *newest = NULL;
  for (uint32_t i = 0; i < solution->needs.count; i++) {
    const Need *need = &solution->needs.items[i];
    if (need->kind == NEED_VERSION && (!newest || need->value > newest->value)) newest = need;
  }
  if (!newest) return;
  Str name = str_format(&report->ctx->arena, "SPIR-V 1.%u", spirv_minor(newest->value));
  add_finding(report, finding_of(report, FINDING_VERSION, name, newest));
}

// A float control, or OpFmaKHR, is one capability, but Vulkan has a setting for each width of float. This adds a
// finding for each width in use. For any other capability it returns false.
static bool add_each_width(Report *report, Finding finding) {
  SpvOp opcode = finding.cause ? spirv_opcode(finding.cause) : SpvOpNop;
  uint32_t mode = opcode == SpvOpExecutionMode ? spirv_word(finding.cause, 2) : 0;
  bool is_fma = opcode == SpvOpFmaKHR && str_is(finding.name, "FMAKHR") && target_is_vulkan(report->target);
  if (!is_fma && (mode < SpvExecutionModeDenormPreserve || mode > SpvExecutionModeRoundingModeRTZ)) return false;
  FOR_SPIRV(inst, &report->index, report->index.body) {
    if (spirv_opcode(inst) != opcode || (!is_fma && spirv_word(inst, 2) != mode)) continue;
    finding.cause = inst;
    finding.width = is_fma ? 8 * id_at(&report->index, inst, 1)->layout.alignment[RULES_SCALAR] : spirv_word(inst, 3);
    if (finding.width == 16 || finding.width == 32 || finding.width == 64) add_finding(report, finding);
  }
  return true;
}

// OpenCL has a feature for float atomics on global memory and one for local memory. A generic pointer needs both.
static bool add_each_memory(Report *report, Finding finding) {
  if (finding.storage != SpvStorageClassGeneric || !str_starts_with(finding.name, "AtomicFloat")) return false;
  finding.storage = SpvStorageClassCrossWorkgroup;
  add_finding(report, finding);
  finding.storage = SpvStorageClassWorkgroup;
  add_finding(report, finding);
  return true;
}

static void add_needs(Report *report, const Solution *solution, const Target *target, const Map *declared) {
  for (uint32_t i = 0; i < solution->needs.count; i++) {
    const Need *need = &solution->needs.items[i];
    if (need->kind == NEED_CAPABILITY) {
      Finding finding = finding_of(report, FINDING_CAPABILITY, capability_name(report, need->value), need);
      finding.is_missing = !map_get(declared, need->value);
      if (!add_each_width(report, finding) && !add_each_memory(report, finding)) add_finding(report, finding);
    } else if (need->kind == NEED_EXTENSION) {
      Str name = str_of(spirv_extension_name((SpvExtension)need->value));
      Finding finding = finding_of(report, FINDING_EXTENSION, name, need);
      finding.is_missing = !target->enabled[need->value];
      add_finding(report, finding);
    }
  }
}

static void add_declarations(Report *report) {
  const SpirvIndex *index = &report->index;
  FOR_SPIRV(inst, index, SPIRV_HEADER_WORDS) {
    if (inst >= index->words.items + index->body) break;
    bool is_capability = spirv_opcode(inst) == SpvOpCapability;
    Str name = is_capability ? capability_name(report, spirv_word(inst, 1)) : inst_string(index, inst, 1);
    FindingKind kind = is_capability ? FINDING_CAPABILITY : FINDING_EXTENSION;
    add_finding(report, (Finding){.kind = kind, .name = name, .storage = NO_STORAGE_CLASS});
  }
}

Report report_gather(Context *ctx, const Target *target, WordVec module, Module *ir) {
  Report report = {.ctx = ctx, .target = target, .ir = ir, .index = spirv_index_build(ctx, module)};
  // For SPIR-V with no target named, assume the oldest Vulkan that takes its version, so that the advice suits any
  // device.
  bool is_named = ir || ctx->options.triple.size || (target->device && target->device->list.vulkan_minor != NO_VERSION);
  report.vulkan_minor = is_named ? target->vulkan_minor : first_vulkan_minor(spirv_minor(module.items[1]));
  Map declared = {0};
  Target *own_target = target_of_declarations(&report, &declared);
  Solution solution = solve(&report, own_target, &declared);
  add_version(&report, &solution);
  add_needs(&report, &solution, own_target, &declared);
  if (target_is_vulkan(target)) {
    find_vulkan_features(&report);
    find_vulkan_limits(&report);
  } else {
    find_opencl_features(&report);
  }
  add_declarations(&report);
  for (uint32_t i = 0; i < report.findings.count; i++) choose_host_setting(&report, &report.findings.items[i]);
  return report;
}

Report report_build(Context *ctx, const Target *target, WordVec module, Module *ir, const Emitted *emitted) {
  Report report = report_gather(ctx, target, module, ir);
  report.emitted = emitted;
  for (uint32_t i = 0; i < report.findings.count; i++)
    if (report.findings.items[i].cause) locate_finding(&report, &report.findings.items[i]);
  return report;
}
