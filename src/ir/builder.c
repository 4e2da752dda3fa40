#include "ir/builder.h"

#include "ir/fold.h"

Builder builder_before(Module *m, Value *inst) {
  return (Builder){.m = m,
                   .block = inst->block,
                   .before = inst,
                   .position = value_position(inst),
                   .location = value_location(inst),
                   .token = value_token(inst),
                   .fast_math = inst->flags & FLAGS_FAST_MATH};
}

Builder builder_after(Module *m, Value *inst) {
  Builder b = builder_before(m, inst);
  b.before = inst->op == OP_PHI ? block_first_after_phis(inst->block) : inst->next;
  return b;
}

Builder builder_at_end(Module *m, Block *block) { return (Builder){.m = m, .block = block}; }

Builder builder_at_entry(Module *m, Function *fn) {
  return (Builder){.m = m, .block = fn->first, .before = fn->first->first};
}

static bool takes_fast_math(const Value *inst) {
  switch (inst->op) {
  case OP_FCMP:
  case OP_UITOFP:
  case OP_SITOFP:
  case OP_FPTRUNC:
  case OP_FPEXT: return true;
  case OP_FNEG:
  case OP_CALL:
  case OP_EXT_INST:
  case OP_SPIRV: return type_scalar(inst->type)->kind == TYPE_FLOAT;
  default: return op_in(inst->op, OPS_FLOAT_BINARY);
  }
}

static void inherit(const Builder *b, Value *inst) {
  if (b->fast_math && takes_fast_math(inst)) inst->flags = b->fast_math;
  if (b->location) value_extra(b->m, inst)->location = b->location;
  if (b->token && (inst->op == OP_CALL || inst->op == OP_SPIRV)) value_extra(b->m, inst)->token = b->token;
}

// An instruction with what it inherits from the cursor, for the caller to complete and place.
static inline Value *start(Builder *b, Op op, Type *type, Value *const *values, uint32_t count) {
  Value *inst = inst_allocate(b->m, b->block->function, op, type, count);
  for (uint32_t i = 0; i < count; i++) inst->slots[i] = values ? values[i] : NULL;
  inst->position_or_extra = b->position;
  if (b->fast_math || b->location || b->token) inherit(b, inst);
  return inst;
}

static inline Value *place(Builder *b, Value *inst) {
  // The instruction at the cursor may have been replaced since.
  while (b->before && is_gone(b->before)) b->before = b->before->next;
  inst_insert(b->before ? b->before->block : b->block, b->before, inst);
  return inst;
}

Value *build(Builder *b, Op op, Type *type, Value *const *values, uint32_t count) {
  return place(b, start(b, op, type, values, count));
}

Value *build_binary(Builder *b, Op op, Value *left, Value *right) {
  left = value_current(left);
  right = value_current(right);
  Value *folded = fold_binary(b->m, op, left, right);
  return folded ? folded : build(b, op, left->type, VALUES(left, right));
}

Value *build_binary_int(Builder *b, Op op, Value *left, uint64_t right) {
  return build_binary(b, op, left, const_int(b->m, value_current(left)->type, right));
}

Value *build_not(Builder *b, Value *value) {
  return build_binary(b, OP_XOR, value, const_signed(b->m, value_current(value)->type, -1));
}

Value *build_fneg(Builder *b, Value *value) { return build(b, OP_FNEG, value_current(value)->type, VALUES(value)); }

Value *build_compare(Builder *b, Predicate predicate, Value *left, Value *right) {
  left = value_current(left);
  Value *folded = fold_compare(b->m, predicate, left, value_current(right));
  if (folded) return folded;
  Type *type = type_shaped_like(b->m, b->m->i1, left->type);
  Value *inst = start(b, predicate >= ICMP_EQ ? OP_ICMP : OP_FCMP, type, VALUES(left, right));
  inst->predicate = (uint8_t)predicate;
  return place(b, inst);
}

