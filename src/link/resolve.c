// Chooses the one copy of each name that the module keeps, and checks that it fits the others.
#include "base/bits.h"
#include "link/linker.h"

// "'f' PROBLEM, in a.ll:3:13 and b.bc", at the later of the two.
static _Noreturn void fail_both(Linker *l, const Copy *a, const Copy *b, const char *problem) {
  fail_on(l->m, b->value, "'%.*s' %s, in %s and %s", STR_ARG(b->listed->name), problem, place_of(a), place_of(b));
}

static uint64_t variable_size(Linker *l, const Copy *copy) {
  Type *type = as_global(copy->value)->value_type;
  return type->traits & TRAIT_UNSIZED ? 0 : type_size(l->m, type);
}

// Comdats.

static _Noreturn void fail_comdat(Linker *l, const Copy *a, const Copy *b, const char *problem) {
  fail_on(l->m, b->value, "the comdat '%.*s' %s, in %s and %s", STR_ARG(b->listed->comdat->name), problem, place_of(a),
          place_of(b));
}

// The variable that has the comdat's name, in the member's unit, or NULL.
static Copy *key_variable(const Copy *member) {
  const SymbolList *list = member->unit->list;
  Str name = member->listed->comdat->name;
  uint32_t key = symbol_list_find(list, name);
  for (uint32_t i = 0; key == NO_SYMBOL && i < list->symbols.count; i++) // it may be local
    if (str_equal(list->symbols.items[i].name, name)) key = i;
  Copy *copy = key == NO_SYMBOL ? NULL : copy_in(member->unit, key);
  return copy && copy->is_defined && copy->value->op == OP_GLOBAL ? copy : NULL;
}

// Whether the member's comdat takes the place of the group's.
static bool wins_selection(Linker *l, Group *group, const Copy *member) {
  ComdatKind *kind = &group->comdat.kind, other = member->listed->comdat->kind;
  if ((*kind == COMDAT_ANY && other == COMDAT_LARGEST) || (*kind == COMDAT_LARGEST && other == COMDAT_ANY))
    *kind = COMDAT_LARGEST;
  else if (*kind != other)
    fail_comdat(l, group->first, member, "has two kinds of selection");
  if (*kind == COMDAT_ANY || *kind == COMDAT_NO_DEDUPLICATE) return false;

  Copy *old = key_variable(group->first), *fresh = key_variable(member);
  if (!old || !fresh) fail_comdat(l, group->first, member, "is chosen by its data, so it needs a variable of its name");
  if (*kind == COMDAT_LARGEST) return variable_size(l, fresh) > variable_size(l, old);
  if (*kind == COMDAT_SAME_SIZE) {
    if (variable_size(l, old) != variable_size(l, fresh)) fail_comdat(l, old, member, "must have the same size");
    return false;
  }
  read_definition(old);
  read_definition(fresh);
  if (global_initializer(as_global(old->value)) != global_initializer(as_global(fresh->value)))
    fail_comdat(l, old, member, "must have the same contents");
  return false;
}

static void offer_comdat(Linker *l, Copy *member) {
  Group *group = STRMAP_ENSURE(l->arena, &l->groups, member->listed->comdat->name, Group);
  if (!group->first) group->comdat = *member->listed->comdat;
  if (!group->first || (group->last_seen != member->unit && wins_selection(l, group, member))) group->first = member;
  group->last_seen = member->unit;
}

Group *group_of(Linker *l, const Copy *copy) {
  Group *group = copy->listed->comdat ? strmap_get(&l->groups, copy->listed->comdat->name) : NULL;
  bool has_won = group && !copy->unit->input.is_library &&
                 (group->first->unit == copy->unit || group->comdat.kind == COMDAT_NO_DEDUPLICATE);
  return has_won ? group : NULL;
}

// Definitions.

static uint32_t strength(Linkage linkage) {
  switch (linkage) {
  case LINKAGE_AVAILABLE_EXTERNALLY: return 0;
  case LINKAGE_LINKONCE:
  case LINKAGE_LINKONCE_ODR: return 1;
  case LINKAGE_COMMON: return 3;
  case LINKAGE_EXTERNAL: return 4;
  default: return 2;
  }
}

static void take_larger_alignment(Value *a, Value *b) {
  a->align_code = b->align_code = (uint8_t)max_u64(a->align_code, b->align_code);
}

