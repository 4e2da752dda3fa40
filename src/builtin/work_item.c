// The work-item functions, which read builtin variables.
#include "builtin/builtin.h"
#include "builtin/family.h"

enum { DIMENSIONS = 3 };

bool built_in_is_indexed(uint32_t built_in) {
  return (built_in >= SpvBuiltInNumWorkgroups && built_in <= SpvBuiltInGlobalInvocationId) ||
         (built_in >= SpvBuiltInGlobalSize && built_in <= SpvBuiltInGlobalOffset);
}

// Past the last dimension a size is 1, and an index is 0.
static bool built_in_is_size(uint32_t built_in) {
  return built_in == SpvBuiltInNumWorkgroups || built_in == SpvBuiltInWorkgroupSize ||
         built_in == SpvBuiltInGlobalSize || built_in == SpvBuiltInEnqueuedWorkgroupSize;
}

static bool built_in_is_mask(uint32_t built_in) {
  return built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask;
}

// NULL where only the function's declaration can tell.
static Type *built_in_type(Module *m, uint32_t built_in) {
  Type *size = m->target && m->target->has_logical_pointers ? m->i32 : size_type(m);
  if (built_in_is_indexed(built_in)) return type_vector(m, size, DIMENSIONS);
  if (built_in == SpvBuiltInGlobalLinearId || built_in == SpvBuiltInLocalInvocationIndex) return size;
  if (built_in_is_mask(built_in)) return type_vector(m, m->i32, 4);
  bool is_word = built_in == SpvBuiltInWorkDim ||
                 (built_in >= SpvBuiltInSubgroupSize && built_in <= SpvBuiltInSubgroupLocalInvocationId);
  return is_word ? m->i32 : NULL;
}

static Value *read_dimension(Call *c, Value *vector, uint32_t built_in) {
  Builder *b = &c->b;
  Value *dimension = integer_argument(c, 0, c->m->i32);
  Value *outside = const_int(c->m, vector->type->element, built_in_is_size(built_in));
  uint64_t lane = 0;
  if (const_as_int(dimension, &lane)) return lane < DIMENSIONS ? build_extract(b, vector, (uint32_t)lane) : outside;
  Value *is_inside = build_compare_int(b, ICMP_ULT, dimension, DIMENSIONS);
  Value *safe = build_select(b, is_inside, dimension, const_i32(c->m, 0));
  return build_select(b, is_inside, build(b, OP_EXTRACT_ELEMENT, outside->type, VALUES(vector, safe)), outside);
}

Value *lower_work_item(Call *c) {
  Module *m = c->m;
  uint32_t built_in = operation_number(c->builtin->row ? row_operation(c->builtin->row) : c->builtin->operation);
  TypeKind kind = type_scalar(c->type)->kind;
  if (c->builtin->row && c->builtin->row->detail == ONLY_IN_KERNELS && m->target->entry_kind == ENTRY_KIND_SHADER &&
      !m->host_interface)
    fail_on(m, c->inst, "the builtin '%s' has no form in a shader", c->builtin->row->name);
  require_signature(c, (kind == TYPE_INT || kind == TYPE_FLOAT) && c->count <= built_in_is_indexed(built_in));
  if (!c->builtin->variable) {
    Type *usual = built_in_type(m, built_in);
    c->builtin->variable = builtin_input(m, built_in, usual ? usual : c->type);
  }
  Global *variable = c->builtin->variable;
  Type *type = variable->value_type;
  Value *value = build_load(&c->b, type, &variable->value, 0);
  if (c->count) {
    require_signature(c, type_lanes(type) == DIMENSIONS && type->element->kind == TYPE_INT);
    value = read_dimension(c, value, built_in);
  }
  if (value->type == c->type) return value;
  require_signature(c, kind == TYPE_INT && type_scalar(value->type)->kind == TYPE_INT &&
                           type_lanes(value->type) == type_lanes(c->type));
  return build_int_resize(&c->b, value, c->type, false);
}

Value *raise_variable(Raising *r, const Global *variable, Value *lane) {
  Module *m = r->m;
  uint32_t built_in = 0;
  variable_built_in(&variable->value, &built_in);
  Type *type = variable->value_type;
  if (!lane && built_in_is_indexed(built_in) && type->kind == TYPE_VECTOR) {
    Value *vector = const_poison(m, type);
    for (uint32_t i = 0; i < type->length; i++)
      vector = build_insert(&r->b, vector, raise_variable(r, variable, const_i32(m, i)), i);
    return vector;
  }
  const Row *row = NULL;
  if (m->options->builtin_dialect != DIALECT_SPIRV && built_in < OPERATION_VARIABLE)
    row = row_with_operation(OPERATION_VARIABLE | built_in, NULL);
  if (lane) pass(r, build_int_resize(&r->b, lane, m->i32, false), row != NULL);
  // Consumers know the masks by their extension's names.
  Str name = row ? str_of(row->name)
                 : str_format(m->scratch, "__spirv_BuiltIn%s%s", spirv_enumerant_name(SpvKindBuiltIn, built_in),
                              built_in_is_mask(built_in) ? "KHR" : "");
  // A producer may give a variable narrower or wider integers than OpenCL C's function returns.
  Type *wanted = lane ? type->element : type, *returned = row ? built_in_type(m, built_in) : NULL;
  if (!returned || wanted->kind != TYPE_INT) return call_builtin(r, name, wanted);
  return build_int_resize(&r->b, call_builtin(r, name, type_scalar(returned)), wanted, false);
}
