// Chooses the module's triple and data layout, and checks that each unit's code means the same under them.
#include "link/linker.h"
#include "spirv/target.h"

// The layout comes from the triple if the text is empty.
static void use_target_of(Module *m, const Unit *unit) {
  m->triple = unit->triple;
  module_set_data_layout(m, unit->data_layout);
}

static bool defines_entry_point(Unit *unit) {
  for (uint32_t i = 0; i < unit->list->symbols.count; i++)
    if (copy_in(unit, i)->is_defined && is_entry_point(copy_in(unit, i)->value)) return true;
  return false;
}

// An input with an entry point knows what the module is for, whereas a helper's triple may say "library".
void choose_lead(Linker *l) {
  for (Unit *unit = l->units; unit < l->units + l->input_count; unit++) {
    if (!unit->triple.size) continue;
    bool has_entry_point = defines_entry_point(unit);
    if (!l->lead || has_entry_point) l->lead = unit;
    if (has_entry_point) break;
  }
  if (!l->lead) l->lead = l->units;
  use_target_of(l->m, l->lead);
  l->m->source_name = l->lead->source_name;
}

static Str architecture(Str triple) { return str_split(&triple, '-'); }
static bool is_spirv_triple(Str triple) { return str_starts_with(triple, "spir"); }

// Versions, vendors and stages may differ. So may OpenCL and Vulkan, since either's builtins compile for both.
void check_triple(Linker *l, const Unit *unit) {
  Str own = unit->triple, lead = l->lead->triple;
  if (!own.size || !lead.size) return;
  uint32_t own_bits = triple_pointer_bits(own), lead_bits = triple_pointer_bits(lead);
  bool widths_differ = own_bits && lead_bits && own_bits != lead_bits;
  bool is_foreign =
      !(is_spirv_triple(own) && is_spirv_triple(lead)) && !str_equal(architecture(own), architecture(lead));
  if (!widths_differ && !is_foreign) return;
  Str problem = str_format(l->arena, "%s is for %.*s, but %s is for %.*s", name_of_unit(unit), STR_ARG(own),
                           name_of_unit(l->lead), STR_ARG(lead));
  // A library for another machine may well hold portable functions.
  if (widths_differ || !(unit->input.is_library || l->m->options->triple.size))
    fail_at(l->m->ctx, unit->input.start, "%s", problem.data);
  warn(l->m->ctx, "%s", problem.data);
}

static bool has_other_layout(const Unit *unit) {
  const Unit *lead = unit->linker->lead;
  if (unit->data_layout.size) return !str_equal(unit->data_layout, lead->data_layout);
  return unit->triple.size && (lead->data_layout.size || !str_equal(unit->triple, lead->triple));
}

void note_layout_use(Unit *unit, Type *type) {
  Arena *arena = unit->linker->arena;
  if (unit == unit->linker->lead || type->traits & TRAIT_UNSIZED || !map_add_key(arena, &unit->is_laid_out, type->id))
    return;
  VEC_PUSH(arena, &unit->laid_out, type);
  if (type->kind == TYPE_ARRAY) note_layout_use(unit, type->element);
  for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->member_count; i++)
    note_layout_use(unit, type->members[i]);
}

static uint32_t measure_count(const Type *type) { return 1 + (type->kind == TYPE_STRUCT ? type->member_count : 0); }

// The size of each type and the offsets of its members, in one row.
static uint64_t *measure(Linker *l, const TypeVec *types) {
  VEC(uint64_t) numbers = {0};
  for (uint32_t i = 0; i < types->count; i++) {
    Type *type = types->items[i];
    for (uint32_t j = 0; j < measure_count(type); j++) {
      uint64_t number = j ? type_part_offset(l->m, type, j - 1) : type_size(l->m, type);
      VEC_PUSH(l->arena, &numbers, number);
    }
  }
  return numbers.items;
}

// Front ends fold sizes and offsets into numbers, so code is right only under a layout that agrees on its types.
void check_layout(Linker *l, const Unit *unit) {
  Module *m = l->m;
  if (!unit->laid_out.count || !has_other_layout(unit)) return;
  m->ctx->input_start = unit->input.start;
  use_target_of(m, unit);
  const uint64_t *own = measure(l, &unit->laid_out);
  use_target_of(m, l->lead);
  const uint64_t *lead = measure(l, &unit->laid_out);
  for (uint32_t i = 0; i < unit->laid_out.count; i++)
    for (uint32_t j = 0; j < measure_count(unit->laid_out.items[i]); j++)
      if (*own++ != *lead++)
        fail(m->ctx, "the data layouts of %s and %s lay out %s differently; compile both for one target",
             name_of_unit(unit), name_of_unit(l->lead), type_text(m, unit->laid_out.items[i]));
}
