// Integer intrinsics at any width. No formula here shifts by the width or more, or overflows in a way that SPIR-V
// leaves undefined.
#include "base/bits.h"
#include "gen/spirv_enums.h"
#include "legalize/expand.h"

// By halves, as in long multiplication.
static Value *unsigned_high_product_64(Builder *b, Value *x, Value *y) {
  Value *mask = const_int(b->m, x->type, UINT32_MAX);
  Value *x0 = bit_and(b, x, mask), *x1 = lshr_by(b, x, 32);
  Value *y0 = bit_and(b, y, mask), *y1 = lshr_by(b, y, 32);
  Value *carry = lshr_by(b, mul(b, x0, y0), 32);
  Value *first = add(b, mul(b, x1, y0), carry);
  Value *first_low = bit_and(b, first, mask), *first_high = lshr_by(b, first, 32);
  Value *second_high = lshr_by(b, add(b, mul(b, x0, y1), first_low), 32);
  return add(b, add(b, mul(b, x1, y1), first_high), second_high);
}

Value *build_high_product(Builder *b, Value *x, Value *y, bool is_signed) {
  Module *m = b->m;
  Type *type = x->type;
  uint32_t bits = scalar_bits(type);
  if (is_machine_int(type) && fits_extended_set(m, type)) {
    // Some OpenCL drivers cannot link OpUMulExtended.
    if (!m->target->has_only_32_bit_counts)
      return build_ext_inst(b, SpvSetOpenCL, is_signed ? OpenCLstd_SMul_hi : OpenCLstd_UMul_hi, type, VALUES(x, y));
    if (bits == 32 && !m->options->avoids_extended_products) {
      Type *pair = type_struct(m, (Type *[]){type, type}, 2, false);
      return build_extract(b, build_spirv(b, is_signed ? SpvOpSMulExtended : SpvOpUMulExtended, pair, VALUES(x, y)), 1);
    }
  }
  if (bits == 64 && !is_signed) return unsigned_high_product_64(b, x, y);
  Type *wide = int_like(m, type, bits <= 16 ? 32 : 2 * bits);
  x = build_int_resize(b, x, wide, is_signed);
  y = build_int_resize(b, y, wide, is_signed);
  return resize(b, lshr_by(b, mul(b, x, y), bits), type);
}

static Value *signed_minimum(Builder *b, Type *type) { return const_bit(b->m, type, scalar_bits(type) - 1); }
static Value *signed_maximum(Builder *b, Type *type) { return const_low_ones(b->m, type, scalar_bits(type) - 1); }
static Value *all_ones(Builder *b, Type *type) { return const_signed(b->m, type, -1); }

static Value *pick(Builder *b, Predicate predicate, Value *x, Value *y) {
  return build_select(b, build_compare(b, predicate, x, y), x, y);
}

// The signed limit on the side of `x`.
static Value *limit_towards(Builder *b, Value *x) {
  return build_select(b, is_negative(b, x), signed_minimum(b, x->type), signed_maximum(b, x->type));
}

typedef struct Checked {
  Value *result, *overflow;
} Checked;

static Checked checked_add(Builder *b, Value *x, Value *y, bool is_signed) {
  Value *sum = add(b, x, y);
  if (!is_signed) return (Checked){sum, build_compare(b, ICMP_ULT, sum, x)};
  Value *differs_from_x = bit_xor(b, sum, x);
  return (Checked){sum, is_negative(b, bit_and(b, differs_from_x, bit_xor(b, sum, y)))};
}

static Checked checked_sub(Builder *b, Value *x, Value *y, bool is_signed) {
  Value *difference = sub(b, x, y);
  if (!is_signed) return (Checked){difference, build_compare(b, ICMP_ULT, x, y)};
  Value *signs_differ = bit_xor(b, x, y);
  return (Checked){difference, is_negative(b, bit_and(b, signs_differ, bit_xor(b, difference, x)))};
}

static Checked checked_mul(Builder *b, Value *x, Value *y, bool is_signed) {
  Value *low = mul(b, x, y), *high = build_high_product(b, x, y, is_signed);
  Value *extension = is_signed ? ashr_by(b, low, scalar_bits(x->type) - 1) : zero_like(b, x);
  return (Checked){low, build_compare(b, ICMP_NE, high, extension)};
}

