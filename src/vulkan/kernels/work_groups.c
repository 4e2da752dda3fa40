// Vulkan has group instructions only for sub-groups, and does not say which work-items share one. So a workgroup's
// broadcasts, votes, reductions and scans go through an array in local memory. That is short, so that the kernel keeps
// nearly all of its own: a larger workgroup takes turns, in runs of its length.
//
//   %sum = OpGroupIAdd Workgroup InclusiveScan %x   ->   for each run:
//                                                          for (step = 1; ...; step *= 2) {
//                                                            barrier(); shared[i] = x; barrier();
//                                                            if (i >= step) x += shared[i - step];
//                                                          }
//                                                          sum = total + x; total += the run's last x;
#include "vulkan/kernels/groups.h"

#include <math.h>

enum { RUN_LENGTH = 256, KIND_OPERAND = 1, SCANNED_OPERAND = 2 };

typedef enum Operands { OF_INTEGERS, OF_FLOATS, OF_BOOLS } Operands;
typedef enum Identity { ZERO, ONE, ALL_ONES, GREATEST, LEAST } Identity;

typedef struct Combiner {
  uint16_t code;
  Operands operands;
  Identity identity;
  Op op;               // or OP_CALL
  Intrinsic intrinsic; // of that call
} Combiner;

static const Combiner combiners[] = {
    {SpvOpGroupIAdd, OF_INTEGERS, ZERO, OP_ADD},
    {SpvOpGroupIMulKHR, OF_INTEGERS, ONE, OP_MUL},
    {SpvOpGroupUMin, OF_INTEGERS, ALL_ONES, OP_CALL, INTRINSIC_UMIN},
    {SpvOpGroupUMax, OF_INTEGERS, ZERO, OP_CALL, INTRINSIC_UMAX},
    {SpvOpGroupSMin, OF_INTEGERS, GREATEST, OP_CALL, INTRINSIC_SMIN},
    {SpvOpGroupSMax, OF_INTEGERS, LEAST, OP_CALL, INTRINSIC_SMAX},
    {SpvOpGroupBitwiseAndKHR, OF_INTEGERS, ALL_ONES, OP_AND},
    {SpvOpGroupBitwiseOrKHR, OF_INTEGERS, ZERO, OP_OR},
    {SpvOpGroupBitwiseXorKHR, OF_INTEGERS, ZERO, OP_XOR},
    {SpvOpGroupFAdd, OF_FLOATS, ZERO, OP_FADD},
    {SpvOpGroupFMulKHR, OF_FLOATS, ONE, OP_FMUL},
    {SpvOpGroupFMin, OF_FLOATS, GREATEST, OP_CALL, INTRINSIC_MINNUM},
    {SpvOpGroupFMax, OF_FLOATS, LEAST, OP_CALL, INTRINSIC_MAXNUM},
    {SpvOpGroupLogicalAndKHR, OF_BOOLS, ONE, OP_AND},
    {SpvOpGroupLogicalOrKHR, OF_BOOLS, ZERO, OP_OR},
    {SpvOpGroupLogicalXorKHR, OF_BOOLS, ZERO, OP_XOR},
};

static const Combiner *find_combiner(uint32_t code, Type *type) {
  Operands operands = type->kind == TYPE_FLOAT ? OF_FLOATS : type->bits == 1 ? OF_BOOLS : OF_INTEGERS;
  for (size_t i = 0; i < COUNT_OF(combiners); i++)
    if (combiners[i].code == code && combiners[i].operands == operands) return &combiners[i];
  return NULL;
}

static Value *combine(Builder *b, const Combiner *how, Value *x, Value *y) {
  return how->op == OP_CALL ? call_binary(b, how->intrinsic, x, y) : build_binary(b, how->op, x, y);
}

