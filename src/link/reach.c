// The worklist: each symbol that is reached is resolved, read, and searched for more.
#include "link/linker.h"
#include "pass/move_body.h"

// Another entry point may call one that is not wanted, which is then an ordinary function.
static void demote(Module *m, Copy *copy) {
  Function *fn = as_function(copy->value);
  if (fn->convention == CONVENTION_SPIR_KERNEL) fn->convention = CONVENTION_SPIR_FUNC;
  const AttrSet *old = &fn->attrs->function;
  AttrList *attrs = attrs_copy(m, fn->attrs, fn->attrs->parameter_count);
  attrs->function.strings = NULL;
  attrs->function.string_count = 0;
  for (uint32_t i = 0; i < old->string_count; i++)
    if (!str_is(old->strings[i].key, "hlsl.shader"))
      attr_add_string(m, &attrs->function, old->strings[i].key, old->strings[i].value);
  fn->attrs = attrs;
  copy->is_demoted = true;
}

static void keep(Linker *l, Copy *copy) {
  if (copy->is_kept) return;
  copy->is_kept = true;
  copy->chosen = copy;
  VEC_PUSH(l->arena, &l->kept, copy);
  bool is_wanted = l->selects_entries ? copy->is_named_entry : !copy->unit->input.is_library;
  if (copy->is_defined && !is_wanted && is_entry_point(copy->value)) demote(l->m, copy);
}

Copy *reach_copy(Linker *l, Copy *copy) {
  if (copy->chosen) return copy->chosen;
  Copy *chosen = choose_copy(l, copy);
  if (chosen != copy && copy->linkage != LINKAGE_APPENDING) join_copies(l, copy, chosen);
  keep(l, chosen);
  return copy->chosen = chosen;
}

static void reach_value(Linker *l, Value *v) {
  if (is_symbol(v)) {
    Copy *copy = copy_of_value(l, v);
    if (copy) reach_copy(l, copy);
  } else if (v->flags & FLAG_COMPUTED && map_add_key(l->arena, &l->walked_constants, v->id)) {
    VEC_PUSH(l->arena, &l->constants, v);
  }
}

static void reach_operands(Linker *l, const Value *user) {
  for (uint32_t i = 0; i < user->count; i++) reach_value(l, operand(user, i));
}

void keep_item(Linker *l, ListItem *item) {
  item->is_kept = true;
  reach_value(l, item->value);
}

// To LLVM, a call with another convention than its callee's is undefined.
static void adopt_convention(const Linker *l, Value *call) {
  const Copy *callee = called_function(call) ? copy_of_value(l, call_callee(call)) : NULL;
  if (callee && callee->chosen->value->op == OP_FUNCTION && (callee->chosen != callee || callee->is_demoted))
    call->convention = as_function(callee->chosen->value)->convention;
}

// An instruction of bitcode gets its input's position, so that it keeps it when it is inlined.
static void follow_body(Linker *l, Unit *unit, Function *fn) {
  FOR_BODY (inst, fn) {
    if (unit->reader) value_set_position(inst, unit->input.start);
    reach_operands(l, inst);
    if (inst->op == OP_CALL) adopt_convention(l, inst);
    if (inst->op == OP_GEP || inst->op == OP_ALLOCA) note_layout_use(unit, inst->source_type);
  }
}

// Aliases.

static Value *duplicate_global(Module *m, const Global *g) {
  Global *twin = global_new(m, STR(""), g->value_type, g->value.type->address_space);
  Value own = twin->value;
  *twin = *g;
  twin->value = own;
  twin->value.op = g->value.op;
  twin->value.align_code = g->value.align_code;
  global_set_initializer(m, twin, global_initializer(g));
  return &twin->value;
}

static Copy *twin_of(Linker *l, Copy *loser) {
  if (loser->twin) return loser->twin;
  read_definition(loser);
  Value *v = loser->value;
  v = v->op == OP_FUNCTION ? &move_body_out(l->m, as_function(v))->value : duplicate_global(l->m, as_global(v));
  Copy *twin = loser->twin = copy_new(loser->unit, loser->symbol, v);
  twin->linkage = LINKAGE_INTERNAL;
  twin->is_read = true;
  return twin;
}

// An alias stands for its own unit's definition, even if another has taken that one's name. The readers limit how deep
// this goes.
static Value *own_aliasee(Linker *l, Value *aliasee) {
  if (is_symbol(aliasee)) {
    Copy *copy = copy_of_value(l, aliasee);
    bool has_lost = copy && copy->listed->is_defined && choose_copy(l, copy) != copy;
    return has_lost ? twin_of(l, copy)->value : aliasee;
  }
  if (!is_constant_expression(aliasee) || !aliasee->count) return aliasee;
  Value shape = *aliasee;
  shape.slots = arena_copy(l->arena, operands(aliasee), shape.count * sizeof *shape.slots);
  shape.slots[0] = own_aliasee(l, shape.slots[0]);
  return const_intern(l->m, &shape);
}

static void follow_definition(Linker *l, Copy *copy) {
  read_definition(copy);
  if (copy->value->op == OP_FUNCTION) {
    follow_body(l, copy->unit, as_function(copy->value));
    return;
  }
  Global *g = as_global(copy->value);
  if (g->value.op == OP_GLOBAL_ALIAS) global_set_initializer(l->m, g, own_aliasee(l, global_initializer(g)));
  reach_operands(l, &g->value);
}

static void follow(Linker *l, Copy *copy) {
  Unit *unit = copy->unit;
  if (!unit->is_used && copy->is_defined) {
    unit->is_used = true;
    check_triple(l, unit);
    add_appending_arrays(l, unit);
  }
  if (copy->value->op == OP_GLOBAL) note_layout_use(unit, as_global(copy->value)->value_type);
  if (copy->is_defined && copy->linkage != LINKAGE_APPENDING) follow_definition(l, copy);
  while (copy->dependents.count) keep_item(l, VEC_POP(&copy->dependents));
  // A later link may take this group for the whole.
  Group *group = l->selects_entries ? NULL : group_of(l, copy);
  while (group && group->members.count) reach_copy(l, VEC_POP(&group->members));
}

void follow_reached(Linker *l) {
  while (l->constants.count || l->followed_count < l->kept.count) {
    if (l->constants.count)
      reach_operands(l, VEC_POP(&l->constants));
    else
      follow(l, l->kept.items[l->followed_count++]);
  }
}
