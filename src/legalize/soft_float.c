#include "legalize/soft_float.h"

#include "base/bits.h"

// The number magnitude * 2^exponent, with its sign. The exponent is an i32, and the magnitude of any width.
typedef struct Unpacked {
  Value *negative, *magnitude, *exponent;
} Unpacked;

// Far beyond any format's range, and far from overflow.
enum { HUGE_EXPONENT = 1 << 16 };

uint32_t float_precision(Type *type) {
  return is_bfloat(type) ? 8 : scalar_bits(type) == 16 ? 11 : scalar_bits(type) == 32 ? 24 : 53;
}

uint64_t float_infinity_bits(Type *type) {
  return low_bits_mask(scalar_bits(type) - 1) & ~low_bits_mask(float_precision(type) - 1);
}

static int64_t exponent_bias(Type *type) {
  return (int64_t)low_bits_mask(scalar_bits(type) - float_precision(type) - 1);
}

static Type *word_type(Builder *b, Type *type) { return int_like(b->m, type, scalar_bits(type) <= 32 ? 32 : 64); }

static Value *at_least(Builder *b, Value *x, int64_t bound) {
  return call_binary(b, INTRINSIC_SMAX, x, const_signed(b->m, x->type, bound));
}

static Value *at_most(Builder *b, Value *x, int64_t bound) {
  return call_binary(b, INTRINSIC_SMIN, x, const_signed(b->m, x->type, bound));
}

static Value *is_finite(Builder *b, Value *x) {
  uint64_t infinity = float_infinity_bits(x->type);
  return build_compare_int(b, ICMP_NE, build_binary_int(b, OP_AND, float_bits(b, x), infinity), infinity);
}

// An infinity or a NaN gives a number that means nothing.
static Unpacked unpack(Builder *b, Value *x) {
  uint32_t fraction_bits = float_precision(x->type) - 1;
  Value *bits = float_bits(b, x);
  Unpacked u = {.negative = is_negative(b, bits)};
  bits = resize(b, bits, word_type(b, x->type));
  Value *field = lshr_by(b, build_binary_int(b, OP_AND, bits, float_infinity_bits(x->type)), fraction_bits);
  field = resize(b, field, int_like(b->m, x->type, 32));
  Value *hidden = shl_by(b, one_if(b, is_nonzero(b, field), bits->type), fraction_bits);
  u.magnitude = bit_or(b, build_binary_int(b, OP_AND, bits, low_bits_mask(fraction_bits)), hidden);
  u.exponent = add_int(b, at_least(b, field, 1), -exponent_bias(x->type) - fraction_bits);
  return u;
}

// Moves the highest one to `headroom` bits below the top.
static Unpacked normalize(Builder *b, Unpacked u, uint32_t headroom) {
  Value *distance = add_int(b, leading_zeros(b, build_binary_int(b, OP_OR, u.magnitude, 1)), -(int64_t)headroom);
  u.magnitude = shl(b, u.magnitude, distance);
  u.exponent = sub(b, u.exponent, resize(b, distance, u.exponent->type));
  return u;
}

// Ones that are shifted out set the lowest bit, which is all that rounding needs of them.
static Value *shift_right_sticky(Builder *b, Value *x, Value *distance) {
  distance = resize(b, at_most(b, distance, scalar_bits(x->type) - 1), x->type);
  Value *shifted = lshr(b, x, distance);
  return bit_or(b, shifted, one_if(b, build_compare(b, ICMP_NE, shl(b, shifted, distance), x), x->type));
}

static Value *pack(Builder *b, Unpacked u, Type *type) {
  Module *m = b->m;
  Type *word = word_type(b, type);
  uint32_t precision = float_precision(type), word_bits = scalar_bits(word);
  if (scalar_bits(u.magnitude->type) < word_bits) u.magnitude = resize(b, u.magnitude, word);
  uint32_t bits = scalar_bits(u.magnitude->type);
  u = normalize(b, u, 0);
  Value *top = resize(b, lshr_by(b, u.magnitude, bits - word_bits), word);
  if (bits > word_bits) top = bit_or(b, top, one_if(b, is_nonzero(b, shl_by(b, u.magnitude, word_bits)), word));

  // The hidden bit adds the missing one to this field, and a carry from rounding adds to it as it should.
  Value *field = add_int(b, u.exponent, bits - 1 + exponent_bias(type) - 1);
  top = shift_right_sticky(b, top, at_least(b, negate(b, field), 0));
  Value *significand = lshr_by(b, top, word_bits - precision), *is_odd = build_binary_int(b, OP_AND, significand, 1);
  Value *rest = bit_or(b, shl_by(b, top, precision), is_odd);
  Value *increment = one_if(b, build_compare(b, ICMP_UGT, rest, const_bit(m, word, word_bits - 1)), word);
  Value *result = add(b, shl_by(b, resize(b, at_least(b, field, 0), word), precision - 1), significand);
  result = add(b, result, increment);

  Value *overflows = build_compare_int(b, ICMP_SGE, field, (uint64_t)(2 * exponent_bias(type)));
  result = build_select(b, overflows, const_int(m, word, float_infinity_bits(type)), result);
  result = build_select(b, is_zero(b, u.magnitude), const_zero(m, word), result);
  result = bit_or(b, result, shl_by(b, one_if(b, u.negative, word), scalar_bits(type) - 1));
  return bitcast(b, resize(b, result, int_like(m, type, scalar_bits(type))), type);
}

