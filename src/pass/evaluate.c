// An interpreter for the plain part of the IR: numbers, vectors, memory, branches and direct calls. Each function here
// gives false or NULL to give up, which is always safe.
#include "pass/evaluate.h"

#include "base/bits.h"
#include "ir/fold.h"
#include "ir/intrinsic.h"
#include "ir/typing.h"
#include "pass/evaluate_memory.h"

#include <float.h>

enum { DEEPEST_NESTING = 64, MOST_LANEWISE_OPERANDS = 3 }; // of calls and constant expressions, each on the C stack

typedef struct Frame {
  EvaluatedMemory *memory;
  Byte **values; // by id; NULL outside a function
  uint32_t depth;
} Frame;

static bool compute(const Frame *f, Value *inst, Byte *result);
static bool run_function(const Frame *caller, const Function *fn, const Value *call, Byte *result);

static void copy_value(Module *m, Byte *to, const Byte *from, Type *type) {
  memmove(to, from, type_store_size(m, type) * sizeof *to);
}

static Byte *allocate_value(const Frame *f, Type *type) {
  return can_evaluate_type(type) ? memory_allocate(f->memory, type_size(f->memory->m, type)) : NULL;
}

// `to` must be zero.
static bool write_constant(const Frame *f, Value *constant, Byte *to) {
  Module *m = f->memory->m;
  switch (constant->op) {
  case OP_CONST_INT:
  case OP_CONST_FLOAT: write_number(m, to, constant->type, constant->bits); return true;
  case OP_CONST_NULL:
  case OP_UNDEF:
  case OP_POISON: return true;
  case OP_GLOBAL: write_address(m, to, constant->type, memory_address_of(f->memory, as_global(constant))); return true;
  case OP_CONST_AGGREGATE:
    for (uint32_t i = 0; i < constant->count; i++)
      if (!write_constant(f, operand(constant, i), to + type_part_offset(m, constant->type, i))) return false;
    return true;
  default:
    return is_constant_expression(constant) && f->depth < DEEPEST_NESTING &&
           compute(&(Frame){f->memory, NULL, f->depth + 1}, constant, to);
  }
}

bool evaluate_constant(EvaluatedMemory *memory, Value *constant, Byte *to) {
  return write_constant(&(Frame){memory}, constant, to);
}

bool evaluate_as_bytes(Module *m, Value *constant, uint8_t *to) {
  ArenaMark mark = arena_mark(m->scratch);
  EvaluatedMemory memory = {m, UINT64_MAX};
  Byte *bytes = allocate_value(&(Frame){&memory}, constant->type);
  bool is_plain = bytes && evaluate_constant(&memory, constant, bytes);
  for (uint64_t i = 0, size = type_size(m, constant->type); is_plain && i < size; i++) {
    to[i] = bytes[i].value;
    is_plain = !bytes[i].object;
  }
  arena_release(m->scratch, mark);
  return is_plain;
}

static const Byte *value_of(const Frame *f, Value *v) {
  if (!is_constant(v)) return f->values[v->id];
  Byte *bytes = allocate_value(f, v->type);
  return bytes && write_constant(f, v, bytes) ? bytes : NULL;
}

static bool integer_of(const Frame *f, Value *v, uint64_t *bits) {
  const Byte *bytes = v->type->kind == TYPE_INT ? value_of(f, v) : NULL;
  return bytes && read_number(f->memory->m, bytes, v->type, bits);
}

static bool address_of(const Frame *f, Value *v, ObjectAddress *address) {
  const Byte *bytes = v->type->kind == TYPE_POINTER ? value_of(f, v) : NULL;
  return bytes && read_address(f->memory->m, bytes, v->type, address);
}

static Byte *pointee_of(const Frame *f, Value *pointer, uint64_t size, bool writes) {
  ObjectAddress address;
  return address_of(f, pointer, &address) ? memory_at(f->memory, address, size, writes) : NULL;
}

static bool copy_operand(const Frame *f, Value *v, Byte *to) {
  const Byte *from = value_of(f, v);
  if (from) copy_value(f->memory->m, to, from, v->type);
  return from && memory_spend(f->memory, type_store_size(f->memory->m, v->type));
}

// Floats are computed in the host's doubles, but a process may have changed its rounding mode, or may flush subnormal
// numbers.
static bool host_follows_ieee(void) {
  volatile double one = 1, tiny = DBL_MIN;
  return FLT_EVAL_METHOD == 0 && one + tiny == one && one - tiny == one && tiny / 2 != 0;
}

