// The atomic functions of OpenCL 1.2 and 2.0.
#include "builtin/family.h"
#include "ir/rewrite.h"

// In OpenCL C's numbers.
typedef struct Orders {
  Value *success, *failure, *scope;
} Orders;

static bool is_compare_exchange(uint32_t opcode) {
  return opcode == SpvOpAtomicCompareExchange || opcode == SpvOpAtomicCompareExchangeWeak;
}

static bool is_float_update(uint32_t opcode) {
  return opcode == SpvOpAtomicFAddEXT || opcode == SpvOpAtomicFMinEXT || opcode == SpvOpAtomicFMaxEXT;
}

// An order applies to the memory that the object is in.
static Value *build_semantics(Call *c, Value *memory_order) {
  Value *order = build_spirv_order(&c->b, memory_order);
  if (const_is_zero(order)) return order;
  uint32_t space = c->arguments[0]->type->address_space;
  uint32_t memory = (space != SPACE_GLOBAL ? SpvMemorySemanticsWorkgroupMemoryMask : 0) |
                    (space != SPACE_WORKGROUP ? SpvMemorySemanticsCrossWorkgroupMemoryMask : 0);
  return build_binary_int(&c->b, OP_OR, order, memory);
}

// As an atomicrmw, so that the legaliser picks between an extension and a loop. What is not constant is strongest.
static Value *build_float_update(Call *c, uint32_t opcode, Value *value, Orders orders) {
  static const uint8_t orderings[] = {ORDER_MONOTONIC, ORDER_ACQUIRE, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_ACQ_REL};
  static const uint8_t scopes[] = {SCOPE_SINGLE_THREAD, SCOPE_WORKGROUP, SCOPE_DEVICE, SCOPE_ALL_DEVICES,
                                   SCOPE_SUBGROUP};
  uint64_t order = 0, scope = 0;
  Value *inst = build(&c->b, OP_ATOMIC_RMW, value->type, VALUES(c->arguments[0], value));
  inst->atomic = (Atomic){
      .ordering =
          const_as_int(orders.success, &order) && order < COUNT_OF(orderings) ? orderings[order] : ORDER_SEQ_CST,
      .scope = const_as_int(orders.scope, &scope) && scope < COUNT_OF(scopes) ? scopes[scope] : SCOPE_ALL_DEVICES,
      .operation = opcode == SpvOpAtomicFMinEXT                        ? RMW_FMIN
                   : opcode == SpvOpAtomicFMaxEXT                      ? RMW_FMAX
                   : row_operation(c->builtin->row) == SpvOpAtomicISub ? RMW_FSUB
                                                                       : RMW_FADD};
  value_set_alignment(inst, type_size(c->m, value->type));
  inst_note(inst);
  return inst;
}

// Gives the old value. Floats are compared as bits. SPIR-V dropped the weak form, which the strong one serves for.
static Value *build_compare_exchange(Call *c, Value *expected, Value *desired, Orders orders) {
  Builder *b = &c->b;
  Type *bits = type_int(c->m, desired->type->bits);
  Value *values[6] = {pointer_argument(c, 0, bits)};
  values[1] = build_spirv_scope(b, orders.scope);
  values[2] = build_semantics(c, orders.success);
  values[3] = build_semantics(c, orders.failure);
  values[4] = build_cast(b, OP_BITCAST, desired, bits);
  values[5] = build_cast(b, OP_BITCAST, expected, bits);
  return build_operation(c, SpvOpAtomicCompareExchange, bits, values, COUNT_OF(values));
}

// `value` may be NULL.
static Value *build_atomic(Call *c, uint32_t opcode, Type *object, Value *value, Orders orders) {
  if (is_float_update(opcode)) return build_float_update(c, opcode, value, orders);
  // OpenCL promises atomics only on integers. llvm-spirv's output is also read back as IR, so it keeps the type.
  bool as_bits = object->kind == TYPE_FLOAT && object->bits >= 32 && !c->m->options->profile.keeps_atomic_forms;
  Type *type = as_bits ? type_int(c->m, object->bits) : object;
  Value *values[4] = {pointer_argument(c, 0, type)};
  values[1] = build_spirv_scope(&c->b, orders.scope);
  values[2] = build_semantics(c, orders.success);
  if (value) values[3] = build_cast(&c->b, OP_BITCAST, value, type);
  Value *result = build_operation(c, opcode, c->type == object ? type : c->type, values, value ? 4 : 3);
  return c->type == object ? build_cast(&c->b, OP_BITCAST, result, object) : result;
}