// Among equals the first wins.
static bool is_preferred(Linker *l, const Copy *old, const Copy *fresh) {
  if ((old->linkage == LINKAGE_APPENDING) != (fresh->linkage == LINKAGE_APPENDING))
    fail_both(l, old, fresh, "is defined both with and without appending linkage");
  if (old->linkage == LINKAGE_EXTERNAL && fresh->linkage == LINKAGE_EXTERNAL) {
    // Libraries are not searched for comdats, so their members meet here.
    const Comdat *a = old->listed->comdat, *b = fresh->listed->comdat;
    bool is_one_comdat = a && b && a->kind == COMDAT_ANY && b->kind == COMDAT_ANY && str_equal(a->name, b->name);
    if (!is_one_comdat) fail_both(l, old, fresh, "is defined twice");
  }
  if (old->linkage != LINKAGE_COMMON || fresh->linkage != LINKAGE_COMMON || old->value->op != OP_GLOBAL ||
      fresh->value->op != OP_GLOBAL)
    return strength(fresh->linkage) > strength(old->linkage);
  take_larger_alignment(old->value, fresh->value);
  return variable_size(l, fresh) > variable_size(l, old);
}

void offer_definition(Linker *l, Copy *copy) {
  Name *name = name_of(l, copy);
  if (!name->definition || (name->definition != copy && is_preferred(l, name->definition, copy)))
    name->definition = copy;
}

void resolve_inputs(Linker *l) {
  CopyVec definitions = {0};
  for (Unit *unit = l->units; unit < l->units + l->input_count; unit++)
    for (uint32_t i = 0; i < unit->list->symbols.count; i++) {
      Copy *copy = copy_in(unit, i);
      if (!copy->is_defined) continue;
      VEC_PUSH(l->arena, &definitions, copy);
      if (copy->listed->comdat) offer_comdat(l, copy);
    }
  for (uint32_t i = 0; i < definitions.count; i++) {
    Copy *copy = definitions.items[i];
    Group *group = group_of(l, copy);
    if (group) VEC_PUSH(l->arena, &group->members, copy);
    if (is_local_copy(copy)) continue;
    copy->is_defined = group || !copy->listed->comdat;
    if (copy->is_defined) offer_definition(l, copy);
  }
}

// Any definition in an input comes before the libraries'. Among those, the usual rules hold.
Copy *find_definition(Linker *l, Str text) {
  Name *name = STRMAP_ENSURE(l->arena, &l->names, text, Name);
  if (name->definition || name->is_searched) return name->definition;
  name->is_searched = true;
  for (Unit *library = l->units + l->input_count; library < l->units + l->unit_count; library++) {
    Copy *copy = definition_in(library, text);
    if (copy) offer_definition(l, copy);
  }
  return name->definition;
}

// Declarations that nothing defines.

static bool have_same_attachments(Linker *l, const Value *x, const Value *y) {
  const Attachment *a = value_attachments(x), *b = value_attachments(y);
  for (;; a = a->next, b = b->next) {
    while (a && str_is(a->kind, "dbg")) a = a->next;
    while (b && str_is(b->kind, "dbg")) b = b->next;
    if (!a || !b) return a == b;
    if (!str_equal(a->kind, b->kind) || !str_equal(node_key(l, a->node), node_key(l, b->node))) return false;
  }
}

bool is_interface_variable(const Value *v) {
  uint32_t space = v->type->address_space;
  return (space >= SPACE_INPUT && space != SPACE_PRIVATE) || str_starts_with(value_name(v), "__spirv_BuiltIn");
}

// Whether two declarations of a name are of different things. LLVM's versions give some intrinsics and builtins
// different types, and two shaders may use one name for their own inputs and outputs.
static bool stand_apart(Linker *l, const Value *a, const Value *b) {
  if (a->op != b->op) return false;
  if (a->op == OP_FUNCTION) return a->type != b->type || as_function(a)->type != as_function(b)->type;
  if (!is_interface_variable(a) && !is_interface_variable(b)) return false;
  // Each input's !hlsl.cbs binds its own members.
  if (a->type->address_space == SPACE_UNIFORM && !value_attachments(a)) return true;
  return a->type != b->type || as_global(a)->value_type != as_global(b)->value_type || !have_same_attachments(l, a, b);
}

