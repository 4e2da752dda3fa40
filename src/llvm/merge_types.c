#include "llvm/merge_types.h"

#include "llvm/handle_names.h"

// A struct of any name may take another's place, but for those whose names give them a meaning.
static bool has_telling_name(const Type *t) {
  return str_starts_with(t->name, "spirv.") || str_starts_with(t->name, "opencl.");
}

// The literal struct of the same members, whose id stands for the shape.
static Type *literal_form(Module *m, const Type *named) {
  return type_struct(m, named->members, named->member_count, named->flags & TYPE_PACKED);
}

// Structs that agree in this are taken for the same one of the source.
static Str name_and_shape(TypeMerger *merger, const Type *named) {
  Str stem = without_serial_number(named->name);
  return str_format(merger->arena, "%u %.*s", (unsigned)literal_form(merger->m, named)->id, STR_ARG(stem));
}

static void offer_once(void **slot, Type *named) {
  if (!*slot) *slot = named;
}

static void offer(TypeMerger *merger, Type *named) {
  Module *m = merger->m;
  offer_once(strmap_slot(merger->arena, &merger->by_name, without_serial_number(named->name)), named);
  if (named->flags & TYPE_OPAQUE) return;
  offer_once(strmap_slot(merger->arena, &merger->by_name_and_shape, name_and_shape(merger, named)), named);
  uint32_t shape = literal_form(m, named)->id;
  if (!has_telling_name(named) && !map_get(&merger->by_shape, shape))
    map_put(merger->arena, &merger->by_shape, shape, named);
}

bool type_merger_start_input(TypeMerger *merger) {
  for (; merger->first_new < merger->m->types.count; merger->first_new++) {
    Type *t = merger->m->types.items[merger->first_new];
    const Type *merged = map_get(&merger->merged, t->id);
    if ((t->flags & TYPE_IDENTIFIED) && !t->decorations && (!merged || merged == t)) offer(merger, t);
  }
  return merger->by_name.table.count != 0;
}

static Type *earlier_struct(TypeMerger *merger, Type *named) {
  if (named->flags & TYPE_OPAQUE)
    return named->name.size ? strmap_get(&merger->by_name, without_serial_number(named->name)) : NULL;
  Type *namesake = strmap_get(&merger->by_name_and_shape, name_and_shape(merger, named));
  return namesake || has_telling_name(named) ? namesake
                                             : map_get(&merger->by_shape, literal_form(merger->m, named)->id);
}

// The limit on the nesting of types bounds this walk, since a struct's members have no pointees.
static Type *merge_parts(TypeMerger *merger, Type *type) {
  Module *m = merger->m;
  Type shape = *type;
  shape.members = ARENA_ARRAY(m->scratch, Type *, type->member_count);
  for (uint32_t i = 0; i < type->member_count; i++) shape.members[i] = type_merged(merger, type->members[i]);
  if (type->element) shape.element = type_merged(merger, type->element);
  if (!(type->flags & TYPE_IDENTIFIED)) return type_intern(m, &shape);
  for (uint32_t i = 0; i < type->member_count; i++) type->members[i] = shape.members[i];
  Type *earlier = earlier_struct(merger, type);
  return earlier ? earlier : type;
}

Type *type_merged(TypeMerger *merger, Type *type) {
  bool has_parts = type->element || type->member_count || (type->flags & TYPE_IDENTIFIED);
  if (!has_parts || type->id < merger->first_new) return type;
  Type *merged = map_get(&merger->merged, type->id);
  if (!merged) map_put(merger->arena, &merger->merged, type->id, merged = merge_parts(merger, type));
  return merged;
}
