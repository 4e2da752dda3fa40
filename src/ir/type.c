// Making and interning types.
#include "base/bits.h"
#include "base/limits.h"
#include "ir/module.h"

#include <inttypes.h>

static const uint32_t DEPTH_PENDING = UINT32_MAX;

static uint32_t own_traits(const Type *t) {
  switch (t->kind) {
  case TYPE_INT:
    return t->bits == 1 ? TRAIT_BOOL : t->bits < 8 || t->bits > 64 || !is_power_of_two(t->bits) ? TRAIT_ODD_INT : 0;
  case TYPE_FLOAT:
    if (t->bits >= 64) return t->bits == 64 ? TRAIT_DOUBLE : TRAIT_INEXPRESSIBLE;
    return t->format == FLOAT_HALF ? TRAIT_HALF : t->format == FLOAT_BFLOAT ? TRAIT_BFLOAT : 0;
  case TYPE_POINTER: return TRAIT_POINTER;
  case TYPE_VECTOR: {
    uint32_t traits = t->length >= 2 && t->length <= 4    ? 0
                      : t->length == 8 || t->length == 16 ? TRAIT_LONG_VECTOR
                                                          : TRAIT_ODD_VECTOR;
    if (t->flags & TYPE_SCALABLE) traits |= TRAIT_INEXPRESSIBLE;
    return t->element->kind == TYPE_POINTER ? traits | TRAIT_POINTER_VECTOR : traits;
  }
  case TYPE_ARRAY: return t->length == 0 ? TRAIT_AGGREGATE | TRAIT_EMPTY_ARRAY : TRAIT_AGGREGATE;
  case TYPE_STRUCT: return t->flags & TYPE_OPAQUE ? TRAIT_AGGREGATE | TRAIT_UNSIZED : TRAIT_AGGREGATE;
  case TYPE_TARGET: return TRAIT_HANDLE;
  default: return TRAIT_UNSIZED;
  }
}

// The types that `t` is made of. A pointer to an identified struct ends the walk, since that may be a cycle.
static uint32_t child_count(const Type *t) {
  bool has_element = t->element && !(t->kind == TYPE_POINTER && (t->element->flags & TYPE_IDENTIFIED));
  return t->member_count + has_element;
}

static Type *child(const Type *t, uint32_t index) { return index < t->member_count ? t->members[index] : t->element; }

_Noreturn static void fail_nesting(Module *m) {
  fail(m->ctx, "types are nested more than %d deep, which is the limit", LIMIT_NESTING);
}

static void derive(Module *m, Type *t) {
  bool holds_children = t->kind == TYPE_VECTOR || type_is_aggregate(t);
  t->traits = own_traits(t);
  t->depth = 1;
  for (uint32_t i = 0; i < child_count(t); i++) {
    if (holds_children) t->traits |= child(t, i)->traits;
    if (child(t, i)->depth >= t->depth) t->depth = child(t, i)->depth + 1;
  }
  if (t->depth > LIMIT_NESTING) fail_nesting(m);
}

static void settle(Module *m, Type *t, uint32_t level) {
  if (t->depth == DEPTH_PENDING) fail(m->ctx, "the type %s holds itself", type_text(m, t));
  if (t->depth) return;
  if (level > LIMIT_NESTING) fail_nesting(m);
  t->depth = DEPTH_PENDING;
  for (uint32_t i = 0; i < child_count(t); i++) settle(m, child(t, i), level + 1);
  derive(m, t);
}

void types_settle(Module *m) {
  for (uint32_t i = 0; i < m->types.count; i++) m->types.items[i]->depth = m->types.items[i]->alignment = 0;
  for (uint32_t i = 0; i < m->types.count; i++) settle(m, m->types.items[i], 0);
}

static bool can_be_stored(const Type *t) {
  return t->kind != TYPE_VOID && t->kind != TYPE_FUNCTION && t->kind < TYPE_LABEL;
}

