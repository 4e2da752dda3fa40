// Decodes the fields that several kinds of record have.
#include "llvm/bitcode/reader.h"
#include "llvm/reading.h"

static _Noreturn void fail_in_function(const BitcodeReader *r, Str message) {
  fail_with(r->m->ctx, (Failure){.kind = FAILURE_INPUT, .message = message.data, .function = r->function});
}

void bitcode_fail(const BitcodeReader *r, const char *problem) {
  unsigned long long offset = r->stream.position / 8;
  fail_in_function(r, str_format(r->m->arena, "the bitcode is damaged near byte %llu: %s", offset, problem));
}

void bitcode_refuse(const BitcodeReader *r, const char *what) {
  fail_in_function(r, str_format(r->m->arena, "SPIR-V cannot express %s", what));
}

Str bitcode_take_text(BitcodeReader *r) {
  uint32_t size = fields_left(r);
  char *text = arena_alloc_uninitialized(r->m->arena, (size_t)size + 1);
  for (uint32_t i = 0; i < size; i++) text[i] = (char)r->field[i];
  text[size] = '\0';
  r->field = r->fields_end;
  return (Str){text, size};
}

Value *bitcode_forward_value(BitcodeReader *r, uint64_t id, Type *type) {
  if (id > UINT32_MAX) bitcode_fail(r, "a value is not defined");
  Value *placeholder = placeholder_new(r->m, type, false);
  VEC_PUSH(r->m->scratch, &r->forward_values, (ForwardValue){placeholder, .id = (uint32_t)id});
  return placeholder;
}

Op bitcode_binary_op(const BitcodeReader *r, uint64_t code, Type *type) {
  if (code > OP_XOR - OP_ADD) bitcode_fail(r, "an arithmetic operation is unknown");
  Op op = (Op)(OP_ADD + code);
  if (type_scalar(type)->kind != TYPE_FLOAT) return op;
  switch (op) {
  case OP_ADD: return OP_FADD;
  case OP_SUB: return OP_FSUB;
  case OP_MUL: return OP_FMUL;
  case OP_SDIV: return OP_FDIV;
  case OP_SREM: return OP_FREM;
  default: bitcode_fail(r, "an integer operation has float operands");
  }
}

uint16_t bitcode_binary_flags(Op op, uint64_t flags) {
  switch (op) {
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
  case OP_SHL: return (uint16_t)((flags & WRAP_NUW ? FLAG_NUW : 0) | (flags & WRAP_NSW ? FLAG_NSW : 0));
  case OP_UDIV:
  case OP_SDIV:
  case OP_LSHR:
  case OP_ASHR: return flags & 1 ? FLAG_EXACT : 0;
  default: return op_in(op, OPS_FLOAT_BINARY) ? decode_fast_math(flags) : 0;
  }
}

Op bitcode_cast_op(const BitcodeReader *r, uint64_t code, Type *from, Type *to) {
  if (code == CAST_CODE_PTRTOADDR) return OP_PTRTOINT;
  if (code > OP_ADDRSPACECAST - OP_TRUNC) bitcode_fail(r, "a cast is unknown");
  Op op = (Op)(OP_TRUNC + code);
  return op == OP_BITCAST ? bitcast_op(from, to) : op;
}

Predicate bitcode_predicate(const BitcodeReader *r, uint64_t code) {
  if (code > ICMP_SLE || (code > FCMP_TRUE && code < ICMP_EQ)) bitcode_fail(r, "a comparison is unknown");
  return (Predicate)code;
}

Type *bitcode_gep_type(const BitcodeReader *r, Value *const *values, uint32_t count) {
  if (count == 0) bitcode_fail(r, "a getelementptr has no pointer");
  Type *pointer = values[0]->type;
  for (uint32_t i = 1; i < count && pointer->kind == TYPE_POINTER; i++)
    if (values[i]->type->kind == TYPE_VECTOR) pointer = type_shaped_like(r->m, pointer, values[i]->type);
  return pointer;
}

uint8_t bitcode_align_code(const BitcodeReader *r, uint64_t code) {
  enum { LARGEST_CODE = 33 };
  if (code > LARGEST_CODE) bitcode_fail(r, "an alignment is too large");
  return (uint8_t)code;
}

// Two bounds. Past 64 bits, one field gives the number of words in each.
void bitcode_skip_range(BitcodeReader *r, uint64_t bits) {
  uint64_t count = 2;
  if (bits > 64) {
    uint64_t sizes = take_field(r);
    count = (sizes & UINT32_MAX) + (sizes >> 32);
  }
  while (count--) take_field(r);
}
