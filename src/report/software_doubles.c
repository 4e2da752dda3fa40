#include "report/software_doubles.h"

// The calls within the library nest only a few deep. The limit is for a module that merely has such names.
enum { MOST_ROUNDS = 16 };

static bool is_in_library(const IdFacts *function) { return str_starts_with(function->name, "__llspv_"); }

static bool is_soft_routine(const IdFacts *function) {
  return str_starts_with(function->name, "__llspv_soft_") && str_ends_with(function->name, "_f64");
}

static bool has_double_type(const SpirvIndex *index) {
  FOR_SPIRV(inst, index, index->body) {
    if (spirv_opcode(inst) == SpvOpFunction) break;
    if (spirv_opcode(inst) == SpvOpTypeFloat && spirv_word(inst, 2) == 64) return true;
  }
  return false;
}

static bool names_any(const IdFacts *function, const Map *ids) {
  for (uint32_t i = 0; i < function->references.count; i++)
    if (map_get(ids, function->references.items[i])) return true;
  return false;
}

// The ids of the routines, and of the library's other functions that reach them.
static Map find_slow_functions(const SpirvIndex *index) {
  Map slow = {0};
  bool has_grown = true;
  for (uint32_t round = 0; has_grown && round < MOST_ROUNDS; round++) {
    has_grown = false;
    for (uint32_t i = 0; i < index->functions.count; i++) {
      const IdFacts *function = index->functions.items[i];
      if (is_soft_routine(function) || (is_in_library(function) && names_any(function, &slow)))
        has_grown |= map_add_key(&index->ctx->arena, &slow, function->id);
    }
  }
  return slow;
}

static Str routine_name(const IdFacts *function) {
  Str name = function->name;
  str_eat(&name, "__llspv_");
  if (!str_eat(&name, "soft_")) str_eat(&name, "support_");
  str_eat_suffix(&name, "_f64");
  return name;
}

SoftwareUses find_software_doubles(const SpirvIndex *index) {
  Arena *arena = &index->ctx->arena;
  SoftwareUses uses = {0};
  // Where doubles are real, one routine still serves to round them to emulated halves.
  if (has_double_type(index)) return uses;
  Map slow = find_slow_functions(index), named = {0};
  const IdFacts *function = index->undefined;
  FOR_SPIRV(inst, index, index->code) {
    if (spirv_opcode(inst) == SpvOpFunction) function = id_facts(index, spirv_result(inst));
    if (spirv_opcode(inst) != SpvOpFunctionCall || is_in_library(function) || !map_get(&slow, spirv_word(inst, 3)))
      continue;
    if (!uses.count || uses.items[uses.count - 1].function != function)
      VEC_PUSH(arena, &uses, (SoftwareUse){function, inst});
    SoftwareUse *use = &uses.items[uses.count - 1];
    use->calls++;
    if (map_add_key(arena, &named, (uint64_t)function->id << 32 | spirv_word(inst, 3)))
      VEC_PUSH(arena, &use->routines, routine_name(id_facts(index, spirv_word(inst, 3))));
  }
  return uses;
}
