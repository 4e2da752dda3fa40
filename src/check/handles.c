// What the target asks of a handle's type, beyond the form that ir/handle.c has checked. images.c has the images.
#include "check/parts.h"

#include "base/bits.h"

static const char *matrix_type_fault(Module *m, const Type *matrix) {
  const uint32_t scope = matrix->numbers[0], rows = matrix->numbers[1], columns = matrix->numbers[2],
                 use = matrix->numbers[3];
  if (!rule_fits(m, NUMBER, matrix->members[0], &(Generics){0}) && matrix->members[0]->handle != HANDLE_ENCODED_FLOAT)
    return "numbers as its elements";
  if (m->options->profile.trusts_matrix_parameters) return NULL;
  if ((scope != SpvScopeSubgroup && scope != SpvScopeWorkgroup) || !rows || !columns ||
      !spirv_enumerant(SpvKindCooperativeMatrixUse, use))
    return "the scope of a group, rows, columns and a use";
  FOR_DEFINITIONS (fn, m)
    if (scope == SpvScopeWorkgroup && fn->entry_point &&
        !decoration_find(fn->entry_point->modes, SpvExecutionModeLocalSize, NO_MEMBER))
      return "a fixed workgroup size in each kernel";
  return NULL;
}

static bool is_literal(const Type *t, uint32_t least, uint32_t most) {
  return t->handle == HANDLE_INLINE_LITERAL && t->numbers[0] >= least && t->numbers[0] <= most;
}

// The operands of target("spirv.Type", ...) are its members.
static bool fits_grammar(Module *m, const GrammarEntry *entry, const Type *type) {
  uint32_t *words = ARENA_ARRAY(m->scratch, uint32_t, type->member_count + 1);
  for (uint32_t i = 0; i < type->member_count; i++)
    if (is_literal(type->members[i], 0, UINT32_MAX)) words[i] = type->members[i]->numbers[0];
  OperandWalk walk = spirv_walk_operands(entry, 1, words, type->member_count);
  while (spirv_walk_next(&walk))
    if ((spirv_kind_category(walk.kind) == KIND_ID) == is_literal(type->members[walk.at], 0, UINT32_MAX)) return false;
  return !walk.fault;
}

static bool is_inline_type(Module *m, const Type *type) {
  const GrammarEntry *entry = spirv_op_entry(type->numbers[0]);
  if (!entry || !str_starts_with(str_of(spirv_entry_name(entry)), "OpType") || !(entry->flags & ENTRY_HAS_RESULT) ||
      !fits_grammar(m, entry, type))
    return false;
  Type *const *part = type->members;
  const Generics none = {0};
  bool holds_values = true;
  for (uint32_t i = 0; i < (entry->value == SpvOpTypeStruct ? type->member_count : type->member_count > 0); i++)
    holds_values &= part[i]->kind != TYPE_VOID && part[i]->handle != HANDLE_INLINE_CONSTANT;
  switch (entry->value) {
  case SpvOpTypeVoid:
  case SpvOpTypeOpaque:
  case SpvOpTypeFunction: return false;
  case SpvOpTypeInt:
    return is_literal(part[0], 8, 64) && is_power_of_two(part[0]->numbers[0]) && is_literal(part[1], 0, is_shader(m));
  case SpvOpTypeFloat:
    return is_literal(part[0], 16, type->member_count > 1 ? 16 : 64) && is_power_of_two(part[0]->numbers[0]) &&
           (type->member_count == 1 || is_literal(part[1], 0, 0));
  case SpvOpTypeVector:
    return rule_fits(m, DATA, part[0], &none) && part[0]->kind != TYPE_VECTOR && is_literal(part[1], 2, 4);
  case SpvOpTypeMatrix: return rule_fits(m, FLOAT_VECTOR, part[0], &none) && is_literal(part[1], 2, 4);
  case SpvOpTypeArray: return holds_values && part[1]->handle == HANDLE_INLINE_CONSTANT && part[1]->numbers[0];
  case SpvOpTypeImage: return rule_fits(m, NUMBER, part[0], &none) || part[0]->kind == TYPE_VOID;
  case SpvOpTypeSampledImage:
    return type_is_image(part[0]) || (part[0]->handle == HANDLE_INLINE_TYPE && part[0]->numbers[0] == SpvOpTypeImage);
  default: return holds_values;
  }
}

const char *handle_type_fault(Module *m, const Type *type) {
  if (type_is_image(type) || type->handle == HANDLE_SAMPLED_IMAGE || type->handle == HANDLE_VME_IMAGE)
    return image_type_fault(m, type);
  if (type->handle == HANDLE_INLINE_TYPE)
    return is_inline_type(m, type) ? NULL : "a type's opcode, and operands that suit it";
  if (type->handle == HANDLE_PIPE && type->numbers[0] == SpvAccessQualifierReadWrite)
    return "to be for reading or for writing";
  // Intel's types take any numbers. The others with parameters are for instructions that have no row.
  bool has_parameters = type->handle == HANDLE_OTHER && type->member_count + type->number_count;
  if (has_parameters && !str_contains(type->name, "INTEL")) return "rules that llspv cannot check";
  return is_matrix(type) ? matrix_type_fault(m, type) : NULL;
}