static Value *identity_of(Module *m, Identity identity, Type *type) {
  bool is_float = type->kind == TYPE_FLOAT;
  switch (identity) {
  case ZERO: return const_zero(m, type);
  case ONE: return is_float ? const_float(m, type, 1) : const_int(m, type, 1);
  case ALL_ONES: return const_signed(m, type, -1);
  case GREATEST: return is_float ? const_float(m, type, INFINITY) : const_low_ones(m, type, type->bits - 1);
  default: return is_float ? const_float(m, type, -INFINITY) : const_bit(m, type, type->bits - 1);
  }
}

// The array. It holds words, so that it serves every type and needs no narrow storage.

typedef struct Exchange {
  Builder *b;
  SharedWords *shared;
} Exchange;

static Value *word_at(const Exchange *e, uint32_t word, Value *index) {
  Module *m = e->b->m;
  Global **array = &e->shared->arrays[word];
  if (!*array) {
    *array = global_new(m, STR("group_words"), type_array(m, m->i32, RUN_LENGTH), SPACE_WORKGROUP);
    (*array)->linkage = LINKAGE_INTERNAL;
    global_set_initializer(m, *array, const_undef(m, (*array)->value_type));
  }
  return build_gep(e->b, m->i32, &(*array)->value, &index, 1);
}

static Value *read_slot(const Exchange *e, Value *index, Type *type) {
  Builder *b = e->b;
  Type *word = b->m->i32;
  Value *low = build_load(b, word, word_at(e, 0, index), 0);
  if (type->bits <= 32) return bitcast(b, resize(b, low, type_int(b->m, type->bits)), type);
  Value *high = build_load(b, word, word_at(e, 1, index), 0);
  return bitcast(b, build_composite(b, type_vector(b->m, word, 2), VALUES(low, high)), type);
}

// The first barrier waits for those who still read what was there.
static void publish(const Exchange *e, Value *condition, Value *index, Value *x) {
  Builder *b = e->b;
  Module *m = b->m;
  build_meeting(b, SpvScopeWorkgroup, SpvMemorySemanticsWorkgroupMemoryMask);
  Branch branch = branch_begin(b, condition);
  Value *words = x->type->bits <= 32 ? resize(b, float_bits(b, x), m->i32) : bitcast(b, x, type_vector(m, m->i32, 2));
  for (uint32_t i = 0; i < type_lanes(words->type); i++) {
    Value *word = build_lane_range(b, words, i, 1);
    build_store(b, word_at(e, i, index), word, 0);
  }
  branch_end(b, &branch, NULL, NULL);
  build_meeting(b, SpvScopeWorkgroup, SpvMemorySemanticsWorkgroupMemoryMask);
}

// The functions.

// Leaves the run's inclusive scan in the array, and gives the work-item's own entry of it.
static Value *scan_run(const Exchange *e, const Combiner *how, Value *x, Value *index, Value *length) {
  Builder *b = e->b;
  Value *is_in_run = build_compare(b, ICMP_ULT, index, length);
  Loop loop = loop_begin(b);
  Value *step = loop_variable(b, &loop, const_i32(b->m, 1)), *own = loop_variable(b, &loop, x);
  publish(e, is_in_run, index, own);
  Branch has_earlier = branch_begin(b, bit_and(b, is_in_run, build_compare(b, ICMP_UGE, index, step)));
  Value *combined = combine(b, how, read_slot(e, sub(b, index, step), x->type), own);
  loop_continue_with(b, own, branch_end(b, &has_earlier, combined, own));
  loop_continue_with(b, step, shl_by(b, step, 1));
  loop_end(b, &loop, build_compare(b, ICMP_ULT, step, length));
  return own;
}

