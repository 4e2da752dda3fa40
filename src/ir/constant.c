#include "base/bits.h"
#include "base/floats.h"
#include "base/limits.h"
#include "ir/module.h"

static uint32_t word_count(const Type *type) { return (type->bits + 63) / 64; }

static bool is_wide(const Value *v) { return (v->op == OP_CONST_INT || v->op == OP_CONST_FLOAT) && v->type->bits > 64; }

static Value *create(Module *m, const Value *shape) {
  Value *v = ARENA_NEW(m->arena, Value);
  v->op = shape->op;
  v->detail = shape->detail;
  v->flags = shape->flags | FLAG_CONSTANT;
  v->id = m->constant_count++;
  value_set_position(v, value_position(shape));
  v->type = shape->type;
  v->bits = shape->bits;
  set_operands(m, v, shape->slots, shape->count);
  if (is_wide(v)) v->words = arena_copy(m->arena, shape->words, word_count(v->type) * sizeof *v->words);
  if (v->op == OP_STRING) {
    Str copy = arena_copy_str(m->arena, *shape->string);
    v->string = arena_copy(m->arena, &copy, sizeof copy);
  }
  if (is_constant_expression(v)) v->flags |= FLAG_COMPUTED;
  for (uint32_t i = 0; v->op == OP_CONST_AGGREGATE && i < v->count; i++) {
    const Value *part = operand(v, i);
    if ((part->flags & FLAG_COMPUTED) || is_symbol(part) || part->op == OP_PLACEHOLDER) v->flags |= FLAG_COMPUTED;
  }
  return v;
}

// The payload as a number that does not depend on addresses.
static uint64_t payload_key(const Value *v) {
  if (is_wide(v)) return str_hash((Str){(const char *)v->words, word_count(v->type) * sizeof *v->words});
  switch (v->op) {
  case OP_STRING: return str_hash(*v->string);
  case OP_METADATA: return v->metadata ? v->metadata->id + 1 : 0;
  case OP_GEP:
  case OP_TYPE:
  case OP_INLINE_ASM: return v->source_type ? v->source_type->id + 1 : 0;
  default: return v->bits;
  }
}

static uint64_t hash_head(Op op, const Type *type, uint64_t key) {
  return hash_mix((type->id * (uint64_t)OP_COUNT + op) << 40, key);
}

static bool same_constant(const Value *a, const Value *b) {
  uint16_t derived = FLAG_CONSTANT | FLAG_COMPUTED;
  if (a->op != b->op || a->type != b->type || a->detail != b->detail || a->count != b->count ||
      (a->flags | derived) != (b->flags | derived))
    return false;
  for (uint32_t i = 0; i < a->count; i++)
    if (operand(a, i) != operand(b, i)) return false;
  if (is_wide(a)) return memcmp(a->words, b->words, word_count(a->type) * sizeof *a->words) == 0;
  return a->op == OP_STRING ? str_equal(*a->string, *b->string) : payload_key(a) == payload_key(b);
}

Value *const_intern(Module *m, const Value *shape) {
  uint64_t hash = hash_head(shape->op, shape->type, payload_key(shape));
  for (uint32_t i = 0; i < shape->count; i++) {
    if (operand(shape, i)->op == OP_PLACEHOLDER) return create(m, shape);
    hash = hash_mix(hash, operand(shape, i)->id);
  }
  Probe probe = table_probe(&m->constant_table, hash);
  for (Value *v; (v = table_next(&m->constant_table, &probe));)
    if (same_constant(v, shape)) return v;
  Value *v = create(m, shape);
  table_add(m->arena, &m->constant_table, hash, v);
  return v;
}

OUT_OF_LINE static Value *add_simple(Module *m, Op op, Type *type, uint64_t bits) {
  Value *v = create(m, &(Value){.op = (uint8_t)op, .type = type, .bits = bits});
  table_add(m->arena, &m->constant_table, hash_head(op, type, bits), v);
  return v;
}

// The common case of const_intern: no operands, and at most 64 bits.
static Value *simple(Module *m, Op op, Type *type, uint64_t bits) {
  Probe probe = table_probe(&m->constant_table, hash_head(op, type, bits));
  for (Value *v; (v = table_next(&m->constant_table, &probe));)
    if (v->op == op && v->type == type && v->bits == bits) return v;
  return add_simple(m, op, type, bits);
}

