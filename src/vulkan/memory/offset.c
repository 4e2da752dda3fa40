#include "vulkan/memory/offset.h"

#include "base/bits.h"

// Offsets wrap at this width, far past any object, so that sums and products of them cannot overflow.
enum { OFFSET_BITS = 48, SEARCH_DEPTH = 4 };

int64_t stride_gcd(int64_t a, int64_t b) {
  while (b) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a < 0 ? -a : a;
}

static bool lies_below(const Value *low, const Value *high) {
  return known_upper_bound(low) >> known_trailing_zeros(high) == 0;
}

// LLVM makes an `or` of a sum whose terms share no bit. A driver moves only a sum's constant into the access.
static bool is_sum_as_or(const Value *v) {
  return v->op == OP_OR && v->type->bits >= 32 &&
         (lies_below(operand(v, 0), operand(v, 1)) || lies_below(operand(v, 1), operand(v, 0)));
}

// Front ends widen indices to 64 bits. Redoing the arithmetic in 32 spares the shader the Int64 capability.
static Value *narrow_index(Builder *b, Value *index, bool is_signed, uint32_t depth) {
  Type *i32 = b->m->i32;
  if (depth == 0 || !is_instruction(index) || (index->type->bits <= 32 && !is_sum_as_or(index)))
    return build_int_resize(b, index, i32, is_signed);
  uint64_t amount;
  Op op = is_sum_as_or(index) ? OP_ADD : index->op;
  switch (op) {
  case OP_ZEXT:
  case OP_SEXT: return narrow_index(b, operand(index, 0), op == OP_SEXT, depth - 1);
  case OP_SHL:
    if (!const_as_int(operand(index, 1), &amount) || amount >= 32) break;
    return build_binary_int(b, OP_SHL, narrow_index(b, operand(index, 0), true, depth - 1), amount);
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
  case OP_AND:
  case OP_OR:
  case OP_XOR: {
    Value *left = narrow_index(b, operand(index, 0), true, depth - 1);
    return build_binary(b, op, left, narrow_index(b, operand(index, 1), true, depth - 1));
  }
  default: break;
  }
  return build_int_resize(b, index, i32, is_signed);
}

Value *build_word_index(Builder *b, Value *index, bool is_signed) {
  return narrow_index(b, index, is_signed, SEARCH_DEPTH);
}

void offset_add_constant(Offset *offset, uint64_t bytes) {
  offset->constant = sign_extend((uint64_t)offset->constant + bytes, OFFSET_BITS);
}

int64_t offset_step(const Offset *offset) {
  int64_t step = 0;
  for (uint32_t i = 0; i < offset->count; i++) step = stride_gcd(offset->terms[i].stride, step);
  return step;
}

bool offset_bounds(const Offset *offset, int64_t *lowest, int64_t *highest) {
  *lowest = *highest = offset->constant;
  for (uint32_t i = 0; i < offset->count; i++) {
    const Term *term = &offset->terms[i];
    if (term->max == UNBOUNDED || term->stride > INT32_MAX || term->stride < INT32_MIN) return false;
    *(term->stride < 0 ? lowest : highest) += term->stride * term->max;
  }
  return true;
}

Value *offset_in_units(Builder *b, const Offset *offset, int64_t unit) {
  if (!b) return NULL;
  Value *sum = NULL;
  for (uint32_t i = 0; i < offset->count; i++) {
    const Term *term = &offset->terms[i];
    Value *scaled = build_binary_int(b, OP_MUL, value_current(term->index), (uint64_t)(term->stride / unit));
    sum = sum ? build_binary(b, OP_ADD, sum, scaled) : scaled;
  }
  uint32_t constant = (uint32_t)floor_div(offset->constant, unit);
  return sum ? build_binary_int(b, OP_ADD, sum, constant) : const_i32(b->m, constant);
}

static uint32_t bound_in_units(const Offset *offset, int64_t unit) {
  int64_t lowest, highest;
  if (!offset_bounds(offset, &lowest, &highest) || lowest < 0) return UNBOUNDED;
  return (uint32_t)min_u64((uint64_t)(highest / unit), UNBOUNDED);
}

