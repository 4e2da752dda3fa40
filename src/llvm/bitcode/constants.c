// Reads a block of constants. One that has operands may name later ones, so its record is set aside, and built at the
// end of the block, after its operands. That way every constant is interned.
#include "base/bits.h"
#include "base/limits.h"
#include "llvm/bitcode/reader.h"
#include "llvm/reading.h"

struct PendingConstant {
  Type *type; // NULL for a constant with no operands, which is built at once
  uint32_t code;
  uint32_t first_field, field_count;
};

// Constants without operands.

static Value *read_wide_integer(BitcodeReader *r, Type *type) {
  uint64_t words[LIMIT_INTEGER_BITS / 64];
  uint32_t count = 0;
  while (count < COUNT_OF(words) && fields_left(r)) words[count++] = decode_signed(take_field(r));
  return const_words(r->m, type, words, count);
}

static Value *read_float(BitcodeReader *r, Type *type) {
  uint64_t first = take_field(r), second = take_optional_field(r);
  if (type_scalar(type)->bits <= 64) return const_float_bits(r->m, type, first);
  if (type_scalar(type)->format != FLOAT_X86_80) return const_words(r->m, type, (uint64_t[]){first, second}, 2);
  // The top 64 bits come first.
  return const_words(r->m, type, (uint64_t[]){first << 16 | (second & 0xFFFF), first >> 48}, 2);
}

// An array or a vector of numbers. A C string leaves out its last zero.
static Value *read_data(BitcodeReader *r, Type *type, bool is_c_string) {
  Module *m = r->m;
  bool is_sequence = type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR;
  if (!is_sequence || type->length != (uint64_t)fields_left(r) + is_c_string ||
      (type->element->kind != TYPE_INT && type->element->kind != TYPE_FLOAT) || type->element->bits > 64)
    bitcode_fail(r, "a constant does not fit its type");
  r->operands.count = 0;
  VEC_RESERVE(m->scratch, &r->operands, type->length);
  for (uint32_t i = 0; i < type->length; i++) {
    uint64_t bits = take_optional_field(r);
    r->operands.items[i] =
        type->element->kind == TYPE_INT ? const_int(m, type->element, bits) : const_float_bits(m, type->element, bits);
  }
  return const_aggregate(m, type, r->operands.items, (uint32_t)type->length);
}

static Value *take_counted_string(BitcodeReader *r) {
  return const_string(r->m, bitcode_take_characters(r, take_field(r)));
}

static Value *read_assembly(BitcodeReader *r, Type *type) {
  Value shape = {.op = OP_INLINE_ASM, .type = type, .source_type = take_type(r), .count = 2};
  if (take_field(r) & 1) shape.flags = FLAG_VOLATILE;
  Value *text = take_counted_string(r), *constraints = take_counted_string(r);
  shape.slots = (Value *[]){text, constraints};
  return const_intern(r->m, &shape);
}

static Type *numeric_type(const BitcodeReader *r, Type *type, TypeKind kind) {
  if (type_scalar(type)->kind != kind) bitcode_fail(r, "a constant does not fit its type");
  return type;
}

// NULL if the constant has operands.
static ALWAYS_INLINE Value *read_leaf(BitcodeReader *r, uint32_t code, Type *type) {
  switch (code) {
  case CONSTANT_NULL: return const_zero(r->m, type);
  case CONSTANT_UNDEF: return const_undef(r->m, type);
  case CONSTANT_POISON: return const_poison(r->m, type);
  case CONSTANT_BYTE:
  case CONSTANT_INTEGER: return const_int(r->m, numeric_type(r, type, TYPE_INT), decode_signed(take_field(r)));
  case CONSTANT_WIDE_BYTE:
  case CONSTANT_WIDE_INTEGER: return read_wide_integer(r, numeric_type(r, type, TYPE_INT));
  case CONSTANT_FLOAT: return read_float(r, numeric_type(r, type, TYPE_FLOAT));
  case CONSTANT_DATA:
  case CONSTANT_STRING: return read_data(r, type, false);
  case CONSTANT_C_STRING: return read_data(r, type, true);
  case CONSTANT_ASSEMBLY: return read_assembly(r, type);
  case CONSTANT_BLOCK_ADDRESS: // the function's type, the function, and the block's index
    take_field(r);
    take_field(r);
    return block_address(r->m, take_field(r) + 1, type);
  default: return NULL;
  }
}

