// The steps of a link: read, choose the roots, follow them, and then make a module of what was kept.
#include "ir/verify.h"
#include "link/linker.h"
#include "pass/peephole.h"
#include "llvm/reading.h"

#include <stdlib.h>

// Roots.

static bool is_root(const Copy *copy) {
  if (!copy->is_defined || copy->linkage == LINKAGE_AVAILABLE_EXTERNALLY) return false;
  return is_entry_point(copy->value) || (!linkage_is_local(copy->linkage) && !linkage_is_discardable(copy->linkage));
}

static void reach_exports(Linker *l) {
  for (Unit *unit = l->units; unit < l->units + l->input_count; unit++)
    for (uint32_t i = 0; i < unit->list->symbols.count; i++) {
      Copy *copy = copy_in(unit, i);
      if (is_root(copy) && choose_copy(l, copy) == copy) reach_copy(l, copy);
    }
}

// An internal entry point counts too.
static Copy *find_entry(Linker *l, Str name) {
  Copy *found = find_definition(l, name);
  if (found && is_entry_point(found->value)) return found;
  Spelling spelling = {.typed = name};
  for (uint32_t i = 0; i < l->copies.count; i++) {
    Copy *copy = l->copies.items[i];
    if (!copy->is_defined || !is_entry_point(copy->value)) continue;
    if (is_local_copy(copy) && str_equal(copy->listed->name, name)) return copy;
    spelling_offer(&spelling, copy->listed->name);
  }
  if (found) fail_on(l->m, found->value, "--entry names '%.*s', which is no kernel or shader", STR_ARG(name));
  if (!spelling.best.size) fail_option(l->m->ctx, "no input defines the entry point '%.*s'", STR_ARG(name));
  fail_option(l->m->ctx, "no input defines the entry point '%.*s'; did you mean '%.*s'?", STR_ARG(name),
              STR_ARG(spelling.best));
}

static void reach_named_entries(Linker *l) {
  for (Str names = l->m->options->entries; names.size;) {
    Copy *entry = find_entry(l, str_split(&names, ','));
    entry->is_named_entry = true;
    reach_copy(l, entry);
  }
}

// A shader's unused inputs and members of buffers are still part of its interface.
static void reach_interface_variables(Linker *l) {
  for (uint32_t i = 0; i < l->copies.count; i++) {
    Copy *copy = l->copies.items[i];
    if (!copy->unit->input.is_library && !copy->is_defined && copy->value->op == OP_GLOBAL &&
        is_interface_variable(copy->value))
      reach_copy(l, copy);
  }
}

static void reach_roots(Linker *l) {
  if (l->selects_entries) {
    reach_named_entries(l);
  } else {
    reach_exports(l);
    reach_interface_variables(l);
  }
  for (Unit *unit = l->units; unit < l->units + l->input_count; unit++) add_appending_arrays(l, unit);
}

// The module.

static void make_internal(Symbol *symbol) {
  if (!linkage_is_local(symbol->linkage)) symbol->linkage = LINKAGE_INTERNAL;
  symbol->visibility = VISIBILITY_DEFAULT;
  symbol->comdat = NULL;
}

// A member of a comdat that lost is only a declaration, if the winner lacks it.
static void make_declaration(Module *m, Copy *copy) {
  Value *v = copy->value;
  as_symbol(v)->linkage = copy->linkage == LINKAGE_EXTERN_WEAK ? LINKAGE_EXTERN_WEAK : LINKAGE_EXTERNAL;
  if (!copy->listed->is_defined) return;
  value_extra(m, v)->location = NULL;
  if (v->op == OP_FUNCTION)
    as_function(v)->first = as_function(v)->last = NULL;
  else
    global_set_initializer(m, as_global(v), NULL);
}

// What a library gave is no export. With named entry points nor is any other function, but a host may want a variable.
static void settle_linkage(Linker *l, Copy *copy) {
  Symbol *symbol = as_symbol(copy->value);
  Group *group = l->selects_entries || !copy->is_defined ? NULL : group_of(l, copy);
  if (group && !group->lasting) group->lasting = arena_copy(l->m->arena, &group->comdat, sizeof group->comdat);
  symbol->comdat = group ? group->lasting : NULL;
  bool is_function = type_of_symbol(copy->value)->kind == TYPE_FUNCTION;
  bool is_hidden =
      copy->unit->input.is_library || (l->selects_entries && is_function) || linkage_is_local(copy->linkage);
  if (!copy->is_defined)
    make_declaration(l->m, copy);
  else if (is_hidden && !copy->is_named_entry && copy->linkage != LINKAGE_APPENDING &&
           !linkage_is_local(symbol->linkage))
    make_internal(symbol);
}

// Only metadata can still name a copy that nothing reached.
static void retire(Linker *l, const Copy *copy) {
  const Name *name = is_local_copy(copy) ? NULL : strmap_get(&l->names, copy->listed->name);
  const Copy *chosen = copy->chosen ? copy->chosen : name ? name->definition : NULL;
  if (chosen && chosen->is_kept)
    value_replace(copy->value, const_cast(l->m, OP_ADDRSPACECAST, chosen->value, copy->value->type));
  else
    value_remove(copy->value);
}

