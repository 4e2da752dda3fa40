// Intrinsics that move memory or make addresses. OpenCL has an instruction only for a copy that does not overlap.
#include "base/bits.h"
#include "legalize/expand.h"

enum {
  MAX_STORED_UNITS = 64,    // a fill of more is a loop
  MAX_BUFFERED_BYTES = 128, // a move of more is a loop
};

// A fill or a move, a unit at a time.
typedef struct UnitTransfer {
  Value *to;
  Value *from, *fill; // one of them is NULL
  Value *count;       // of units
  Value *backwards;   // NULL if never
  Type *unit;
  uint64_t alignment;
  bool is_volatile, is_atomic;
} UnitTransfer;

static uint64_t argument_alignment(const Value *call, uint32_t index) {
  return max_u64(attrs_of_parameter(call_attrs(call), index)->alignment, 1);
}

static Value *qualify(Value *access, const UnitTransfer *t) {
  if (t->is_volatile) access->flags |= FLAG_VOLATILE;
  if (t->is_atomic) access->atomic.ordering = ORDER_UNORDERED;
  inst_note(access);
  return access;
}

static void transfer_in_loop(Builder *b, const UnitTransfer *t) {
  if (const_is_zero(t->count)) return;
  bool may_be_empty = t->count->op != OP_CONST_INT;
  Branch branch = may_be_empty ? branch_begin(b, is_nonzero(b, t->count)) : (Branch){0};
  Loop loop = loop_begin(b);
  Value *done = loop_variable(b, &loop, zero_like(b, t->count)), *next = add_int(b, done, 1);
  Value *index = t->backwards ? build_select(b, t->backwards, sub(b, t->count, next), done) : done, *value = t->fill;
  if (!value) value = qualify(build_load(b, t->unit, build_gep(b, t->unit, t->from, VALUES(index)), t->alignment), t);
  qualify(build_store(b, build_gep(b, t->unit, t->to, VALUES(index)), value, t->alignment), t);
  loop_continue_with(b, done, next);
  loop_end(b, &loop, build_compare(b, ICMP_ULT, next, t->count));
  if (may_be_empty) branch_end(b, &branch, NULL, NULL);
}

// An index is signed, so a length must have the width of an address.
static Value *length_of(Builder *b, const Value *call) {
  Type *type =
      b->m->target->has_logical_pointers ? b->m->i32 : type_address_int(b->m, operand(call, 0)->type->address_space);
  return resize(b, operand(call, 2), type);
}

// Chooses the widest unit that divides the length and the alignment.
static UnitTransfer plan_transfer(Builder *b, Value *call, bool has_source, bool is_atomic) {
  UnitTransfer t = {.to = operand(call, 0), .from = has_source ? operand(call, 1) : NULL, .is_atomic = is_atomic};
  Value *length = length_of(b, call);
  uint64_t size = 1;
  if (is_atomic) {
    size = operand(call, 3)->bits;
    if (!is_power_of_two(size) || size > 8) fail_on(b->m, call, "an atomic element must have 1, 2, 4 or 8 bytes");
  } else if (length->op == OP_CONST_INT) {
    size =
        alignment_at(min_u64(argument_alignment(call, 0), has_source ? argument_alignment(call, 1) : 8), length->bits);
    size = min_u64(size, 8);
  }
  t.is_volatile = !is_atomic && !const_is_zero(operand(call, 3));
  t.unit = type_int(b->m, 8 * (uint32_t)size);
  t.alignment = size;
  t.count = lshr_by(b, length, log2_floor(size));
  return t;
}

static void fill(Builder *b, Value *call, bool is_atomic) {
  Module *m = b->m;
  UnitTransfer t = plan_transfer(b, call, false, is_atomic);
  t.fill = build_binary_int(b, OP_MUL, resize(b, operand(call, 1), t.unit), UINT64_MAX / UINT8_MAX);
  if (is_atomic || t.fill->op != OP_CONST_INT || t.count->op != OP_CONST_INT || t.count->bits > MAX_STORED_UNITS) {
    transfer_in_loop(b, &t);
    return;
  }
  // One store lets a driver keep a small variable in registers.
  Value *units[MAX_STORED_UNITS];
  uint32_t count = (uint32_t)t.count->bits;
  for (uint32_t i = 0; i < count; i++) units[i] = t.fill;
  Value *value = count == 1 ? t.fill : const_aggregate(m, type_array(m, t.unit, count), units, count);
  if (count) qualify(build_store(b, t.to, value, argument_alignment(call, 0)), &t);
}