// Constants with operands.

static Value *build_pending(BitcodeReader *r, uint32_t place, uint32_t depth);

void bitcode_fail_too_deep(const BitcodeReader *r) {
  fail(r->m->ctx, "constants are nested more than %d deep", LIMIT_NESTING);
}

// Adds the next operand to those being gathered, building it first if need be.
static Value *take_operand(BitcodeReader *r, uint32_t depth) {
  uint64_t id = take_field(r);
  Value *value = bitcode_value(r, id);
  if (!value) {
    const uint64_t *field = r->field, *fields_end = r->fields_end;
    value = build_pending(r, (uint32_t)id - r->first_value, depth + 1);
    r->field = field;
    r->fields_end = fields_end;
  }
  if (!is_constant(value)) bitcode_fail(r, "a constant holds a value that is not constant");
  VEC_PUSH(r->m->scratch, &r->operands, value);
  return value;
}

static Value *take_typed_operand(BitcodeReader *r, uint32_t depth) {
  take_field(r);
  return take_operand(r, depth);
}

static void take_gep(BitcodeReader *r, uint32_t code, Value *shape, uint32_t depth) {
  shape->op = OP_GEP;
  shape->source_type = take_type(r);
  bool has_flags = code != CONSTANT_PLAIN_GEP && code != CONSTANT_INBOUNDS_GEP;
  if (has_flags ? take_field(r) & 1 : code == CONSTANT_INBOUNDS_GEP) shape->flags = FLAG_INBOUNDS;
  if (code == CONSTANT_GEP_WITH_RANGE) bitcode_skip_range(r, take_field(r));
  do take_typed_operand(r, depth);
  while (fields_left(r));
}

// Fills in the shape, and leaves its operands at the end of r->operands.
static void take_compound(BitcodeReader *r, uint32_t code, Value *shape, uint32_t depth) {
  switch (code) {
  case CONSTANT_AGGREGATE:
    shape->op = OP_CONST_AGGREGATE;
    while (fields_left(r)) take_operand(r, depth);
    break;
  case CONSTANT_UNARY:
    shape->op = OP_FNEG;
    take_typed_operand(r, depth);
    break;
  case CONSTANT_BINARY:
    shape->op = (uint8_t)bitcode_binary_op(r, take_field(r), shape->type);
    for (int i = 0; i < 2; i++) take_operand(r, depth);
    shape->flags = bitcode_binary_flags(shape->op, take_optional_field(r));
    break;
  case CONSTANT_CAST: {
    uint64_t cast = take_field(r);
    shape->op = (uint8_t)bitcode_cast_op(r, cast, take_typed_operand(r, depth)->type, shape->type);
    break;
  }
  case CONSTANT_PLAIN_GEP:
  case CONSTANT_INBOUNDS_GEP:
  case CONSTANT_GEP_WITH_RANGE_INDEX:
  case CONSTANT_GEP_WITH_RANGE:
  case CONSTANT_GEP: take_gep(r, code, shape, depth); break;
  case CONSTANT_COMPARE:
    take_typed_operand(r, depth);
    take_operand(r, depth);
    shape->predicate = (uint8_t)bitcode_predicate(r, take_field(r));
    shape->op = shape->predicate < ICMP_EQ ? OP_FCMP : OP_ICMP;
    break;
  case CONSTANT_EXTRACT_ELEMENT:
    shape->op = OP_EXTRACT_ELEMENT;
    for (int i = 0; i < 2; i++) take_typed_operand(r, depth);
    break;
  case CONSTANT_INSERT_ELEMENT:
    shape->op = OP_INSERT_ELEMENT;
    for (int i = 0; i < 2; i++) take_operand(r, depth);
    take_typed_operand(r, depth);
    break;
  case CONSTANT_SELECT:
  case CONSTANT_SHUFFLE:
  case CONSTANT_RESIZING_SHUFFLE:
    shape->op = code == CONSTANT_SELECT ? OP_SELECT : OP_SHUFFLE;
    if (code == CONSTANT_RESIZING_SHUFFLE) take_field(r);
    for (int i = 0; i < 3; i++) take_operand(r, depth);
    break;
  case CONSTANT_LOCAL_EQUIVALENT:
  case CONSTANT_NO_CFI: // the function itself
    shape->op = OP_BITCAST;
    take_typed_operand(r, depth);
    break;
  default: fail(r->m->ctx, "the bitcode has a constant of unknown kind %u; is it from an LLVM newer than 23?", code);
  }
}