static bool compute_lanes(const Frame *f, Value *inst, uint32_t count, Byte *result) {
  Module *m = f->memory->m;
  const Byte *inputs[MOST_LANEWISE_OPERANDS];
  for (uint32_t i = 0; i < count; i++) {
    Value *input = operand(inst, i);
    inputs[i] = value_of(f, input);
    if (!inputs[i] || input->type->traits & TRAIT_POINTER || type_lanes(input->type) != type_lanes(inst->type))
      return false;
  }
  Type *result_type = type_scalar(inst->type);
  for (uint32_t lane = 0; lane < type_lanes(inst->type); lane++) {
    Value *numbers[MOST_LANEWISE_OPERANDS];
    for (uint32_t i = 0; i < count; i++) {
      Type *type = type_scalar(operand(inst, i)->type);
      uint64_t bits = 0;
      if (!read_number(m, inputs[i] + lane * type_size(m, type), type, &bits)) return false;
      numbers[i] = const_words(m, type, &bits, 1);
    }
    bool has_floats = result_type->kind == TYPE_FLOAT || numbers[0]->type->kind == TYPE_FLOAT;
    if (!memory_spend(f->memory, sizeof(Value)) || (has_floats && !host_follows_ieee())) return false;
    const Value *number = fold_lane(m, inst, numbers, count);
    // Hosts differ in the NaN that they make.
    if (!number || is_undefined(number) || const_is_nan(number)) return false;
    write_number(m, result + lane * type_size(m, result_type), result_type, number->bits);
  }
  return true;
}

static bool compute_address(const Frame *f, const Value *gep, Byte *result) {
  Module *m = f->memory->m;
  ObjectAddress address;
  if (!address_of(f, operand(gep, 0), &address)) return false;
  Type *type = gep->source_type;
  for (uint32_t i = 1; i < gep->count; i++) {
    uint64_t index;
    if (!integer_of(f, operand(gep, i), &index) || !can_evaluate_type(type)) return false;
    address.offset += gep_step(m, gep, i, index, &type);
  }
  write_address(m, result, gep->type, address);
  return true;
}

// Pointers into two objects are equal or not by chance, unless one is null.
static bool compare_addresses(const Frame *f, const Value *inst, Byte *result) {
  Module *m = f->memory->m;
  ObjectAddress x, y;
  if (!address_of(f, operand(inst, 0), &x) || !address_of(f, operand(inst, 1), &y)) return false;
  if (x.object != y.object) {
    ObjectAddress other = x.object ? x : y, null = x.object ? y : x;
    if (null.object || null.offset || !memory_at(f->memory, other, 0, false)) return false;
  }
  Value *left = const_int(m, m->i64, x.offset + (x.object != 0));
  Value *right = const_int(m, m->i64, y.offset + (y.object != 0));
  write_number(m, result, inst->type, fold_compare(m, (Predicate)inst->predicate, left, right)->bits);
  return memory_spend(f->memory, sizeof(Value));
}

// Of the part that an extract or an insert names by its operands from `first` on.
static bool find_part_offset(const Frame *f, const Value *inst, uint32_t first, uint64_t *offset) {
  Type *type = operand(inst, 0)->type;
  *offset = 0;
  for (uint32_t i = first; i < inst->count; i++) {
    uint64_t index = operand(inst, i)->bits;
    if (type->kind == TYPE_VECTOR && (!integer_of(f, operand(inst, i), &index) || index >= type->length)) return false;
    *offset += type_part_offset(f->memory->m, type, index);
    type = type_part(type, index);
  }
  return true;
}

static bool compute_shuffle(const Frame *f, const Value *inst, Byte *result) {
  Module *m = f->memory->m;
  const Byte *inputs[] = {value_of(f, operand(inst, 0)), value_of(f, operand(inst, 1))};
  if (!inputs[0] || !inputs[1]) return false;
  uint32_t length = type_lanes(operand(inst, 0)->type);
  uint64_t size = type_size(m, inst->type->element);
  for (uint32_t i = 0; i < type_lanes(inst->type); i++) {
    int32_t lane = shuffle_lane(inst, i);
    if (lane >= 0)
      copy_value(m, result + i * size, inputs[(uint32_t)lane >= length] + (uint32_t)lane % length * size,
                 inst->type->element);
  }
  return memory_spend(f->memory, type_lanes(inst->type));
}