// Words past `count` repeat `fill`.
static Value *number(Module *m, Type *type, const uint64_t *words, uint32_t count, uint64_t fill) {
  if (type->kind == TYPE_VECTOR) return const_splat(m, type, number(m, type->element, words, count, fill));
  if (type->kind != TYPE_INT && type->kind != TYPE_FLOAT)
    fail(m->ctx, "a number cannot have the type %s", type_text(m, type));
  Op op = type->kind == TYPE_INT ? OP_CONST_INT : OP_CONST_FLOAT;
  if (type->bits <= 64) return simple(m, op, type, (count ? words[0] : fill) & low_bits_mask(type->bits));
  uint64_t all[LIMIT_INTEGER_BITS / 64];
  uint32_t last = word_count(type) - 1;
  for (uint32_t i = 0; i <= last; i++) all[i] = i < count ? words[i] : fill;
  all[last] &= low_bits_mask(type->bits - 64 * last);
  return const_intern(m, &(Value){.op = (uint8_t)op, .type = type, .words = all});
}

Value *const_int(Module *m, Type *type, uint64_t value) {
  if (type == m->i32) return const_i32(m, (uint32_t)value);
  return type == m->i64 ? simple(m, OP_CONST_INT, type, value) : number(m, type, &value, 1, 0);
}

Value *const_signed(Module *m, Type *type, int64_t value) {
  return number(m, type, &(uint64_t){(uint64_t)value}, 1, value < 0 ? UINT64_MAX : 0);
}

Value *const_float_bits(Module *m, Type *type, uint64_t bits) { return number(m, type, &bits, 1, 0); }

Value *const_words(Module *m, Type *type, const uint64_t *words, uint32_t count) {
  return number(m, type, words, count, 0);
}

Value *const_float(Module *m, Type *type, double value) {
  const Type *scalar = type_scalar(type);
  if (scalar->kind != TYPE_FLOAT || scalar->bits > 64)
    fail(m->ctx, "SPIR-V has no floats of the type %s", type_text(m, type));
  uint32_t exponent_bits = scalar->format == FLOAT_HALF ? 5 : scalar->format == FLOAT_DOUBLE ? 11 : 8;
  return const_float_bits(m, type, float_bits_from_double(value, exponent_bits, scalar->bits - 1 - exponent_bits));
}

Value *const_i32(Module *m, uint32_t value) {
  if (value >= COUNT_OF(m->small_i32)) return simple(m, OP_CONST_INT, m->i32, value);
  if (!m->small_i32[value]) m->small_i32[value] = simple(m, OP_CONST_INT, m->i32, value);
  return m->small_i32[value];
}

Value *const_bool(Module *m, bool value) { return simple(m, OP_CONST_INT, m->i1, value); }

Value *const_zero(Module *m, Type *type) {
  return type->kind == TYPE_INT || type->kind == TYPE_FLOAT ? const_int(m, type, 0) : simple(m, OP_CONST_NULL, type, 0);
}

Value *const_undef(Module *m, Type *type) { return simple(m, OP_UNDEF, type, 0); }
Value *const_poison(Module *m, Type *type) { return simple(m, OP_POISON, type, 0); }

Value *const_aggregate(Module *m, Type *type, Value *const *parts, uint32_t count) {
  bool is_composite = type->kind == TYPE_VECTOR || (type_is_aggregate(type) && !(type->flags & TYPE_OPAQUE));
  if (!is_composite || type_part_count(type) != count)
    fail(m->ctx, "a constant of %u parts does not fit the type %s", (unsigned)count, type_text(m, type));
  bool all_zero = true, all_undef = true, all_poison = true;
  for (uint32_t i = 0; i < count; i++) {
    Value *part = value_current(parts[i]);
    Type *wanted = type_part(type, i);
    if (!is_constant(part)) fail(m->ctx, "a part of a constant is not constant");
    if (part->type != wanted && type_plain(m, part->type) != type_plain(m, wanted))
      fail(m->ctx, "a constant of the type %s has a part of the type %s", type_text(m, type), type_text(m, part->type));
    all_zero = all_zero && const_is_zero(part);
    all_undef = all_undef && part->op == OP_UNDEF;
    all_poison = all_poison && part->op == OP_POISON;
  }
  if (all_zero || all_undef || all_poison)
    return simple(m, all_zero ? OP_CONST_NULL : all_undef ? OP_UNDEF : OP_POISON, type, 0);
  return const_intern(m, &(Value){.op = OP_CONST_AGGREGATE, .type = type, .slots = (Value **)parts, .count = count});
}

Value *const_splat(Module *m, Type *type, Value *scalar) {
  if (type->kind != TYPE_VECTOR) return scalar;
  ArenaMark mark = arena_mark(m->scratch);
  Value **lanes = ARENA_ARRAY(m->scratch, Value *, type->length);
  for (uint32_t i = 0; i < type->length; i++) lanes[i] = scalar;
  Value *splat = const_aggregate(m, type, lanes, type_lanes(type));
  arena_release(m->scratch, mark);
  return splat;
}

