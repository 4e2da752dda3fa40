// The builtins that are one instruction, whose row's pattern says all there is to say. builtin.def has the letters.
#include "builtin/family.h"

static bool is_generic_letter(char letter) { return letter == 'g' || letter == 'G'; }
static bool is_scalar_integer_letter(char letter) {
  return letter == 'i' || letter == 'j' || letter == 'k' || letter == 'z';
}

static Type *integers_like(Module *m, Type *generic, uint32_t bits) {
  return type_shaped_like(m, type_int(m, bits), generic);
}

// The type that a letter has in SPIR-V, or NULL if it may have several.
static Type *letter_type(Module *m, char letter, Type *generic) {
  switch (letter) {
  case 'g':
  case 'G': return generic;
  case 'e': return type_scalar(generic);
  case 'n': return integers_like(m, generic, 32);
  case 's':
  case 'u': return integers_like(m, generic, type_scalar(generic)->bits);
  case 'w': return integers_like(m, generic, 2 * type_scalar(generic)->bits);
  case 'R': return integers_like(m, generic, 1);
  case 'v': return m->void_type;
  case 'b':
  case 'B': return m->i1;
  case 'i':
  case 'j':
  case 'k': return m->i32;
  case 'm': return m->i64;
  case 'z': return size_type(m);
  case 'H': return type_vector(m, m->i32, 2);
  case 'L': return type_vector(m, m->i32, 4);
  default: return letter_handle(m, letter);
  }
}

// The type that it has in C.
static Type *letter_c_type(Module *m, char letter, Type *generic) {
  if (letter == 'R' && generic->kind == TYPE_VECTOR) return letter_type(m, 's', generic);
  return letter == 'R' || letter == 'B' ? m->i32 : letter_type(m, letter, generic);
}

static bool letter_allows(Module *m, char letter, Type *generic, Type *type) {
  switch (letter) {
  case '_': return true;
  case 'M': return type->handle == HANDLE_IMAGE;
  case 'N': return type->kind == TYPE_POINTER || type->kind == TYPE_STRUCT;
  case 'V': return type->kind == TYPE_VECTOR && type->element == type_scalar(generic);
  default: return type == letter_type(m, letter, generic);
  }
}

static bool letter_is_unsigned(char letter, bool generic_is_unsigned) {
  return strchr("ujkzmHL", letter) || (generic_is_unsigned && strchr("gGeV_", letter));
}

static uint32_t letter_scope(char letter) {
  return letter == 'W' ? SpvScopeWorkgroup : letter == 'S' ? SpvScopeSubgroup : SpvScopeDevice;
}

static bool is_number_type(Type *type) {
  Type *scalar = type_scalar(type);
  return scalar->kind == TYPE_FLOAT || (scalar->kind == TYPE_INT && scalar->bits > 1);
}

static Value *implied_operand(Module *m, char letter) {
  if (letter == 'o') return const_int(m, size_type(m), 1);
  return letter <= '9' ? const_literal(m, (uint32_t)(letter - '0')) : const_i32(m, letter_scope(letter));
}

static Value *lower_operand(Call *c, Slot slot, uint32_t index, Type *generic) {
  Module *m = c->m;
  require_signature(c, index < c->count);
  Value *value = c->arguments[index];
  Type *wanted = letter_type(m, slot.letter, generic);
  if (slot.is_pointer && wanted == m->void_type) return pointer_argument(c, index, m->i8);
  if (slot.is_pointer) return (slot.is_const ? pointer_argument : output_argument)(c, index, wanted);
  if (slot.letter == 'k' && !is_constant(value)) fail_on(m, c->inst, "the size of a cluster must be a constant");
  if (value->type == wanted) return value;
  if (is_scalar_integer_letter(slot.letter)) return integer_argument(c, index, wanted);
  if (slot.letter == 'B' && value->type->kind == TYPE_INT) return build_compare_int(&c->b, ICMP_NE, value, 0);
  if (wanted && value->type == type_scalar(wanted)) return build_splat(&c->b, wanted, value);
  require_signature(c, letter_allows(m, slot.letter, generic, value->type));
  return value;
}

uint32_t lower_pattern_operands(Call *c, const Pattern *pattern, Type *generic, Value **values) {
  uint32_t index = 0;
  for (uint32_t i = 0; i < pattern->count; i++) {
    Slot slot = pattern->operands[i];
    values[i] = slot_is_implied(slot) ? implied_operand(c->m, slot.letter) : lower_operand(c, slot, index++, generic);
  }
  return index;
}

