// Writes each constant after its operands. Expressions use LLVM 14's records, which later versions still read.
#include "base/bits.h"
#include "llvm/bitcode/writer.h"

uint32_t type_number_of(BitcodeWriter *w, const Value *v) {
  Type *pointee = NULL;
  if (v->op == OP_FUNCTION) pointee = as_function(v)->type;
  if (v->op == OP_GLOBAL || v->op == OP_GLOBAL_ALIAS) pointee = as_global(v)->value_type;
  if (v->op == OP_INLINE_ASM) pointee = v->source_type;
  return type_number(w, pointee && w->has_typed_pointers ? type_pointer_to(w->m, pointee, v->type->address_space)
                                                         : v->type);
}

uint64_t instruction_flags(const Value *v) {
  uint64_t fast_math = (v->flags & FLAGS_FAST_MATH & ~FLAG_REASSOC) | (v->flags & FLAG_REASSOC ? FAST_MATH_REASSOC : 0);
  return fast_math | (v->flags & FLAG_NUW ? WRAP_NUW : 0) | (v->flags & FLAG_NSW ? WRAP_NSW : 0) |
         ((v->flags & FLAG_EXACT) != 0);
}

static uint32_t put_integer(BitcodeWriter *w, const Value *v) {
  if (v->type->bits <= 64) {
    put_field(w, encode_signed((uint64_t)sign_extend(v->bits, v->type->bits)));
    return CONSTANT_INTEGER;
  }
  for (uint32_t i = 0; i < (v->type->bits + 63) / 64; i++) put_field(w, encode_signed(v->words[i]));
  return CONSTANT_WIDE_INTEGER;
}

static uint32_t put_float(BitcodeWriter *w, const Value *v) {
  const uint64_t *words = const_word_array(v);
  bool is_x86 = v->type->format == FLOAT_X86_80; // whose top 64 bits come first
  put_field(w, is_x86 ? words[1] << 48 | words[0] >> 16 : words[0]);
  if (v->type->bits > 64) put_field(w, is_x86 ? words[0] & 0xFFFF : words[1]);
  return CONSTANT_FLOAT;
}

static bool is_plain_data(const Value *aggregate) {
  if (aggregate->type->kind == TYPE_STRUCT) return false;
  uint32_t bits = aggregate->type->element->bits;
  if (bits < 8 || bits > 64 || !is_power_of_two(bits)) return false;
  for (uint32_t i = 0; i < aggregate->count; i++)
    if (operand(aggregate, i)->op != OP_CONST_INT && operand(aggregate, i)->op != OP_CONST_FLOAT) return false;
  return true;
}

static void put_operands(BitcodeWriter *w, const Value *v, uint32_t from, uint32_t to, bool with_types) {
  for (uint32_t i = from; i < to; i++) {
    if (with_types) put_field(w, type_number_of(w, operand(v, i)));
    put_field(w, constant_number(w, operand(v, i)));
  }
}

static uint32_t put_assembly(BitcodeWriter *w, const Value *v) {
  put_field(w, type_number(w, v->source_type));
  put_field(w, (v->flags & FLAG_VOLATILE) != 0);
  for (uint32_t i = 0; i < 2; i++) {
    put_field(w, operand(v, i)->string->size);
    put_text(w, *operand(v, i)->string);
  }
  return CONSTANT_ASSEMBLY;
}

static uint32_t put_expression(BitcodeWriter *w, const Value *v) {
  Op op = (Op)v->op;
  if (op_in(op, OPS_CAST)) {
    put_field(w, op - OP_TRUNC);
    put_operands(w, v, 0, 1, true);
    return CONSTANT_CAST;
  }
  if (op_in(op, OPS_BINARY)) {
    put_field(w, binary_op_code(op));
    put_operands(w, v, 0, 2, false);
    if (instruction_flags(v)) put_field(w, instruction_flags(v));
    return CONSTANT_BINARY;
  }
  switch (op) {
  case OP_GEP:
    put_field(w, type_number(w, v->source_type));
    put_operands(w, v, 0, v->count, true);
    return v->flags & FLAG_INBOUNDS ? CONSTANT_INBOUNDS_GEP : CONSTANT_PLAIN_GEP;
  case OP_FNEG:
    put_field(w, 0);
    put_operands(w, v, 0, 1, false);
    return CONSTANT_UNARY;
  case OP_ICMP:
  case OP_FCMP:
    put_operands(w, v, 0, 1, true);
    put_operands(w, v, 1, 2, false);
    put_field(w, v->predicate);
    return CONSTANT_COMPARE;
  case OP_SELECT: put_operands(w, v, 0, 3, false); return CONSTANT_SELECT;
  case OP_EXTRACT_ELEMENT: put_operands(w, v, 0, 2, true); return CONSTANT_EXTRACT_ELEMENT;
  case OP_INSERT_ELEMENT:
    put_operands(w, v, 0, 2, false);
    put_operands(w, v, 2, 3, true);
    return CONSTANT_INSERT_ELEMENT;
  case OP_SHUFFLE:
    put_operands(w, v, 0, 1, true);
    put_operands(w, v, 1, 3, false);
    return CONSTANT_RESIZING_SHUFFLE;
  default: fail_on(w->m, v, "LLVM's bitcode has no form for this constant");
  }
}

// Puts the constant's fields, and returns its record's code.
static uint32_t put_constant(BitcodeWriter *w, const Value *v) {
  switch (v->op) {
  case OP_CONST_NULL: return CONSTANT_NULL;
  case OP_UNDEF: return CONSTANT_UNDEF;
  case OP_POISON: return CONSTANT_POISON;
  case OP_CONST_INT: return put_integer(w, v);
  case OP_CONST_FLOAT: return put_float(w, v);
  case OP_INLINE_ASM: return put_assembly(w, v);
  case OP_CONST_AGGREGATE:
    if (!is_plain_data(v)) {
      put_operands(w, v, 0, v->count, false);
      return CONSTANT_AGGREGATE;
    }
    for (uint32_t i = 0; i < v->count; i++) put_field(w, operand(v, i)->bits);
    return CONSTANT_DATA;
  default: return put_expression(w, v);
  }
}

uint32_t bitcode_add_constant(BitcodeWriter *w, Value *constant) {
  uint32_t first = w->fields.count, code = put_constant(w, constant);
  uint64_t type = type_number_of(w, constant);
  if (type + 1 != w->constant_type) bits_put_record(&w->constants, CONSTANT_SET_TYPE, &type, 1);
  w->constant_type = (uint32_t)type + 1;
  end_record(w, &w->constants, code, first);
  w->constant_numbers[constant->id] = ++w->constant_count;
  return w->constant_count - 1;
}
