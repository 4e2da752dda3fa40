// Leaves only the atomics that have an instruction. The rest work on the bits of their value, in a compare-exchange
// loop if need be. OpenCL has none narrower than 32 bits, so those work on the word around their value.
//
//   %old = atomicrmw nand %p, %x  ->  do { %guess = %old; %old = cmpxchg %p, %guess, ~(%guess & %x) } until equal
#include "base/bits.h"
#include "legalize/expand.h"
#include "legalize/legalize.h"
#include "legalize/select.h"
#include "spirv/target.h"

// Where a value is, in the integer that atomics work on.
typedef struct AtomicCell {
  Value *pointer;
  Type *word, *bits; // the second is as wide as the value
  Value *shift;      // NULL if the value fills the word
} AtomicCell;

// What an atomicrmw stores.
static Value *build_updated_value(Builder *b, RmwOp operation, Value *old, Value *value) {
  static const uint8_t ops[RMW_COUNT] = {
      [RMW_ADD] = OP_ADD, [RMW_SUB] = OP_SUB,   [RMW_AND] = OP_AND,  [RMW_OR] = OP_OR,
      [RMW_XOR] = OP_XOR, [RMW_FADD] = OP_FADD, [RMW_FSUB] = OP_FSUB};
  static const uint16_t intrinsics[RMW_COUNT] = {
      [RMW_MAX] = INTRINSIC_SMAX,
      [RMW_MIN] = INTRINSIC_SMIN,
      [RMW_UMAX] = INTRINSIC_UMAX,
      [RMW_UMIN] = INTRINSIC_UMIN,
      [RMW_USUB_SAT] = INTRINSIC_USUB_SAT,
      [RMW_FMAX] = INTRINSIC_MAXNUM,
      [RMW_FMIN] = INTRINSIC_MINNUM,
      [RMW_FMAXIMUM] = INTRINSIC_MAXIMUM,
      [RMW_FMINIMUM] = INTRINSIC_MINIMUM,
      [RMW_FMAXIMUMNUM] = INTRINSIC_MAXIMUMNUM,
      [RMW_FMINIMUMNUM] = INTRINSIC_MINIMUMNUM,
  };
  switch (operation) {
  case RMW_XCHG: return value;
  case RMW_NAND: return build_not(b, bit_and(b, old, value));
  case RMW_UINC_WRAP: {
    Value *wraps = build_compare(b, ICMP_UGE, old, value);
    return build_select(b, wraps, zero_like(b, old), add_int(b, old, 1));
  }
  case RMW_UDEC_WRAP: {
    Value *lower = add_int(b, old, -1);
    return build_select(b, build_compare(b, ICMP_UGE, lower, value), value, lower);
  }
  case RMW_USUB_COND: {
    Value *lower = sub(b, old, value);
    return build_select(b, build_compare(b, ICMP_UGE, old, value), lower, old);
  }
  default:
    return intrinsics[operation] ? call_binary(b, intrinsics[operation], old, value)
                                 : build_binary(b, ops[operation], old, value);
  }
}

AtomicUpdate build_atomic_update(Builder *b, const Value *inst, Value *old) {
  Value *value = operand(inst, 1);
  if (inst->op == OP_ATOMIC_RMW) return (AtomicUpdate){build_updated_value(b, inst->atomic.operation, old, value), old};
  Value *matches = build_compare(b, ICMP_EQ, old, value), *stored = build_select(b, matches, operand(inst, 2), old);
  return (AtomicUpdate){stored, build_composite(b, inst->type, VALUES(old, matches))};
}

Value *build_unshared_access(Builder *b, Value *inst) {
  if (inst->op == OP_LOAD || inst->op == OP_STORE) {
    inst->atomic = (Atomic){0};
    return NULL;
  }
  Value *pointer = operand(inst, 0);
  AtomicUpdate update =
      build_atomic_update(b, inst, build_load(b, operand(inst, 1)->type, pointer, value_alignment(inst)));
  build_store(b, pointer, update.stored, value_alignment(inst));
  return update.result;
}