// Calls llvm.memcpy, llvm.memmove or llvm.memset with the length, volatility and alignments of `like`.
static void call_like(Builder *b, Intrinsic intrinsic, Value *to, Value *from, Value *like) {
  Value *length = length_of(b, like);
  Value *call = build_intrinsic(b, intrinsic, like->type, VALUES(to, from, length, operand(like, 3)));
  if (has_extra(like)) *value_extra(b->m, call) = *extra_of(like);
}

static bool reaches_other_spaces(uint32_t space, bool private_may_be_shared) {
  return space == SPACE_GENERIC || (space == SPACE_FUNCTION && private_may_be_shared);
}

// NULL if the two cannot overlap.
static Value *is_above(Builder *b, Value *x, Value *y, bool private_may_be_shared) {
  uint32_t x_space = x->type->address_space, y_space = y->type->address_space;
  if (x_space != y_space) {
    if ((!reaches_other_spaces(x_space, private_may_be_shared) &&
         !reaches_other_spaces(y_space, private_may_be_shared)) ||
        y_space == SPACE_CONSTANT)
      return NULL;
    Type *generic = type_pointer(b->m, SPACE_GENERIC);
    x = build_cast(b, OP_ADDRSPACECAST, x, generic);
    y = build_cast(b, OP_ADDRSPACECAST, y, generic);
  }
  return build_compare(b, ICMP_UGT, x, y);
}

static void move(Builder *b, Value *call, bool private_may_be_shared) {
  Module *m = b->m;
  Value *to = operand(call, 0), *from = operand(call, 1);
  uint64_t size = 0;
  if (const_as_int(operand(call, 2), &size) && size <= MAX_BUFFERED_BYTES) {
    Value *buffer = build_alloca(b, type_array(m, m->i8, size));
    value_set_alignment(buffer, max_u64(argument_alignment(call, 0), argument_alignment(call, 1)));
    call_like(b, INTRINSIC_MEMCPY, buffer, from, call);
    call_like(b, INTRINSIC_MEMCPY, to, buffer, call);
    return;
  }
  Value *backwards = is_above(b, to, from, private_may_be_shared);
  if (!backwards) {
    call_like(b, INTRINSIC_MEMCPY, to, from, call);
    return;
  }
  UnitTransfer t = plan_transfer(b, call, true, false);
  t.backwards = backwards;
  transfer_in_loop(b, &t);
}

static Value *expand_block_operation(Builder *b, Value *call, Intrinsic plain, bool private_may_be_shared) {
  if (const_is_zero(operand(call, 2))) return call;
  bool stays = b->m->target->has_logical_pointers || plain == INTRINSIC_MEMCPY;
  if (stays && intrinsic_of(call) == plain && is_machine_int(operand(call, 2)->type)) return NULL;
  if (stays)
    call_like(b, plain, operand(call, 0), operand(call, 1), call);
  else if (plain == INTRINSIC_MEMSET)
    fill(b, call, false);
  else
    move(b, call, private_may_be_shared);
  return call;
}

static Value *fill_with_pattern(Builder *b, Value *call) {
  UnitTransfer t = {.to = operand(call, 0), .fill = operand(call, 1), .count = length_of(b, call)};
  t.unit = t.fill->type;
  t.alignment = alignment_at(argument_alignment(call, 0), type_size(b->m, t.unit));
  t.is_volatile = !const_is_zero(operand(call, 3));
  transfer_in_loop(b, &t);
  return call;
}

