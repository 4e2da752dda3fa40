#include "llvm/typed_pointer.h"

#include "llvm/handle_names.h"

// Turns pointers to handle structs into target types. Other pointers lose their pointees unless `keep_pointees`.
// Identified structs end the walk, so the limit on the nesting of types bounds it.
static Type *rewrite(Module *m, Map *cache, Type *type, bool keep_pointees);

static Type *rewrite_pointer(Module *m, Map *cache, Type *pointer, bool keep_pointees) {
  Type *pointee = pointer->element;
  if (!pointee) return pointer;
  Type *handle = pointee->kind == TYPE_STRUCT ? handle_from_struct_name(m, pointee->name) : NULL;
  if (handle) return handle;
  if (!keep_pointees) return type_pointer(m, pointer->address_space);
  return type_pointer_to(m, rewrite(m, cache, pointee, true), pointer->address_space);
}

static Type *rewrite_parts(Module *m, Map *cache, Type *type, bool keep_pointees) {
  Type **members = ARENA_ARRAY(m->arena, Type *, type->member_count);
  for (uint32_t i = 0; i < type->member_count; i++) members[i] = rewrite(m, cache, type->members[i], keep_pointees);
  Type shape = *type;
  shape.members = members;
  if (type->element) shape.element = rewrite(m, cache, type->element, keep_pointees);
  return type_intern(m, &shape);
}

static Type *rewrite(Module *m, Map *cache, Type *type, bool keep_pointees) {
  if ((type->flags & TYPE_IDENTIFIED) || (!type->element && !type->member_count)) return type;
  if (type->kind == TYPE_VECTOR && type->element->kind != TYPE_POINTER) return type;
  uint64_t key = (uint64_t)type->id * 2 + keep_pointees;
  Type *result = map_get(cache, key);
  if (result) return result;
  result = type->kind == TYPE_POINTER ? rewrite_pointer(m, cache, type, keep_pointees)
                                      : rewrite_parts(m, cache, type, keep_pointees);
  map_put(m->arena, cache, key, result);
  return result;
}

Type *erase_pointees(Module *m, Map *cache, Type *type) { return rewrite(m, cache, type, false); }

static Type *pointee_hint(Module *m, Map *cache, Type *type) {
  if (type->kind != TYPE_POINTER) return NULL;
  type = rewrite(m, cache, type, true);
  return type->kind == TYPE_POINTER ? type->element : NULL;
}

void note_pointee_hints(Module *m, Map *cache, Function *fn, Type *typed) {
  fn->result_pointee_hint = pointee_hint(m, cache, typed->element);
  for (uint32_t i = 0; i < typed->member_count; i++)
    fn->arguments[i]->argument->pointee_hint = pointee_hint(m, cache, typed->members[i]);
}
