#include "builtin/c_type.h"

#include "llvm/handle_names.h"

typedef struct ScalarRow {
  char mangling[6], spelling[19];
  uint8_t kind, bits_or_format;
  bool is_unsigned;
} ScalarRow;

static const ScalarRow scalar_rows[] = {
#define SCALAR(name, mangling, spelling, kind, bits, is_unsigned) {mangling, spelling, kind, bits, is_unsigned},
    C_SCALARS(SCALAR)
#undef SCALAR
};

static const CType scalars[] = {
#define SCALAR(name, mangling, spelling, kind, bits, is_unsigned) {C_##name},
    C_SCALARS(SCALAR)
#undef SCALAR
};

const CType *c_scalar(CKind kind) { return &scalars[kind]; }
const char *c_scalar_mangling(CKind kind) { return scalar_rows[kind].mangling; }

static const CType *c_new(Module *m, CType shape) {
  CType *type = ARENA_NEW(m->scratch, CType);
  *type = shape;
  return type;
}

const CType *c_named(Module *m, Str name) { return c_new(m, (CType){.kind = C_NAMED, .name = name}); }

const CType *c_wrap(Module *m, CKind kind, const CType *inner, uint32_t number) {
  return c_new(m, (CType){.kind = (uint8_t)kind, .inner = inner, .number = number});
}

const CType *c_qualified(Module *m, const CType *inner, uint32_t qualifiers, uint32_t address_space) {
  return c_new(m, (CType){C_QUALIFIED, (uint8_t)qualifiers, address_space, inner});
}

const CType *c_pointer(Module *m, const CType *pointee, uint32_t qualifiers, uint32_t address_space) {
  return c_wrap(m, C_POINTER,
                qualifiers || address_space ? c_qualified(m, pointee, qualifiers, address_space) : pointee, 0);
}

const CType *c_arithmetic_named(Module *m, Str name) {
  for (CKind kind = C_CHAR; kind <= C_HALF; kind++) {
    Str rest = name;
    uint64_t lanes = 0;
    if (!rest.size || rest.data[0] != scalar_rows[kind].spelling[0] || !str_eat(&rest, scalar_rows[kind].spelling))
      continue;
    if (!rest.size) return c_scalar(kind);
    if (!str_eat_number(&rest, &lanes) || rest.size || lanes < 2 || lanes > 16) return NULL;
    return c_wrap(m, C_VECTOR, c_scalar(kind), (uint32_t)lanes);
  }
  return NULL;
}

// Clang's manglings of handles are "ocl_" and the type's name without "_t", but for these.
static const char irregular_handles[][2][16] = {
    {"clk_event", "clkevent"}, {"reserve_id", "reserveid"}, {"pipe_ro", "pipe"}, {"pipe_wo", "pipe"}};

static const CType *c_type_of_handle(Module *m, const Type *handle) {
  Buffer out = {.arena = m->scratch};
  Str name = m->options->builtin_dialect == DIALECT_SPIRV ? STR("") : handle_opencl_name(m, handle);
  if (name.size) {
    for (size_t i = 0; i < COUNT_OF(irregular_handles); i++)
      if (str_is(name, irregular_handles[i][0])) name = str_of(irregular_handles[i][1]);
    buffer_text(&out, "ocl_");
    buffer_str(&out, name);
    if (str_starts_with(name, "intel_")) buffer_text(&out, "_t");
    return c_named(m, buffer_finish(&out));
  }
  if ((name = surface_struct_name(m, handle)).size) return c_pointer(m, c_named(m, name), 0, SPACE_GLOBAL);
  buffer_text(&out, "__spirv_");
  name = handle_spirv_name(m, handle);
  for (size_t i = 0; i < name.size; i++) buffer_char(&out, name.data[i] == '.' ? '_' : name.data[i]);
  return c_pointer(m, c_named(m, buffer_finish(&out)), 0, handle_address_space(handle));
}

// A type that C lacks is called an int.
static const CType *c_type_of_scalar(const Type *type, bool is_unsigned) {
  uint32_t detail = type->kind == TYPE_FLOAT ? (uint32_t)type->format : type->bits;
  is_unsigned = is_unsigned && type->kind == TYPE_INT && type->bits > 1;
  for (CKind kind = C_VOID; kind < C_SCALAR_COUNT; kind++) {
    const ScalarRow *row = &scalar_rows[kind];
    if (row->kind == type->kind && row->bits_or_format == detail && row->is_unsigned == is_unsigned)
      return c_scalar(kind);
  }
  return c_scalar(is_unsigned ? C_UINT : C_INT);
}