// Records how deeply the constant nests, and enforces the limit. The depth of our own recursion is not enough, as the
// operands may be deep constants that were built earlier.
static void note_depth(BitcodeReader *r, const Value *constant) {
  if (is_symbol(constant) || constant->count == 0) return;
  uint32_t *depth = ARENA_NEW(r->m->scratch, uint32_t);
  for (uint32_t i = 0; i < constant->count; i++) {
    const Value *part = constant->slots[i];
    const uint32_t *below = part->count ? map_get(&r->constant_depths, part->id) : NULL;
    *depth = (uint32_t)max_u64(*depth, below ? *below + 1 : 1);
  }
  if (*depth > LIMIT_NESTING) bitcode_fail_too_deep(r);
  map_put(r->m->scratch, &r->constant_depths, constant->id, depth);
}

static Value *read_compound(BitcodeReader *r, uint32_t code, Type *type, uint32_t depth) {
  uint32_t first = r->operands.count;
  Value shape = {.type = type};
  take_compound(r, code, &shape, depth);
  shape.slots = r->operands.items + first;
  shape.count = r->operands.count - first;

  Value *constant;
  if (shape.op == OP_CONST_AGGREGATE)
    constant = const_aggregate(r->m, shape.type, shape.slots, shape.count);
  else if (op_in(shape.op, OPS_CAST))
    constant = const_cast(r->m, shape.op, shape.slots[0], shape.type);
  else
    constant = const_intern(r->m, &shape);
  note_depth(r, constant);
  r->operands.count = first;
  return constant;
}

// `place` is in r->values.
static Value *build_pending(BitcodeReader *r, uint32_t place, uint32_t depth) {
  if (depth > LIMIT_NESTING) bitcode_fail_too_deep(r);
  const PendingConstant *pending = &r->pending_constants.items[r->pending_constants.count - (r->values.count - place)];
  r->field = r->pending_fields.items + pending->first_field;
  r->fields_end = r->field + pending->field_count;
  return r->values.items[place] = read_compound(r, pending->code, pending->type, depth);
}

static Type *constant_type(const BitcodeReader *r, Type *type) {
  if ((type->traits & TRAIT_UNSIZED) && type->kind != TYPE_TOKEN && !type_is_aggregate(type))
    bitcode_fail(r, "a constant does not fit its type");
  return type;
}

Value *bitcode_read_constant(BitcodeReader *r, uint32_t code, Type *type) {
  Value *leaf = read_leaf(r, code, constant_type(r, type));
  if (!leaf && !fields_left(r)) bitcode_fail(r, "a record is too short");
  return leaf ? leaf : read_compound(r, code, type, 0);
}

static PendingConstant set_aside(BitcodeReader *r, Type *type) {
  PendingConstant pending = {type, r->stream.code, r->pending_fields.count, fields_left(r)};
  if (pending.field_count == 0) bitcode_fail(r, "a record is too short");
  VEC_RESERVE(r->m->scratch, &r->pending_fields, pending.field_count);
  memcpy(r->pending_fields.items + pending.first_field, r->field, pending.field_count * sizeof *r->field);
  r->pending_fields.count += pending.field_count;
  return pending;
}

void bitcode_read_constants(BitcodeReader *r) {
  Arena *scratch = r->m->scratch;
  uint32_t first = r->values.count;
  r->pending_constants.count = r->pending_fields.count = 0;
  Type *type = r->m->i32;
  FOR_RECORDS (r) {
    if (r->stream.code == CONSTANT_SET_TYPE) {
      type = constant_type(r, take_type(r));
      continue;
    }
    Value *leaf = read_leaf(r, r->stream.code, type);
    PendingConstant pending = leaf ? (PendingConstant){0} : set_aside(r, type);
    VEC_PUSH(scratch, &r->pending_constants, pending);
    VEC_PUSH(scratch, &r->values, leaf);
  }
  r->operands.count = 0;
  for (uint32_t place = first; place < r->values.count; place++)
    if (!r->values.items[place]) build_pending(r, place, 0);
}
