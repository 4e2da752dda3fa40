// Group operations on integers that the target lacks, by way of operations on 32-bit words.
//
//   %sum = OpGroupNonUniformIAdd i64 %x   ->   three sums: of bits 0 to 15, of bits 16 to 31, and of the upper word
//
// Several formulas add 16-bit digits, or count invocations in 16 bits, so a group must have under 65,536 of them.
#include "legalize/legality.h"
#include "legalize/plain.h"
#include "spirv/target.h"

enum { DIGIT_BITS = 16, DIGIT_MASK = 0xFFFF, SCOPE_OPERAND = 0, KIND_OPERAND = 1 };

static bool is_signed_extreme(uint32_t code) {
  return code == SpvOpGroupSMin || code == SpvOpGroupSMax || code == SpvOpGroupNonUniformSMin ||
         code == SpvOpGroupNonUniformSMax;
}

static bool is_minimum(uint32_t code) {
  return code == SpvOpGroupSMin || code == SpvOpGroupUMin || code == SpvOpGroupNonUniformSMin ||
         code == SpvOpGroupNonUniformUMin;
}

static bool is_extreme(uint32_t code) {
  return is_signed_extreme(code) || is_minimum(code) || code == SpvOpGroupUMax || code == SpvOpGroupNonUniformUMax;
}

static bool is_uniform(uint32_t code) { return code >= SpvOpGroupIAdd && code <= SpvOpGroupSMax; }

// Another instruction in the same group, on another value.
static Value *combine_as(const Operation *o, uint32_t code, Value *x) {
  Value **values = arena_copy(o->b->m->scratch, o->operands, o->count * sizeof(Value *));
  values[group_value_index(code)] = x;
  return build_spirv(o->b, code, code == SpvOpGroupNonUniformAllEqual ? o->type : x->type, values, o->count);
}

static Value *combine(const Operation *o, Value *x) { return combine_as(o, o->code, x); }

static Value *maximum(const Operation *o, Value *x) {
  return combine_as(o, is_uniform(o->code) ? SpvOpGroupUMax : SpvOpGroupNonUniformUMax, x);
}

static Value *word_at(Builder *b, Value *x, uint32_t position) {
  return resize(b, lshr_by(b, x, position), int_like(b->m, x->type, 32));
}

static Value *digit_at(Builder *b, Value *x, uint32_t position) {
  return build_binary_int(b, OP_AND, word_at(b, x, position), DIGIT_MASK);
}

static Value *placed_at(Builder *b, Value *word, uint32_t position) {
  return shl_by(b, resize(b, word, int_like(b->m, word->type, 64)), position);
}

// A signed extreme is taken at the top of the word, where the identity that a scan starts with has the right bits.
static Value *combine_narrow(const Operation *o, Value *x) {
  Builder *b = o->b;
  uint32_t shift = is_signed_extreme(o->code) ? 32 - scalar_bits(x->type) : 0;
  Value *result = combine(o, shl_by(b, word_at(b, x, 0), shift));
  return resize(b, lshr_by(b, result, shift), o->type);
}

static Value *combine_each_word(const Operation *o, Value *x) {
  Builder *b = o->b;
  Value *low = combine(o, word_at(b, x, 0)), *high = combine(o, word_at(b, x, 32));
  if (o->code == SpvOpGroupNonUniformAllEqual) return bit_and(b, low, high);
  high = placed_at(b, high, 32);
  return bit_or(b, high, placed_at(b, low, 0));
}

static Value *sum(const Operation *o, Value *x) {
  Builder *b = o->b;
  Value *result = placed_at(b, combine(o, word_at(b, x, 32)), 32);
  for (uint32_t position = 0; position < 32; position += DIGIT_BITS)
    result = add(b, result, placed_at(b, combine(o, digit_at(b, x, position)), position));
  return result;
}