static Type *element_type_of(Module *m, const Value *call, const AttrSet *attrs) {
  if (!attr_has(attrs, ATTR_ELEMENT_TYPE) || !attrs->type || attrs->type->traits & TRAIT_UNSIZED)
    fail_on(m, call, "the call needs an elementtype attribute with a sized type");
  return attrs->type;
}

static Value *expand_structured_gep(Builder *b, Value *call) {
  Module *m = b->m;
  Type *source = element_type_of(m, call, attrs_of_parameter(call_attrs(call), 0)), *type = source;
  uint32_t count = call_argument_count(call);
  Value **indices = ARENA_ARRAY(m->scratch, Value *, count);
  indices[0] = const_i32(m, 0);
  for (uint32_t i = 1; i < count; i++) {
    Value *index = operand(call, i);
    uint64_t member = 0;
    bool fits = type->kind == TYPE_STRUCT ? const_as_int(index, &member) && member < type->member_count
                                          : type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR;
    if (!fits || index->type->kind != TYPE_INT) fail_on(m, call, "index %u does not fit %s", i, type_text(m, type));
    indices[i] = type->kind == TYPE_STRUCT ? const_i32(m, (uint32_t)member) : index;
    type = type_part(type, member);
  }
  return build_gep(b, source, operand(call, 0), indices, count);
}

static Value *expand_structured_alloca(Builder *b, Value *call) {
  static const AttrSet none = {0};
  const AttrList *attrs = call_attrs(call);
  Value *variable = build_alloca(b, element_type_of(b->m, call, attrs ? &attrs->result : &none));
  return build_cast(b, OP_ADDRSPACECAST, variable, call->type);
}

// Moves the pointer rather than make a new one, so that it stays in its object.
static Value *mask_pointer(Builder *b, Value *call) {
  if (call->type->kind == TYPE_VECTOR) return scalarize(b, call);
  Value *pointer = operand(call, 0), *mask = operand(call, 1);
  Value *address = build_cast(b, OP_PTRTOINT, pointer, mask->type);
  return build_byte_offset(b, pointer, sub(b, bit_and(b, address, mask), address));
}

static Value *load_relative(Builder *b, Value *call) {
  Value *table = operand(call, 0), *offset = build_load(b, b->m->i32, build_byte_offset(b, table, operand(call, 1)), 4);
  return build_cast(b, OP_ADDRSPACECAST, build_byte_offset(b, table, offset), call->type);
}

Value *expand_memory_intrinsic(Builder *b, Value *call, bool private_may_be_shared) {
  Intrinsic intrinsic = intrinsic_of(call);
  switch (intrinsic) {
  case INTRINSIC_MEMCPY:
  case INTRINSIC_MEMCPY_INLINE: return expand_block_operation(b, call, INTRINSIC_MEMCPY, private_may_be_shared);
  case INTRINSIC_MEMMOVE: return expand_block_operation(b, call, INTRINSIC_MEMMOVE, private_may_be_shared);
  case INTRINSIC_MEMSET:
  case INTRINSIC_MEMSET_INLINE: return expand_block_operation(b, call, INTRINSIC_MEMSET, private_may_be_shared);
  case INTRINSIC_MEMSET_PATTERN: return fill_with_pattern(b, call);
  case INTRINSIC_MEMSET_ATOMIC: fill(b, call, true); return call;
  case INTRINSIC_MEMCPY_ATOMIC:
  case INTRINSIC_MEMMOVE_ATOMIC: {
    UnitTransfer t = plan_transfer(b, call, true, true);
    if (intrinsic == INTRINSIC_MEMMOVE_ATOMIC) t.backwards = is_above(b, t.to, t.from, private_may_be_shared);
    transfer_in_loop(b, &t);
    return call;
  }
  case INTRINSIC_STRUCTURED_GEP: return expand_structured_gep(b, call);
  case INTRINSIC_STRUCTURED_ALLOCA: return expand_structured_alloca(b, call);
  case INTRINSIC_PTRMASK: return mask_pointer(b, call);
  case INTRINSIC_LOAD_RELATIVE: return load_relative(b, call);
  default: return NULL;
  }
}