void offset_add_term(Builder *b, Offset *offset, Term term) {
  if (term.stride == 0 || term.max == 0) return;
  if (offset->count == OFFSET_TERMS) {
    Offset terms = *offset;
    terms.constant = 0;
    int64_t step = offset_step(&terms);
    offset->terms[0] = (Term){offset_in_units(b, &terms, step), step, bound_in_units(&terms, step)};
    offset->count = 1;
  }
  offset->terms[offset->count++] = term;
}

// Moves constant addends and factors out of an index, as far as it is promised not to wrap, or wraps as addresses do.
static Value *peel_index(Offset *offset, Value *index, uint64_t *stride) {
  for (uint32_t depth = 0; depth < SEARCH_DEPTH && is_instruction(index); depth++) {
    uint64_t number;
    if (index->op != OP_SEXT) {
      if (!op_in(index->op, OPS_WRAPPING) || index->op == OP_SUB || !const_as_int(operand(index, 1), &number)) break;
      if (!(index->flags & FLAG_NSW) && index->type->bits != 64) break;
      number = (uint64_t)sign_extend(number, index->type->bits);
      if (index->op == OP_ADD)
        offset_add_constant(offset, number * *stride);
      else
        *stride *= index->op == OP_MUL ? number : (uint64_t)1 << (number & 63);
    }
    index = operand(index, 0);
  }
  return index;
}

void offset_add_index(Builder *b, Offset *offset, Value *index, uint64_t stride, bool is_signed) {
  if (is_undefined(index)) return;
  if (index->op == OP_CONST_INT) {
    uint64_t low = const_word_array(index)[0];
    offset_add_constant(offset, stride * (is_signed ? (uint64_t)sign_extend(low, index->type->bits) : low));
    return;
  }
  // An index of bytes or halves is mostly a scaled one, such as 4 * i + 8. Taking it apart recovers the real stride.
  bool is_fine = stride % 4 != 0;
  if (is_fine && is_signed) index = peel_index(offset, index, &stride);
  uint64_t max = known_upper_bound(index);
  if (is_signed && max > low_bits_mask(index->type->bits - 1)) max = UNBOUNDED;
  uint32_t shift = is_fine && stride % 4 != 0 ? known_trailing_zeros(index) : 0;
  if (!is_signed && shift > 2) shift = 2;
  Value *narrow = build_word_index(b, index, is_signed);
  narrow = build_binary_int(b, is_signed && index->op != OP_ZEXT ? OP_ASHR : OP_LSHR, narrow, shift);
  offset->wraps |= shift && max == UNBOUNDED && index->type->bits > 32 && index->op != OP_ZEXT;
  if (max != UNBOUNDED) max >>= shift;
  offset_add_term(b, offset, (Term){narrow, sign_extend(stride << shift, OFFSET_BITS), (uint32_t)max});
}

void offset_unwrap(Builder *b, Offset *offset) {
  int64_t unit = wrapping_stride(offset_step(offset));
  if (!unit) {
    *offset = (Offset){(uint32_t)offset->constant};
    return;
  }
  Value *index = offset_in_units(b, offset, unit);
  if (b) index = build_binary_int(b, OP_AND, index, UINT32_MAX / (uint64_t)unit);
  *offset = (Offset){floor_mod(offset->constant, unit), 1, .terms = {{index, unit, UNBOUNDED}}};
}

void offset_assume_aligned(Builder *b, Offset *offset, uint64_t alignment) {
  int64_t wanted = (int64_t)alignment, step = offset_step(offset);
  if (step % wanted == 0) return;
  int64_t unit = stride_gcd(step, wanted);
  Value *index = offset_in_units(b, offset, unit);
  if (b) index = build_binary_int(b, OP_LSHR, index, log2_floor((uint64_t)(wanted / unit)));
  *offset = (Offset){.count = 1, .terms = {{index, wanted, bound_in_units(offset, wanted)}}};
}
