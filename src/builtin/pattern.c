// The builtins of OpenCL C that are one instruction, whose row says all there is to say.
#include "builtin/family.h"
#include "check/check.h"

// The type that a rule has in SPIR-V, or NULL if it may have several.
static Type *spirv_type(Module *m, TypeRule rule, Type *generic) {
  return rule_type(m, rule, &(Generics){{generic}, 1});
}

static Type *c_type(Module *m, TypeRule rule, Type *generic) {
  if (!(rule & RULE_IS_C_TRUTH)) return spirv_type(m, rule, generic);
  return rule_name(rule) == BOOLS_LIKE_T && generic->kind == TYPE_VECTOR ? spirv_type(m, INTS_LIKE_T, generic) : m->i32;
}

static bool allows(Module *m, TypeRule rule, Type *generic, Type *type) {
  return rule_fits(m, rule, type, &(Generics){{generic}, 1});
}

// C converts any integer to these.
static bool is_scalar_integer(TypeRule rule) { return rule_name(rule) == I32 || rule_name(rule) == SIZE_T; }

static bool is_unsigned_in_c(TypeRule rule, bool generic_is_unsigned) {
  uint32_t name = rule_name(rule);
  bool follows_generic = name == T || name == LANE_OF_T || name == VECTOR_OF_T || name == ANYTHING;
  return follows_generic ? generic_is_unsigned : (rule & RULE_IS_UNSIGNED) != 0;
}

static Value *lower_operand(Call *c, TypeRule rule, uint32_t index, Type *generic) {
  Module *m = c->m;
  require_signature(c, index < c->count);
  Value *value = c->arguments[index];
  Type *wanted = spirv_type(m, rule, generic);
  if (rule & RULE_IS_POINTEE && wanted == m->void_type) return pointer_argument(c, index, m->i8);
  if (rule & RULE_IS_POINTEE) return (rule & RULE_IS_READ_ONLY ? pointer_argument : output_argument)(c, index, wanted);
  if (rule & RULE_IS_CONSTANT && !is_constant(value)) fail_on(m, c->inst, "the size of a cluster must be a constant");
  if (value->type == wanted) return value;
  if (is_scalar_integer(rule)) return integer_argument(c, index, wanted);
  if (rule & RULE_IS_C_TRUTH && value->type->kind == TYPE_INT) return is_nonzero(&c->b, value);
  if (wanted && value->type == type_scalar(wanted)) return build_splat(&c->b, wanted, value);
  require_signature(c, allows(m, rule, generic, value->type));
  return value;
}

uint32_t lower_pattern_operands(Call *c, const Signature *s, Type *generic, Value **values) {
  uint32_t index = 0;
  for (uint32_t i = 0, count = operand_rule_count(s); i < count; i++) {
    TypeRule rule = operand_rules(s)[i];
    values[i] = rule & RULE_IS_IMPLIED ? implied_operand(c->m, rule) : lower_operand(c, rule, index++, generic);
  }
  return index;
}

// The result gives T if it can, since an argument may be a scalar to splat. The first generic argument gives the sign.
static Type *generic_type_of_call(const Call *c, const Signature *s, bool *is_unsigned) {
  Type *generic = rule_name(s->rules[0]) == T ? c->type : NULL;
  uint32_t index = 0;
  for (const TypeRule *rule = operand_rules(s); *rule && index < c->count; rule++) {
    if (rule_name(*rule) == T) {
      *is_unsigned = argument_is_unsigned(c, index);
      if (!generic) generic = *rule & RULE_IS_POINTEE ? declared_pointee(c, index) : c->arguments[index]->type;
      return generic ? generic : c->m->i8;
    }
    index += !(*rule & RULE_IS_IMPLIED);
  }
  return generic ? generic : c->m->i32;
}

static uint32_t operation_of_call(const Call *c, Type *generic, bool is_unsigned) {
  const uint16_t *operations = c->builtin->row->operations;
  uint32_t fixed = c->builtin->operation;
  if (type_scalar(generic)->kind == TYPE_FLOAT)
    return !fixed || fixed == operations[NUMBER_FLOAT] ? operations[NUMBER_FLOAT] : 0;
  if (fixed) return fixed == operations[NUMBER_SIGNED] || fixed == operations[NUMBER_UNSIGNED] ? fixed : 0;
  return operations[is_unsigned ? NUMBER_UNSIGNED : NUMBER_SIGNED];
}

// Only what is copied through pointers may be other than numbers.
static bool generic_type_fits(uint32_t operation, Type *generic) {
  Type *scalar = type_scalar(generic);
  return scalar->kind == TYPE_FLOAT || (scalar->kind == TYPE_INT && scalar->bits > 1) ||
         operation == SpvOpGroupAsyncCopy || operation == IN_OPENCL(Prefetch);
}

