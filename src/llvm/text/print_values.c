// Prints operands, constants above all.
#include "llvm/text/printer.h"

#include "base/bits.h"
#include "base/floats.h"

static void print_wide_integer(Printer *p, const Value *v) {
  enum { GROUP = 1000000000 };
  uint32_t bits = v->type->bits, count = (bits + 31) / 32, group_count = 0;
  uint32_t *halves = ARENA_ARRAY(p->arena, uint32_t, count), *groups = ARENA_ARRAY(p->arena, uint32_t, 2 * count);
  bool negative = v->words[(bits - 1) / 64] >> (bits - 1) % 64 & 1, carry = negative;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t half = (uint32_t)(v->words[i / 2] >> i % 2 * 32);
    halves[i] = (negative ? ~half + carry : half) & (uint32_t)low_bits_mask(bits - 32 * i);
    carry &= half == 0;
  }
  do {
    uint64_t rest = 0;
    for (uint32_t i = count; i-- > 0;) {
      rest = rest << 32 | halves[i];
      halves[i] = (uint32_t)(rest / GROUP);
      rest %= GROUP;
    }
    groups[group_count++] = (uint32_t)rest;
    while (count > 0 && halves[count - 1] == 0) count--;
  } while (count > 0);
  buffer_format(p->out, "%s%u", negative ? "-" : "", (unsigned)groups[--group_count]);
  while (group_count > 0) buffer_format(p->out, "%09u", (unsigned)groups[--group_count]);
}

static void print_integer(Printer *p, const Value *v) {
  if (v->type->bits == 1)
    put(p, v->bits ? "true" : "false");
  else if (v->type->bits <= 64)
    buffer_signed(p->out, sign_extend(v->bits, v->type->bits));
  else
    print_wide_integer(p, v);
}

// As in LLVM: in decimal if seven digits give the same double, and otherwise as that double's bits.
static void print_as_double(Printer *p, uint64_t bits) {
  size_t start = p->out->size;
  uint64_t parsed;
  float_print_scientific(p->out, float_bits_to_double(bits, 11, 52), 6);
  Str text = {p->out->data + start, p->out->size - start};
  if (str_contains(text, ".") && float_parse(text, 11, 52, &parsed) && parsed == bits) return;
  p->out->size = start;
  buffer_format(p->out, "0x%016llX", (unsigned long long)bits);
}

static void print_float(Printer *p, const Value *v) {
  unsigned long long low = const_word_array(v)[0], high = v->type->bits > 64 ? v->words[1] : 0;
  switch (v->type->format) {
  case FLOAT_HALF: buffer_format(p->out, "0xH%04llX", low); break;
  case FLOAT_BFLOAT: buffer_format(p->out, "0xR%04llX", low); break;
  case FLOAT_SINGLE: print_as_double(p, float_bits_to_double_bits(low, 8, 23)); break;
  case FLOAT_DOUBLE: print_as_double(p, low); break;
  case FLOAT_X86_80: buffer_format(p->out, "0xK%04llX%016llX", high, low); break;
  case FLOAT_QUAD: buffer_format(p->out, "0xL%016llX%016llX", low, high); break;
  case FLOAT_PPC_128: buffer_format(p->out, "0xM%016llX%016llX", low, high); break;
  }
}

static void print_operand_list(Printer *p, const Value *v) {
  for (uint32_t i = 0; i < v->count && !printer_is_over_long(p); i++) {
    if (i > 0) put(p, ", ");
    print_typed_value(p, v->slots[i]);
    if (printer_is_over_long(p) && i + 1 < v->count) put(p, ", ...");
  }
}

static bool print_as_bytes(Printer *p, const Value *v) {
  if (v->type->kind != TYPE_ARRAY || !type_is_int(v->type->element, 8)) return false;
  for (uint32_t i = 0; i < v->count; i++)
    if (operand(v, i)->op != OP_CONST_INT) return false;
  put(p, "c\"");
  for (uint32_t i = 0; i < v->count && !printer_is_over_long(p); i++)
    write_escaped(p->out, (Str){(char[]){(char)operand(v, i)->bits}, 1});
  put(p, "\"");
  return true;
}

static void print_aggregate(Printer *p, const Value *v) {
  if (print_as_bytes(p, v)) return;
  TypeKind kind = v->type->kind;
  bool packed = (v->type->flags & TYPE_PACKED) != 0;
  put(p, kind == TYPE_ARRAY ? "[" : kind == TYPE_VECTOR ? "<" : packed ? "<{ " : "{ ");
  print_operand_list(p, v);
  put(p, kind == TYPE_ARRAY ? "]" : kind == TYPE_VECTOR ? ">" : packed ? " }>" : " }");
}

static void print_null(Printer *p, const Type *type) {
  bool is_pointer = type->kind == TYPE_POINTER || (type->kind == TYPE_TARGET && p->style.typed_pointers);
  put(p, is_pointer ? "null" : type->kind == TYPE_TOKEN ? "none" : "zeroinitializer");
}

static void print_inline_assembly(Printer *p, const Value *v) {
  put(p, v->flags & FLAG_VOLATILE ? "asm sideeffect " : "asm ");
  print_operand_list(p, v);
}

void print_value(Printer *p, const Value *v) {
  if (!v) {
    put(p, "<null>");
    return;
  }
  v = value_current((Value *)v);
  switch (v->op) {
  case OP_CONST_INT: print_integer(p, v); break;
  case OP_CONST_FLOAT: print_float(p, v); break;
  case OP_CONST_NULL: print_null(p, v->type); break;
  case OP_CONST_AGGREGATE: print_aggregate(p, v); break;
  case OP_UNDEF:
  case OP_POISON: put(p, op_spelling(v->op)); break;
  case OP_INLINE_ASM: print_inline_assembly(p, v); break;
  case OP_METADATA: print_metadata(p, v->metadata); break;
  case OP_LITERAL: buffer_unsigned(p->out, v->bits); break;
  case OP_STRING: write_quoted(p->out, *v->string); break;
  case OP_TYPE: put_type(p, v->source_type); break;
  case OP_PLACEHOLDER:
  case OP_REMOVED: buffer_format(p->out, "<%s>", op_spelling(v->op)); break;
  default:
    if (!is_constant(v) || is_symbol(v))
      print_value_name(p, v);
    else if (!is_constant_expression(v))
      print_spirv_constant(p, v);
    else if (printer_is_over_long(p))
      put(p, "...");
    else
      print_operation(p, v);
  }
}

void print_typed_value(Printer *p, const Value *v) {
  const Type *type = v ? value_current((Value *)v)->type : NULL;
  if (type && type->kind != TYPE_VOID) {
    put_type(p, type);
    put(p, " ");
  }
  print_value(p, v);
}