// The identity is never combined with anything: 0 + -0 would lose the sign.
static Value *scan(const Exchange *e, const Combiner *how, uint64_t kind, Value *x) {
  Builder *b = e->b;
  Module *m = b->m;
  Value *place = build_place_in_group(b, SpvScopeWorkgroup), *count = build_group_count(b, SpvScopeWorkgroup);
  Value *identity = identity_of(m, how->identity, x->type);
  Loop loop = loop_begin(b);
  Value *start = loop_variable(b, &loop, const_i32(m, 0)), *before = loop_variable(b, &loop, identity);
  Value *is_first_run = is_zero(b, start), *index = sub(b, place, start), *next = add_int(b, start, RUN_LENGTH);
  Value *length = call_binary(b, INTRINSIC_UMIN, sub(b, count, start), const_i32(m, RUN_LENGTH));
  Value *own = scan_run(e, how, x, index, length);
  Value *last = read_slot(e, add_int(b, length, -1), x->type);
  Value *total = build_select(b, is_first_run, last, combine(b, how, before, last)), *result = total;
  if (kind != SpvGroupOperationReduce) {
    Value *earlier = loop_variable(b, &loop, identity);
    bool is_exclusive = kind == SpvGroupOperationExclusiveScan;
    if (is_exclusive) own = read_slot(e, build_binary_int(b, OP_AND, add_int(b, index, -1), RUN_LENGTH - 1), x->type);
    own = build_select(b, is_first_run, own, combine(b, how, before, own));
    if (is_exclusive) own = build_select(b, is_zero(b, index), before, own);
    result = build_select(b, build_compare(b, ICMP_ULT, index, length), own, earlier);
    loop_continue_with(b, earlier, result);
  }
  loop_continue_with(b, before, total);
  loop_continue_with(b, start, next);
  loop_end(b, &loop, build_compare(b, ICMP_ULT, next, count));
  return result;
}

// An id of one number is a linear one.
static Value *broadcast(const Exchange *e, Value *x, Value *id) {
  Builder *b = e->b;
  Value *first = const_i32(b->m, 0);
  uint32_t lanes = type_lanes(id->type);
  Value *own = lanes == 1 ? build_place_in_group(b, SpvScopeWorkgroup)
                          : build_lane_range(b, build_group_input(b, SpvBuiltInLocalInvocationId, 3), 0, lanes);
  Value *is_source = build_compare(b, ICMP_EQ, own, resize(b, id, own->type));
  publish(e, build_lane_reduction(b, OP_AND, is_source), first, x);
  return read_slot(e, first, x->type);
}

Value *lower_work_group_function(const Operation *o, SharedWords *shared) {
  const Exchange exchange = {o->b, shared};
  Type *scalar = type_scalar(o->type);
  bool is_number = scalar->kind == TYPE_INT || scalar->kind == TYPE_FLOAT;
  if (group_scope(o) != SpvScopeWorkgroup || !is_number || (scalar->bits > 32 && scalar->bits != 64)) return NULL;
  if (o->code == SpvOpGroupAll || o->code == SpvOpGroupAny) {
    if (o->type != o->b->m->i1 || o->operands[1]->type != o->type) return NULL;
    uint32_t code = o->code == SpvOpGroupAll ? SpvOpGroupLogicalAndKHR : SpvOpGroupLogicalOrKHR;
    return scan(&exchange, find_combiner(code, scalar), SpvGroupOperationReduce, o->operands[1]);
  }
  const Combiner *how = find_combiner(o->code, scalar);
  if ((!how && o->code != SpvOpGroupBroadcast) || o->operands[group_value_index(o->code)]->type != o->type) return NULL;
  if (how ? o->operands[KIND_OPERAND]->bits > SpvGroupOperationExclusiveScan
          : type_scalar(o->operands[2]->type)->kind != TYPE_INT || type_lanes(o->operands[2]->type) > 3)
    return NULL;
  if (o->type->kind == TYPE_VECTOR) return build_in_pieces(o, 1);
  return how ? scan(&exchange, how, o->operands[KIND_OPERAND]->bits, o->operands[SCANNED_OPERAND])
             : broadcast(&exchange, o->operands[1], o->operands[2]);
}