static bool add_local(const Frame *f, Type *type, uint64_t count, Type *pointer_type, Byte *pointer) {
  Module *m = f->memory->m;
  ObjectAddress address;
  if (!can_evaluate_type(type) || count > UINT32_MAX || type_size(m, type) > UINT32_MAX ||
      !memory_add_local(f->memory, count * type_size(m, type), &address))
    return false;
  write_address(m, pointer, pointer_type, address);
  return true;
}

static bool fill_or_copy(const Frame *f, const Value *call) {
  uint64_t size, filler;
  if (!integer_of(f, operand(call, 2), &size)) return false;
  if (size == 0) return true;
  Byte *to = pointee_of(f, operand(call, 0), size, true);
  if (!to) return false;
  if (intrinsic_of(call) != INTRINSIC_MEMSET) {
    const Byte *from = pointee_of(f, operand(call, 1), size, false);
    if (from) memmove(to, from, size * sizeof *to);
    return from != NULL;
  }
  if (!integer_of(f, operand(call, 1), &filler)) return false;
  for (uint64_t i = 0; i < size; i++) to[i] = (Byte){.value = (uint8_t)filler};
  return true;
}

static bool compute_call(const Frame *f, Value *call, Byte *result) {
  const Function *callee = called_function(call);
  if (!callee || call->source_type != callee->type) return false;
  switch ((Intrinsic)callee->intrinsic) {
  case INTRINSIC_NONE: return run_function(f, callee, call, result);
  case INTRINSIC_MEMCPY:
  case INTRINSIC_MEMMOVE:
  case INTRINSIC_MEMSET: return fill_or_copy(f, call);
  case INTRINSIC_ASSUME:
  case INTRINSIC_INVARIANT_START:
  case INTRINSIC_LIFETIME_START:
  case INTRINSIC_LIFETIME_END:
  case INTRINSIC_NOALIAS_SCOPE: return true;
  default:
    return intrinsic_is_lanewise((Intrinsic)callee->intrinsic) && !type_is_aggregate(call->type) &&
           call_argument_count(call) <= MOST_LANEWISE_OPERANDS &&
           compute_lanes(f, call, call_argument_count(call), result);
  }
}

// No other work-item and no host can see memory yet, so `volatile` and `atomic` change nothing.
static bool compute(const Frame *f, Value *inst, Byte *result) {
  Module *m = f->memory->m;
  uint64_t number = 1;
  switch (inst->op) {
  case OP_DEBUG_RECORD:
  case OP_FENCE: return true;
  case OP_CALL: return compute_call(f, inst, result);
  case OP_ALLOCA:
    return (!inst->count || integer_of(f, operand(inst, 0), &number)) &&
           add_local(f, inst->source_type, number, inst->type, result);
  case OP_LOAD: {
    const Byte *from = pointee_of(f, operand(inst, 0), type_store_size(m, inst->type), false);
    if (from) copy_value(m, result, from, inst->type);
    return from != NULL;
  }
  case OP_STORE: {
    Value *value = operand(inst, 1);
    if (!can_evaluate_type(value->type)) return false;
    Byte *to = pointee_of(f, operand(inst, 0), type_store_size(m, value->type), true);
    return to && copy_operand(f, value, to);
  }
  case OP_GEP: return compute_address(f, inst, result);
  case OP_ADDRSPACECAST: {
    ObjectAddress address;
    if (!address_of(f, operand(inst, 0), &address) || (!address.object && address.offset)) return false;
    write_address(m, result, inst->type, address);
    return true;
  }
  case OP_BITCAST:
  case OP_FREEZE: return copy_operand(f, operand(inst, 0), result);
  case OP_SELECT:
    return integer_of(f, operand(inst, 0), &number) && copy_operand(f, operand(inst, number ? 1 : 2), result);
  case OP_SHUFFLE: return compute_shuffle(f, inst, result);
  case OP_EXTRACT_ELEMENT:
  case OP_EXTRACT_VALUE: {
    const Byte *whole = value_of(f, operand(inst, 0));
    if (!whole || !find_part_offset(f, inst, 1, &number)) return false;
    copy_value(m, result, whole + number, inst->type);
    return memory_spend(f->memory, type_store_size(m, inst->type));
  }
  case OP_INSERT_ELEMENT:
  case OP_INSERT_VALUE:
    return copy_operand(f, operand(inst, 0), result) && find_part_offset(f, inst, 2, &number) &&
           copy_operand(f, operand(inst, 1), result + number);
  default:
    if (inst->op == OP_ICMP && operand(inst, 0)->type->kind == TYPE_POINTER) return compare_addresses(f, inst, result);
    return op_in(inst->op, OPS_UNARY | OPS_BINARY | OPS_CAST | OPS_COMPARISON) &&
           compute_lanes(f, inst, inst->count, result);
  }
}

