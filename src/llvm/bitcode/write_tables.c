// Writes the tables of types and of attributes, and has the helpers that the writer's other files share. No type is
// recursive, since pointers in structs are opaque or i8*.
#include "llvm/bitcode/writer.h"
#include "llvm/handle_names.h"

void bitcode_require_llvm(BitcodeWriter *w, uint32_t version, const Value *subject, const char *what) {
  if (w->m->options->llvm_version < version)
    fail_on(w->m, subject, "LLVM %u cannot read %s; it needs --llvm-version=%u", (unsigned)w->m->options->llvm_version,
            what, (unsigned)version);
}

void put_text(BitcodeWriter *w, Str text) {
  for (size_t i = 0; i < text.size; i++) put_field(w, (unsigned char)text.data[i]);
}

void write_text_record(BitcodeWriter *w, BitWriter *to, uint32_t code, Str text) {
  uint32_t first = w->fields.count;
  put_text(w, text);
  end_record(w, to, code, first);
}

// Types.

static void put_members(BitcodeWriter *w, const Type *type) {
  for (uint32_t i = 0; i < type->member_count; i++) put_field(w, type_number(w, type->members[i]));
}

// Where there are no target types, a handle points to an opaque struct.
static Type *handle_as_pointer(BitcodeWriter *w, const Type *handle) {
  Str name = handle_struct_name(w->m, handle);
  void **slot = strmap_slot(w->m->scratch, &w->handle_structs, name);
  if (!*slot) *slot = type_named_struct(w->m, name);
  return type_pointer_to(w->m, *slot, handle_address_space(handle));
}

// Puts the type's fields, and returns its record's code.
static uint32_t put_type(BitcodeWriter *w, const Type *type) {
  static const uint8_t float_codes[] = {
      [FLOAT_HALF] = TYPE_CODE_HALF,        [FLOAT_BFLOAT] = TYPE_CODE_BFLOAT,   [FLOAT_SINGLE] = TYPE_CODE_FLOAT,
      [FLOAT_DOUBLE] = TYPE_CODE_DOUBLE,    [FLOAT_X86_80] = TYPE_CODE_X86_FP80, [FLOAT_QUAD] = TYPE_CODE_FP128,
      [FLOAT_PPC_128] = TYPE_CODE_PPC_FP128};
  switch (type->kind) {
  case TYPE_LABEL: return TYPE_CODE_LABEL;
  case TYPE_METADATA: return TYPE_CODE_METADATA;
  case TYPE_TOKEN: return TYPE_CODE_TOKEN;
  case TYPE_FLOAT: return float_codes[type->format];
  case TYPE_INT: put_field(w, type->bits); return TYPE_CODE_INTEGER;
  case TYPE_POINTER:
    if (w->has_typed_pointers) put_field(w, type_number(w, type->element ? type->element : w->m->i8));
    put_field(w, type->address_space);
    return w->has_typed_pointers ? TYPE_CODE_TYPED_POINTER : TYPE_CODE_POINTER;
  case TYPE_VECTOR:
  case TYPE_ARRAY:
    put_field(w, type->length);
    put_field(w, type_number(w, type->element));
    if (type->flags & TYPE_SCALABLE) put_field(w, true);
    return type->kind == TYPE_ARRAY ? TYPE_CODE_ARRAY : TYPE_CODE_VECTOR;
  case TYPE_STRUCT:
    put_field(w, (type->flags & TYPE_PACKED) != 0);
    put_members(w, type);
    if (!(type->flags & TYPE_IDENTIFIED)) return TYPE_CODE_LITERAL_STRUCT;
    if (type->name.size) write_text_record(w, &w->types, TYPE_CODE_NAME, type->name);
    return type->flags & TYPE_OPAQUE ? TYPE_CODE_OPAQUE_STRUCT : TYPE_CODE_NAMED_STRUCT;
  case TYPE_FUNCTION:
    put_field(w, (type->flags & TYPE_VARIADIC) != 0);
    put_field(w, type_number(w, type->element));
    put_members(w, type);
    return TYPE_CODE_FUNCTION;
  case TYPE_TARGET:
    put_field(w, type->member_count);
    put_members(w, type);
    for (uint32_t i = 0; i < type->number_count; i++) put_field(w, type->numbers[i]);
    if (type->name.size) write_text_record(w, &w->types, TYPE_CODE_NAME, type->name);
    return TYPE_CODE_TARGET;
  default: return TYPE_CODE_VOID;
  }
}