Value *build_compare_int(Builder *b, Predicate predicate, Value *left, uint64_t right) {
  return build_compare(b, predicate, left, const_int(b->m, value_current(left)->type, right));
}

Value *build_select(Builder *b, Value *condition, Value *if_true, Value *if_false) {
  uint64_t known;
  if_true = value_current(if_true);
  if_false = value_current(if_false);
  if (const_as_int(value_current(condition), &known)) return known ? if_true : if_false;
  return if_true == if_false ? if_true : build(b, OP_SELECT, if_true->type, VALUES(condition, if_true, if_false));
}

Value *build_cast(Builder *b, Op op, Value *value, Type *type) {
  value = value_current(value);
  if (value->type == type) return value;
  Value *folded = fold_cast(b->m, op, value, type);
  return folded ? folded : build(b, op, type, VALUES(value));
}

Value *build_int_resize(Builder *b, Value *value, Type *type, bool is_signed) {
  uint32_t from = type_scalar(value_current(value)->type)->bits, to = type_scalar(type)->bits;
  return build_cast(b, from == to ? OP_BITCAST : from > to ? OP_TRUNC : is_signed ? OP_SEXT : OP_ZEXT, value, type);
}

Value *build_pointer_as(Builder *b, Value *pointer, Type *pointee) {
  Type *type = type_pointer_to(b->m, pointee, value_current(pointer)->type->address_space);
  return build(b, OP_BITCAST, type, VALUES(pointer));
}

Value *build_extract(Builder *b, Value *composite, uint32_t index) {
  composite = value_current(composite);
  Value *part = const_part(b->m, composite, index);
  if (part) return part;
  Type *type = type_part(composite->type, index);
  if (composite->type->kind == TYPE_VECTOR)
    return build(b, OP_EXTRACT_ELEMENT, type, VALUES(composite, const_i32(b->m, index)));
  return build(b, OP_EXTRACT_VALUE, type, VALUES(composite, const_literal(b->m, index)));
}

Value *build_insert(Builder *b, Value *composite, Value *part, uint32_t index) {
  Type *type = value_current(composite)->type;
  if (type->kind == TYPE_VECTOR)
    return build(b, OP_INSERT_ELEMENT, type, VALUES(composite, part, const_i32(b->m, index)));
  return build(b, OP_INSERT_VALUE, type, VALUES(composite, part, const_literal(b->m, index)));
}

Value *build_composite(Builder *b, Type *type, Value *const *parts, uint32_t count) {
  if (type->kind != TYPE_VECTOR && !type_is_aggregate(type)) return value_current(parts[0]);
  uint32_t constants = 0;
  while (constants < count && is_plain_constant(value_current(parts[constants]))) constants++;
  if (constants == count) return const_aggregate(b->m, type, parts, count);
  Value *composite = const_poison(b->m, type);
  for (uint32_t i = 0; i < count; i++)
    if (value_current(parts[i])->op != OP_POISON) composite = build_insert(b, composite, parts[i], i);
  return composite;
}

Value *build_splat(Builder *b, Type *type, Value *scalar) {
  scalar = value_current(scalar);
  if (type->kind != TYPE_VECTOR || is_plain_constant(scalar)) return const_splat(b->m, type, scalar);
  Value *poison = const_poison(b->m, type), *first = build_insert(b, poison, scalar, 0);
  return build(b, OP_SHUFFLE, type, VALUES(first, poison, const_zero(b->m, type_shaped_like(b->m, b->m->i32, type))));
}

Value *build_shuffle(Builder *b, Value *first, Value *second, const int32_t *lanes, uint32_t count) {
  Module *m = b->m;
  ArenaMark mark = arena_mark(m->scratch);
  Value **picks = ARENA_ARRAY(m->scratch, Value *, count);
  for (uint32_t i = 0; i < count; i++)
    picks[i] = lanes[i] < 0 ? const_poison(m, m->i32) : const_i32(m, (uint32_t)lanes[i]);
  Value *mask = const_aggregate(m, type_vector(m, m->i32, count), picks, count);
  arena_release(m->scratch, mark);
  Type *type = value_current(first)->type;
  return build(b, OP_SHUFFLE, type_vector(m, type->element, count),
               VALUES(first, second ? second : const_poison(m, type), mask));
}

