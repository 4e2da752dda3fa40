// Atomics on a pointer that is not of their own type.
#include "vulkan/memory/model.h"

#include "base/bits.h"
#include "legalize/legalize.h"

static Type *exchange_type(Module *m, Type *type) { return type_struct(m, (Type *[]){type, m->i1}, 2, false); }

Value *build_atomic_copy(Builder *b, const Value *inst, Value *pointer) {
  Module *m = b->m;
  Type *type = pointer->type->element;
  Value *copy = inst_clone(m, b->block->function, inst);
  set_operand(copy, 0, pointer);
  for (uint32_t i = 1; i < copy->count; i++) set_operand(copy, i, build_reinterpret(b, operand(inst, i), type));
  copy->align_code = 0;
  bool is_signed = type->flags & TYPE_SIGNED;
  if (is_signed && inst->op != OP_STORE) copy->type = inst->op == OP_CMPXCHG ? exchange_type(m, type) : type;
  inst_insert(b->block, b->before, copy);
  if (copy->type == inst->type) return copy;
  if (inst->op != OP_CMPXCHG) return build_reinterpret(b, copy, inst->type);
  Value *old = build_reinterpret(b, build_extract(b, copy, 0), inst->type->members[0]);
  return build_composite(b, inst->type, VALUES(old, build_extract(b, copy, 1)));
}

static Value *build_ordered(Builder *b, Op op, Type *type, Atomic atomic, Value *const *values, uint32_t count) {
  Value *inst = build(b, op, type, values, count);
  inst->atomic = atomic;
  inst_note(inst);
  return inst;
}

static Type *integer_like(Module *m, Type *type) { return type_int(m, (uint32_t)type_bits(m, type)); }

static Value *build_field(Builder *b, Value *word, Value *shift, Type *type) {
  return build_reinterpret(b, build_bits_of(b, word, shift, integer_like(b->m, type)), type);
}

static Value *build_updated(Builder *b, const Value *inst, Value *old) {
  Value *given = operand(inst, 1);
  if (inst->op == OP_STORE) return given;
  if (inst->op == OP_ATOMIC_RMW) return build_updated_value(b, inst->atomic.operation, old, given);
  return build_select(b, build_compare(b, ICMP_EQ, old, given), operand(inst, 2), old);
}

// A loop that repeats until the whole word is exchanged undisturbed.
Value *build_atomic_in_word(Builder *b, const Site *site, Value *pointer, Value *shift) {
  Module *m = b->m;
  const Value *inst = site->inst;
  Type *word = pointer->type->element, *type = site->type;
  Atomic atomic = {.ordering = inst->atomic.ordering, .scope = inst->atomic.scope};
  // The word's other bytes may belong to any invocation that shares the memory.
  bool is_narrow_scope = atomic.scope >= SCOPE_SINGLE_THREAD && atomic.scope <= SCOPE_WORKGROUP;
  if (is_narrow_scope) atomic.scope = pointer->type->address_space == SPACE_WORKGROUP ? SCOPE_WORKGROUP : SCOPE_DEVICE;
  if (inst->op == OP_LOAD) return build_field(b, build_ordered(b, OP_LOAD, word, atomic, VALUES(pointer)), shift, type);

  Atomic relaxed = {.ordering = ORDER_MONOTONIC, .scope = atomic.scope};
  Value *first = build_ordered(b, OP_LOAD, word, relaxed, VALUES(pointer));
  Value *kept =
      build_not(b, build_bits_at(b, const_int(m, word, low_bits_mask(integer_like(m, type)->bits)), shift, word));
  Value *resume = b->before;
  Block *before = b->block, *after = split_at_cursor(b), *loop = block_new(m, after->function);
  block_place_after(loop, before);
  build_br(b, loop);

  builder_move_to_end(b, loop);
  Value *seen = build_phi(b, word);
  Value *old = build_field(b, seen, shift, type);
  Value *bits = build_reinterpret(b, build_updated(b, inst, old), integer_like(m, type));
  Value *others = build_binary(b, OP_AND, seen, kept);
  Value *updated = build_binary(b, OP_OR, others, build_bits_at(b, bits, shift, word));
  atomic.ordering = (uint8_t)max_u64(atomic.ordering, ORDER_MONOTONIC);
  if (inst->op == OP_CMPXCHG && inst->atomic.failure_ordering > ORDER_MONOTONIC)
    atomic.ordering = (uint8_t)max_u64(max_u64(atomic.ordering, inst->atomic.failure_ordering), ORDER_ACQ_REL);
  atomic.failure_ordering = ORDER_MONOTONIC;
  Value *exchange = build_ordered(b, OP_CMPXCHG, exchange_type(m, word), atomic, VALUES(pointer, seen, updated));
  phi_add(m, seen, first, before);
  phi_add(m, seen, build_extract(b, exchange, 0), loop);
  build_cond_br(b, build_extract(b, exchange, 1), after, loop);

  b->block = after;
  b->before = resume;
  if (inst->op != OP_CMPXCHG) return old;
  return build_composite(b, inst->type, VALUES(old, build_compare(b, ICMP_EQ, old, operand(inst, 1))));
}