const CType *c_type_of(Module *m, const Type *type, bool is_unsigned) {
  switch (type->kind) {
  case TYPE_VECTOR: return c_wrap(m, C_VECTOR, c_type_of(m, type->element, is_unsigned), (uint32_t)type->length);
  case TYPE_ARRAY: return c_pointer(m, c_type_of(m, type->element, is_unsigned), 0, SPACE_FUNCTION);
  case TYPE_POINTER:
    return c_pointer(m, c_type_of(m, type->element ? type->element : m->i8, is_unsigned), 0, type->address_space);
  case TYPE_STRUCT: return c_named(m, type->name.size ? type->name : STR("structtype"));
  case TYPE_TARGET: return c_type_of_handle(m, type);
  default: return c_type_of_scalar(type, is_unsigned);
  }
}

const CType *c_unqualified(const CType *type) {
  while (type && (type->kind == C_QUALIFIED || type->kind == C_ATOMIC)) type = type->inner;
  return type;
}

const CType *c_innermost(const CType *type) {
  while (type && type->inner) type = type->inner;
  return type;
}

bool c_is_unsigned(const CType *type) {
  type = c_innermost(type);
  return type && type->kind < C_SCALAR_COUNT && scalar_rows[type->kind].is_unsigned;
}

// "ocl_pipe" does not say which end of the pipe it is, so it gives NULL.
static Type *handle_named(Module *m, Str name) {
  if (!str_eat(&name, "ocl_") || str_is(name, "pipe")) return NULL;
  for (size_t i = 0; i < COUNT_OF(irregular_handles); i++)
    if (str_is(name, irregular_handles[i][1])) name = str_of(irregular_handles[i][0]);
  str_eat_suffix(&name, "_t");
  return handle_from_opencl_name(m, name);
}

static Type *pointer_to_ir(Module *m, const CType *pointer) {
  const CType *pointee = c_unqualified(pointer->inner);
  Str name = pointee->name;
  if (str_eat(&name, "__spirv_")) return handle_from_spirv_name(m, name);
  if (str_starts_with(name, "intel.")) return handle_from_struct_name(m, name);
  uint32_t address_space = pointer->inner->kind == C_QUALIFIED ? pointer->inner->number : SPACE_FUNCTION;
  // In memory a bool is a byte.
  Type *element = pointee->kind == C_BOOL ? m->i8 : c_type_to_ir(m, pointee);
  return element ? type_pointer_to(m, element, address_space) : type_pointer(m, address_space);
}

Type *c_type_to_ir(Module *m, const CType *type) {
  type = c_unqualified(type);
  if (!type) return NULL;
  if (type->kind == C_NAMED) return handle_named(m, type->name);
  if (type->kind == C_POINTER || type->kind == C_REFERENCE) return pointer_to_ir(m, type);
  if (type->kind == C_VECTOR) {
    Type *element = type->inner->kind < C_SCALAR_COUNT ? c_type_to_ir(m, type->inner) : NULL;
    return element ? type_vector(m, element, type->number) : NULL;
  }
  const ScalarRow *row = &scalar_rows[type->kind];
  return row->kind == TYPE_VOID  ? NULL
         : row->kind == TYPE_INT ? type_int(m, row->bits_or_format)
                                 : type_float(m, (FloatFormat)row->bits_or_format);
}

static void write_qualifiers(Buffer *out, const CType *type) {
  static const char spaces[][10] = {"", "global ", "constant ", "local ", "generic "};
  if (type->qualifiers & QUALIFIER_CONST) buffer_text(out, "const ");
  if (type->qualifiers & QUALIFIER_VOLATILE) buffer_text(out, "volatile ");
  if (type->number < COUNT_OF(spaces))
    buffer_text(out, spaces[type->number]);
  else
    buffer_format(out, "addrspace(%u) ", (unsigned)type->number);
}

void write_c_type(Buffer *out, const CType *type) {
  if (type->kind == C_QUALIFIED) write_qualifiers(out, type);
  if (type->kind == C_ATOMIC) buffer_text(out, "atomic_");
  if (type->inner) write_c_type(out, type->inner);
  if (type->kind < C_SCALAR_COUNT) buffer_text(out, scalar_rows[type->kind].spelling);
  if (type->kind == C_NAMED) buffer_str(out, type->name);
  if (type->kind == C_VECTOR) buffer_unsigned(out, type->number);
  if (type->kind == C_POINTER) buffer_text(out, " *");
  if (type->kind == C_REFERENCE) buffer_text(out, " &");
}