Value *soft_int_to_float(Builder *b, Value *x, Type *type, bool is_signed) {
  Unpacked u = {const_zero(b->m, int_like(b->m, type, 1)), x, const_zero(b->m, int_like(b->m, type, 32))};
  if (is_signed) {
    u.negative = is_negative(b, x);
    u.magnitude = build_select(b, u.negative, negate(b, x), x);
  }
  return pack(b, u, type);
}

// Infinities and NaNs need no rounding, so the target's own conversion serves for them.
Value *soft_truncate(Builder *b, Value *x, Type *type) {
  Value *rounded = pack(b, unpack(b, x), type), *special = build(b, OP_FPTRUNC, type, VALUES(x));
  special->flags |= FLAG_AFN;
  return build_select(b, is_finite(b, x), rounded, special);
}

// The type is wider than the significand.
Value *soft_float_to_int(Builder *b, Value *x, Type *type) {
  Unpacked u = unpack(b, x);
  Type *word = u.magnitude->type;
  Value *down = at_most(b, at_least(b, negate(b, u.exponent), 0), scalar_bits(word) - 1);
  Value *whole = resize(b, lshr(b, u.magnitude, resize(b, down, word)), type);
  whole = shl(b, whole, resize(b, at_most(b, at_least(b, u.exponent, 0), scalar_bits(type) - 1), type));
  return build_select(b, u.negative, negate(b, whole), whole);
}

Value *soft_ldexp(Builder *b, Value *x, Value *exponent) {
  Unpacked u = unpack(b, x);
  u.exponent = add(b, u.exponent, at_most(b, at_least(b, exponent, -HUGE_EXPONENT), HUGE_EXPONENT));
  Value *scaled = pack(b, u, x->type);
  return build_select(b, is_finite(b, x), scaled, x);
}

Value *soft_frexp(Builder *b, Value *x, Value **exponent) {
  Unpacked u = normalize(b, unpack(b, x), 0);
  int64_t bits = scalar_bits(u.magnitude->type);
  Value *finite = is_finite(b, x), *is_ordinary = bit_and(b, finite, is_nonzero(b, u.magnitude));
  *exponent = build_select(b, is_ordinary, add_int(b, u.exponent, bits), zero_like(b, u.exponent));
  u.exponent = const_signed(b->m, u.exponent->type, -bits);
  return build_select(b, finite, pack(b, u, x->type), x);
}

static Unpacked choose(Builder *b, Value *condition, Unpacked if_true, Unpacked if_false) {
  Unpacked u;
  u.negative = build_select(b, condition, if_true.negative, if_false.negative);
  u.magnitude = build_select(b, condition, if_true.magnitude, if_false.magnitude);
  u.exponent = build_select(b, condition, if_true.exponent, if_false.exponent);
  return u;
}

// Both are normalised, with room for a carry. Their low bits are zero, so a sum that cancels much is exact.
static Unpacked add_unpacked(Builder *b, Unpacked x, Unpacked y) {
  Value *by_magnitude = build_compare(b, ICMP_UGE, x.magnitude, y.magnitude);
  Value *by_exponent = build_compare(b, ICMP_SGT, x.exponent, y.exponent);
  Value *x_is_larger = build_select(b, build_compare(b, ICMP_EQ, x.exponent, y.exponent), by_magnitude, by_exponent);
  Unpacked sum = choose(b, x_is_larger, x, y), smaller = choose(b, x_is_larger, y, x);
  Value *term = shift_right_sticky(b, smaller.magnitude, sub(b, sum.exponent, smaller.exponent));
  Value *subtracts = bit_xor(b, x.negative, y.negative);
  sum.magnitude = add(b, sum.magnitude, build_select(b, subtracts, negate(b, term), term));
  sum.negative = bit_and(b, sum.negative, is_nonzero(b, sum.magnitude));
  return sum;
}

Value *soft_fma(Builder *b, Value *x, Value *y, Value *z) {
  Type *wide = int_like(b->m, x->type, 2 * scalar_bits(x->type));
  Unpacked product = unpack(b, x), factor = unpack(b, y), addend = unpack(b, z);
  product.negative = bit_xor(b, product.negative, factor.negative);
  product.exponent = add(b, product.exponent, factor.exponent);
  product.magnitude = resize(b, product.magnitude, wide);
  product.magnitude = mul(b, product.magnitude, resize(b, factor.magnitude, wide));
  product = normalize(b, product, 1);
  addend.magnitude = resize(b, addend.magnitude, wide);
  addend = normalize(b, addend, 1);
  Value *least = const_signed(b->m, addend.exponent->type, -HUGE_EXPONENT);
  addend.exponent = build_select(b, is_zero(b, addend.magnitude), least, addend.exponent);
  Value *fused = pack(b, add_unpacked(b, product, addend), x->type);
  fused = build_select(b, is_finite(b, z), fused, z);

  // A product that is zero, infinite or NaN needs no rounding.
  Value *needs_fusing = is_nonzero(b, product.magnitude);
  needs_fusing = bit_and(b, needs_fusing, is_finite(b, x));
  needs_fusing = bit_and(b, needs_fusing, is_finite(b, y));
  return build_select(b, needs_fusing, fused, build_binary(b, OP_FADD, build_binary(b, OP_FMUL, x, y), z));
}