// Checks all but the orders and the scope, and gives the opcode and the object's type.
static uint32_t check_atomic(Call *c, uint32_t value_count, Type **object) {
  Module *m = c->m;
  TypeRule result = c->builtin->row->signature.rules[0];
  require_signature(c, c->count > value_count && c->arguments[0]->type->kind == TYPE_POINTER &&
                           c->arguments[0]->type->address_space != SPACE_CONSTANT);
  Type *type = value_count ? c->arguments[value_count]->type : result == T ? c->type : m->i32;
  require_signature(c, c->type == (result == T ? type : result == BOOL ? m->i1 : m->void_type));
  require_signature(c, (type->kind == TYPE_FLOAT || type->kind == TYPE_INT) && type->bits <= 64 &&
                           !(type->traits & (TRAIT_BOOL | TRAIT_ODD_INT)));
  NumberClass kind = type->kind == TYPE_FLOAT     ? NUMBER_FLOAT
                     : argument_is_unsigned(c, 0) ? NUMBER_UNSIGNED
                                                  : NUMBER_SIGNED;
  require_signature(c, c->builtin->row->operations[kind] != 0);
  *object = type;
  return c->builtin->row->operations[kind];
}

static Value *optional_argument(Call *c, uint32_t index, uint32_t otherwise) {
  return index < c->count ? integer_argument(c, index, c->m->i32) : const_i32(c->m, otherwise);
}

// A success must not write `expected`: it may have just been published, as the link of a node in a list is.
static void store_on_failure(Builder *b, Value *pointer, Value *old, Value *succeeded) {
  Module *m = b->m;
  if (pointer_root(pointer)->type->address_space == SPACE_FUNCTION) {
    build_store(b, pointer, old, 0);
    return;
  }
  Value *lane = build_splat(b, type_vector(m, old->type, 1), old);
  Value *mask = build_splat(b, type_vector(m, m->i1, 1), build_not(b, succeeded));
  Value *store = build_intrinsic(b, INTRINSIC_MASKED_STORE, m->void_type, VALUES(lane, pointer, mask));
  AttrList *attrs = attrs_copy(m, NULL, 2);
  attrs->parameters[1].alignment = type_alignment(m, old->type);
  value_extra(m, store)->attrs = attrs;
}

// A load only acquires and a store only releases. C leaves the other side undefined, but SPIR-V makes it invalid.
static Value *one_sided(Module *m, Value *order, uint32_t side) {
  uint64_t given = 0;
  if (!const_as_int(order, &given) || given < MEMORY_ACQUIRE || given > MEMORY_ACQ_REL) return order;
  return const_i32(m, given == side || given == MEMORY_ACQ_REL ? side : MEMORY_RELAXED);
}

Value *lower_atomic_call(Call *c) {
  Builder *b = &c->b;
  uint32_t value_count = operand_rule_count(&c->builtin->row->signature);
  Type *object = NULL;
  uint32_t opcode = check_atomic(c, value_count, &object), next = value_count + 1;
  Orders orders = {optional_argument(c, next++, MEMORY_SEQ_CST)};
  if (is_compare_exchange(opcode)) orders.failure = optional_argument(c, next++, MEMORY_SEQ_CST);
  orders.scope = optional_argument(c, next++, MEMORY_DEVICE);
  require_signature(c, c->count <= next);
  if (opcode == SpvOpAtomicLoad) orders.success = one_sided(c->m, orders.success, MEMORY_ACQUIRE);
  if (opcode == SpvOpAtomicStore || opcode == SpvOpAtomicFlagClear)
    orders.success = one_sided(c->m, orders.success, MEMORY_RELEASE);
  if (!is_compare_exchange(opcode))
    return build_atomic(c, opcode, object, value_count ? c->arguments[1] : NULL, orders);

  orders.failure = one_sided(c->m, orders.failure, MEMORY_ACQUIRE);
  require_signature(c, c->arguments[1]->type->kind == TYPE_POINTER);
  Value *expected = build_load(b, type_int(c->m, object->bits), c->arguments[1], 0);
  Value *old = build_compare_exchange(c, expected, c->arguments[2], orders);
  Value *succeeded = build_compare(b, ICMP_EQ, old, expected);
  store_on_failure(b, c->arguments[1], old, succeeded);
  return succeeded;
}

