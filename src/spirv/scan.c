// Collects the capabilities, extensions and versions that a module's instructions demand. This visits every
// instruction, so it remembers for each opcode how little the next one needs: most then cost one table lookup.
#include "spirv/scan.h"

#include "base/bits.h"

// What to do with an instruction, by its opcode.
typedef enum ScanAction {
  ACTION_FIRST, // the opcode is new: examine it, and demand what the opcode itself needs
  ACTION_EXAMINE,
  ACTION_SKIP,
  ACTION_DEFINE, // only note where its result is defined
  ACTION_LOAD,   // as the two above, unless it has unusual memory operands
  ACTION_STORE,
  ACTION_EXTENDED, // as ACTION_DEFINE, for OpenCL's maths
  ACTION_SELECT,   // likewise, for a choice between numbers
} ScanAction;

enum {
  COMMON_OPCODES = 512,
  PLAIN_ACCESS = SpvMemoryAccessVolatileMask | SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask,
};

const uint32_t *scan_definition(const Scan *s, uint32_t id) {
  static const uint32_t nothing = 0;
  if (id >= s->id_bound || !s->definitions[id]) return &nothing;
  size_t word = s->definitions[id] - 1;
  const Section *section = s->sections;
  for (; word >= section->count; section++) word -= section->count;
  return &section->words[word];
}

static void add_demand(Scan *s, Demand demand, const char *detail, uint32_t storage) {
  demand.cause = (Need){.storage = storage, .word = s->word, .opcode = spirv_opcode(s->inst), .detail = detail};
  VEC_PUSH(&s->ctx->scratch, &s->demands.list, demand);
}

void demand_any(Scan *s, Demand demand, const char *detail, uint32_t storage) {
  uint64_t key = hash_mix((uint64_t)storage << 32, (uint64_t)demand.first_minor << 1 | demand.is_optional);
  for (uint32_t i = 0; i < demand.capability_count; i++) key = hash_mix(key, demand.capabilities[i]);
  for (uint32_t i = 0; i < demand.extension_count; i++) key = hash_mix(key, ~(uint64_t)demand.extensions[i]);
  if (!map_add_key(&s->ctx->scratch, &s->seen, key)) return;
  Arena *arena = &s->ctx->scratch;
  if (demand.capability_count)
    demand.capabilities = arena_copy(arena, demand.capabilities, demand.capability_count * sizeof(uint16_t));
  if (demand.extension_count)
    demand.extensions = arena_copy(arena, demand.extensions, demand.extension_count * sizeof(uint16_t));
  demand.last_minor = NO_VERSION;
  add_demand(s, demand, detail, storage);
}

void demand_entry(Scan *s, const GrammarEntry *entry) {
  if (!entry || !(entry->flags & ENTRY_HAS_NEEDS) || !map_add_key(&s->ctx->scratch, &s->seen, (uintptr_t)entry)) return;
  Demand demand = {spirv_entry_capabilities(entry),
                   spirv_entry_extensions(entry),
                   entry->capability_count,
                   entry->extension_count,
                   entry->first_minor,
                   entry->last_minor};
  bool is_opcode = entry == spirv_op_entry(spirv_opcode(s->inst));
  const char *detail = is_opcode ? NULL : str_format(&s->ctx->arena, "with %s", spirv_entry_name(entry)).data;
  add_demand(s, demand, detail, NO_STORAGE_CLASS);
}

void demand_mask(Scan *s, SpvKind kind, uint32_t mask) {
  for (; mask; mask &= mask - 1) demand_entry(s, spirv_enumerant(kind, mask & (0 - mask)));
}

static void demand_operands(Scan *s) {
  OperandWalk walk = spirv_walk(s->inst);
  while (spirv_walk_next(&walk)) {
    uint32_t value = s->inst[walk.at];
    KindCategory category = spirv_kind_category(walk.kind);
    if (category == KIND_ENUM && walk.kind != SpvKindCapability) demand_entry(s, spirv_enumerant(walk.kind, value));
    if (category == KIND_MASK) demand_mask(s, walk.kind, value);
    if (walk.kind == SpvKindLiteralSpecConstantOpInteger) demand_entry(s, spirv_op_entry(value));
  }
}

static void define(Scan *s, uint32_t id, size_t word) {
  if (id < s->id_bound) s->definitions[id] = (uint32_t)word + 1;
}

static bool is_new_form(Scan *s, uint32_t first_word, uint32_t second_word) {
  uint64_t form = hash_mix((uint64_t)spirv_opcode(s->inst) << 32, first_word);
  return map_add_key(&s->ctx->scratch, &s->seen, hash_mix(form, second_word));
}

// False if an earlier instruction had the same enumerants. These kinds come in thousands, nearly all alike.
static bool has_new_operands(Scan *s) {
  const uint32_t *inst = s->inst;
  switch (spirv_opcode(inst)) {
  case SpvOpVariable: return spirv_word(inst, 3) != SpvStorageClassFunction;
  case SpvOpDecorate: return spirv_word_count(inst) > 4 || is_new_form(s, spirv_word(inst, 2), spirv_word(inst, 3));
  case SpvOpFunction: return is_new_form(s, spirv_word(inst, 3), 0);
  case SpvOpImageWrite: return is_new_form(s, spirv_word(inst, 4), 0);
  case SpvOpImageRead:
  case SpvOpImageFetch:
  case SpvOpImageSampleExplicitLod: return is_new_form(s, spirv_word(inst, 5), 0);
  default: return true;
  }
}

