// The order of emission, and the assembly of the sections under a header that the requirements solver decides.
#include "check/check.h"
#include "emit/emitter.h"

static void emit_symbols(Emitter *e) {
  Module *m = e->m;
  // Unused declarations are normally left out, since each would be an import that a linker must resolve.
  bool keeps_unused = m->options->profile.keeps_unused_imports;
  FOR_GLOBALS (g, m) {
    bool is_import = find_decoration(&g->value, SpvDecorationLinkageAttributes) && !g->value.count;
    e->cause = &g->value;
    if (!is_llvm_own(g) && (!is_import || keeps_unused)) constant_id(e, &g->value);
  }
  e->cause = NULL;
  emit_roots(e);
  enum { USUAL_WORDS_A_VALUE = 6 };
  uint64_t expected_words = 0;
  FOR_DEFINITIONS (fn, m) expected_words += USUAL_WORDS_A_VALUE * (uint64_t)fn->value_count;
  VEC_RESERVE(e->arena, &e->sections[SECTION_DEFINITIONS], expected_words);
  FOR_DEFINITIONS (fn, m) emit_function(e, fn);
  FOR_FUNCTIONS (fn, m) {
    bool is_used = constant_state(e, &fn->value)->id != 0;
    bool is_import = !fn->intrinsic && !linkage_is_local(fn->linkage);
    if (function_is_declaration(fn) && (is_used || (keeps_unused && is_import))) emit_function(e, fn);
  }
}

static void gather_origins(Emitter *e, Emitted *emitted) {
  size_t start = 0;
  emitted->origins.count = 0;
  for (uint32_t i = 0; i < SECTION_COUNT; i++) {
    for (uint32_t j = 0; j < e->origins[i].count; j++) {
      Origin origin = e->origins[i].items[j];
      VEC_PUSH(e->arena, &emitted->origins, (Origin){start + origin.word, origin.value});
    }
    start += e->sections[i].count;
  }
}

static Solution solve(Emitter *e) {
  Section sections[SECTION_COUNT];
  for (uint32_t i = 0; i < SECTION_COUNT; i++) sections[i] = (Section){e->sections[i].items, e->sections[i].count};
  return solve_requirements(e->m->ctx, e->m->target, sections, SECTION_COUNT, e->id_bound);
}

static void emit_header(Emitter *e, const Solution *solution) {
  enum { UNREGISTERED_GENERATOR = 0, AMD_FLAVOUR = 0xffff }; // by which AMD's run time knows its own modules
  uint32_t generator = e->m->target->is_for_amd_runtime ? AMD_FLAVOUR : UNREGISTERED_GENERATOR;
  const uint32_t header[SPIRV_HEADER_WORDS] = {SpvMagicNumber, solution->version, generator, e->id_bound, 0};
  e->sections[SECTION_DECLARED].count = e->origins[SECTION_DECLARED].count = 0;
  e->cause = NULL;
  for (size_t i = 0; i < COUNT_OF(header); i++) VEC_PUSH(e->arena, &e->sections[SECTION_DECLARED], header[i]);
  for (uint32_t i = 0; i < solution->capabilities.count; i++)
    emit_words(e, SECTION_DECLARED, SpvOpCapability, WORDS(solution->capabilities.items[i]));
  for (uint32_t i = 0; i < solution->extensions.count; i++)
    emit_with_string(e, SECTION_DECLARED, SpvOpExtension, 0, solution->extensions.items[i]);
}

// Joins the sections inside the buffer of the definitions. They are most of a module, so this saves a second large
// buffer.
static WordVec join_sections(Emitter *e) {
  WordVec *last = &e->sections[SECTION_DEFINITIONS];
  uint64_t before = 0;
  for (uint32_t i = 0; i < SECTION_DEFINITIONS; i++) before += e->sections[i].count;
  VEC_RESERVE(e->arena, last, before);
  memmove(last->items + before, last->items, last->count * sizeof *last->items);
  uint32_t *next = last->items;
  for (uint32_t i = 0; i < SECTION_DEFINITIONS; i++) {
    if (e->sections[i].count) memcpy(next, e->sections[i].items, e->sections[i].count * sizeof *next);
    next += e->sections[i].count;
  }
  last->count += (uint32_t)before;
  const WordVec *after = &e->sections[SECTION_AUXILIARY];
  for (uint32_t i = 0; i < after->count; i++) VEC_PUSH(e->arena, last, after->items[i]);
  return *last;
}

Emitted emit_module(Module *m, bool with_origins) {
  const Target *target = m->target;
  Emitter e = {.m = m, .arena = m->arena, .id_bound = 1, .with_origins = with_origins};
  e.has_untyped_pointers = pointers_are_untyped(target);
  e.known_constant_count = m->constant_count;
  e.operand_words[OPERAND_CONSTANT] = ARENA_ARRAY(m->arena, uint32_t, m->constant_count);
  emit_words(&e, SECTION_MEMORY_MODEL, SpvOpMemoryModel, WORDS(target->addressing_model, target->memory_model));
  emit_symbols(&e);
  emit_entry_points(&e, target->version);
  if (e.global_variable_count > LIMIT_GLOBAL_VARIABLES)
    fail(m->ctx, "the module has more than %d variables, which is SPIR-V's limit", LIMIT_GLOBAL_VARIABLES);
  if (e.id_bound > LIMIT_ID_BOUND)
    fail(m->ctx, "the module needs more than %d ids, which is SPIR-V's limit", LIMIT_ID_BOUND);

  Emitted emitted = {.solution = solve(&e)};
  check_solution(m, &emitted.solution);
  gather_origins(&e, &emitted);
  // Origins cost time and memory, so they are gathered only when there is something to report.
  if (emitted.solution.unmet && !with_origins) return emit_module(m, true);
  if (emitted.solution.unmet)
    fail_on(m, emitted_origin(&emitted, emitted.solution.unmet_word), "%s", emitted.solution.unmet);
  if (emitted.solution.version != target->version) emit_entry_points(&e, emitted.solution.version);
  emit_header(&e, &emitted.solution);
  gather_origins(&e, &emitted);
  emitted.words = join_sections(&e);
  return emitted;
}

const Value *emitted_origin(const Emitted *emitted, size_t word) {
  uint32_t low = 0, high = emitted->origins.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (emitted->origins.items[middle].word <= word)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? emitted->origins.items[low - 1].value : NULL;
}