static Checked checked_shl(Builder *b, Value *x, Value *amount, bool is_signed) {
  Value *shifted = shl(b, x, amount);
  return (Checked){shifted,
                   build_compare(b, ICMP_NE, build_binary(b, is_signed ? OP_ASHR : OP_LSHR, shifted, amount), x)};
}

static Value *as_pair(Builder *b, Type *type, Checked checked) {
  return build_composite(b, type, VALUES(checked.result, checked.overflow));
}

// Not all OpenCL drivers can link the instructions with a carry, so they serve only where they are expected.
static Value *unsigned_with_carry(Builder *b, Value *call, bool subtracts) {
  Value *x = operand(call, 0), *y = operand(call, 1);
  if (!b->m->options->profile.uses_carry_instructions || !is_machine_int(x->type) || !is_legal_type(b->m, x->type) ||
      is_emulated_int(b->m, x->type))
    return as_pair(b, call->type, (subtracts ? checked_sub : checked_add)(b, x, y, false));
  Type *type = type_struct(b->m, (Type *[]){x->type, x->type}, 2, false);
  Value *pair = build_spirv(b, subtracts ? SpvOpISubBorrow : SpvOpIAddCarry, type, VALUES(x, y));
  Value *result = build_extract(b, pair, 0);
  return as_pair(b, call->type, (Checked){result, is_nonzero(b, build_extract(b, pair, 1))});
}

static Value *saturate_to(Builder *b, Checked checked, Value *limit) {
  return build_select(b, checked.overflow, limit, checked.result);
}

// A signed sum, difference or shift overflows on the side of its first operand.
static Value *saturate_signed(Builder *b, Checked checked, Value *x) {
  return saturate_to(b, checked, limit_towards(b, x));
}

static Value *three_way_compare(Builder *b, Value *call, bool is_signed) {
  Value *x = operand(call, 0), *y = operand(call, 1);
  Value *less = build_compare(b, is_signed ? ICMP_SLT : ICMP_ULT, x, y);
  Value *greater = one_if(b, build_compare(b, is_signed ? ICMP_SGT : ICMP_UGT, x, y), call->type);
  return build_select(b, less, all_ones(b, call->type), greater);
}

static Value *funnel_shift(Builder *b, Value *call, bool is_left) {
  Value *high = operand(call, 0), *low = operand(call, 1), *amount = operand(call, 2);
  uint32_t bits = scalar_bits(call->type);
  uint64_t fixed = 0;
  if (bits == 1 || const_as_int(amount, &fixed)) {
    if (fixed % bits == 0) return is_left ? high : low;
    uint32_t left = (uint32_t)(is_left ? fixed % bits : bits - fixed % bits);
    high = shl_by(b, high, left);
    return bit_or(b, high, lshr_by(b, low, bits - left));
  }
  amount = is_power_of_two(bits) ? build_binary_int(b, OP_AND, amount, bits - 1)
                                 : build_binary_int(b, OP_UREM, amount, bits);
  Value *rest = sub(b, const_int(b->m, call->type, bits - 1), amount);
  high = is_left ? shl(b, high, amount) : shl(b, shl_by(b, high, 1), rest);
  low = is_left ? lshr(b, lshr_by(b, low, 1), rest) : lshr(b, low, amount);
  return bit_or(b, high, low);
}

// Swaps halves, then the halves of those, down to groups of `group` bits.
static Value *reverse_groups(Builder *b, Value *x, uint32_t group) {
  uint32_t bits = scalar_bits(x->type);
  for (uint32_t step = bits / 2; step >= group; step /= 2) {
    uint64_t lower = UINT64_MAX / (((uint64_t)1 << step) + 1);
    bool needs_masks = step < bits / 2;
    Value *up = shl_by(b, needs_masks ? build_binary_int(b, OP_AND, x, lower) : x, step), *down = lshr_by(b, x, step);
    x = bit_or(b, up, needs_masks ? build_binary_int(b, OP_AND, down, lower) : down);
  }
  return x;
}