// These are relaxed, and atomic among all the work-items that can reach the object.
Value *lower_old_atomic_call(Call *c) {
  uint32_t value_count = operand_rule_count(&c->builtin->row->signature);
  Type *object = NULL;
  uint32_t opcode = check_atomic(c, value_count, &object);
  require_signature(c, c->count == value_count + 1);
  bool is_local = c->arguments[0]->type->address_space == SPACE_WORKGROUP;
  Value *relaxed = const_i32(c->m, MEMORY_RELAXED);
  Orders orders = {relaxed, relaxed, const_i32(c->m, is_local ? MEMORY_WORK_GROUP : MEMORY_DEVICE)};
  if (!is_compare_exchange(opcode))
    return build_atomic(c, opcode, object, value_count ? c->arguments[1] : NULL, orders);
  require_signature(c, c->arguments[1]->type == object);
  return build_cast(&c->b, OP_BITCAST, build_compare_exchange(c, c->arguments[1], c->arguments[2], orders), object);
}

Value *lower_atomic_init(Call *c) {
  require_signature(c, c->count == 2 && c->arguments[0]->type->kind == TYPE_POINTER && c->type->kind == TYPE_VOID);
  return build_store(&c->b, c->arguments[0], c->arguments[1], 0);
}

// An atomic instruction, in the terms of the function that it is raised to.
typedef struct AtomicForm {
  uint32_t opcode;
  Type *object;
  Value *value, *comparator; // either may be NULL
} AtomicForm;

static const Row *atomic_row(uint32_t opcode, Family family) {
  const Row *row = row_with_operation(opcode, NULL);
  while (row->family != family) row = row_with_operation(opcode, row);
  return row;
}

static bool is_unsigned_atomic(uint32_t opcode) { return opcode == SpvOpAtomicUMin || opcode == SpvOpAtomicUMax; }

static Value *call_new_atomic(Raising *r, AtomicForm form) {
  Module *m = r->m;
  Builder *b = &r->b;
  if (form.opcode == SpvOpAtomicIIncrement || form.opcode == SpvOpAtomicIDecrement) {
    form.opcode = form.opcode == SpvOpAtomicIIncrement ? SpvOpAtomicIAdd : SpvOpAtomicISub;
    form.value = const_int(m, form.object, 1);
  }
  bool is_unsigned = is_unsigned_atomic(form.opcode);
  Type *generic = type_pointer(m, SPACE_GENERIC);
  Value *pointer = r->operands[0], *expected = form.comparator ? build_private_copy(b, form.comparator) : NULL;
  if (pointer->type->address_space != SPACE_GENERIC) pointer = build_cast(b, OP_ADDRSPACECAST, pointer, generic);
  const CType *object = c_wrap(m, C_ATOMIC, c_type_of(m, form.object, is_unsigned), 0);
  pass_as(r, build_pointer_as(b, pointer, form.object), c_pointer(m, object, QUALIFIER_VOLATILE, SPACE_GENERIC));
  if (expected) pass_pointer(r, build_cast(b, OP_ADDRSPACECAST, expected, generic), form.object, false, 0);
  if (form.value) pass(r, form.value, is_unsigned);
  pass_memory_order(r, r->operands[2]);
  if (expected) pass_memory_order(r, r->operands[3]);
  pass_memory_scope(r, r->operands[1]);
  Value *result = call_builtin(r, str_of(atomic_row(form.opcode, FAMILY_ATOMIC)->name), expected ? m->i1 : r->type);
  return expected ? build_load(b, form.object, expected, 0) : result;
}

// OpenCL 1.2 loads by adding zero, and stores by exchanging.
static Value *call_old_atomic(Raising *r, AtomicForm form) {
  Module *m = r->m;
  uint32_t opcode = form.opcode;
  if (opcode == SpvOpAtomicLoad) {
    form.object = type_int(m, form.object->bits);
    form.value = const_zero(m, form.object);
    form.opcode = SpvOpAtomicIAdd;
  } else if (opcode == SpvOpAtomicStore || opcode == SpvOpAtomicFlagClear || opcode == SpvOpAtomicFlagTestAndSet) {
    if (!form.value) form.value = const_i32(m, opcode == SpvOpAtomicFlagTestAndSet);
    form.opcode = SpvOpAtomicExchange;
  }
  bool is_unsigned = is_unsigned_atomic(opcode);
  pass_pointer(r, r->operands[0], form.object, is_unsigned, QUALIFIER_VOLATILE);
  if (form.comparator) pass(r, form.comparator, false);
  if (form.value) pass(r, form.value, is_unsigned);
  const Row *row = atomic_row(form.opcode, FAMILY_OLD_ATOMIC);
  if (form.object == m->i64) row = row_with_operation(form.opcode, row);
  Value *old = call_builtin(r, str_of(row->name), form.object);
  if (opcode == SpvOpAtomicFlagTestAndSet) return build_compare_int(&r->b, ICMP_NE, old, 0);
  return opcode == SpvOpAtomicLoad ? build_cast(&r->b, OP_BITCAST, old, r->type) : old;
}

