// Operations that treat each lane alone, a piece or a lane at a time. Here are i1 as a number, and integers of any
// width: an odd one is a wide one of a single word.
#include "base/bits.h"
#include "legalize/expand.h"
#include "legalize/split.h"

static bool is_bool(Type *type) { return type_is_int(type_scalar(type), 1); }
static uint32_t word_count(Splitter *s, Type *type) { return shape_of(s, type)->words; }

// The bits of the top word that are above the width.
static uint32_t spare_bits(Splitter *s, Type *type) {
  const Shape *shape = shape_of(s, type);
  return shape->words * shape->word->bits - scalar_bits(type);
}

static Split clear_spare_bits(Splitter *s, Split x) {
  Value **top = &x.pieces[word_count(s, x.type) - 1];
  uint32_t spare = spare_bits(s, x.type);
  if (spare) *top = build_binary_int(&s->b, OP_AND, *top, low_bits_mask(scalar_bits((*top)->type) - spare));
  return x;
}

// A copy whose spare bits repeat the sign, if it has one.
static Split extended(Splitter *s, Split x, bool is_signed) {
  uint32_t count = word_count(s, x.type), spare = is_signed ? spare_bits(s, x.type) : 0;
  Split result = {x.type, arena_copy(s->m->scratch, x.pieces, count * sizeof(Value *))};
  result.pieces[count - 1] = ashr_by(&s->b, shl_by(&s->b, x.pieces[count - 1], spare), spare);
  return result;
}

// The word that continues an extended number upwards.
static Value *fill_word(Splitter *s, Split x, bool is_signed) {
  Value *top = x.pieces[word_count(s, x.type) - 1];
  return is_signed ? ashr_by(&s->b, top, scalar_bits(top->type) - 1) : zero_like(&s->b, top);
}

Split split_resize(Splitter *s, Split x, Type *type, bool is_signed) {
  Builder *b = &s->b;
  if (x.type == type) return x;
  if (is_bool(type)) return split_of_piece(s, type, is_nonzero(b, build_binary_int(b, OP_AND, x.pieces[0], 1)));
  Split result = split_new(s, type);
  Type *word = piece_type(s, type, 0);
  uint32_t known = word_count(s, x.type), count = word_count(s, type);
  bool widens = scalar_bits(type) > scalar_bits(x.type);
  is_signed &= widens;
  if (is_bool(x.type)) {
    result.pieces[0] =
        build_select(b, x.pieces[0], const_signed(s->m, word, is_signed ? -1 : 1), const_zero(s->m, word));
  } else {
    x = extended(s, x, is_signed);
    for (uint32_t i = 0; i < known && i < count; i++)
      result.pieces[i] = build_int_resize(b, x.pieces[i], word, is_signed);
  }
  Value *fill = count <= known ? NULL
                : is_signed    ? ashr_by(b, result.pieces[known - 1], word->bits - 1)
                               : const_zero(s->m, word);
  for (uint32_t i = known; i < count; i++) result.pieces[i] = fill;
  return widens && !is_signed ? result : clear_spare_bits(s, result);
}

Value *split_to_index(Splitter *s, Split x, bool is_signed) {
  if (!is_bool(x.type) && !needs_split(s, x.type)) return x.pieces[0];
  uint32_t bits = scalar_bits(x.type) <= 32 || s->missing_widths & 64 ? 32 : 64;
  return split_resize(s, x, int_like(s->m, x.type, bits), is_signed).pieces[0];
}

static Split add_words(Splitter *s, Split x, Split y, bool subtracts) {
  Builder *b = &s->b;
  Split sum = split_new(s, x.type);
  Value *carry = NULL;
  for (uint32_t i = 0, count = word_count(s, x.type); i < count; i++) {
    Op op = subtracts ? OP_SUB : OP_ADD;
    Value *partial = build_binary(b, op, x.pieces[i], y.pieces[i]);
    sum.pieces[i] = carry ? build_binary(b, op, partial, one_if(b, carry, partial->type)) : partial;
    if (i + 1 == count) break;
    // A word that wraps passes its first operand; with a carry in, it may just reach it.
    Value *passed = build_compare(b, subtracts ? ICMP_UGT : ICMP_ULT, sum.pieces[i], x.pieces[i]);
    carry =
        carry ? bit_or(b, passed, bit_and(b, carry, build_compare(b, ICMP_EQ, sum.pieces[i], x.pieces[i]))) : passed;
  }
  return sum;
}