Value *const_bytes(Module *m, Str bytes) {
  ArenaMark mark = arena_mark(m->scratch);
  Value **parts = ARENA_ARRAY(m->scratch, Value *, bytes.size);
  for (size_t i = 0; i < bytes.size; i++) parts[i] = simple(m, OP_CONST_INT, m->i8, (unsigned char)bytes.data[i]);
  Value *array = const_aggregate(m, type_array(m, m->i8, bytes.size), parts, (uint32_t)bytes.size);
  arena_release(m->scratch, mark);
  return array;
}

Value *const_cast(Module *m, Op op, Value *value, Type *type) {
  if (value->type == type) return value;
  return const_intern(m, &(Value){.op = (uint8_t)op, .type = type, .slots = &value, .count = 1});
}

Value *const_literal(Module *m, uint32_t word) {
  if (word >= COUNT_OF(m->small_literals)) return simple(m, OP_LITERAL, m->void_type, word);
  if (!m->small_literals[word]) m->small_literals[word] = simple(m, OP_LITERAL, m->void_type, word);
  return m->small_literals[word];
}

Value *const_string(Module *m, Str text) {
  return const_intern(m, &(Value){.op = OP_STRING, .type = m->void_type, .string = &text});
}

Value *const_type(Module *m, Type *type) {
  return const_intern(m, &(Value){.op = OP_TYPE, .type = m->void_type, .source_type = type});
}

Value *const_metadata(Module *m, Md *metadata) {
  return const_intern(m, &(Value){.op = OP_METADATA, .type = m->metadata_type, .metadata = metadata});
}

Value *const_spirv(Module *m, uint32_t opcode, Type *type, Value *const *values, uint32_t count) {
  return const_intern(
      m, &(Value){.op = OP_SPIRV, .type = type, .slots = (Value **)values, .count = count, .spirv = {opcode, 0}});
}

Value *const_spirv_distinct(Module *m, uint32_t opcode, Type *type, Value *const *values, uint32_t count) {
  return create(
      m, &(Value){.op = OP_SPIRV, .type = type, .slots = (Value **)values, .count = count, .spirv = {opcode, 0}});
}

Value *const_ext_inst(Module *m, uint32_t set, uint32_t number, Type *type, Value *const *values, uint32_t count) {
  return create(
      m, &(Value){.op = OP_EXT_INST, .type = type, .slots = (Value **)values, .count = count, .spirv = {number, set}});
}

Value *const_part(Module *m, const Value *v, uint64_t index) {
  if (index >= type_part_count(v->type)) return NULL;
  Type *type = type_part(v->type, index);
  switch (v->op) {
  case OP_CONST_AGGREGATE: return operand(v, (uint32_t)index);
  case OP_CONST_NULL: return const_zero(m, type);
  case OP_UNDEF: return const_undef(m, type);
  case OP_POISON: return const_poison(m, type);
  default: return NULL;
  }
}

static bool fits_in_a_word(const Value *number) {
  for (uint32_t i = 1; i < word_count(number->type); i++)
    if (number->words[i]) return false;
  return true;
}

bool const_is_zero(const Value *v) {
  if (v->op != OP_CONST_INT && v->op != OP_CONST_FLOAT) return v->op == OP_CONST_NULL;
  return const_word_array(v)[0] == 0 && fits_in_a_word(v);
}

bool const_as_int(const Value *v, uint64_t *value) {
  if (v->op == OP_CONST_NULL && type_scalar(v->type)->kind == TYPE_INT) {
    *value = 0;
    return true;
  }
  if (v->op == OP_CONST_AGGREGATE && v->type->kind == TYPE_VECTOR) {
    for (uint32_t i = 1; i < v->count; i++)
      if (operand(v, i) != operand(v, 0)) return false;
    v = operand(v, 0);
  }
  if (v->op != OP_CONST_INT || !fits_in_a_word(v)) return false;
  *value = const_word_array(v)[0];
  return true;
}

bool const_as_text(Module *m, const Value *v, Str *text) {
  bool has_bytes = v->op == OP_CONST_AGGREGATE || v->op == OP_CONST_NULL;
  if (!has_bytes || v->type->kind != TYPE_ARRAY || !type_is_int(v->type->element, 8)) return false;
  Buffer bytes = {.arena = m->arena};
  for (uint32_t i = 0; i < v->count && !const_is_zero(operand(v, i)); i++) {
    if (operand(v, i)->op != OP_CONST_INT) return false;
    buffer_char(&bytes, (char)operand(v, i)->bits);
  }
  *text = buffer_finish(&bytes);
  return true;
}

Value *placeholder_new(Module *m, Type *type, bool constant) {
  if (constant) return create(m, &(Value){.op = OP_PLACEHOLDER, .type = type});
  Value *v = ARENA_NEW(m->arena, Value);
  v->op = OP_PLACEHOLDER;
  v->type = type;
  return v;
}