Value *lower_pattern(Call *c) {
  const Signature *s = &c->builtin->row->signature;
  bool is_unsigned = false;
  Type *generic = generic_type_of_call(c, s, &is_unsigned);
  uint32_t operation = operation_of_call(c, generic, is_unsigned), count = operand_rule_count(s);
  require_signature(c, operation && generic_type_fits(operation, generic));

  Value *values[MAX_RULES];
  require_signature(c, lower_pattern_operands(c, s, generic, values) == c->count);
  Type *type = spirv_type(c->m, s->rules[0], generic);
  require_signature(c, fits_further_rules(c->m, operation, type, values, count));
  if (s->rules[0] & RULE_IS_C_TRUTH) {
    require_signature(c, type_scalar(c->type)->kind == TYPE_INT && type_lanes(c->type) == type_lanes(type));
    return build_truth_value(&c->b, build_operation(c, operation, type, values, count), c->type);
  }
  // A blocking pipe function may be declared with a status, which is always success.
  if ((operation == SpvOpReadPipeBlockingINTEL || operation == SpvOpWritePipeBlockingINTEL) && c->type == c->m->i32) {
    build_operation(c, operation, type, values, count);
    return const_zero(c->m, c->type);
  }
  require_signature(c, c->type == type);
  bool is_direct = count == c->count;
  for (uint32_t i = 0; i < count && is_direct; i++)
    is_direct = values[i] == c->arguments[i] && !(operand_rules(s)[i] & RULE_IS_POINTEE);
  return is_direct ? become_operation(c, operation) : build_operation(c, operation, type, values, count);
}

// LLVM's back end leaves the scalar of a call such as ldexp(float4, int) as it is.
static bool needs_splat(Module *m, TypeRule rule, Type *generic, const Type *type) {
  return rule_name(rule) == I32S_LIKE_T && generic->kind == TYPE_VECTOR && type == m->i32;
}

static bool operand_fits(const Raising *r, TypeRule rule, uint32_t index, Type *generic) {
  Type *type = r->operands[index]->type;
  if (rule & RULE_IS_IMPLIED) return operand_is(r, index, implied_number(rule));
  if (rule & RULE_IS_POINTEE) return type->kind == TYPE_POINTER;
  if (needs_splat(r->m, rule, generic, type)) return true;
  return is_scalar_integer(rule) ? type->kind == TYPE_INT : allows(r->m, rule, generic, type);
}

bool pattern_operands_fit(const Raising *r, const Signature *s, Type *generic) {
  for (uint32_t i = 0; operand_rules(s)[i]; i++)
    if (i >= r->count || !operand_fits(r, operand_rules(s)[i], i, generic)) return false;
  return true;
}

void pass_pattern_operands(Raising *r, const Signature *s, Type *generic, bool is_unsigned) {
  for (uint32_t i = 0; operand_rules(s)[i]; i++) {
    TypeRule rule = operand_rules(s)[i];
    if (rule & RULE_IS_IMPLIED) continue;
    Value *value = r->operands[i];
    Type *type = c_type(r->m, rule, generic);
    bool as_unsigned = is_unsigned_in_c(rule, is_unsigned);
    if (rule & RULE_IS_POINTEE)
      pass_pointer(r, value, type, as_unsigned, rule & RULE_IS_READ_ONLY ? QUALIFIER_CONST : 0);
    else if (rule & RULE_IS_C_TRUTH || is_scalar_integer(rule))
      pass(r, resize(&r->b, value, type), as_unsigned);
    else if (needs_splat(r->m, rule, generic, value->type))
      pass(r, build_splat(&r->b, type, value), as_unsigned);
    else
      pass(r, value->type->kind == TYPE_STRUCT ? build_private_copy(&r->b, value) : value, as_unsigned);
  }
}

// Where T first stands: 0 for the result, and 1 for the first operand. MAX_RULES if nowhere.
static uint32_t place_of_generic(const Signature *s) {
  uint32_t place = 0;
  while (place < MAX_RULES && rule_name(s->rules[place]) != T) place++;
  return place;
}

Type *pass_row_operands(Raising *r, const Row *row) {
  const Signature *s = &row->signature;
  if (!s->rules[0] || operand_rule_count(s) != r->count) return NULL;
  uint32_t place = place_of_generic(s);
  TypeRule rule = place < MAX_RULES ? s->rules[place] : NO_RULE;
  Type *generic = !rule ? r->m->i32 : place ? r->operands[place - 1]->type : r->type;
  if (rule & RULE_IS_POINTEE) generic = generic->element ? generic->element : r->m->i8;
  const uint16_t *operations = row->operations;
  bool as_signed = operations[NUMBER_SIGNED] == r->operation, as_unsigned = operations[NUMBER_UNSIGNED] == r->operation;
  bool class_fits =
      type_scalar(generic)->kind == TYPE_FLOAT ? operations[NUMBER_FLOAT] == r->operation : as_signed || as_unsigned;
  if (!class_fits || !generic_type_fits(r->operation, generic) || !pattern_operands_fit(r, s, generic) ||
      r->type != spirv_type(r->m, s->rules[0], generic))
    return NULL;
  pass_pattern_operands(r, s, generic, !as_signed || (as_unsigned && rule & RULE_IS_UNSIGNED));
  return c_type(r->m, s->rules[0], generic);
}

Value *raise_pattern(Raising *r, const Row *row) {
  if (row->detail == TRANSLATOR_SPELLING && !r->m->options->profile.uses_translator_spellings) return NULL;
  Type *type = pass_row_operands(r, row);
  if (!type) return NULL;
  Value *result = call_builtin(r, str_of(row->name), type);
  return type == r->type ? result : is_nonzero(&r->b, result);
}
