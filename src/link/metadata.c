// Joins the units' named metadata. Lists are appended, as in LLVM, but without repeats, and without the items about a
// symbol that is gone. Of a language's versions only the newest stays, since readers look at just one.
#include "link/linker.h"

// Metadata may have cycles, and may share its parts many times over.
enum { MOST_KEY_SIZE = 4096, MOST_KEY_DEPTH = 16 };

static void write_key(Buffer *key, const Md *node, uint32_t depth) {
  if (!node) {
    buffer_text(key, "null");
  } else if (node->kind == MD_STRING) {
    buffer_format(key, "%llu\"", (unsigned long long)node->string.size);
    buffer_str(key, node->string);
  } else if (md_value(node)) {
    buffer_format(key, "@%u", (unsigned)md_value(node)->id);
  } else if (node->kind != MD_TUPLE || node->distinct || depth > MOST_KEY_DEPTH || key->size > MOST_KEY_SIZE) {
    buffer_format(key, "!%u", (unsigned)node->id);
  } else {
    buffer_char(key, '{');
    for (uint32_t i = 0; i < node->count; i++) write_key(key, md_item(node, i), depth + 1);
    buffer_char(key, '}');
  }
  buffer_char(key, ',');
}

Str node_key(Linker *l, const Md *node) {
  Buffer key = {.arena = l->arena};
  write_key(&key, node, 0);
  return buffer_finish(&key);
}

// In the lists that tie properties to a symbol, it comes first, or after one number.
static bool is_about_lost_symbol(const Linker *l, Str list, const Md *item) {
  const Md *subject = md_item(item, str_is(list, "spirv.EntryPoint"));
  if (!subject || subject->kind != MD_VALUE) return false;
  const Value *v = md_value(subject);
  const Copy *copy = v && is_symbol(v) ? copy_of_value(l, v) : NULL;
  return !v || (copy && copy->is_demoted);
}

static bool lists_versions(Str name) {
  return str_is_one_of(name, "opencl.ocl.version opencl.spir.version opencl.cxx.version spirv.Source");
}

static uint64_t number_at(const Md *tuple, uint32_t index) {
  uint64_t number = 0;
  md_int(md_item(tuple, index), &number);
  return number;
}

// As OpSource has it.
static uint64_t version_of(Str list, const Md *item) {
  return str_is(list, "spirv.Source") ? number_at(item, 1) : (number_at(item, 0) * 100 + number_at(item, 1)) * 1000;
}

static void add_version(Linker *l, const Unit *unit, Str list, Md *item) {
  Md *known = md_named(l->m, list.data);
  // A library's language counts only if the program is in one of OpenCL's too.
  if (unit->input.is_library && !md_named(l->m, "opencl.ocl.version")) return;
  if (!known)
    md_named_append(l->m, list, item);
  else if (version_of(list, item) > version_of(list, md_item(known, 0)))
    known->fields[0].node = item;
}

static void add_list(Linker *l, const Unit *unit, const NamedMetadata *list, StrMap *seen) {
  Module *m = l->m;
  Str name = arena_copy_str(m->arena, list->name);
  uint32_t place = m->named_metadata.count;
  for (uint32_t i = 0; i < md_count(list->tuple); i++) {
    Md *item = md_item(list->tuple, i);
    if (lists_versions(name))
      add_version(l, unit, name, item);
    else if (!is_about_lost_symbol(l, name, item) &&
             strmap_add_key(l->arena, STRMAP_ENSURE(l->arena, seen, name, StrMap), node_key(l, item)))
      md_named_append(m, name, item);
  }
  if (place < m->named_metadata.count) m->named_metadata.items[place].position = list->position;
}

// !spirv.Source overrules !opencl.ocl.version, so it must not name an older OpenCL C.
static void update_source(Module *m) {
  Md *source = md_named(m, "spirv.Source");
  uint64_t newest = version_of(STR(""), md_item(md_named(m, "opencl.ocl.version"), 0));
  uint64_t language = number_at(md_item(source, 0), 0);
  if (!source || number_at(md_item(source, 0), 1) >= newest ||
      (language != SpvSourceLanguageUnknown && language != SpvSourceLanguageOpenCL_C))
    return;
  Md *numbers[] = {md_new_value(m, const_i32(m, SpvSourceLanguageOpenCL_C)),
                   md_new_value(m, const_int(m, m->i32, newest))};
  source->fields[0].node = md_new_tuple(m, numbers, COUNT_OF(numbers));
}

void merge_named_metadata(Linker *l) {
  StrMap seen = {0};
  for (const Unit *unit = l->units; unit < l->units + l->unit_count; unit++)
    for (uint32_t i = 0; unit->is_used && i < unit->named_metadata.count; i++)
      if (!str_is(unit->named_metadata.items[i].name, MODULE_FLAGS))
        add_list(l, unit, &unit->named_metadata.items[i], &seen);
  update_source(l->m);
}