// Long multiplication. A product of words plus two more words fits in two.
static Split multiply_words(Splitter *s, Split x, Split y) {
  Builder *b = &s->b;
  uint32_t count = word_count(s, x.type);
  Split product = split_new(s, x.type);
  Value *zero = zero_like(b, x.pieces[0]);
  for (uint32_t i = 0; i < count; i++) product.pieces[i] = zero;
  for (uint32_t i = 0; i < count; i++) {
    Value *carry = zero;
    for (uint32_t j = 0; i + j < count && x.pieces[i] != zero; j++) {
      bool is_top = i + j + 1 == count, vanishes = y.pieces[j] == zero;
      Value *low = vanishes ? zero : mul(b, x.pieces[i], y.pieces[j]), *terms[] = {product.pieces[i + j], carry};
      carry = is_top || vanishes ? zero : build_high_product(b, x.pieces[i], y.pieces[j], false);
      for (uint32_t k = 0; k < COUNT_OF(terms); k++) {
        if (terms[k] == zero) continue;
        low = add(b, low, terms[k]);
        if (!is_top) carry = add(b, carry, one_if(b, build_compare(b, ICMP_ULT, low, terms[k]), low->type));
      }
      product.pieces[i + j] = low;
    }
  }
  return product;
}

// Whole words move by each bit of the amount in turn, and then bits move across neighbours.
static Split shift_words(Splitter *s, Op op, Split x, Value *amount) {
  Builder *b = &s->b;
  uint32_t count = word_count(s, x.type), width = amount->type->bits;
  bool is_left = op == OP_SHL;
  x = extended(s, x, op == OP_ASHR);
  Value *fill = fill_word(s, x, op == OP_ASHR);
  // Words are taken in the direction that they come from, so each is read before it changes.
  Value **first = is_left ? &x.pieces[count - 1] : x.pieces;
  ptrdiff_t way = is_left ? -1 : 1;
  for (uint32_t step = 1; step < count; step *= 2) {
    Value *moves = is_nonzero(b, build_binary_int(b, OP_AND, amount, (uint64_t)width * step));
    for (uint32_t i = 0; i < count; i++)
      first[way * i] = build_select(b, moves, i + step < count ? first[way * (i + step)] : fill, first[way * i]);
  }
  Value *bits = build_binary_int(b, OP_AND, amount, width - 1), *rest = build_binary_int(b, OP_XOR, bits, width - 1);
  if (const_is_zero(bits)) return x;
  for (uint32_t i = 0; i + 1 < count; i++) {
    Op outwards = is_left ? OP_SHL : OP_LSHR, inwards = is_left ? OP_LSHR : OP_SHL;
    Value *own = build_binary(b, outwards, first[way * i], bits), *neighbour = first[way * (i + 1)];
    neighbour = bits->op == OP_CONST_INT ? build_binary_int(b, inwards, neighbour, width - bits->bits)
                                         : build_binary(b, inwards, build_binary_int(b, inwards, neighbour, 1), rest);
    first[way * i] = bit_or(b, own, neighbour);
  }
  first[way * (count - 1)] = build_binary(b, op, first[way * (count - 1)], bits);
  return x;
}

// Wide division was expanded before.
static Split integer_binary(Splitter *s, Op op, Split x, Split y) {
  uint32_t count = word_count(s, x.type);
  if (op == OP_ADD || op == OP_SUB) return clear_spare_bits(s, add_words(s, x, y, op == OP_SUB));
  if (op == OP_MUL) return clear_spare_bits(s, multiply_words(s, x, y));
  bool is_signed = op == OP_SDIV || op == OP_SREM || op == OP_ASHR;
  Split result;
  if (op_in(op, OPS_SHIFT) && count > 1) {
    result = shift_words(s, op, x, y.pieces[0]);
  } else {
    result = extended(s, x, is_signed);
    y = extended(s, y, is_signed && op != OP_ASHR);
    for (uint32_t i = 0; i < count; i++) result.pieces[i] = build_binary(&s->b, op, result.pieces[i], y.pieces[i]);
  }
  return is_signed || op == OP_SHL ? clear_spare_bits(s, result) : result;
}

