// vloadN, vstoreN and their half forms.
#include "builtin/family.h"

typedef struct Form {
  char stem[13];
  bool stores, of_halves;
  // For a scalar and for a vector; each without and with a rounding mode.
  uint8_t numbers[2][2];
} Form;

// A stem comes before those that it starts with. A scalar is aligned either way.
static const Form forms[] = {
    {"vload_half", false, true, {{OpenCLstd_Vload_half}, {OpenCLstd_Vload_halfn}}},
    {"vloada_half", false, true, {{OpenCLstd_Vload_half}, {OpenCLstd_Vloada_halfn}}},
    {"vload", false, false, {{0}, {OpenCLstd_Vloadn}}},
    {"vstore_half",
     true,
     true,
     {{OpenCLstd_Vstore_half, OpenCLstd_Vstore_half_r}, {OpenCLstd_Vstore_halfn, OpenCLstd_Vstore_halfn_r}}},
    {"vstorea_half",
     true,
     true,
     {{OpenCLstd_Vstore_half, OpenCLstd_Vstore_half_r}, {OpenCLstd_Vstorea_halfn, OpenCLstd_Vstorea_halfn_r}}},
    {"vstore", true, false, {{0}, {OpenCLstd_Vstoren}}},
};

typedef struct Variant {
  const Form *form; // NULL if the operation is none of these
  bool is_vector, is_rounded;
} Variant;

static Variant variant_of(uint32_t operation) {
  uint32_t number = operation_number(operation);
  if (!(operation & OPERATION_EXTENDED) || number < OpenCLstd_Vloadn) return (Variant){0};
  for (const Form *form = forms; form < forms + COUNT_OF(forms); form++)
    for (uint32_t i = 0; i < 4; i++)
      if (form->numbers[i / 2][i % 2] == number) return (Variant){form, i / 2, i % 2};
  return (Variant){0};
}

uint32_t vector_memory_pointer(uint32_t operation) {
  const Form *form = variant_of(operation).form;
  return form ? 1 + form->stores : 0;
}

Type *vector_memory_pointee(Module *m, uint32_t operation, Type *data) {
  return variant_of(operation).form->of_halves ? m->f16 : type_scalar(data);
}

static Value *lower_vector_memory(Call *c) {
  Module *m = c->m;
  uint32_t operation = c->builtin->operation;
  Variant variant = variant_of(operation);
  bool stores = variant.form->stores;
  require_signature(c, c->count == 2U + stores && (!stores || c->type->kind == TYPE_VOID));
  Type *data = stores ? c->arguments[0]->type : c->type, *element = type_scalar(data);
  require_signature(c, (data->kind == TYPE_VECTOR) == variant.is_vector && !(data->traits & TRAIT_BOOL));
  require_signature(c, variant.form->of_halves ? element == m->f32 || (stores && element == m->f64)
                                               : element->kind == TYPE_INT || element->kind == TYPE_FLOAT);
  Value *values[4] = {c->arguments[0]};
  uint32_t count = stores;
  values[count++] = integer_argument(c, stores, size_type(m));
  values[count++] =
      (stores ? output_argument : pointer_argument)(c, stores + 1, vector_memory_pointee(m, operation, data));
  if (!stores && variant.is_vector) values[count++] = const_literal(m, type_lanes(data));
  if (variant.is_rounded) values[count++] = const_literal(m, (uint32_t)c->builtin->rounding);
  return build_operation(c, operation, c->type, values, count);
}

bool resolve_vector_memory(Builtin *builtin) {
  Str name = builtin->stem;
  const Form *form = forms;
  while (form < forms + COUNT_OF(forms) && !str_eat(&name, form->stem)) form++;
  if (form == forms + COUNT_OF(forms)) return false;
  uint64_t lanes = 0;
  bool is_vector = str_eat_number(&name, &lanes);
  eat_conversion_suffixes(&name, builtin);
  uint32_t number = form->numbers[is_vector][builtin->rounding != NO_ROUNDING];
  builtin->operation = OPERATION_EXTENDED | number;
  builtin->lower = lower_vector_memory;
  return number && !name.size && !builtin->saturates;
}

Value *raise_vector_memory(Raising *r) {
  Variant variant = variant_of(r->operation);
  if (!variant.form) return NULL;
  bool stores = variant.form->stores;
  Type *data = stores ? r->operands[0]->type : r->type;
  Value *offset = r->operands[stores], *pointer = r->operands[stores + 1];
  if (offset->type->kind != TYPE_INT || pointer->type->kind != TYPE_POINTER || data->kind == TYPE_VOID) return NULL;
  if (stores) pass(r, r->operands[0], false);
  pass(r, build_int_resize(&r->b, offset, size_type(r->m), false), true);
  pass_pointer(r, pointer, vector_memory_pointee(r->m, r->operation, data), false, stores ? 0 : QUALIFIER_CONST);
  Buffer name = {.arena = r->m->scratch};
  buffer_text(&name, variant.form->stem);
  if (variant.is_vector) buffer_unsigned(&name, type_lanes(data));
  if (variant.is_rounded) write_rounding_suffix(&name, (uint32_t)r->operands[3]->bits);
  return call_builtin(r, buffer_finish(&name), r->type);
}