static Value *call_bit_intrinsic(Builder *b, Intrinsic intrinsic, Value *x) {
  if (intrinsic == INTRINSIC_CTLZ || intrinsic == INTRINSIC_CTTZ)
    return call_binary(b, intrinsic, x, const_bool(b->m, false));
  return call_unary(b, intrinsic, x);
}

static Value *bits_in_wider_type(Builder *b, Intrinsic intrinsic, Value *x, uint32_t wider) {
  uint32_t bits = scalar_bits(x->type);
  Type *type = int_like(b->m, x->type, wider);
  Value *padded = resize(b, x, type);
  if (intrinsic == INTRINSIC_CTTZ) padded = bit_or(b, padded, const_bit(b->m, type, bits));
  Value *result = call_bit_intrinsic(b, intrinsic, padded);
  if (intrinsic == INTRINSIC_CTLZ) result = add_int(b, result, (int64_t)bits - wider);
  if (intrinsic == INTRINSIC_BSWAP || intrinsic == INTRINSIC_BITREVERSE) result = lshr_by(b, result, wider - bits);
  return resize(b, result, x->type);
}

// Drivers see that a bitcast moves no bits, but not all of them see that of a shift by 32.
static Value *join_words(Builder *b, Value *low, Value *high) {
  Module *m = b->m;
  if (low->type->kind != TYPE_VECTOR)
    return bitcast(b, build_composite(b, type_vector(m, m->i32, 2), VALUES(low, high)), m->i64);
  Value **lanes = build_lanes(b, low), **highs = build_lanes(b, high);
  for (uint32_t i = 0; i < type_lanes(low->type); i++) lanes[i] = join_words(b, lanes[i], highs[i]);
  return build_composite(b, int_like(m, low->type, 64), lanes, type_lanes(low->type));
}

static Value *bits_in_two_parts(Builder *b, Intrinsic intrinsic, Value *x) {
  uint32_t bits = scalar_bits(x->type), low_bits = (uint32_t)power_of_two_at_least(bits) / 2,
           high_bits = bits - low_bits;
  bool moves_bits = intrinsic == INTRINSIC_BSWAP || intrinsic == INTRINSIC_BITREVERSE;
  Type *type = moves_bits ? x->type : int_like(b->m, x->type, 32);
  Value *low = resize(b, x, int_like(b->m, x->type, low_bits));
  Value *high = resize(b, lshr_by(b, x, low_bits), int_like(b->m, x->type, high_bits));
  Value *of_low = call_bit_intrinsic(b, intrinsic, low), *of_high = call_bit_intrinsic(b, intrinsic, high);
  if (moves_bits && bits == 64) return join_words(b, of_high, of_low);
  of_low = resize(b, of_low, type);
  of_high = resize(b, of_high, type);
  if (moves_bits) return bit_or(b, shl_by(b, of_low, high_bits), of_high);
  Value *count = add(b, of_low, of_high);
  if (intrinsic == INTRINSIC_CTLZ) count = build_select(b, is_zero(b, high), count, of_high);
  if (intrinsic == INTRINSIC_CTTZ) count = build_select(b, is_zero(b, low), count, of_low);
  return resize(b, count, x->type);
}

// Brings the operand to the widths that have an instruction.
static Value *expand_bit_intrinsic(Builder *b, Value *call) {
  Intrinsic intrinsic = intrinsic_of(call);
  Value *x = operand(call, 0);
  uint32_t bits = scalar_bits(x->type),
           widest = b->m->target->has_only_32_bit_counts && intrinsic != INTRINSIC_BSWAP ? 32 : 64;
  if (intrinsic == INTRINSIC_BSWAP && bits % 16) fail_on(b->m, call, "llvm.bswap needs an even number of bytes");
  if (is_wide_int(b->m, x->type)) return bits_in_two_parts(b, intrinsic, x);
  if (is_machine_int(x->type) && intrinsic == INTRINSIC_BSWAP) return reverse_groups(b, x, 8);
  if (is_machine_int(x->type) && intrinsic == INTRINSIC_BITREVERSE && !b->m->target->has_only_32_bit_counts)
    return reverse_groups(b, x, 1);
  return bits > widest ? bits_in_two_parts(b, intrinsic, x) : bits_in_wider_type(b, intrinsic, x, bits < 32 ? 32 : 64);
}

