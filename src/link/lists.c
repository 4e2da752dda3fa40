// Joins the arrays that have appending linkage.
//
//   @llvm.used = appending global [1 x ptr] [ptr @a]
//   @llvm.used = appending global [1 x ptr] [ptr @b]  ->  @llvm.used = appending global [2 x ptr] [ptr @a, ptr @b]
//
// In LLVM's own lists each item is about a symbol. Where only what is reached is wanted, the item follows that symbol.
#include "link/linker.h"

static bool is_llvm_list(const Copy *array) { return str_starts_with(array->listed->name, "llvm."); }

static bool lists_constructors(const Copy *array) {
  return str_is_one_of(array->listed->name, "llvm.global_ctors llvm.global_dtors");
}

// LLVM's versions and targets put the pointers of those lists in different address spaces.
static bool differ_only_in_spaces(const Type *a, const Type *b) {
  if (a->kind != TYPE_STRUCT || b->kind != TYPE_STRUCT || a->member_count != b->member_count)
    return a->kind == TYPE_POINTER && b->kind == TYPE_POINTER;
  for (uint32_t i = 0; i < a->member_count; i++)
    if (a->members[i] != b->members[i] && (a->members[i]->kind != TYPE_POINTER || b->members[i]->kind != TYPE_POINTER))
      return false;
  return true;
}

// NULL if there is none.
static const char *difference(const Copy *first, const Copy *part) {
  const Global *a = as_global(first->value), *b = as_global(part->value);
  const Type *x = a->value_type->element, *y = b->value_type->element;
  if (x != y && !(is_llvm_list(part) && differ_only_in_spaces(x, y))) return "types of element";
  if (is_llvm_list(part)) return NULL;
  if (a->value.type != b->value.type) return "address spaces";
  if (a->is_constant != b->is_constant) return "constness";
  if (a->value.align_code != b->value.align_code) return "alignments";
  if (a->visibility != b->visibility) return "visibilities";
  if (a->unnamed_address != b->unnamed_address) return "unnamed_addr";
  return str_equal(a->section, b->section) ? NULL : "sections";
}

static void check_is_array(Module *m, const Copy *part) {
  const Type *type = type_of_symbol(part->value);
  if (part->value->op != OP_GLOBAL || type->kind != TYPE_ARRAY || type->length > LIMIT_EXPANDED_ELEMENTS)
    fail_on(m, part->value, "only an array of at most %d elements can have appending linkage", LIMIT_EXPANDED_ELEMENTS);
}

// The symbol at the start of a constant, or NULL.
static Copy *leading_symbol(const Linker *l, const Value *v) {
  while (!is_symbol(v) && v->count) v = operand(v, 0);
  return is_symbol(v) ? copy_of_value(l, v) : NULL;
}

// The symbol that an item is about. For a constructor, that is the variable that it initialises, if it names one.
static Copy *subject_of(const Linker *l, const Copy *part, const Value *item) {
  if (!lists_constructors(part)) return is_llvm_list(part) ? leading_symbol(l, item) : NULL;
  return item->op == OP_CONST_AGGREGATE && item->count > 2 ? leading_symbol(l, operand(item, 2)) : NULL;
}

static void add_item(Linker *l, Copy *part, Value *value) {
  ListItem *item = ARENA_NEW(l->arena, ListItem);
  item->value = value;
  VEC_PUSH(l->arena, &name_of(l, part)->items, item);
  Copy *subject = subject_of(l, part, value);
  bool wants_all = !l->selects_entries && !part->unit->input.is_library;
  if (subject && wants_all && lists_constructors(part) && subject->listed->is_defined &&
      choose_copy(l, subject) != subject)
    return; // the unit that won the variable also initialises it
  if (!subject || wants_all || subject->is_kept)
    keep_item(l, item);
  else
    VEC_PUSH(l->arena, &subject->dependents, item);
}

static void add_part(Linker *l, Copy *part) {
  Module *m = l->m;
  offer_definition(l, part);
  Copy *first = name_of(l, part)->definition;
  check_is_array(m, first);
  check_is_array(m, part);
  const char *fault = difference(first, part);
  if (fault)
    fail_on(m, part->value, "the parts of the appending array '%.*s' have different %s, in %s and %s",
            STR_ARG(part->listed->name), fault, place_of(first), place_of(part));
  read_definition(part);
  const Global *g = as_global(part->value);
  for (uint32_t i = 0; i < g->value_type->length; i++) {
    Value *item = global_initializer(g)->type == g->value_type ? const_part(m, global_initializer(g), i) : NULL;
    if (!item) fail_on(m, part->value, "the initialiser of an appending array must list its elements");
    add_item(l, part, item);
  }
  reach_copy(l, part);
}

void add_appending_arrays(Linker *l, Unit *unit) {
  for (uint32_t i = 0; i < unit->list->appending.count; i++) add_part(l, copy_in(unit, unit->list->appending.items[i]));
}

static Value *in_space_of(Module *m, Value *pointer, Type *type) {
  if (pointer->type == type) return pointer;
  while (pointer->op == OP_ADDRSPACECAST) pointer = operand(pointer, 0);
  return const_is_zero(pointer) ? const_zero(m, type) : const_cast(m, OP_ADDRSPACECAST, pointer, type);
}

static Value *as_element(Linker *l, const Copy *array, Value *item, Type *type) {
  if (item->type == type || type->kind != TYPE_STRUCT) return in_space_of(l->m, item, type);
  Value **members = ARENA_ARRAY(l->arena, Value *, type->member_count);
  for (uint32_t i = 0; i < type->member_count; i++) {
    Value *member = const_part(l->m, item, i);
    if (!member) fail_on(l->m, array->value, "the initialiser of an appending array must list its elements");
    members[i] = in_space_of(l->m, member, type->members[i]);
  }
  return const_aggregate(l->m, type, members, type->member_count);
}

void finish_appending_array(Linker *l, Copy *array) {
  Global *g = as_global(array->value);
  const ListItemVec *items = &name_of(l, array)->items;
  ValueVec elements = {0};
  for (uint32_t i = 0; i < items->count; i++) {
    if (!items->items[i]->is_kept) continue;
    Value *element = as_element(l, array, value_current(items->items[i]->value), g->value_type->element);
    VEC_PUSH(l->arena, &elements, element);
  }
  g->value_type = type_array(l->m, g->value_type->element, elements.count);
  global_set_initializer(l->m, g, const_aggregate(l->m, g->value_type, elements.items, elements.count));
  if (!elements.count && is_llvm_list(array)) value_remove(&g->value);
}