static void check_shape(Module *m, const Type *t) {
  if (t->kind == TYPE_INT && (t->bits == 0 || t->bits > LIMIT_INTEGER_BITS))
    fail(m->ctx, "an integer type has %" PRIu32 " bits, and the limit is 1 to %d", t->bits, LIMIT_INTEGER_BITS);
  if (t->kind == TYPE_VECTOR) {
    TypeKind kind = t->element->kind;
    if (kind != TYPE_INT && kind != TYPE_FLOAT && kind != TYPE_POINTER && kind != TYPE_TARGET)
      fail(m->ctx, "a vector cannot hold %s", type_text(m, t->element));
    if (t->length == 0 || t->length > LIMIT_VECTOR_LENGTH)
      fail(m->ctx, "a vector has %" PRIu64 " lanes, and the limit is 1 to %d", t->length, LIMIT_VECTOR_LENGTH);
  }
  for (uint32_t i = 0; type_is_aggregate(t) && i < child_count(t); i++)
    if (!can_be_stored(child(t, i))) fail(m->ctx, "an array or a struct cannot hold %s", type_text(m, child(t, i)));
  if (t->kind != TYPE_FUNCTION) return;
  if (t->element->kind == TYPE_FUNCTION || t->element->kind == TYPE_LABEL || t->element->kind == TYPE_METADATA)
    fail(m->ctx, "a function cannot return %s", type_text(m, t->element));
  for (uint32_t i = 0; i < t->member_count; i++)
    if (t->members[i]->kind == TYPE_VOID || t->members[i]->kind == TYPE_FUNCTION || t->members[i]->kind == TYPE_LABEL)
      fail(m->ctx, "a parameter cannot have the type %s", type_text(m, t->members[i]));
}

static uint64_t hash_shape(const Type *t) {
  uint64_t hash = hash_mix((uint64_t)t->bits << 32 | t->flags << 8 | t->kind, t->length ^ t->address_space);
  if (t->element) hash = hash_mix(hash, t->element->id);
  for (uint32_t i = 0; i < t->member_count; i++) hash = hash_mix(hash, t->members[i]->id);
  for (uint32_t i = 0; i < t->number_count; i++) hash = hash_mix(hash, t->numbers[i]);
  for (const Decoration *d = t->decorations; d; d = d->next)
    hash = hash_mix(hash, d->count ? d->operands[0]->id : d->kind);
  return t->name.size ? hash_mix(hash, str_hash(t->name)) : hash;
}

static bool same_decorations(const Decoration *a, const Decoration *b) {
  for (; a && b && a != b; a = a->next, b = b->next)
    if (!decoration_equal(a, b)) return false;
  return a == b;
}

static bool same_shape(const Type *a, const Type *b) {
  return a->kind == b->kind && a->flags == b->flags && a->bits == b->bits && a->format == b->format &&
         a->address_space == b->address_space && a->length == b->length && a->element == b->element &&
         a->member_count == b->member_count && a->number_count == b->number_count && str_equal(a->name, b->name) &&
         (!a->member_count || memcmp(a->members, b->members, a->member_count * sizeof *a->members) == 0) &&
         (!a->number_count || memcmp(a->numbers, b->numbers, a->number_count * sizeof *a->numbers) == 0) &&
         a->length_constant == b->length_constant && same_decorations(a->decorations, b->decorations);
}

static Type *create(Module *m, const Type *shape) {
  check_shape(m, shape);
  Type *t = ARENA_NEW(m->arena, Type);
  memcpy(t, shape, offsetof(Type, id));
  t->members = arena_copy(m->arena, shape->members, shape->member_count * sizeof *t->members);
  t->numbers = arena_copy(m->arena, shape->numbers, shape->number_count * sizeof *t->numbers);
  if (shape->name.size) t->name = arena_copy_str(m->arena, shape->name);
  t->module = m;
  t->id = m->types.count;
  derive(m, t);
  if (t->kind == TYPE_TARGET) classify_handle(t);
  VEC_PUSH(m->arena, &m->types, t);
  return t;
}

Type *type_intern(Module *m, const Type *shape) {
  if (shape->flags & TYPE_IDENTIFIED) return create(m, shape);
  uint64_t hash = hash_shape(shape);
  Probe probe = table_probe(&m->type_table, hash);
  for (Type *t; (t = table_next(&m->type_table, &probe));)
    if (same_shape(t, shape)) return t;
  Type *t = create(m, shape);
  table_add(m->arena, &m->type_table, hash, t);
  return t;
}

Type *type_int(Module *m, uint32_t bits) {
  Type *ready = bits == 32 ? m->i32 : bits == 64 ? m->i64 : bits == 1 ? m->i1 : bits == 8 ? m->i8 : NULL;
  return ready ? ready : type_intern(m, &(Type){.kind = TYPE_INT, .bits = bits});
}

Type *type_float(Module *m, FloatFormat format) {
  static const uint8_t bits[] = {[FLOAT_HALF] = 16,   [FLOAT_BFLOAT] = 16, [FLOAT_SINGLE] = 32,  [FLOAT_DOUBLE] = 64,
                                 [FLOAT_X86_80] = 80, [FLOAT_QUAD] = 128,  [FLOAT_PPC_128] = 128};
  return type_intern(m, &(Type){.kind = TYPE_FLOAT, .bits = bits[format], .format = format});
}