static int compare_places(const void *left, const void *right) {
  const Copy *a = *(Copy *const *)left, *b = *(Copy *const *)right;
  if (a->unit != b->unit) return a->unit < b->unit ? -1 : 1;
  if (a->symbol != b->symbol) return a->symbol < b->symbol ? -1 : 1;
  return a->serial < b->serial ? -1 : a->serial > b->serial;
}

// Who keeps a name that several have: 0 comes first.
static uint32_t claim_to_name(const Copy *copy) {
  if (copy->rival) return 2;
  return !is_local_copy(copy) ? 0 : is_entry_point(copy->value) ? 1 : 2;
}

// The symbols stand in the order of the inputs.
static void list_symbols(Linker *l) {
  Module *m = l->m;
  ValueVec symbols = {0};
  if (l->kept.count) qsort(l->kept.items, l->kept.count, sizeof *l->kept.items, compare_places);
  for (uint32_t i = 0; i < l->kept.count; i++) VEC_PUSH(l->arena, &symbols, l->kept.items[i]->value);
  FOR_FUNCTIONS (fn, m)
    if (!copy_of_value(l, &fn->value)) VEC_PUSH(l->arena, &symbols, &fn->value);

  m->globals.count = m->functions.count = 0;
  m->symbols = (StrMap){0};
  for (uint32_t i = 0; i < symbols.count; i++) {
    if (symbols.items[i]->op == OP_FUNCTION)
      VEC_PUSH(m->arena, &m->functions, as_function(symbols.items[i]));
    else
      VEC_PUSH(m->arena, &m->globals, as_global(symbols.items[i]));
  }
  for (uint32_t claim = 0; claim <= 2; claim++)
    for (uint32_t i = 0; i < l->kept.count; i++)
      if (claim_to_name(l->kept.items[i]) == claim)
        symbol_set_name(m, symbols.items[i], l->kept.items[i]->listed->name);
}

// A builtin or an intrinsic is still known with a suffix on its name, but an import is not.
static void check_rival(Linker *l, const Copy *copy) {
  if (!copy->rival || copy->value->op != OP_FUNCTION) return;
  const Function *fn = as_function(copy->value);
  if (!fn->intrinsic && !l->help.is_builtin(l->m, fn)) fail_other_type(l, copy, copy->rival);
}

static void assemble(Linker *l) {
  for (Unit *unit = l->units; unit < l->units + l->unit_count; unit++)
    if (unit->is_used) close_unit(unit);
  for (uint32_t i = 0; i < l->copies.count; i++)
    if (!l->copies.items[i]->is_kept) retire(l, l->copies.items[i]);
  list_symbols(l);
  for (uint32_t i = 0; i < l->kept.count; i++) {
    Copy *copy = l->kept.items[i];
    settle_linkage(l, copy);
    check_rival(l, copy);
    if (copy->is_defined && copy->linkage == LINKAGE_APPENDING && !is_local_copy(copy)) finish_appending_array(l, copy);
  }
  remove_debug_intrinsics(l->m);
  merge_module_flags(l);
  merge_named_metadata(l);
}

// A function may load a constant that its own input only declared.
static void note_leftovers(Module *m) {
  bool has_constant = false;
  FOR_GLOBALS (g, m) has_constant |= has_final_value(&g->value) && !type_is_aggregate(g->value_type);
  FOR_DEFINITIONS (fn, m) fn->has_leftovers = has_constant && (fn->ops & OP_BIT(OP_LOAD));
}

void link_inputs(Module *m, const LinkInput *inputs, uint32_t count, LinkHelp help) {
  ArenaMark mark = arena_mark(m->scratch);
  Linker l = {m,
              m->scratch,
              help,
              ARENA_ARRAY(m->scratch, Unit, count),
              count,
              .selects_entries = m->options->entries.size != 0,
              .merger = {m, m->arena}};
  for (uint32_t i = 0; i < count; i++) {
    l.units[i] = (Unit){inputs[i], &l, .is_used = !inputs[i].is_library};
    l.input_count += !inputs[i].is_library;
    start_unit(&l, &l.units[i]);
  }
  choose_lead(&l);
  for (uint32_t i = 0; i < l.input_count; i++) check_triple(&l, &l.units[i]);
  resolve_inputs(&l);
  reach_roots(&l);
  follow_reached(&l);
  assemble(&l);
  for (uint32_t i = 0; i < count; i++) check_layout(&l, &l.units[i]);
  m->ctx->input_start = 0;
  arena_release(m->scratch, mark);
  verify_input(m);
  note_leftovers(m);
}

void hide_all_but_entry_points(Module *m) {
  bool has_entry_point = false;
  FOR_DEFINITIONS (fn, m) has_entry_point |= is_entry_point(&fn->value);
  if (!has_entry_point) return;
  FOR_DEFINITIONS (fn, m)
    if (!is_entry_point(&fn->value)) make_internal(&fn->symbol);
  FOR_GLOBALS (g, m)
    if (g->value.op == OP_GLOBAL_ALIAS) make_internal(&g->symbol);
}