// OpenCL 1.2's functions work on global and local words, and within one device. It has none that adds floats, but the
// Khronos translator calls one.
static bool has_old_function(const Raising *r, AtomicForm form) {
  uint32_t space = r->operands[0]->type->address_space;
  bool is_word =
      form.object->bits == 32 || form.object == r->m->i64 || (form.object->bits == 64 && is_float_update(form.opcode));
  bool has_name = !is_float_update(form.opcode) || keeps_translator_name(r);
  return is_word && has_name && (space == SPACE_GLOBAL || space == SPACE_WORKGROUP) &&
         scope_is_within(r->operands[1], SpvScopeDevice);
}

static bool has_llvm_instruction(const Module *m, AtomicForm form) {
  enum { FIRST_LLVM_WITH_FLOAT_EXTREMES = 15 };
  bool is_float = form.object->kind == TYPE_FLOAT;
  RmwOp update = atomic_update_of(form.opcode);
  if ((form.object->traits & (TRAIT_BOOL | TRAIT_ODD_INT)) || (is_float && form.comparator)) return false;
  if ((update == RMW_FMIN || update == RMW_FMAX) && m->options->llvm_version < FIRST_LLVM_WITH_FLOAT_EXTREMES)
    return false;
  return update == RMW_XCHG || is_float == is_float_update(form.opcode);
}

// What an instruction acquires, whether its comparison succeeds or fails.
static Ordering acquired_by(const Raising *r, AtomicForm form) {
  Ordering on_success = acquiring_part(ordering_of(r->operands[2]));
  Ordering on_failure = form.comparator ? acquiring_part(ordering_of(r->operands[3])) : ORDER_MONOTONIC;
  return on_failure > on_success ? on_failure : on_success;
}

// OpenCL 2.0's functions order only the kind of memory that their object is in, so any other needs fences.
static Value *raise_for_new_driver(Raising *r, AtomicForm form) {
  Value *scope = r->operands[1], *semantics = r->operands[2];
  uint32_t space = r->operands[0]->type->address_space;
  if (!orders_other_memory(semantics, space) && !(form.comparator && orders_other_memory(r->operands[3], space)))
    return call_new_atomic(r, form);
  build_new_fence(r, scope, semantics, releasing_part(ordering_of(semantics)));
  Value *result = call_new_atomic(r, form);
  build_new_fence(r, scope, semantics, acquired_by(r, form));
  return result;
}

// OpenCL 1.2's functions are relaxed, so fences give the order. An acquiring and releasing addition becomes:
//   fence release
//   %old = call i32 @atomic_add(ptr addrspace(1) %p, i32 %n)
//   fence acquire
static Value *raise_for_old_driver(Raising *r, AtomicForm form) {
  // LLVM's own instruction gets the whole system's scope, for the reason that build_old_fence gives.
  if (!has_old_function(r, form))
    return has_llvm_instruction(r->m, form) ? build_plain_atomic(OPERATION_OF(r), SCOPE_DEFAULT)
                                            : raise_for_new_driver(r, form);
  build_old_fence(r, r->operands[1], releasing_part(ordering_of(r->operands[2])));
  Value *result = call_old_atomic(r, form);
  build_old_fence(r, r->operands[1], acquired_by(r, form));
  return result;
}

Value *raise_atomic(Raising *r, const Row *row) {
  (void)row;
  Module *m = r->m;
  bool compares = is_compare_exchange(r->operation);
  uint32_t first_value = compares ? 4 : 3;
  AtomicForm form = {compares ? SpvOpAtomicCompareExchange : r->operation, r->type,
                     r->count > first_value ? r->operands[first_value] : NULL, compares ? r->operands[5] : NULL};
  if (form.value) form.object = form.value->type;
  if (form.opcode == SpvOpAtomicFlagClear || form.opcode == SpvOpAtomicFlagTestAndSet) form.object = m->i32;
  Type *result = !spirv_op_has_type(form.opcode)            ? m->void_type
                 : form.opcode == SpvOpAtomicFlagTestAndSet ? m->i1
                                                            : form.object;
  if (r->operands[0]->type->kind != TYPE_POINTER || r->type != result ||
      (form.object->kind != TYPE_INT && form.object->kind != TYPE_FLOAT) ||
      (compares && form.comparator->type != form.object))
    return NULL;
  for (uint32_t i = 1; i < first_value; i++)
    if (r->operands[i]->type->kind != TYPE_INT) return NULL;
  return m->options->builtin_dialect == DIALECT_OPENCL_1_2 ? raise_for_old_driver(r, form)
                                                           : raise_for_new_driver(r, form);
}
