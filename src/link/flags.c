// Merges !llvm.module.flags. Each flag is a behaviour, a name and a value, and the behaviour says what two of one name
// become.
#include "base/position.h"
#include "link/linker.h"

typedef enum Behavior { ERROR = 1, WARNING, REQUIRE, OVERRIDE, APPEND, APPEND_UNIQUE, MAXIMUM, MINIMUM } Behavior;

typedef struct Flag {
  Behavior behavior;
  Md *name, *value;
  Position position;   // of the list that gave the value
  uint32_t list_count; // of the lists that have it
} Flag;

typedef struct FlagMerger {
  Linker *l;
  VEC(Flag *) flags;
  StrMap by_name, requirements;
  uint32_t list_count;
} FlagMerger;

static Flag read_flag(Module *m, const NamedMetadata *list, const Md *item) {
  uint64_t behavior = 0, number;
  Md *name = md_item(item, 1), *value = md_item(item, 2);
  bool is_valid = md_count(item) == 3 && md_int(md_item(item, 0), &behavior) && behavior >= ERROR &&
                  behavior <= MINIMUM && name && name->kind == MD_STRING && value;
  if (is_valid && behavior >= MAXIMUM) is_valid = md_int(value, &number);
  if (is_valid && (behavior == APPEND || behavior == APPEND_UNIQUE)) is_valid = value->kind == MD_TUPLE;
  if (!is_valid)
    fail_at(m->ctx, list->position, "a module flag must be a behaviour from 1 to 8, a name and a value to suit");
  // LLVM changed the behaviour of these two, and upgrades older files.
  if (str_is(name->string, "PIC Level") && md_int(value, &number)) behavior = MINIMUM;
  if (str_is(name->string, "PIE Level") && md_int(value, &number)) behavior = MAXIMUM;
  return (Flag){(Behavior)behavior, name, value, list->position, 1};
}

static const char *conflict(Linker *l, const Flag *old, const Flag *fresh, const char *what) {
  Context *ctx = l->m->ctx;
  return str_format(l->arena, "the module flag '%.*s' has different %s, in %s and %s", STR_ARG(old->name->string), what,
                    place_text(ctx, old->position), place_text(ctx, fresh->position))
      .data;
}

static _Noreturn void fail_conflict(Linker *l, const Flag *old, const Flag *fresh, const char *what) {
  fail_at(l->m->ctx, fresh->position, "%s", conflict(l, old, fresh, what));
}

static Md *join_tuples(Linker *l, const Md *first, const Md *second, bool drops_repeats) {
  VEC(Md *) items = {0};
  StrMap seen = {0};
  for (uint32_t i = 0; i < first->count + second->count; i++) {
    Md *item = i < first->count ? md_item(first, i) : md_item(second, i - first->count);
    if (!drops_repeats || strmap_add_key(l->arena, &seen, node_key(l, item))) VEC_PUSH(l->arena, &items, item);
  }
  return md_new_tuple(l->m, items.items, items.count);
}

static void take_extreme(Linker *l, Flag *old, const Flag *fresh) {
  uint64_t a, b;
  if (!md_int(old->value, &a) || !md_int(fresh->value, &b)) fail_conflict(l, old, fresh, "kinds of value");
  if (old->behavior == WARNING) old->behavior = fresh->behavior;
  if (old->behavior == MAXIMUM ? b > a : b < a) old->value = fresh->value;
}

static void merge_flag(Linker *l, Flag *old, const Flag *fresh) {
  bool differ = !str_equal(node_key(l, old->value), node_key(l, fresh->value));
  bool warns = old->behavior == WARNING || fresh->behavior == WARNING;
  bool has_extreme = old->behavior >= MAXIMUM || fresh->behavior >= MAXIMUM;
  old->list_count++;
  if (old->behavior == OVERRIDE || fresh->behavior == OVERRIDE) {
    if (old->behavior == fresh->behavior && differ) fail_conflict(l, old, fresh, "overriding values");
    if (old->behavior != OVERRIDE) *old = *fresh;
    return;
  }
  if (old->behavior != fresh->behavior && !(warns && has_extreme)) fail_conflict(l, old, fresh, "behaviours");
  if (differ && old->behavior == ERROR) fail_conflict(l, old, fresh, "values");
  if (differ && warns) warn(l->m->ctx, "%s", conflict(l, old, fresh, "values"));
  if (has_extreme) take_extreme(l, old, fresh);
  if (old->behavior == APPEND || old->behavior == APPEND_UNIQUE)
    old->value = join_tuples(l, old->value, fresh->value, old->behavior == APPEND_UNIQUE);
}

static void add_list(FlagMerger *f, const NamedMetadata *list) {
  Linker *l = f->l;
  f->list_count++;
  for (uint32_t i = 0; i < md_count(list->tuple); i++) {
    Flag flag = read_flag(l->m, list, md_item(list->tuple, i));
    void **known = flag.behavior == REQUIRE ? strmap_slot(l->arena, &f->requirements, node_key(l, flag.value))
                                            : strmap_slot(l->arena, &f->by_name, flag.name->string);
    if (!*known)
      VEC_PUSH(l->arena, &f->flags, *known = arena_copy(l->arena, &flag, sizeof flag));
    else if (flag.behavior != REQUIRE)
      merge_flag(l, *known, &flag);
  }
}

// Its value is the name of another flag, and the value that that one must have.
static void check_requirement(const FlagMerger *f, const Flag *requirement) {
  Linker *l = f->l;
  Context *ctx = l->m->ctx;
  Str name = md_string(md_item(requirement->value, 0));
  const Flag *flag = strmap_get(&f->by_name, name);
  if (!flag)
    fail_at(ctx, requirement->position, "the module flag '%.*s' is required, and no input has it", STR_ARG(name));
  if (!str_equal(node_key(l, flag->value), node_key(l, md_item(requirement->value, 1))))
    fail_at(ctx, requirement->position, "the module flag '%.*s' in %s does not have the value that %s requires",
            STR_ARG(name), place_text(ctx, flag->position), place_text(ctx, requirement->position));
}

void merge_module_flags(Linker *l) {
  Module *m = l->m;
  FlagMerger f = {l};
  for (const Unit *unit = l->units; unit < l->units + l->unit_count; unit++)
    for (uint32_t i = 0; unit->is_used && i < unit->named_metadata.count; i++)
      if (str_is(unit->named_metadata.items[i].name, MODULE_FLAGS)) add_list(&f, &unit->named_metadata.items[i]);
  for (uint32_t i = 0; i < f.flags.count; i++) {
    Flag *flag = f.flags.items[i];
    // A list that lacks such a flag counts as having 0.
    if (flag->behavior == MINIMUM && flag->list_count < f.list_count)
      flag->value = md_new_value(m, const_zero(m, md_value(flag->value)->type));
  }
  for (uint32_t i = 0; i < f.flags.count; i++) {
    const Flag *flag = f.flags.items[i];
    if (flag->behavior == REQUIRE) check_requirement(&f, flag);
    Md *parts[] = {md_new_value(m, const_i32(m, flag->behavior)), flag->name, flag->value};
    md_named_append(m, STR(MODULE_FLAGS), md_new_tuple(m, parts, COUNT_OF(parts)));
  }
}