// Only the invocations that have the greatest upper word offer their lower one.
static Value *reduced_maximum(const Operation *o, Value *x) {
  Builder *b = o->b;
  Value *own = word_at(b, x, 32), *high = maximum(o, own), *low = word_at(b, x, 0);
  low = maximum(o, build_select(b, build_compare(b, ICMP_EQ, own, high), low, zero_like(b, low)));
  high = placed_at(b, high, 32);
  return bit_or(b, high, placed_at(b, low, 0));
}

// Finds the upper word first, and then a digit at a time. Where an invocation raises the bits that are known so far,
// the digits of those before it no longer count. So each digit is offered under the number of such rises, which
// outranks them.
static Value *scanned_maximum(const Operation *o, Value *x, bool is_inclusive) {
  Builder *b = o->b;
  Value *scope = o->operands[SCOPE_OPERAND], *before = const_literal(b->m, SpvGroupOperationExclusiveScan);
  Value *up_to_here = const_literal(b->m, SpvGroupOperationInclusiveScan);
  Operation scan = {b, o->code, o->type, VALUES(scope, before, x)};
  Operation count = {b, is_uniform(o->code) ? SpvOpGroupIAdd : SpvOpGroupNonUniformIAdd, o->type,
                     VALUES(scope, up_to_here, x)};
  Value *key = word_at(b, x, 32), *best = maximum(&scan, key), *result = placed_at(b, best, 32);
  Value *competes = const_int(b->m, int_like(b->m, x->type, 1), 1);
  for (uint32_t position = 32; position;) {
    position -= DIGIT_BITS;
    Value *rises = combine(&count, one_if(b, build_compare(b, ICMP_UGT, key, best), key->type));
    competes = bit_and(b, competes, build_compare(b, ICMP_UGE, key, best));
    Value *digit = build_select(b, competes, digit_at(b, x, position), zero_like(b, key));
    key = bit_or(b, shl_by(b, rises, DIGIT_BITS), digit);
    best = maximum(&scan, key);
    result = bit_or(b, result, placed_at(b, digit_at(b, best, 0), position));
  }
  return is_inclusive ? call_binary(b, INTRINSIC_UMAX, result, x) : result;
}

static bool is_scan(uint64_t kind) {
  return kind == SpvGroupOperationInclusiveScan || kind == SpvGroupOperationExclusiveScan;
}

// Flipping some bits makes any extreme an unsigned maximum.
static Value *extreme(const Operation *o, Value *x) {
  Builder *b = o->b;
  uint64_t kind = o->operands[KIND_OPERAND]->bits;
  uint64_t flips = (is_minimum(o->code) ? UINT64_MAX : 0) ^ (uint64_t)is_signed_extreme(o->code) << 63;
  x = build_binary_int(b, OP_XOR, x, flips);
  x = is_scan(kind) ? scanned_maximum(o, x, kind == SpvGroupOperationInclusiveScan) : reduced_maximum(o, x);
  return build_binary_int(b, OP_XOR, x, flips);
}

static Value *count_votes(Builder *b, Value *scope, SpvGroupOperation kind, Value *ballot) {
  return build_spirv(b, SpvOpGroupNonUniformBallotBitCount, b->m->i32,
                     VALUES(scope, const_literal(b->m, kind), ballot));
}

static Value *without_vote(Builder *b, Value *ballot, Value *id) {
  Module *m = b->m;
  Value *starts =
      const_aggregate(m, ballot->type, VALUES(const_i32(m, 0), const_i32(m, 32), const_i32(m, 64), const_i32(m, 96)));
  Value *places = sub(b, build_splat(b, ballot->type, id), starts);
  Value *is_here = one_if(b, build_compare_int(b, ICMP_ULT, places, 32), ballot->type);
  return bit_xor(b, ballot, shl(b, is_here, build_binary_int(b, OP_AND, places, 31)));
}