// Collects the current instruction's demands, and returns what to do with later instructions of its opcode.
static ScanAction examine(Scan *s, bool is_first_of_opcode) {
  SpvOp opcode = spirv_opcode(s->inst);
  const GrammarEntry *entry = spirv_op_entry(opcode);
  if (!entry) return ACTION_SKIP; // from inline SPIR-V, whose source states its needs
  if (entry->flags & ENTRY_HAS_RESULT) define(s, spirv_word(s->inst, entry->flags & ENTRY_HAS_TYPE ? 2 : 1), s->word);
  bool has_rules = apply_rules(s);
  if (s->undecided) apply_narrow_type_rules(s);
  if (is_first_of_opcode) demand_entry(s, entry);
  if (entry->flags & ENTRY_HAS_NEEDY_OPERANDS && has_new_operands(s)) demand_operands(s);

  if ((opcode == SpvOpTypeInt || opcode == SpvOpTypeFloat) && spirv_word(s->inst, 1) < s->id_bound)
    s->traits[s->inst[1]] |= ID_NUMBER;
  if (opcode == SpvOpLoad) return ACTION_LOAD;
  if (opcode == SpvOpStore) return ACTION_STORE;
  if (opcode == SpvOpExtInst) return ACTION_EXTENDED;
  if (opcode == SpvOpSelect) return ACTION_SELECT;
  if (has_rules || entry->flags & ENTRY_HAS_NEEDY_OPERANDS) return ACTION_EXAMINE;
  return entry->flags & ENTRY_HAS_TYPE ? ACTION_DEFINE : entry->flags & ENTRY_HAS_RESULT ? ACTION_EXAMINE : ACTION_SKIP;
}

static inline ScanAction action_for(const uint8_t *actions, const uint32_t *inst) {
  uint32_t opcode = spirv_opcode(inst);
  return opcode < COMMON_OPCODES ? (ScanAction)actions[opcode] : ACTION_FIRST;
}

static inline bool is_usual_form(const Scan *s, ScanAction action, const uint32_t *inst) {
  switch (action) {
  case ACTION_STORE: return spirv_word(inst, 3) <= PLAIN_ACCESS;
  case ACTION_LOAD: return spirv_word(inst, 4) <= PLAIN_ACCESS;
  case ACTION_EXTENDED:
    return spirv_word(inst, 3) == s->set_ids[SpvSetOpenCL] && spirv_word(inst, 4) != OpenCLstd_Printf;
  case ACTION_SELECT: return scan_traits(s, spirv_word(inst, 1)) & ID_NUMBER;
  default: return false;
  }
}

// Passes the instructions from `at` on that demand nothing new, and returns the place of the next that may. The
// section starts at the module's word `base`.
static size_t pass_routine(const Scan *s, const uint8_t *actions, Section section, size_t at, size_t base) {
  uint32_t undecided = s->undecided, id_bound = s->id_bound, *definitions = s->definitions;
  if (undecided && (undecided & ID_BFLOAT || target_is_vulkan(s->target))) return at;
  for (uint32_t size; at < section.count; at += size) {
    const uint32_t *inst = &section.words[at];
    size = spirv_word_count(inst);
    ScanAction action = action_for(actions, inst);
    if (action == ACTION_SKIP) continue;
    if (action != ACTION_DEFINE && !is_usual_form(s, action, inst)) break;
    if (action == ACTION_STORE) continue;
    if (size < 3 || inst[2] >= id_bound || (undecided && scan_traits(s, inst[1]) & undecided)) break;
    definitions[inst[2]] = (uint32_t)(base + at) + 1;
  }
  return at;
}

Demands collect_demands(Context *ctx, const Target *target, const Section *sections, uint32_t section_count,
                        uint32_t id_bound) {
  Scan s = {.ctx = ctx, .target = target, .sections = sections, .id_bound = id_bound};
  s.definitions = ARENA_ARRAY(&ctx->scratch, uint32_t, id_bound);
  s.traits = ARENA_ARRAY(&ctx->scratch, uint8_t, id_bound);
  uint8_t actions[COMMON_OPCODES] = {[SpvOpLabel] = ACTION_SKIP};
  size_t word = 0;
  for (const Section *section = sections; section < sections + section_count; section++) {
    for (size_t at = 0; (at = pass_routine(&s, actions, *section, at, word)) < section->count;) {
      s.inst = &section->words[at];
      s.word = word + at;
      ScanAction action = examine(&s, action_for(actions, s.inst) == ACTION_FIRST);
      uint32_t opcode = spirv_opcode(s.inst);
      if (opcode < COMMON_OPCODES && opcode != SpvOpLabel) actions[opcode] = (uint8_t)action;
      at += spirv_word_count(s.inst);
    }
    word += section->count;
  }
  apply_module_rules(&s);
  return s.demands;
}