// Arithmetic on i1 as logic. A division or a shift gives x, since only dividing by 1 and shifting by 0 are defined.
static Value *bool_binary(Builder *b, Op op, Value *x, Value *y) {
  switch (op) {
  case OP_ADD:
  case OP_SUB: return bit_xor(b, x, y);
  case OP_MUL: return bit_and(b, x, y);
  case OP_AND:
  case OP_OR:
  case OP_XOR: return build_binary(b, op, x, y);
  case OP_UREM:
  case OP_SREM: return zero_like(b, x);
  default: return x;
  }
}

// As a signed number, true is below false.
static Value *bool_compare(Builder *b, Predicate predicate, Value *x, Value *y) {
  switch (predicate) {
  case ICMP_UGT:
  case ICMP_SLT: return bit_and(b, x, build_not(b, y));
  case ICMP_UGE:
  case ICMP_SLE: return bit_or(b, x, build_not(b, y));
  case ICMP_ULT:
  case ICMP_SGT: return bit_and(b, build_not(b, x), y);
  case ICMP_ULE:
  case ICMP_SGE: return bit_or(b, build_not(b, x), y);
  default: return build_compare(b, predicate, x, y);
  }
}

// Whether the lowest word of `y` is such that x's cannot change the result, as in x < 0 and x > -1.
static bool ignores_low_word(Predicate as_unsigned, const Value *low) {
  if (low->op != OP_CONST_INT) return false;
  if (as_unsigned == ICMP_ULT || as_unsigned == ICMP_UGE) return low->bits == 0;
  return (as_unsigned == ICMP_UGT || as_unsigned == ICMP_ULE) && low->bits == low_bits_mask(low->type->bits);
}

// The highest words that differ decide.
Value *split_compare(Splitter *s, Predicate predicate, Split x, Split y) {
  Builder *b = &s->b;
  if (is_bool(x.type)) return bool_compare(b, predicate, x.pieces[0], y.pieces[0]);
  bool is_signed = predicate >= ICMP_SGT;
  Predicate lower = is_signed ? predicate - ICMP_SGT + ICMP_UGT : predicate;
  x = extended(s, x, is_signed);
  y = extended(s, y, is_signed);
  Value *result = NULL;
  uint32_t first = is_int_of_widths(x.type, s->missing_widths & 64) && ignores_low_word(lower, y.pieces[0]);
  for (uint32_t i = first, count = word_count(s, x.type); i < count; i++) {
    Value *here = build_compare(b, i + 1 == count ? predicate : lower, x.pieces[i], y.pieces[i]);
    result = !result                ? here
             : predicate == ICMP_EQ ? bit_and(b, result, here)
             : predicate == ICMP_NE
                 ? bit_or(b, result, here)
                 : build_select(b, build_compare(b, ICMP_EQ, x.pieces[i], y.pieces[i]), result, here);
  }
  return result;
}

static Split copy_on_pieces(Splitter *s, Value *inst, Type *type, const Split *inputs, uint32_t count) {
  Value **pieces = ARENA_ARRAY(s->m->scratch, Value *, count);
  for (uint32_t i = 0; i < count; i++) pieces[i] = inputs[i].pieces[0];
  if (inst->op != OP_CALL) return split_of_piece(s, type, build_copy(s, piece_type(s, type, 0), pieces, count));
  Value *call = build_intrinsic(&s->b, intrinsic_of(inst), piece_type(s, type, 0), pieces, count);
  value_set_decorations(s->m, call, value_decorations(inst));
  return split_of_piece(s, type, call);
}

static Split address(Splitter *s, Value *gep, Type *type, const Split *inputs) {
  Value **values = ARENA_ARRAY(s->m->scratch, Value *, gep->count + 1);
  values[0] = inputs[0].pieces[0];
  for (uint32_t i = 1; i < gep->count; i++) values[i] = split_to_index(s, inputs[i], true);
  return split_of_piece(
      s, type,
      gep_keeps_type(&s->forms, gep->source_type, values[1])
          ? build_copy(s, type, values, gep->count)
          : build_gep_in_forms(&s->forms, &s->b, gep->source_type, values[0], values + 1, gep->count - 1));
}