static Value *carryless_multiply(Builder *b, Value *x, Value *y) {
  Value *zero = zero_like(b, x);
  Loop loop = loop_begin(b);
  Value *sum = loop_variable(b, &loop, zero), *term = loop_variable(b, &loop, x), *rest = loop_variable(b, &loop, y);
  Value *round = loop_variable(b, &loop, const_i32(b->m, scalar_bits(x->type)));
  Value *next_sum = bit_xor(b, sum, bit_and(b, term, negate(b, build_binary_int(b, OP_AND, rest, 1))));
  Value *next_round = add_int(b, round, -1);
  loop_continue_with(b, sum, next_sum);
  loop_continue_with(b, term, add(b, term, term));
  loop_continue_with(b, rest, scalar_bits(x->type) > 1 ? lshr_by(b, rest, 1) : zero);
  loop_continue_with(b, round, next_round);
  loop_end(b, &loop, is_nonzero(b, next_round));
  return next_sum;
}

// Each round pairs the mask's lowest remaining bit with the next bit from the bottom, and copies one to the other.
static Value *move_masked_bits(Builder *b, Value *x, Value *mask, bool deposits) {
  Value *zero = zero_like(b, x);
  Loop loop = loop_begin(b);
  Value *result = loop_variable(b, &loop, zero), *rest = loop_variable(b, &loop, mask);
  Value *packed_bit = loop_variable(b, &loop, const_int(b->m, x->type, 1));
  Value *round = loop_variable(b, &loop, const_i32(b->m, scalar_bits(x->type)));
  Value *mask_bit = bit_and(b, rest, negate(b, rest));
  Value *is_set = is_nonzero(b, bit_and(b, x, deposits ? packed_bit : mask_bit));
  Value *next_result = bit_or(b, result, build_select(b, is_set, deposits ? mask_bit : packed_bit, zero));
  Value *next_round = add_int(b, round, -1);
  loop_continue_with(b, result, next_result);
  loop_continue_with(b, rest, bit_xor(b, rest, mask_bit));
  loop_continue_with(b, packed_bit, add(b, packed_bit, packed_bit));
  loop_continue_with(b, round, next_round);
  loop_end(b, &loop, is_nonzero(b, next_round));
  return next_result;
}

static Value *divide_active_lanes(Builder *b, Op op, Value *call) {
  Value *divisor = build_select(b, operand(call, 2), operand(call, 1), const_int(b->m, call->type, 1));
  return build_binary(b, op, operand(call, 0), divisor);
}

// Rounds down, as LLVM's back ends do.
static Value *floor_divide(Builder *b, Value *x, Value *y) {
  Value *quotient = build_binary(b, OP_SDIV, x, y);
  Value *inexact = build_compare(b, ICMP_NE, mul(b, quotient, y), x);
  return sub(b, quotient, one_if(b, bit_and(b, inexact, is_negative(b, bit_xor(b, x, y))), x->type));
}

static Value *fixed_point(Builder *b, Value *call, Op op, bool is_signed, bool saturates) {
  uint32_t bits = scalar_bits(call->type);
  uint64_t scale = operand(call, 2)->bits;
  if (scale > bits) fail_on(b->m, call, "the scale exceeds the width");
  Type *wide = int_like(b->m, call->type, 2 * bits + (op == OP_SDIV && scale == bits));
  Value *x = build_int_resize(b, operand(call, 0), wide, is_signed);
  Value *y = build_int_resize(b, operand(call, 1), wide, is_signed);
  Value *exact = op == OP_MUL    ? (is_signed ? ashr_by : lshr_by)(b, mul(b, x, y), (uint32_t)scale)
                 : op == OP_SDIV ? floor_divide(b, shl_by(b, x, (uint32_t)scale), y)
                                 : build_binary(b, op, shl_by(b, x, (uint32_t)scale), y);
  if (saturates) exact = pick(b, is_signed ? ICMP_SLT : ICMP_ULT, exact, const_low_ones(b->m, wide, bits - is_signed));
  if (saturates && is_signed) exact = pick(b, ICMP_SGT, exact, build_not(b, const_low_ones(b->m, wide, bits - 1)));
  return resize(b, exact, call->type);
}