Value *build_alloca(Builder *b, Type *type) {
  Builder entry = builder_at_entry(b->m, b->block->function);
  entry.position = b->position;
  Value *inst = start(&entry, OP_ALLOCA, type_pointer(b->m, SPACE_FUNCTION), NO_VALUES);
  inst->source_type = type;
  value_set_alignment(inst, type_alignment(b->m, type));
  return place(&entry, inst);
}

Value *build_load(Builder *b, Type *type, Value *pointer, uint64_t alignment) {
  Value *inst = build(b, OP_LOAD, type, VALUES(pointer));
  value_set_alignment(inst, alignment ? alignment : type_alignment(b->m, type));
  return inst;
}

Value *build_store(Builder *b, Value *pointer, Value *value, uint64_t alignment) {
  Value *inst = build(b, OP_STORE, b->m->void_type, VALUES(pointer, value));
  value_set_alignment(inst, alignment ? alignment : type_alignment(b->m, value_current(value)->type));
  return inst;
}

Value *build_gep(Builder *b, Type *source_type, Value *pointer, Value *const *indices, uint32_t count) {
  Type *type = type_plain(b->m, value_current(pointer)->type);
  Value *inst = start(b, OP_GEP, type, NULL, count + 1);
  inst->source_type = source_type;
  inst->slots[0] = pointer;
  for (uint32_t i = 0; i < count; i++) {
    inst->slots[i + 1] = indices[i];
    if (inst->type->kind != TYPE_VECTOR) inst->type = type_shaped_like(b->m, type, value_current(indices[i])->type);
  }
  return place(b, inst);
}

Value *build_byte_offset(Builder *b, Value *pointer, Value *offset) {
  offset = value_current(offset);
  return offset->op == OP_CONST_INT && const_is_zero(offset) ? value_current(pointer)
                                                             : build_gep(b, b->m->i8, pointer, VALUES(offset));
}

Value *build_call(Builder *b, Function *callee, Value *const *arguments, uint32_t count) {
  Value *inst = start(b, OP_CALL, callee->type->element, NULL, count + 1);
  for (uint32_t i = 0; i < count; i++) inst->slots[i] = arguments[i];
  inst->slots[count] = &callee->value;
  inst->source_type = callee->type;
  inst->convention = callee->convention;
  return place(b, inst);
}

Value *build_spirv(Builder *b, uint32_t opcode, Type *type, Value *const *values, uint32_t count) {
  Value *inst = build(b, OP_SPIRV, type, values, count);
  inst->spirv.opcode = opcode;
  return inst;
}

Value *build_ext_inst(Builder *b, uint32_t set, uint32_t number, Type *type, Value *const *values, uint32_t count) {
  Value *inst = build(b, OP_EXT_INST, type, values, count);
  inst->spirv.set = set;
  inst->spirv.opcode = number;
  return inst;
}

Value *build_phi(Builder *b, Type *type) {
  Value *phi = start(b, OP_PHI, type, NO_VALUES);
  Block *block = b->before ? b->before->block : b->block;
  inst_insert(block, block->first, phi);
  return phi;
}

Value *build_ret(Builder *b, Value *result) {
  return build(b, OP_RET, b->m->void_type, &result, result && result->type->kind != TYPE_VOID);
}

Value *build_br(Builder *b, Block *to) { return build(b, OP_BR, b->m->void_type, VALUES(&to->value)); }

Value *build_cond_br(Builder *b, Value *condition, Block *if_true, Block *if_false) {
  return build(b, OP_COND_BR, b->m->void_type, VALUES(condition, &if_true->value, &if_false->value));
}
