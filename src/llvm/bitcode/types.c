// Reads the type table. Only an identified struct can be used before its record, so such a use makes the struct early.
#include "llvm/bitcode/reader.h"
#include "llvm/typed_pointer.h"

typedef struct TypeReader {
  BitcodeReader *r;
  Map early; // structs, by id
  uint32_t early_count;
  Str name; // for the next struct or target type
  TypeVec members;
} TypeReader;

// A type as it was written, pointees and all.
static Type *take_part(TypeReader *t) {
  BitcodeReader *r = t->r;
  uint64_t id = take_field(r);
  if (id < r->types.count) return r->types.items[id].written;
  Type *early = map_get(&t->early, id);
  if (!early) {
    early = type_named_struct(r->m, STR(""));
    map_put(r->m->scratch, &t->early, id, early);
    t->early_count++;
  }
  return early;
}

static void take_members(TypeReader *t, uint64_t count) {
  t->members.count = 0;
  for (uint64_t i = 0; i < count; i++) {
    Type *member = take_part(t);
    VEC_PUSH(t->r->m->scratch, &t->members, member);
  }
}

static Str take_name(TypeReader *t) {
  Str name = t->name;
  t->name = STR("");
  return name;
}

static Type *read_identified_struct(TypeReader *t, bool has_body) {
  BitcodeReader *r = t->r;
  bool packed = take_optional_field(r) != 0;
  take_members(t, fields_left(r));
  Type *type = map_get(&t->early, r->types.count);
  if (type) {
    type->name = take_name(t);
    t->early_count--;
  } else {
    type = type_named_struct(r->m, take_name(t));
  }
  if (!has_body) return type;
  for (uint32_t i = 0; i < t->members.count; i++)
    t->members.items[i] = erase_pointees(r->m, &r->erased_types, t->members.items[i]);
  type_set_body(r->m, type, t->members.items, t->members.count, packed);
  return type;
}

static Type *read_target_type(TypeReader *t) {
  BitcodeReader *r = t->r;
  take_members(t, take_field(r));
  uint32_t count = fields_left(r);
  uint32_t *numbers = ARENA_ARRAY(r->m->scratch, uint32_t, count);
  for (uint32_t i = 0; i < count; i++) numbers[i] = (uint32_t)take_field(r);
  return type_target(r->m, take_name(t), t->members.items, t->members.count, numbers, count);
}

static Type *read_sequence(TypeReader *t, bool is_vector) {
  Module *m = t->r->m;
  uint64_t length = take_field(t->r);
  Type *element = take_part(t);
  if (!is_vector) return type_array(m, element, length);
  if (!take_optional_field(t->r)) return type_vector(m, element, length);
  return type_intern(m, &(Type){.kind = TYPE_VECTOR, .flags = TYPE_SCALABLE, .element = element, .length = length});
}

static Type *read_type(TypeReader *t) {
  BitcodeReader *r = t->r;
  Module *m = r->m;
  switch (r->stream.code) {
  case TYPE_CODE_VOID: return m->void_type;
  case TYPE_CODE_LABEL: return m->label_type;
  case TYPE_CODE_METADATA: return m->metadata_type;
  case TYPE_CODE_TOKEN: return m->token_type;
  case TYPE_CODE_HALF: return m->f16;
  case TYPE_CODE_FLOAT: return m->f32;
  case TYPE_CODE_DOUBLE: return m->f64;
  case TYPE_CODE_BFLOAT: return type_float(m, FLOAT_BFLOAT);
  case TYPE_CODE_X86_FP80: return type_float(m, FLOAT_X86_80);
  case TYPE_CODE_FP128: return type_float(m, FLOAT_QUAD);
  case TYPE_CODE_PPC_FP128: return type_float(m, FLOAT_PPC_128);
  case TYPE_CODE_BYTE:
  case TYPE_CODE_INTEGER: return type_int(m, (uint32_t)take_field(r));
  case TYPE_CODE_POINTER: return type_pointer(m, (uint32_t)take_field(r));
  case TYPE_CODE_TYPED_POINTER: {
    Type *pointee = take_part(t);
    return type_pointer_to(m, pointee, (uint32_t)take_optional_field(r));
  }
  case TYPE_CODE_ARRAY: return read_sequence(t, false);
  case TYPE_CODE_VECTOR: return read_sequence(t, true);
  case TYPE_CODE_LITERAL_STRUCT: {
    bool packed = take_field(r) != 0;
    take_members(t, fields_left(r));
    return type_struct(m, t->members.items, t->members.count, packed);
  }
  case TYPE_CODE_NAMED_STRUCT: return read_identified_struct(t, true);
  case TYPE_CODE_OPAQUE_STRUCT: return read_identified_struct(t, false);
  case TYPE_CODE_FUNCTION: {
    bool variadic = take_field(r) != 0;
    Type *result = take_part(t);
    take_members(t, fields_left(r));
    return type_function(m, result, t->members.items, t->members.count, variadic);
  }
  case TYPE_CODE_TARGET: return read_target_type(t);
  default: fail(m->ctx, "the bitcode has a type of unknown kind %u; is it from an LLVM newer than 23?", r->stream.code);
  }
}

static void merge_types(BitcodeReader *r) {
  for (uint32_t i = 0; i < r->types.count; i++) {
    TypeEntry *entry = &r->types.items[i];
    entry->type = type_merged(r->merger, entry->type);
    entry->written = type_merged(r->merger, entry->written);
  }
}

void bitcode_read_types(BitcodeReader *r) {
  TypeReader t = {.r = r};
  bool has_pointees = false;
  FOR_RECORDS (r) {
    if (r->stream.code == TYPE_CODE_COUNT) continue;
    if (r->stream.code == TYPE_CODE_NAME) {
      t.name = bitcode_take_text(r);
      continue;
    }
    has_pointees |= r->stream.code == TYPE_CODE_TYPED_POINTER;
    Type *written = read_type(&t);
    Type *type = has_pointees ? erase_pointees(r->m, &r->erased_types, written) : written;
    VEC_PUSH(r->m->scratch, &r->types, (TypeEntry){type, written});
  }
  if (t.early_count) bitcode_fail(r, "a type is not defined");
  if (t.early.table.count) types_settle(r->m);
  if (r->merger) merge_types(r);
}