static Value *to_bits(Builder *b, const AtomicCell *cell, Value *value) {
  return build_cast(b, value->type->kind == TYPE_POINTER ? OP_PTRTOINT : OP_BITCAST, value, cell->bits);
}

static Value *read_cell(Builder *b, const AtomicCell *cell, Value *word, Type *type) {
  Value *bits = cell->shift ? resize(b, lshr(b, word, cell->shift), cell->bits) : word;
  return build_cast(b, type->kind == TYPE_POINTER ? OP_INTTOPTR : OP_BITCAST, bits, type);
}

static Value *write_cell(Builder *b, const AtomicCell *cell, Value *word, Value *value) {
  if (!cell->shift) return to_bits(b, cell, value);
  Value *others =
      bit_and(b, word, build_not(b, shl(b, const_low_ones(b->m, cell->word, cell->bits->bits), cell->shift)));
  return bit_or(b, others, shl(b, resize(b, to_bits(b, cell, value), cell->word), cell->shift));
}

// An access to the cell, with the scope and the orderings of `like`.
static Value *build_access(Builder *b, const AtomicCell *cell, Op op, const Value *like, Value *const *values,
                           uint32_t count) {
  Atomic atomic = like->atomic;
  if ((op == OP_LOAD && like->op != OP_LOAD) || atomic.ordering == ORDER_UNORDERED) atomic.ordering = ORDER_MONOTONIC;
  if (op == OP_CMPXCHG && like->op != OP_CMPXCHG) atomic.failure_ordering = ORDER_MONOTONIC;
  // The word's other bytes may belong to any invocation that shares the memory.
  if (cell->shift && atomic.scope >= SCOPE_SINGLE_THREAD && atomic.scope <= SCOPE_WORKGROUP)
    atomic.scope = cell->pointer->type->address_space == SPACE_WORKGROUP ? SCOPE_WORKGROUP : SCOPE_DEVICE;
  Value *access = build_atomic_access(b, op, cell->word, atomic, values, count);
  access->flags = like->flags & FLAG_VOLATILE;
  return access;
}

// For an atomicrmw, and for a store or a cmpxchg that must keep the rest of its word.
static Value *exchange_in_loop(Builder *b, const AtomicCell *cell, Value *inst) {
  Value *value = operand(inst, 1);
  Value *first_guess = build_access(b, cell, OP_LOAD, inst, VALUES(cell->pointer));
  Loop loop = loop_begin(b);
  Value *guess = loop_variable(b, &loop, first_guess), *expected = guess, *updated = value;
  if (inst->op == OP_CMPXCHG) {
    expected = write_cell(b, cell, guess, value);
    updated = operand(inst, 2);
  } else if (inst->op == OP_ATOMIC_RMW) {
    updated = build_updated_value(b, inst->atomic.operation, read_cell(b, cell, guess, value->type), value);
  }
  Value *desired = write_cell(b, cell, guess, updated);
  Value *seen = build_extract(b, build_access(b, cell, OP_CMPXCHG, inst, VALUES(cell->pointer, expected, desired)), 0);
  Value *old = read_cell(b, cell, seen, value->type), *again = build_compare(b, ICMP_NE, seen, expected);
  Value *matches = inst->op == OP_CMPXCHG ? build_compare(b, ICMP_EQ, old, value) : NULL;
  if (matches) again = bit_and(b, again, matches);
  loop_continue_with(b, guess, seen);
  loop_end(b, &loop, again);
  return matches ? build_composite(b, inst->type, VALUES(old, matches)) : inst->op == OP_STORE ? inst : old;
}

static Value *access_as_integer(Builder *b, const AtomicCell *cell, Value *inst, Type *type) {
  Value *inputs[3] = {cell->pointer};
  for (uint32_t i = 1; i < inst->count; i++) inputs[i] = to_bits(b, cell, operand(inst, i));
  Value *access = build_access(b, cell, (Op)inst->op, inst, inputs, inst->count);
  if (inst->op != OP_CMPXCHG) return inst->op == OP_STORE ? inst : read_cell(b, cell, access, type);
  Value *old = read_cell(b, cell, build_extract(b, access, 0), type);
  return build_composite(b, inst->type, VALUES(old, build_extract(b, access, 1)));
}