static Copy *choose_declaration(Linker *l, Copy *copy) {
  CopyVec *earlier = &name_of(l, copy)->declarations;
  for (uint32_t i = 0; i < earlier->count; i++)
    if (earlier->items[i] == copy || !stand_apart(l, earlier->items[i]->value, copy->value)) return earlier->items[i];
  if (earlier->count) copy->rival = earlier->items[0];
  VEC_PUSH(l->arena, earlier, copy);
  return copy;
}

Copy *choose_copy(Linker *l, Copy *copy) {
  if (is_local_copy(copy)) return copy;
  Copy *definition = find_definition(l, copy->listed->name);
  return definition ? definition : choose_declaration(l, copy);
}

// Mismatches.

static _Noreturn void fail_mismatch(Linker *l, const Copy *copy, const char *is, const Copy *chosen, const char *but) {
  fail_on(l->m, copy->value, "'%.*s' is %s in %s, but %s in %s", STR_ARG(copy->listed->name), is, place_of(copy), but,
          place_of(chosen));
}

void fail_other_type(Linker *l, const Copy *copy, const Copy *chosen) {
  fail_mismatch(l, copy, type_text(l->m, type_of_symbol(copy->value)), chosen,
                type_text(l->m, type_of_symbol(chosen->value)));
}

// Whether adapt_calls can pass the one as the other, with the same meaning.
static bool can_be_passed(const Type *a, const Type *b) {
  if (a->kind == TYPE_POINTER && b->kind == TYPE_POINTER)
    return a == b || a->address_space == SPACE_GENERIC || b->address_space == SPACE_GENERIC;
  return a == b || structs_have_same_members(a, b);
}

static bool can_be_called(const Type *declared, const Type *defined) {
  if (!can_be_passed(declared->element, defined->element)) return false;
  if (declared->flags & TYPE_VARIADIC && !declared->member_count) return true; // C's `int f();`
  bool fits = declared->flags == defined->flags && declared->member_count == defined->member_count;
  for (uint32_t i = 0; fits && i < declared->member_count; i++)
    fits = can_be_passed(declared->members[i], defined->members[i]);
  return fits;
}

static const char *space_text(Linker *l, const Value *v) {
  return str_format(l->arena, "in address space %u", (unsigned)v->type->address_space).data;
}

// A front end that gives a variable no space, or the generic one, leaves the choice to others.
static bool has_definite_space(const Value *v) {
  return v->type->address_space != SPACE_FUNCTION && v->type->address_space != SPACE_GENERIC;
}

static void check_fit(Linker *l, const Copy *copy, const Copy *chosen) {
  Type *used = type_of_symbol(copy->value), *given = type_of_symbol(chosen->value);
  bool is_function = used->kind == TYPE_FUNCTION;
  if (is_function != (given->kind == TYPE_FUNCTION))
    fail_mismatch(l, copy, is_function ? "a function" : "a variable", chosen,
                  is_function ? "a variable" : "a function");
  if (is_function && used != given && (chosen->value->op != OP_FUNCTION || !can_be_called(used, given)))
    fail_other_type(l, copy, chosen);
  if (!is_function && copy->value->type != chosen->value->type && has_definite_space(copy->value) &&
      has_definite_space(chosen->value))
    fail_mismatch(l, copy, space_text(l, copy->value), chosen, space_text(l, chosen->value));
}

// Local memory that is only declared gets its room from the module, so it must be enough for every user.
static void join_declared_variables(Linker *l, const Copy *copy, Copy *chosen) {
  Global *own = as_global(copy->value), *kept = as_global(chosen->value);
  kept->is_constant &= own->is_constant;
  if (kept->value.type->address_space != SPACE_WORKGROUP) return;
  take_larger_alignment(&own->value, &kept->value);
  if (variable_size(l, copy) > variable_size(l, chosen)) kept->value_type = own->value_type;
}

void join_copies(Linker *l, const Copy *copy, Copy *chosen) {
  check_fit(l, copy, chosen);
  Symbol *own = as_symbol(copy->value), *kept = as_symbol(chosen->value);
  kept->unnamed_address &= own->unnamed_address;
  if (own->visibility != VISIBILITY_DEFAULT && kept->visibility != VISIBILITY_HIDDEN)
    kept->visibility = own->visibility;
  if (chosen->is_defined) return;
  if (copy->linkage != LINKAGE_EXTERN_WEAK) chosen->linkage = LINKAGE_EXTERNAL;
  if (own->value.op == OP_GLOBAL && kept->value.op == OP_GLOBAL) join_declared_variables(l, copy, chosen);
}