// The result gives T if it can, since an argument may be a scalar to splat. The first generic argument gives the sign.
static Type *generic_type_of_call(const Call *c, const Pattern *pattern, bool *is_unsigned) {
  Type *generic = is_generic_letter(pattern->result.letter) ? c->type : NULL;
  for (uint32_t i = 0, index = 0; i < pattern->count && index < c->count; i++) {
    Slot slot = pattern->operands[i];
    if (is_generic_letter(slot.letter)) {
      *is_unsigned = argument_is_unsigned(c, index);
      if (!generic) generic = slot.is_pointer ? declared_pointee(c, index) : c->arguments[index]->type;
      return generic ? generic : c->m->i8;
    }
    index += !slot_is_implied(slot);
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
  return is_number_type(generic) || operation == SpvOpGroupAsyncCopy ||
         operation == (OPERATION_EXTENDED | OpenCLstd_Prefetch);
}

Value *lower_pattern(Call *c) {
  Pattern pattern = row_pattern(c->builtin->row);
  bool is_unsigned = false;
  Type *generic = generic_type_of_call(c, &pattern, &is_unsigned);
  uint32_t operation = operation_of_call(c, generic, is_unsigned);
  require_signature(c, operation && generic_type_fits(operation, generic));

  Value *values[MAX_PATTERN_OPERANDS];
  require_signature(c, lower_pattern_operands(c, &pattern, generic, values) == c->count);
  Type *type = letter_type(c->m, pattern.result.letter, generic);
  require_signature(c, fits_further_rules(c->m, operation, type, values, pattern.count));
  if (pattern.result.letter == 'R' || pattern.result.letter == 'B') {
    require_signature(c, type_scalar(c->type)->kind == TYPE_INT && type_lanes(c->type) == type_lanes(type));
    return build_truth_value(&c->b, build_operation(c, operation, type, values, pattern.count), c->type);
  }
  // A blocking pipe function may be declared with a status, which is always success.
  if ((operation == SpvOpReadPipeBlockingINTEL || operation == SpvOpWritePipeBlockingINTEL) && c->type == c->m->i32) {
    build_operation(c, operation, type, values, pattern.count);
    return const_zero(c->m, c->type);
  }
  require_signature(c, c->type == type);
  bool is_direct = pattern.count == c->count;
  for (uint32_t i = 0; i < pattern.count && is_direct; i++)
    is_direct = values[i] == c->arguments[i] && !pattern.operands[i].is_pointer;
  return is_direct ? become_operation(c, operation) : build_operation(c, operation, type, values, pattern.count);
}

// LLVM's back end leaves the scalar of a call such as ldexp(float4, int) as it is.
static bool needs_splat(Module *m, char letter, Type *generic, const Type *type) {
  return letter == 'n' && generic->kind == TYPE_VECTOR && type == m->i32;
}

static bool operand_fits(const Raising *r, Slot slot, uint32_t index, Type *generic) {
  char letter = slot.letter;
  Type *type = r->operands[index]->type;
  if (letter == 'o') return operand_is(r, index, 1);
  if (slot_is_implied(slot))
    return operand_is(r, index, letter <= '9' ? (uint32_t)(letter - '0') : letter_scope(letter));
  if (slot.is_pointer) return type->kind == TYPE_POINTER;
  if (needs_splat(r->m, letter, generic, type)) return true;
  return is_scalar_integer_letter(letter) ? type->kind == TYPE_INT : letter_allows(r->m, letter, generic, type);
}

bool pattern_operands_fit(const Raising *r, const Pattern *pattern, Type *generic) {
  for (uint32_t i = 0; i < pattern->count; i++)
    if (i >= r->count || !operand_fits(r, pattern->operands[i], i, generic)) return false;
  return true;
}

void pass_pattern_operands(Raising *r, const Pattern *pattern, Type *generic, bool is_unsigned) {
  for (uint32_t i = 0; i < pattern->count; i++) {
    Slot slot = pattern->operands[i];
    if (slot_is_implied(slot)) continue;
    Value *value = r->operands[i];
    Type *type = letter_c_type(r->m, slot.letter, generic);
    bool as_unsigned = letter_is_unsigned(slot.letter, is_unsigned);
    if (slot.is_pointer)
      pass_pointer(r, value, type, as_unsigned, slot.is_const ? QUALIFIER_CONST : 0);
    else if (slot.letter == 'B' || is_scalar_integer_letter(slot.letter))
      pass(r, build_int_resize(&r->b, value, type, false), as_unsigned);
    else if (needs_splat(r->m, slot.letter, generic, value->type))
      pass(r, build_splat(&r->b, type, value), as_unsigned);
    else
      pass(r, value->type->kind == TYPE_STRUCT ? build_private_copy(&r->b, value) : value, as_unsigned);
  }
}

static Type *generic_type_of_instruction(const Raising *r, const Pattern *pattern) {
  if (is_generic_letter(pattern->result.letter)) return r->type;
  for (uint32_t i = 0; i < pattern->count; i++) {
    Type *type = r->operands[i]->type;
    if (!is_generic_letter(pattern->operands[i].letter)) continue;
    return !pattern->operands[i].is_pointer ? type : type->element ? type->element : r->m->i8;
  }
  return r->m->i32;
}

Type *pass_row_operands(Raising *r, const Row *row) {
  Pattern pattern = row_pattern(row);
  if (!pattern.result.letter || pattern.count != r->count) return NULL;
  Type *generic = generic_type_of_instruction(r, &pattern);
  const uint16_t *operations = row->operations;
  bool as_signed = operations[NUMBER_SIGNED] == r->operation, as_unsigned = operations[NUMBER_UNSIGNED] == r->operation;
  bool class_fits =
      type_scalar(generic)->kind == TYPE_FLOAT ? operations[NUMBER_FLOAT] == r->operation : as_signed || as_unsigned;
  if (!class_fits || !generic_type_fits(r->operation, generic) || !pattern_operands_fit(r, &pattern, generic) ||
      r->type != letter_type(r->m, pattern.result.letter, generic))
    return NULL;
  pass_pattern_operands(r, &pattern, generic, !as_signed || (as_unsigned && strchr(row->pattern, 'G')));
  return letter_c_type(r->m, pattern.result.letter, generic);
}

Value *raise_pattern(Raising *r, const Row *row) {
  Type *type = pass_row_operands(r, row);
  if (!type) return NULL;
  Value *result = call_builtin(r, str_of(row->name), type);
  return type == r->type ? result : build_compare_int(&r->b, ICMP_NE, result, 0);
}
