#include "ir/module.h"

const Str *attr_string(const AttrSet *set, const char *key) {
  Str wanted = str_of(key);
  for (uint32_t i = set->string_count; i-- > 0;)
    if (str_equal(set->strings[i].key, wanted)) return &set->strings[i].value;
  return NULL;
}

void attr_add_string(Module *m, AttrSet *set, Str key, Str value) {
  enum { MAX_STRINGS = 1024 };
  if (set->string_count >= MAX_STRINGS)
    fail(m->ctx, "a set of attributes has more than %d strings, which is the limit", MAX_STRINGS);
  // Copies of the set may share its strings.
  StringAttr *strings = ARENA_ARRAY(m->arena, StringAttr, set->string_count + 1);
  if (set->string_count) memcpy(strings, set->strings, set->string_count * sizeof *strings);
  strings[set->string_count++] = (StringAttr){key, value};
  set->strings = strings;
}

const AttrSet *attrs_of_parameter(const AttrList *list, uint32_t index) {
  static const AttrSet none;
  return list && index < list->parameter_count ? &list->parameters[index] : &none;
}

AttrList *attrs_copy(Module *m, const AttrList *list, uint32_t parameter_count) {
  AttrList *copy = ARENA_NEW(m->arena, AttrList);
  if (list) *copy = *list;
  copy->parameter_count = parameter_count;
  copy->parameters = ARENA_ARRAY(m->arena, AttrSet, parameter_count);
  for (uint32_t i = 0; i < parameter_count; i++) copy->parameters[i] = *attrs_of_parameter(list, i);
  return copy;
}
