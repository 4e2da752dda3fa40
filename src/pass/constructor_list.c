#include "pass/constructor_list.h"

#include "ir/rewrite.h"

#include <stdlib.h>

static int compare_constructors(const void *left, const void *right) {
  const Constructor *a = left, *b = right;
  if (a->priority != b->priority) return a->priority < b->priority ? -1 : 1;
  return a->index < b->index ? -1 : 1;
}

Global *find_constructor_list(const Module *m, const char *name) {
  Value *symbol = module_find_symbol(m, str_of(name));
  return symbol && symbol->op == OP_GLOBAL ? as_global(symbol) : NULL;
}

static Function *function_behind_casts(Value *v) {
  v = strip_pointer_casts(v);
  return v->op == OP_FUNCTION ? as_function(v) : NULL;
}

Constructors read_constructor_list(Module *m, const Global *list) {
  Constructors sorted = {0};
  const Value *entries = list ? global_initializer(list) : NULL;
  for (uint32_t i = 0; entries && entries->op == OP_CONST_AGGREGATE && i < entries->count; i++) {
    Value *entry = operand(entries, i);
    Constructor constructor = {.index = i};
    if (entry->op == OP_CONST_AGGREGATE && entry->count >= 2 && const_as_int(operand(entry, 0), &constructor.priority))
      constructor.function = function_behind_casts(operand(entry, 1));
    if (!constructor.function || constructor.function->type->member_count)
      fail_on(m, &list->value, "each entry must be a priority and a function that takes no arguments");
    VEC_PUSH(m->scratch, &sorted, constructor);
  }
  if (sorted.count) qsort(sorted.items, sorted.count, sizeof *sorted.items, compare_constructors);
  return sorted;
}

void add_first_constructor(Module *m, Function *fn) {
  Global *list = find_constructor_list(m, "llvm.global_ctors");
  Constructors later = read_constructor_list(m, list);
  Type *entry = type_struct(m, (Type *[]){m->i32, fn->value.type}, 2, false);
  Value **entries = ARENA_ARRAY(m->scratch, Value *, later.count + 1);
  for (uint32_t i = 0; i <= later.count; i++) {
    Value *function = i ? &later.items[i - 1].function->value : &fn->value;
    entries[i] =
        const_aggregate(m, entry, VALUES(const_i32(m, i), const_cast(m, OP_ADDRSPACECAST, function, fn->value.type)));
  }
  Type *type = type_array(m, entry, later.count + 1);
  if (!list) list = global_new(m, STR("llvm.global_ctors"), type, SPACE_GLOBAL);
  list->linkage = LINKAGE_APPENDING;
  list->value_type = type;
  global_set_initializer(m, list, const_aggregate(m, type, entries, later.count + 1));
}