Value *build_atomic_in_word(Builder *b, Value *inst, Type *type, Value *pointer, Type *word, Value *shift) {
  AtomicCell cell = {pointer, word, type_int(b->m, (uint32_t)type_bits(b->m, type)), resize(b, shift, word)};
  return inst->op == OP_LOAD ? access_as_integer(b, &cell, inst, type) : exchange_in_loop(b, &cell, inst);
}

static bool is_in_own_variable(const Value *pointer) {
  const Value *root = pointer_root(pointer);
  return root->op == OP_ALLOCA && root->type->address_space == SPACE_FUNCTION;
}

static Value *access_surrounding_word(Builder *b, Value *inst, Type *type) {
  Module *m = b->m;
  Value *pointer = operand(inst, 0);
  if (value_alignment(inst) >= 4) return build_atomic_in_word(b, inst, type, pointer, m->i32, const_i32(m, 0));
  Value *address = build_cast(b, OP_PTRTOINT, pointer, type_address_int(m, pointer->type->address_space));
  Value *byte = build_binary_int(b, OP_AND, address, 3);
  pointer = build_byte_offset(b, pointer, negate(b, byte));
  return build_atomic_in_word(b, inst, type, pointer, m->i32, shl_by(b, resize(b, byte, m->i32), 3));
}

Value *expand_atomic(Builder *b, Value *inst, bool private_may_be_shared) {
  Module *m = b->m;
  Type *type = inst->op == OP_LOAD ? inst->type : operand(inst, 1)->type;
  bool is_plain_data = !(type->traits & (TRAIT_AGGREGATE | TRAIT_HANDLE | TRAIT_POINTER_VECTOR));
  uint64_t bits = is_plain_data ? type_bits(m, type) : 0;
  if (bits < 8 || bits > 64 || !is_power_of_two(bits))
    fail_on(m, inst, "SPIR-V has no atomic access to %s: it must have 8, 16, 32 or 64 bits", type_text(m, type));

  // OpenCL defines no atomic on private memory, and some drivers cannot link one. llvm-spirv's output is also read back
  // as IR, so it keeps those that have an instruction.
  bool keeps_form = m->options->profile.keeps_atomic_forms;
  bool is_private =
      is_in_own_variable(operand(inst, 0)) || (operand(inst, 0)->type->address_space == SPACE_FUNCTION &&
                                               !m->target->has_logical_pointers && !private_may_be_shared);
  if (is_private && !keeps_form) return build_unshared_access(b, inst);
  RmwOp operation = inst->op == OP_ATOMIC_RMW ? inst->atomic.operation : RMW_XCHG;
  bool has_instruction = has_atomic_instruction(m, operation, type, operand(inst, 0));
  if (has_instruction && (operation >= RMW_FADD || is_bfloat(type))) return NULL;
  AtomicCell cell = {operand(inst, 0), type_int(m, (uint32_t)bits), type_int(m, (uint32_t)bits), NULL};
  bool has_narrow_instruction = has_instruction && bits == 16 && may_use(m->target, CAPABILITY(Int16AtomicsINTEL));
  if (bits < 32 && !has_narrow_instruction && !m->target->has_logical_pointers) {
    if (is_private) return build_unshared_access(b, inst);
    if (value_alignment(inst) < bits / 8) fail_on(m, inst, "an atomic access must be aligned to its size");
    return access_surrounding_word(b, inst, type);
  }
  // OpenCL promises atomics only on integers.
  bool takes_float = (m->target->memory_model != SpvMemoryModelOpenCL || keeps_form) && type == m->f32 &&
                     has_atomic_float_access(m, operand(inst, 0));
  if (has_instruction && (type->kind == TYPE_INT || takes_float)) return NULL;
  return operation == RMW_XCHG ? access_as_integer(b, &cell, inst, type) : exchange_in_loop(b, &cell, inst);
}