static Split convert(Splitter *s, Value *inst, Type *type, Split x) {
  Module *m = s->m;
  Builder *b = &s->b;
  Op op = (Op)inst->op;
  switch (op) {
  case OP_FPTOUI:
  case OP_FPTOSI:
    if (!is_bool(type)) return clear_spare_bits(s, copy_on_pieces(s, inst, type, &x, 1));
    return split_of_piece(s, type,
                          build_compare(b, op == OP_FPTOUI ? FCMP_OGE : FCMP_OLE, x.pieces[0],
                                        const_float(m, x.type, op == OP_FPTOUI ? 1 : -1)));
  case OP_UITOFP:
  case OP_SITOFP:
    if (is_bool(x.type) && m->options->profile.converts_bools_through_ints)
      x = split_resize(s, x, int_like(m, type, 32), op == OP_SITOFP);
    if (is_bool(x.type))
      return split_of_piece(
          s, type, build_select(b, x.pieces[0], const_float(m, type, op == OP_UITOFP ? 1 : -1), const_zero(m, type)));
    x = extended(s, x, op == OP_SITOFP);
    return copy_on_pieces(s, inst, type, &x, 1);
  case OP_PTRTOINT:
    if (is_machine_int(type) && !needs_split(s, type)) return copy_on_pieces(s, inst, type, &x, 1);
    x = copy_on_pieces(s, inst, type_shaped_like(m, type_address_int(m, type_scalar(x.type)->address_space), type), &x,
                       1);
    return split_resize(s, x, type, false);
  case OP_INTTOPTR: return split_of_piece(s, type, build_copy(s, type, VALUES(split_to_index(s, x, false))));
  case OP_TRUNC:
  case OP_ZEXT:
  case OP_SEXT: return split_resize(s, x, type, op == OP_SEXT);
  default: return copy_on_pieces(s, inst, type, &x, 1);
  }
}

static Split lower_slice(Splitter *s, Value *inst, Type *type, const Split *inputs, uint32_t count) {
  Op op = is_spirv(inst, SpvOpFreezeKHR) ? OP_FREEZE : (Op)inst->op;
  if (op_in(op, OPS_CAST)) return convert(s, inst, type, inputs[0]);
  if (op == OP_GEP) return address(s, inst, type, inputs);
  if (op == OP_ICMP) return split_of_piece(s, type, split_compare(s, inst->predicate, inputs[0], inputs[1]));
  if (op_in(op, OPS_INT_BINARY) && is_bool(type))
    return split_of_piece(s, type, bool_binary(&s->b, op, inputs[0].pieces[0], inputs[1].pieces[0]));
  if (op_in(op, OPS_INT_BINARY) && needs_split(s, type)) return integer_binary(s, op, inputs[0], inputs[1]);
  if (op != OP_SELECT && op != OP_FREEZE) return copy_on_pieces(s, inst, type, inputs, count);

  Split result = split_new(s, type);
  for (uint32_t i = 0; i < word_count(s, type); i++)
    result.pieces[i] = op == OP_FREEZE
                           ? build_copy(s, piece_type(s, type, i), VALUES(inputs[0].pieces[i]))
                           : build_copy(s, piece_type(s, type, i),
                                        VALUES(inputs[0].pieces[0], inputs[1].pieces[i], inputs[2].pieces[i]));
  return op == OP_FREEZE && type_scalar(type)->kind == TYPE_INT ? clear_spare_bits(s, result) : result;
}

Split split_lanewise(Splitter *s, Value *inst) {
  Module *m = s->m;
  Type *type = inst->type;
  uint32_t count = inst->op == OP_CALL ? call_argument_count(inst) : inst->count, lanes = type_lanes(type);
  uint32_t step = inst->op == OP_GEP ? 1 : shape_of(s, type)->group;
  Split *wholes = ARENA_ARRAY(m->scratch, Split, count), *inputs = ARENA_ARRAY(m->scratch, Split, count);
  for (uint32_t i = 0; i < count; i++) {
    wholes[i] = split_value(s, operand(inst, i));
    if (wholes[i].type->kind == TYPE_VECTOR && shape_of(s, wholes[i].type)->group == 1) step = 1;
  }
  if (type->kind != TYPE_VECTOR) return lower_slice(s, inst, type, wholes, count);

  Split *slices = ARENA_ARRAY(m->scratch, Split, lanes);
  for (uint32_t first = 0; first < lanes; first += step) {
    uint32_t length = (uint32_t)min_u64(step, lanes - first);
    for (uint32_t i = 0; i < count; i++) inputs[i] = split_slice(s, wholes[i], first, length);
    slices[first / step] =
        lower_slice(s, inst, length > 1 ? type_vector(m, type->element, length) : type->element, inputs, count);
  }
  return split_join(s, type, slices, step);
}
