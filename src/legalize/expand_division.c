// Division of integers that take several words. Up to 64 bits it is long division in 32-bit words, with no loop or
// branch. Wider ones take a round for each bit.
//
//   %q = udiv i64 %x, 4096  ->  %q = lshr i64 %x, 12
#include "base/bits.h"
#include "ir/known_bits.h"
#include "legalize/expand.h"

typedef struct Division {
  Value *quotient, *remainder;
} Division;

// Restoring division: the dividend moves up into the remainder, and the quotient takes its place.
static Division divide_by_bits(Builder *b, Value *dividend, Value *divisor) {
  Type *type = dividend->type;
  uint32_t bits = scalar_bits(type);
  Loop loop = loop_begin(b);
  Value *quotient = loop_variable(b, &loop, dividend), *remainder = loop_variable(b, &loop, zero_like(b, dividend));
  Value *round = loop_variable(b, &loop, const_i32(b->m, bits));
  // The remainder has no more bits than there have been rounds, so none is lost.
  Value *next_bit = lshr_by(b, quotient, bits - 1);
  Value *partial = bit_or(b, shl_by(b, remainder, 1), next_bit);
  Value *fits = build_compare(b, ICMP_UGE, partial, divisor);
  Value *next_remainder = build_select(b, fits, sub(b, partial, divisor), partial);
  Value *digit = one_if(b, fits, type);
  Value *next_quotient = bit_or(b, shl_by(b, quotient, 1), digit), *next_round = add_int(b, round, -1);
  loop_continue_with(b, quotient, next_quotient);
  loop_continue_with(b, remainder, next_remainder);
  loop_continue_with(b, round, next_round);
  loop_end(b, &loop, is_nonzero(b, next_round));
  return (Division){next_quotient, next_remainder};
}

static Division divide_natively(Builder *b, Value *x, Value *y) {
  Value *quotient = build_binary(b, OP_UDIV, x, y);
  return (Division){quotient, sub(b, x, mul(b, quotient, y))};
}

static Value *low_word(Builder *b, Value *x) { return resize(b, x, int_like(b->m, x->type, 32)); }
static Value *high_word(Builder *b, Value *x) { return low_word(b, lshr_by(b, x, 32)); }
static Value *widened(Builder *b, Value *word) { return resize(b, word, int_like(b->m, word->type, 64)); }

static Value *joined(Builder *b, Value *high, Value *low) {
  high = shl_by(b, widened(b, high), 32);
  return bit_or(b, high, widened(b, low));
}

// Divides rest * 2^16 + digit by a word that has its top bit set and exceeds `rest`. As in Knuth's algorithm D, the
// divisor's upper half gives a guess that is at most 2 too high.
static Division divide_digit(Builder *b, Value *rest, Value *digit, Value *divisor) {
  Division guess = divide_natively(b, rest, lshr_by(b, divisor, 16));
  Value *left = bit_or(b, shl_by(b, guess.remainder, 16), digit);
  Value *owed = mul(b, guess.quotient, build_binary_int(b, OP_AND, divisor, 0xFFFF));
  Value *excess = add_int(b, one_if(b, build_compare(b, ICMP_UGT, sub(b, owed, left), divisor), rest->type), 1);
  excess = build_select(b, build_compare(b, ICMP_ULT, left, owed), excess, zero_like(b, rest));
  Value *quotient = sub(b, guess.quotient, excess), *remainder = sub(b, left, owed);
  return (Division){quotient, add(b, remainder, mul(b, excess, divisor))};
}

// The quotient of two words by such a divisor, which exceeds the upper one.
static Value *divide_two_words(Builder *b, Value *x, Value *divisor) {
  Value *high = high_word(b, x), *low = low_word(b, x);
  Division first = divide_digit(b, high, lshr_by(b, low, 16), divisor);
  Division second = divide_digit(b, first.remainder, build_binary_int(b, OP_AND, low, 0xFFFF), divisor);
  return bit_or(b, shl_by(b, first.quotient, 16), second.quotient);
}

static bool fits_word(const Value *x) {
  uint64_t number = 0;
  if (const_as_int(x, &number)) return number <= UINT32_MAX;
  return (x->op == OP_ZEXT && scalar_bits(operand(x, 0)->type) <= 32) || known_upper_bound(x) != UNBOUNDED;
}

// A divisor of one word goes into each word of the dividend in turn. A longer one gives a quotient of one word, which
// its first 32 bits decide to within 1. Both cases share one division of two words by one.
static Value *quotient_of_64_bits(Builder *b, Value *x, Value *y) {
  Value *y_low = low_word(b, y), *y_high = fits_word(y) ? zero_like(b, y_low) : high_word(b, y);
  Value *is_short = is_zero(b, y_high), *top = build_select(b, is_short, y_low, y_high);
  Value *shift = leading_zeros(b, top), *wide_shift = widened(b, shift);
  Value *divisor = high_word(b, shl(b, build_select(b, is_short, shl_by(b, y, 32), y), wide_shift));

  Division upper = divide_natively(b, high_word(b, x), top);
  Value *rest = shl(b, joined(b, upper.remainder, low_word(b, x)), wide_shift);
  Value *lower = divide_two_words(b, build_select(b, is_short, rest, lshr_by(b, x, 1)), divisor);
  Value *by_short = joined(b, upper.quotient, lower);

  Value *guess = lshr(b, lower, build_binary_int(b, OP_XOR, shift, 31));
  guess = widened(b, sub(b, guess, one_if(b, is_nonzero(b, guess), guess->type)));
  Value *is_low = build_compare(b, ICMP_UGE, sub(b, x, mul(b, guess, y)), y);
  return build_select(b, is_short, by_short, add(b, guess, one_if(b, is_low, x->type)));
}

static Value *divide_in_words(Builder *b, Value *x, Value *y, bool wants_quotient) {
  Type *type = x->type;
  uint64_t number = 0;
  if (const_as_int(y, &number) && is_power_of_two(number))
    return wants_quotient ? lshr_by(b, x, log2_floor(number)) : build_binary_int(b, OP_AND, x, number - 1);
  if (fits_word(x) && fits_word(y)) {
    x = low_word(b, x);
    return resize(b, build_binary(b, wants_quotient ? OP_UDIV : OP_UREM, x, low_word(b, y)), type);
  }
  x = widened(b, x);
  y = widened(b, y);
  Value *quotient = quotient_of_64_bits(b, x, y);
  return resize(b, wants_quotient ? quotient : sub(b, x, mul(b, quotient, y)), type);
}

Value *expand_wide_division(Builder *b, Value *inst) {
  Value *x = operand(inst, 0), *y = operand(inst, 1), *result = NULL;
  bool is_signed = inst->op == OP_SDIV || inst->op == OP_SREM,
       wants_quotient = inst->op == OP_UDIV || inst->op == OP_SDIV, is_short = scalar_bits(inst->type) <= 64;
  if (is_short && is_known_non_negative(x) && is_known_non_negative(y)) is_signed = false;
  Value *dividend = is_signed ? negate_if(b, is_negative(b, x), x) : x;
  Value *divisor = is_signed ? negate_if(b, is_negative(b, y), y) : y;
  if (is_short) {
    result = divide_in_words(b, dividend, divisor, wants_quotient);
  } else {
    Division division = divide_by_bits(b, dividend, divisor);
    result = wants_quotient ? division.quotient : division.remainder;
  }
  return is_signed ? negate_if(b, is_negative(b, wants_quotient ? bit_xor(b, x, y) : x), result) : result;
}
