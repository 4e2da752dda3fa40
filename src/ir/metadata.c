#include "ir/module.h"

Md *md_new(Module *m, uint16_t kind, uint32_t count) {
  Md *node = ARENA_NEW(m->arena, Md);
  node->kind = kind;
  node->id = m->metadata_count++;
  node->count = count;
  if (count) node->fields = ARENA_ARRAY(m->arena, MdField, count);
  return node;
}

Md *md_new_string(Module *m, Str text) {
  Md *node = md_new(m, MD_STRING, 0);
  node->string = text;
  return node;
}

Md *md_new_value(Module *m, Value *value) {
  Md *node = md_new(m, MD_VALUE, 0);
  node->value = value;
  return node;
}

Md *md_new_tuple(Module *m, Md *const *nodes, uint32_t count) {
  Md *tuple = md_new(m, MD_TUPLE, count);
  for (uint32_t i = 0; i < count; i++) tuple->fields[i].node = nodes[i];
  return tuple;
}

uint32_t md_count(const Md *tuple) { return tuple && tuple->kind == MD_TUPLE ? tuple->count : 0; }
Md *md_item(const Md *tuple, uint32_t index) { return index < md_count(tuple) ? tuple->fields[index].node : NULL; }
Str md_string(const Md *node) { return node && node->kind == MD_STRING ? node->string : STR(""); }

Value *md_value(const Md *node) {
  Value *value = node && node->kind == MD_VALUE && node->value ? value_current(node->value) : NULL;
  return value && !is_gone(value) ? value : NULL;
}

bool md_int(const Md *node, uint64_t *value) {
  const Value *v = md_value(node);
  return v && v->op == OP_CONST_INT && const_as_int(v, value);
}

Md *md_attached(const Value *v, const char *kind) {
  const Attachment *a = value_attachments(v);
  for (Str wanted = str_of(a ? kind : ""); a; a = a->next)
    if (str_equal(a->kind, wanted)) return a->node;
  return NULL;
}

void md_attach(Module *m, Value *v, Str kind, Md *node) {
  Attachment **end = &value_extra(m, v)->attachments;
  while (*end) end = &(*end)->next;
  *end = ARENA_NEW(m->arena, Attachment);
  **end = (Attachment){.kind = kind, .node = node};
  if (v->block) v->block->function->traits |= TRAIT_METADATA;
}

Md *md_named(const Module *m, const char *name) {
  const uint32_t *index = strmap_get(&m->named_metadata_index, str_of(name));
  return index ? m->named_metadata.items[*index].tuple : NULL;
}

void md_named_append(Module *m, Str name, Md *node) {
  void **index = strmap_slot(m->arena, &m->named_metadata_index, name);
  if (!*index) {
    *index = arena_copy(m->arena, &m->named_metadata.count, sizeof(uint32_t));
    VEC_PUSH(m->arena, &m->named_metadata, (NamedMetadata){name, md_new(m, MD_TUPLE, 0), 0});
  }
  NamedMetadata *named = &m->named_metadata.items[*(uint32_t *)*index];
  Md *tuple = named->tuple;
  if (tuple->count == named->capacity)
    tuple->fields = vec_grow(m->arena, tuple->fields, &named->capacity, (uint64_t)tuple->count + 1, sizeof(MdField));
  tuple->fields[tuple->count++] = (MdField){.node = node};
}