// Whether the result of one invocation includes the value of another. A cluster's size is a power of two.
static Value *covers(const Operation *o, Value *id, Value *other) {
  Builder *b = o->b;
  switch (o->operands[KIND_OPERAND]->bits) {
  case SpvGroupOperationInclusiveScan: return build_compare(b, ICMP_ULE, other, id);
  case SpvGroupOperationExclusiveScan: return build_compare(b, ICMP_ULT, other, id);
  case SpvGroupOperationClusteredReduce: {
    Value *size = resize(b, o->operands[o->count - 1], b->m->i32);
    return build_compare(b, ICMP_ULT, bit_xor(b, other, id), size);
  }
  default: return const_bool(b->m, true);
  }
}

// No operations on words give the upper word of a product. So all active invocations together visit each of themselves
// in turn, and each multiplies by the values that its result covers.
static Value *product(const Operation *o, Value *x) {
  Builder *b = o->b;
  Module *m = b->m;
  Value *scope = o->operands[SCOPE_OPERAND], *one = const_int(m, x->type, 1);
  Value *active =
      build_spirv(b, SpvOpGroupNonUniformBallot, type_vector(m, m->i32, 4), VALUES(scope, const_bool(m, true)));
  Value *total = count_votes(b, scope, SpvGroupOperationReduce, active);
  Value *own_id = count_votes(b, scope, SpvGroupOperationExclusiveScan, const_signed(m, active->type, -1));

  Loop loop = loop_begin(b);
  Value *result = loop_variable(b, &loop, one), *left = loop_variable(b, &loop, active);
  Value *round = loop_variable(b, &loop, const_i32(m, 0)), *next_round = add_int(b, round, 1);
  Value *id = build_spirv(b, SpvOpGroupNonUniformBallotFindLSB, m->i32, VALUES(scope, left));
  Value *factor = build_spirv(b, SpvOpGroupNonUniformShuffle, x->type, VALUES(scope, x, id));
  Value *next_result = mul(b, result, build_select(b, covers(o, own_id, id), factor, one));
  loop_continue_with(b, result, next_result);
  loop_continue_with(b, left, without_vote(b, left, id));
  loop_continue_with(b, round, next_round);
  loop_end(b, &loop, build_compare(b, ICMP_ULT, next_round, total));
  return next_result;
}

// A Vulkan device may have a type, and yet no group operations on it.
static bool lacks_extended_type(const Module *m, Type *type) {
  const Type *scalar = type_scalar(type);
  bool is_extended = scalar == m->f16 || scalar == m->i8 || scalar == m->i16 || scalar == m->i64;
  return is_extended && !m->target->has_kernel_operations &&
         !may_use(m->target, as_last_resort(DEVICE_FEATURE("shaderSubgroupExtendedTypes")));
}

// A sum or a product has no set order, so it may as well be rounded only once.
static Value *combine_halves(const Operation *o, Value *x) {
  Builder *b = o->b;
  Value *result = combine(o, build_cast(b, OP_FPEXT, x, type_shaped_like(b->m, b->m->f32, x->type)));
  return result->type == o->type ? result : build_cast(b, OP_FPTRUNC, result, o->type);
}

Value *build_group_in_words(const Operation *o) {
  uint32_t index = group_value_index(o->code);
  Value *x = o->operands[index];
  if (!index || !(is_emulated_int(o->b->m, x->type) || lacks_extended_type(o->b->m, x->type))) return NULL;
  if (type_scalar(x->type)->kind == TYPE_FLOAT) return combine_halves(o, x);
  if (scalar_bits(x->type) < 32) return combine_narrow(o, x);
  if (o->code == SpvOpGroupIAdd || o->code == SpvOpGroupNonUniformIAdd) return sum(o, x);
  bool multiplies = o->code == SpvOpGroupIMulKHR || o->code == SpvOpGroupNonUniformIMul;
  if (!multiplies && !is_extreme(o->code)) return combine_each_word(o, x);
  if (o->operands[KIND_OPERAND]->bits > SpvGroupOperationClusteredReduce) return NULL;
  if (!multiplies) return extreme(o, x);
  uint64_t scope = 0;
  return const_as_int(o->operands[SCOPE_OPERAND], &scope) && scope == SpvScopeSubgroup ? product(o, x) : NULL;
}