Type *type_pointer_to(Module *m, Type *pointee, uint32_t address_space) {
  // No value points to void, so its cache serves the opaque pointers.
  Type *owner = !pointee ? m->void_type : pointee != m->void_type ? pointee : NULL;
  Type **cached = owner ? &owner->pointers[address_space % COUNT_OF(owner->pointers)] : NULL;
  if (cached && *cached && (*cached)->address_space == address_space) return *cached;
  Type *t = type_intern(m, &(Type){.kind = TYPE_POINTER, .element = pointee, .address_space = address_space});
  if (cached) *cached = t;
  return t;
}

Type *type_pointer(Module *m, uint32_t address_space) { return type_pointer_to(m, NULL, address_space); }

Type *type_vector(Module *m, Type *element, uint64_t length) {
  Type **cached = length - 2 < COUNT_OF(element->vectors) ? &element->vectors[length - 2] : NULL;
  if (cached && *cached) return *cached;
  Type *t = type_intern(m, &(Type){.kind = TYPE_VECTOR, .element = element, .length = length});
  if (cached) *cached = t;
  return t;
}

Type *type_array(Module *m, Type *element, uint64_t length) {
  return type_intern(m, &(Type){.kind = TYPE_ARRAY, .element = element, .length = length});
}

Type *type_struct(Module *m, Type *const *members, uint32_t count, bool packed) {
  return type_intern(m, &(Type){.kind = TYPE_STRUCT,
                                .flags = packed ? TYPE_PACKED : 0,
                                .members = (Type **)members,
                                .member_count = count});
}

Type *type_function(Module *m, Type *result, Type *const *parameters, uint32_t count, bool variadic) {
  return type_intern(m, &(Type){.kind = TYPE_FUNCTION,
                                .flags = variadic ? TYPE_VARIADIC : 0,
                                .element = result,
                                .members = (Type **)parameters,
                                .member_count = count});
}

Type *type_target(Module *m, Str name, Type *const *members, uint32_t member_count, const uint32_t *numbers,
                  uint32_t number_count) {
  return type_intern(m, &(Type){.kind = TYPE_TARGET,
                                .name = name,
                                .members = (Type **)members,
                                .member_count = member_count,
                                .numbers = numbers,
                                .number_count = number_count});
}

Type *type_named_struct(Module *m, Str name) {
  return create(m, &(Type){.kind = TYPE_STRUCT, .flags = TYPE_IDENTIFIED | TYPE_OPAQUE, .name = name});
}

void type_set_body(Module *m, Type *named, Type *const *members, uint32_t count, bool packed) {
  named->flags = TYPE_IDENTIFIED | (packed ? TYPE_PACKED : 0);
  named->members = arena_copy(m->arena, members, count * sizeof *members);
  named->member_count = count;
  check_shape(m, named);
  for (uint32_t i = 0; i < count; i++)
    if (members[i] == named) fail(m->ctx, "the type %s holds itself", type_text(m, named));
  derive(m, named);
}

Type *type_plain(Module *m, Type *type) {
  if (type->plain) return type->plain;
  if (type->flags & TYPE_IDENTIFIED) return type->plain = type;
  Type shape = *type;
  shape.flags &= ~(uint32_t)(TYPE_SIGNED | TYPE_RUNTIME);
  shape.decorations = NULL;
  shape.element = type->element && type->kind != TYPE_POINTER ? type_plain(m, type->element) : NULL;
  shape.members = ARENA_ARRAY(m->arena, Type *, type->member_count);
  for (uint32_t i = 0; i < type->member_count; i++) shape.members[i] = type_plain(m, type->members[i]);
  return type->plain = type_intern(m, &shape);
}

Type *type_shaped_like(Module *m, Type *scalar, const Type *shape) {
  if (shape->kind != TYPE_VECTOR) return scalar;
  if (shape->element == scalar && shape->plain == shape) return shape->plain;
  return type_intern(m,
                     &(Type){.kind = TYPE_VECTOR, .flags = shape->flags, .element = scalar, .length = shape->length});
}

uint64_t type_part_count(const Type *t) {
  return t->kind == TYPE_STRUCT ? t->member_count : t->kind == TYPE_ARRAY || t->kind == TYPE_VECTOR ? t->length : 0;
}

bool structs_have_same_members(const Type *a, const Type *b) {
  if (a->kind != TYPE_STRUCT || b->kind != TYPE_STRUCT || a->member_count != b->member_count) return false;
  if ((a->flags | b->flags) & TYPE_OPAQUE || (a->flags ^ b->flags) & TYPE_PACKED) return false;
  return !a->member_count || memcmp(a->members, b->members, a->member_count * sizeof *a->members) == 0;
}