// All of a block's phis read before any of them changes.
static bool enter_block(const Frame *f, const Block *from, const Block *to) {
  VEC(Byte *) incoming = {0};
  FOR_PHIS (phi, to) {
    uint32_t i = 0;
    while (phi_block(phi, i) != from) i++;
    Byte *bytes = allocate_value(f, phi->type);
    if (!bytes || !memory_spend(f->memory, i + 1) || !copy_operand(f, phi_value(phi, i), bytes)) return false;
    VEC_PUSH(f->memory->m->scratch, &incoming, bytes);
  }
  uint32_t next = 0;
  FOR_PHIS (phi, to) f->values[phi->id] = incoming.items[next++];
  return true;
}

static Block *chosen_successor(const Frame *f, const Value *branch) {
  uint64_t condition;
  if (branch->op == OP_BR) return successor(branch, 0);
  if (branch->op == OP_UNREACHABLE || !integer_of(f, operand(branch, 0), &condition)) return NULL;
  if (branch->op == OP_COND_BR) return successor(branch, condition ? 0 : 1);
  if (!memory_spend(f->memory, branch->count)) return NULL;
  for (uint32_t i = 1; i < successor_count(branch); i++)
    if (operand(branch, 2 * i)->bits == condition) return successor(branch, i);
  return successor(branch, 0);
}

static bool pass_argument(const Frame *caller, Value *argument, const AttrSet *attrs, Byte **parameter) {
  *parameter = allocate_value(caller, argument->type);
  if (!*parameter) return false;
  if (!attr_has(attrs, ATTR_BY_VAL)) return copy_operand(caller, argument, *parameter);
  if (!attrs->type || argument->type->kind != TYPE_POINTER ||
      !add_local(caller, attrs->type, 1, argument->type, *parameter))
    return false;
  Object copy = VEC_LAST(&caller->memory->objects);
  const Byte *original = pointee_of(caller, argument, copy.size, false);
  if (original) memcpy(copy.bytes, original, copy.size * sizeof *original);
  return original != NULL;
}

static bool run_instruction(const Frame *f, Value *inst) {
  Byte **result = &f->values[inst->id];
  if (!*result) *result = inst->type->kind == TYPE_VOID ? memory_allocate(f->memory, 0) : allocate_value(f, inst->type);
  // A decoration may change the meaning, as a rounding mode does.
  return *result && memory_spend(f->memory, 1) && !md_attached(inst, "spirv.Decorations") && compute(f, inst, *result);
}

static bool run_function(const Frame *caller, const Function *fn, const Value *call, Byte *result) {
  EvaluatedMemory *memory = caller->memory;
  bool may_be_replaced = fn->linkage == LINKAGE_WEAK || fn->linkage == LINKAGE_LINKONCE;
  if (function_is_declaration(fn) || may_be_replaced || caller->depth >= DEEPEST_NESTING ||
      !memory_spend(memory, fn->value_count))
    return false;
  Frame f = {memory, ARENA_ARRAY(memory->m->scratch, Byte *, fn->value_count), caller->depth + 1};
  for (uint32_t i = 0; call && i < fn->type->member_count; i++)
    if (!pass_argument(caller, operand(call, i), attrs_of_parameter(fn->attrs, i), &f.values[fn->arguments[i]->id]))
      return false;
  for (const Block *block = fn->first;;) {
    for (Value *inst = block_first_after_phis(block); inst != block->last; inst = inst->next)
      if (!run_instruction(&f, inst)) return false;
    const Value *last = block->last;
    if (last->op == OP_RET) return !last->count || !result || copy_operand(&f, operand(last, 0), result);
    const Block *next = chosen_successor(&f, last);
    if (!next || !memory_spend(memory, 1) || !enter_block(&f, block, next)) return false;
    block = next;
  }
}

bool evaluate_into_initializers(Module *m, Function *fn, uint64_t *budget) {
  ArenaMark mark = arena_mark(m->scratch);
  EvaluatedMemory memory = {m, *budget};
  bool is_done = run_function(&(Frame){&memory}, fn, NULL, NULL) && memory_commit(&memory);
  *budget = memory.budget;
  arena_release(m->scratch, mark);
  return is_done;
}
