// Decodes the fields that several kinds of record have.
#include "llvm/bitcode/reader.h"
#include "llvm/reading.h"

static _Noreturn void fail_in_function(const BitcodeReader *r, Str message) {
  fail_with(r->stream.ctx, (Failure){.kind = FAILURE_INPUT, .message = message.data, .function = r->function});
}

void bitcode_fail(const BitcodeReader *r, const char *problem) {
  unsigned long long offset = r->stream.position / 8;
  fail_in_function(r, str_format(&r->stream.ctx->arena, "the bitcode is damaged near byte %llu: %s", offset, problem));
}

void bitcode_refuse(const BitcodeReader *r, const char *what) {
  fail_in_function(r, str_format(&r->stream.ctx->arena, "SPIR-V cannot express %s", what));
}

bool bitcode_next_record(BitcodeReader *r, const BitScope *outer) {
  BitEntry entry;
  while ((entry = bitstream_next(&r->stream)) == BIT_BLOCK) bitstream_skip_block(&r->stream);
  if (entry == BIT_END) bitstream_leave(&r->stream, *outer);
  bitcode_start_record(r);
  return entry == BIT_RECORD;
}

Str bitcode_take_characters(BitcodeReader *r, uint64_t size) {
  if (size > fields_left(r)) bitcode_fail(r, "a record is too short");
  char *text = arena_alloc_uninitialized(r->text_arena, (size_t)size + 1);
  for (size_t i = 0; i < size; i++) text[i] = (char)r->field[i];
  text[size] = '\0';
  r->field += size;
  return (Str){text, (size_t)size};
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
  if (op_in(op, OPS_FLOAT_BINARY)) return decode_fast_math(flags);
  if (op_in(op, OPS_WRAPPING)) return (uint16_t)((flags & WRAP_NUW ? FLAG_NUW : 0) | (flags & WRAP_NSW ? FLAG_NSW : 0));
  return may_be_exact(op) && flags & 1 ? FLAG_EXACT : 0;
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

uint8_t bitcode_align_code(const BitcodeReader *r, uint64_t code) {
  enum { LARGEST_CODE = 33 };
  if (code > LARGEST_CODE) bitcode_fail(r, "an alignment is too large");
  return (uint8_t)code;
}

// Skips a range of integers, which is two bounds. If they are wider than 64 bits, a field first gives the number of
// words in each.
void bitcode_skip_range(BitcodeReader *r, uint64_t bits) {
  uint64_t count = 2;
  if (bits > 64) {
    uint64_t sizes = take_field(r);
    count = (sizes & UINT32_MAX) + (sizes >> 32);
  }
  while (count--) take_field(r);
}
