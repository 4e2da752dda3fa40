// Integer operations on scalar constants of at most 64 bits, and identities such as x + 0.
#include "ir/fold.h"

#include "base/bits.h"

static bool is_small_int(const Value *v) { return v->op == OP_CONST_INT && v->type->bits <= 64; }

static Value *evaluate(Module *m, Op op, Value *left, Value *right) {
  if (!is_small_int(left) || !is_small_int(right)) return NULL;
  Type *type = left->type;
  uint64_t a = left->bits, b = right->bits;
  int64_t signed_a = sign_extend(a, type->bits), signed_b = sign_extend(b, type->bits);
  bool divides = b != 0, divides_signed = divides && signed_b != -1, shifts = b < type->bits;
  switch (op) {
  case OP_ADD: return const_int(m, type, a + b);
  case OP_SUB: return const_int(m, type, a - b);
  case OP_MUL: return const_int(m, type, a * b);
  case OP_AND: return const_int(m, type, a & b);
  case OP_OR: return const_int(m, type, a | b);
  case OP_XOR: return const_int(m, type, a ^ b);
  case OP_UDIV: return divides ? const_int(m, type, a / b) : NULL;
  case OP_UREM: return divides ? const_int(m, type, a % b) : NULL;
  case OP_SDIV: return divides_signed ? const_signed(m, type, signed_a / signed_b) : NULL;
  case OP_SREM: return divides_signed ? const_signed(m, type, signed_a % signed_b) : NULL;
  case OP_SHL: return shifts ? const_int(m, type, a << b) : NULL;
  case OP_LSHR: return shifts ? const_int(m, type, a >> b) : NULL;
  case OP_ASHR: return shifts ? const_signed(m, type, sign_extend(a >> b, type->bits - (uint32_t)b)) : NULL;
  default: return NULL;
  }
}

// The result of `value op constant` if that needs no instruction, or NULL.
static Value *simplify(Op op, Value *value, Value *constant) {
  uint64_t n;
  if (!is_constant(constant) || !const_as_int(constant, &n)) return NULL;
  uint32_t bits = type_scalar(constant->type)->bits;
  bool is_all_ones = bits <= 64 && n == low_bits_mask(bits);
  switch (op) {
  case OP_MUL: return n == 1 ? value : n == 0 ? constant : NULL;
  case OP_AND: return is_all_ones ? value : n == 0 ? constant : NULL;
  case OP_OR: return n == 0 ? value : is_all_ones ? constant : NULL;
  case OP_UDIV:
  case OP_SDIV: return n == 1 && bits > 1 ? value : NULL;
  case OP_UREM:
  case OP_SREM: return NULL;
  default: return n == 0 ? value : NULL;
  }
}

Value *fold_binary(Module *m, Op op, Value *left, Value *right) {
  if (!op_in(op, OPS_INT_BINARY) || left->type != right->type) return NULL;
  bool commutes = op == OP_ADD || op == OP_MUL || op == OP_AND || op == OP_OR || op == OP_XOR;
  Value *folded = evaluate(m, op, left, right);
  if (!folded) folded = simplify(op, left, right);
  return !folded && commutes ? simplify(op, right, left) : folded;
}

Value *fold_compare(Module *m, Predicate predicate, Value *left, Value *right) {
  if (!is_small_int(left) || !is_small_int(right)) return NULL;
  // Flipping the sign bits turns a signed order into an unsigned one.
  uint64_t flip = predicate >= ICMP_SGT ? (uint64_t)1 << (left->type->bits - 1) : 0;
  uint64_t a = left->bits ^ flip, b = right->bits ^ flip;
  switch (predicate) {
  case ICMP_EQ: return const_bool(m, a == b);
  case ICMP_NE: return const_bool(m, a != b);
  case ICMP_UGT:
  case ICMP_SGT: return const_bool(m, a > b);
  case ICMP_UGE:
  case ICMP_SGE: return const_bool(m, a >= b);
  case ICMP_ULT:
  case ICMP_SLT: return const_bool(m, a < b);
  case ICMP_ULE:
  case ICMP_SLE: return const_bool(m, a <= b);
  default: return NULL;
  }
}

Value *fold_cast(Module *m, Op op, Value *value, Type *type) {
  bool is_number = is_small_int(value) || (value->op == OP_CONST_FLOAT && value->type->bits <= 64);
  if (!is_number || (type->kind != TYPE_INT && type->kind != TYPE_FLOAT)) return NULL;
  switch (op) {
  case OP_TRUNC:
  case OP_ZEXT:
  case OP_BITCAST: return const_int(m, type, value->bits);
  case OP_SEXT: return const_signed(m, type, sign_extend(value->bits, value->type->bits));
  default: return NULL;
  }
}