// Whether to write the handle as a plain pointer, as the Khronos translator does when it turns SPIR-V into calls of
// OpenCL C's builtins. Drivers rely on that: PoCL's code generator crashes on a target type. Version 17 is left out
// because -emit-opaque-pointers selects it, and that flag asks for target types.
static bool is_translator_pointer(const BitcodeWriter *w, const Type *handle) {
  const Options *options = w->m->options;
  return options->profile.writes_handles_as_pointers && options->builtin_dialect != DIALECT_SPIRV &&
         options->llvm_version > FIRST_OPAQUE_LLVM && md_named(w->m, "spirv.Generator") &&
         handle_opencl_name(w->m, handle).size;
}

uint32_t bitcode_add_type(BitcodeWriter *w, Type *type) {
  uint32_t first = w->fields.count, number;
  if (type->kind == TYPE_TARGET && w->has_typed_pointers) {
    number = type_number(w, handle_as_pointer(w, type));
  } else if (type->kind == TYPE_TARGET && is_translator_pointer(w, type)) {
    number = type_number(w, type_pointer(w->m, handle_address_space(type)));
  } else {
    end_record(w, &w->types, put_type(w, type), first);
    number = w->type_count++;
  }
  while (w->type_numbers.count <= type->id) VEC_PUSH(w->m->scratch, &w->type_numbers, 0);
  w->type_numbers.items[type->id] = number + 1;
  return number;
}

// Attributes.

static void put_number_attribute(BitcodeWriter *w, uint32_t code, uint64_t number) {
  if (number == 0) return;
  put_field(w, SHAPE_NUMBER);
  put_field(w, code);
  put_field(w, number);
}

static void put_terminated_text(BitcodeWriter *w, Str text) {
  put_text(w, text);
  put_field(w, 0);
}

static uint32_t write_group(BitcodeWriter *w, const AttrSet *set, uint32_t place) {
  uint32_t first = w->fields.count;
  put_field(w, ++w->group_count);
  put_field(w, place);
  for (uint32_t attr = 0; attr < ATTR_COUNT && set->kinds >> attr; attr++) {
    if (!attr_has(set, (Attr)attr)) continue;
    put_field(w, attr_takes_type((Attr)attr) ? SHAPE_TYPE : SHAPE_WORD);
    put_field(w, bitcode_attribute_code((Attr)attr));
    if (attr_takes_type((Attr)attr)) put_field(w, type_number(w, set->type));
  }
  put_number_attribute(w, ATTRIBUTE_CODE_ALIGN, set->alignment);
  put_number_attribute(w, ATTRIBUTE_CODE_DEREFERENCEABLE, set->dereferenceable);
  for (uint32_t i = 0; i < set->string_count; i++) {
    put_field(w, set->strings[i].value.size ? SHAPE_KEY_AND_VALUE : SHAPE_KEY);
    put_terminated_text(w, set->strings[i].key);
    if (set->strings[i].value.size) put_terminated_text(w, set->strings[i].value);
  }
  end_record(w, &w->attribute_groups, ATTRIBUTE_GROUP, first);
  return w->group_count;
}

// Puts the number of a group in the list that is being built. Most groups are alike, so those that hold only keywords
// and an alignment are shared.
static void put_group(BitcodeWriter *w, const AttrSet *set, uint32_t place) {
  enum { PLACE_BITS = 16, ALIGNMENT_BITS = 16 };
  _Static_assert(ATTR_COUNT + PLACE_BITS + ALIGNMENT_BITS <= 64, "a key holds all three");
  bool has_more = set->dereferenceable || set->string_count || set->type;
  if (!set->kinds && !set->alignment && !set->dereferenceable && !set->string_count) return;
  uint32_t short_place = place + 1; // a function's own is the last of all, so it wraps to 0
  if (has_more || set->alignment >> ALIGNMENT_BITS || short_place >> PLACE_BITS) {
    put_field(w, write_group(w, set, place));
    return;
  }
  uint64_t key = ((uint64_t)set->kinds << ALIGNMENT_BITS | set->alignment) << PLACE_BITS | short_place;
  uint32_t *number = MAP_ENSURE(w->m->scratch, &w->group_numbers, key, uint32_t);
  if (!*number) *number = write_group(w, set, place);
  put_field(w, *number);
}

uint32_t attribute_list_field(BitcodeWriter *w, const AttrList *list) {
  uint32_t *field = map_get(&w->list_numbers, (uintptr_t)list);
  if (field) return *field;
  field = ARENA_NEW(w->m->scratch, uint32_t);
  map_put(w->m->scratch, &w->list_numbers, (uintptr_t)list, field);
  uint32_t first = w->fields.count;
  put_group(w, &list->function, PLACE_FUNCTION);
  put_group(w, &list->result, PLACE_RESULT);
  for (uint32_t i = 0; i < list->parameter_count; i++) put_group(w, &list->parameters[i], i + 1);
  if (w->fields.count == first) return 0;
  end_record(w, &w->attribute_lists, ATTRIBUTE_LIST, first);
  return *field = ++w->list_count;
}