Value *expand_integer_intrinsic(Builder *b, Value *call) {
  if (call->count < 2) return NULL;
  Value *x = operand(call, 0), *y = operand(call, 1);
  Type *type = call->type;
  switch (intrinsic_of(call)) {
  case INTRINSIC_ABS: return negate_if(b, is_negative(b, x), x);
  case INTRINSIC_SMAX: return pick(b, ICMP_SGT, x, y);
  case INTRINSIC_SMIN: return pick(b, ICMP_SLT, x, y);
  case INTRINSIC_UMAX: return pick(b, ICMP_UGT, x, y);
  case INTRINSIC_UMIN: return pick(b, ICMP_ULT, x, y);
  case INTRINSIC_SCMP: return three_way_compare(b, call, true);
  case INTRINSIC_UCMP: return three_way_compare(b, call, false);
  case INTRINSIC_SADD_SAT: return saturate_signed(b, checked_add(b, x, y, true), x);
  case INTRINSIC_SSUB_SAT: return saturate_signed(b, checked_sub(b, x, y, true), x);
  case INTRINSIC_SSHL_SAT: return saturate_signed(b, checked_shl(b, x, y, true), x);
  case INTRINSIC_UADD_SAT: return saturate_to(b, checked_add(b, x, y, false), all_ones(b, type));
  case INTRINSIC_USUB_SAT: return saturate_to(b, checked_sub(b, x, y, false), zero_like(b, x));
  case INTRINSIC_USHL_SAT: return saturate_to(b, checked_shl(b, x, y, false), all_ones(b, type));
  case INTRINSIC_SADD_OVERFLOW: return as_pair(b, type, checked_add(b, x, y, true));
  case INTRINSIC_UADD_OVERFLOW: return unsigned_with_carry(b, call, false);
  case INTRINSIC_SSUB_OVERFLOW: return as_pair(b, type, checked_sub(b, x, y, true));
  case INTRINSIC_USUB_OVERFLOW: return unsigned_with_carry(b, call, true);
  case INTRINSIC_SMUL_OVERFLOW: return as_pair(b, type, checked_mul(b, x, y, true));
  case INTRINSIC_UMUL_OVERFLOW: return as_pair(b, type, checked_mul(b, x, y, false));
  case INTRINSIC_SMUL_FIX: return fixed_point(b, call, OP_MUL, true, false);
  case INTRINSIC_UMUL_FIX: return fixed_point(b, call, OP_MUL, false, false);
  case INTRINSIC_SMUL_FIX_SAT: return fixed_point(b, call, OP_MUL, true, true);
  case INTRINSIC_UMUL_FIX_SAT: return fixed_point(b, call, OP_MUL, false, true);
  case INTRINSIC_SDIV_FIX: return fixed_point(b, call, OP_SDIV, true, false);
  case INTRINSIC_UDIV_FIX: return fixed_point(b, call, OP_UDIV, false, false);
  case INTRINSIC_SDIV_FIX_SAT: return fixed_point(b, call, OP_SDIV, true, true);
  case INTRINSIC_UDIV_FIX_SAT: return fixed_point(b, call, OP_UDIV, false, true);
  case INTRINSIC_BITREVERSE:
  case INTRINSIC_BSWAP:
  case INTRINSIC_CTPOP:
  case INTRINSIC_CTLZ:
  case INTRINSIC_CTTZ: return expand_bit_intrinsic(b, call);
  case INTRINSIC_FSHL: return funnel_shift(b, call, true);
  case INTRINSIC_FSHR: return funnel_shift(b, call, false);
  case INTRINSIC_CLMUL: return carryless_multiply(b, x, y);
  case INTRINSIC_PDEP: return move_masked_bits(b, x, y, true);
  case INTRINSIC_PEXT: return move_masked_bits(b, x, y, false);
  case INTRINSIC_MASKED_UDIV: return divide_active_lanes(b, OP_UDIV, call);
  case INTRINSIC_MASKED_SDIV: return divide_active_lanes(b, OP_SDIV, call);
  case INTRINSIC_MASKED_UREM: return divide_active_lanes(b, OP_UREM, call);
  case INTRINSIC_MASKED_SREM: return divide_active_lanes(b, OP_SREM, call);
  default: return NULL;
  }
}
