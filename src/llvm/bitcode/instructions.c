// Reads the records of a function's body. An operand is a distance back from the next value's id; a distance that
// wraps around is a forward reference, and is followed by its type unless the record implies it. This checks what it
// needs to find each result's type, and leaves the rest to the verifier.
#include "ir/debug_node.h"
#include "llvm/bitcode/reader.h"
#include "llvm/reading.h"

// Operands.

// An operand's place in r->values, or past its end.
static inline uint32_t take_place(BitcodeReader *r) { return r->values.count - (uint32_t)take_field(r); }

// One that is made on demand, or a forward reference. If that has no `type`, the record gives it next.
OUT_OF_LINE static Value *absent_value(BitcodeReader *r, uint32_t place, Type *type) {
  uint32_t id = place + r->first_value;
  return id < r->first_value ? bitcode_module_value(r, id) : bitcode_forward_value(r, id, type ? type : take_type(r));
}

static inline Value *value_of_type(BitcodeReader *r, uint32_t place, Type *type) {
  return place < r->values.count ? r->values.items[place] : absent_value(r, place, type);
}

static inline Value *take_value(BitcodeReader *r) { return value_of_type(r, take_place(r), NULL); }

static inline Value *take_value_of_type(BitcodeReader *r, Type *type) { return value_of_type(r, take_place(r), type); }

static inline Value *take_block(BitcodeReader *r) {
  uint64_t id = take_field(r);
  if (id >= r->blocks.count) bitcode_fail(r, "a block is not defined");
  return &r->blocks.items[id]->value;
}

static ALWAYS_INLINE Value *make(BitcodeReader *r, Op op, Type *type, Value *const *values, uint32_t count) {
  Value *inst = inst_allocate(r->m, r->function, op, type, count);
  for (uint32_t i = 0; i < count; i++) inst->slots[i] = values[i];
  return inst;
}

static inline Value *with_fast_math(BitcodeReader *r, Value *inst) {
  inst->flags = decode_fast_math(take_optional_field(r));
  return inst;
}

// Arithmetic.

static Value *read_binary(BitcodeReader *r) {
  Value *left = take_value(r), *right = take_value_of_type(r, left->type);
  Op op = bitcode_binary_op(r, take_field(r), left->type);
  Value *inst = make(r, op, left->type, VALUES(left, right));
  if (fields_left(r)) inst->flags = bitcode_binary_flags(op, take_field(r));
  return inst;
}

static Value *read_unary(BitcodeReader *r) {
  Value *value = take_value(r);
  if (take_field(r) != 0) bitcode_fail(r, "an arithmetic operation is unknown");
  return with_fast_math(r, make(r, OP_FNEG, value->type, &value, 1));
}

static Value *read_cast(BitcodeReader *r) {
  Value *value = take_value(r);
  Type *type = take_type(r);
  Op op = bitcode_cast_op(r, take_field(r), value->type, type);
  Value *inst = make(r, op, type, &value, 1);
  uint64_t flags = take_optional_field(r);
  if (op == OP_UITOFP) flags >>= 1; // past nneg
  if (op_in(op, OPS_FLOAT_CAST) && op != OP_FPTOUI && op != OP_FPTOSI) inst->flags = decode_fast_math(flags);
  return inst;
}

static Value *read_compare(BitcodeReader *r) {
  Value *left = take_value(r), *right = take_value_of_type(r, left->type);
  Predicate predicate = bitcode_predicate(r, take_field(r));
  Type *type = type_shaped_like(r->m, r->m->i1, left->type);
  Value *inst = make(r, predicate < ICMP_EQ ? OP_FCMP : OP_ICMP, type, VALUES(left, right));
  inst->predicate = (uint8_t)predicate;
  return inst->op == OP_FCMP ? with_fast_math(r, inst) : inst;
}

static Value *read_select(BitcodeReader *r) {
  Value *if_true = take_value(r), *if_false = take_value_of_type(r, if_true->type), *condition = take_value(r);
  return with_fast_math(r, make(r, OP_SELECT, if_true->type, VALUES(condition, if_true, if_false)));
}

// Vectors and aggregates.

static Value *take_vector(BitcodeReader *r) {
  Value *vector = take_value(r);
  if (vector->type->kind != TYPE_VECTOR) bitcode_fail(r, "an operand is not a vector");
  return vector;
}

static Value *read_extract_element(BitcodeReader *r) {
  Value *vector = take_vector(r), *index = take_value(r);
  return make(r, OP_EXTRACT_ELEMENT, vector->type->element, VALUES(vector, index));
}

static Value *read_insert_element(BitcodeReader *r) {
  Value *vector = take_vector(r), *element = take_value_of_type(r, vector->type->element), *index = take_value(r);
  return make(r, OP_INSERT_ELEMENT, vector->type, VALUES(vector, element, index));
}

static Value *read_shuffle(BitcodeReader *r) {
  Value *first = take_vector(r), *second = take_value_of_type(r, first->type), *mask = take_vector(r);
  return make(r, OP_SHUFFLE, type_shaped_like(r->m, first->type->element, mask->type), VALUES(first, second, mask));
}

static Value *read_aggregate_access(BitcodeReader *r, Op op) {
  Value *aggregate = take_value(r), *part = op == OP_INSERT_VALUE ? take_value(r) : NULL;
  uint32_t first_index = part ? 2 : 1;
  Value *inst = inst_new(r->m, r->function, op, aggregate->type, first_index + fields_left(r));
  inst->slots[0] = aggregate;
  if (part) inst->slots[1] = part;
  Type *type = aggregate->type;
  for (uint32_t i = first_index; i < inst->count; i++) {
    uint64_t index = take_field(r);
    if (!type_is_aggregate(type) || index >= type_part_count(type) || index > UINT32_MAX)
      bitcode_fail(r, "an index is outside its aggregate");
    type = type_part(type, index);
    inst->slots[i] = const_literal(r->m, (uint32_t)index);
  }
  if (!part) inst->type = type;
  return inst;
}

// Control flow.

static Value *read_ret(BitcodeReader *r) {
  Value *result = fields_left(r) ? take_value(r) : NULL;
  return make(r, OP_RET, r->m->void_type, &result, result ? 1 : 0);
}

static Value *read_br(BitcodeReader *r) {
  Value *first = take_block(r);
  if (!fields_left(r)) return make(r, OP_BR, r->m->void_type, &first, 1);
  Value *second = take_block(r), *condition = take_value_of_type(r, r->m->i1);
  return make(r, OP_COND_BR, r->m->void_type, VALUES(condition, first, second));
}

static Value *read_switch(BitcodeReader *r) {
  Type *type = take_type(r);
  Value *selector = take_value_of_type(r, type), *otherwise = take_block(r);
  Value *inst = inst_new(r->m, r->function, OP_SWITCH, r->m->void_type, 2 + fields_left(r) / 2 * 2);
  inst->slots[0] = selector;
  inst->slots[1] = otherwise;
  for (uint32_t i = 2; i < inst->count; i += 2) {
    inst->slots[i] = bitcode_value(r, take_field(r));
    inst->slots[i + 1] = take_block(r);
  }
  return inst;
}

static Value *read_computed_goto(BitcodeReader *r) {
  Value *address = take_value_of_type(r, take_type(r));
  uint32_t count = 2 * fields_left(r);
  Value **targets = ARENA_ARRAY(r->m->scratch, Value *, count);
  for (uint32_t i = 0; i < count; i += 2) {
    targets[i] = const_i32(r->m, (uint32_t)*r->field + 1);
    targets[i + 1] = take_block(r);
  }
  if (!r->block) bitcode_fail(r, "an instruction is outside any block");
  r->check.is_plain = false;
  return computed_goto_new(r->m, r->block, address, targets, count);
}

static Value *read_next_argument(BitcodeReader *r) {
  Value *list = take_value_of_type(r, take_type(r));
  r->check.is_plain = false;
  return next_argument_new(r->m, r->function, list, take_type(r));
}

static Value *read_phi(BitcodeReader *r) {
  Type *type = take_type(r);
  Value *phi = inst_allocate(r->m, r->function, OP_PHI, type, fields_left(r) / 2 * 2);
  for (uint32_t i = 0; i < phi->count; i += 2) {
    uint32_t place = r->values.count - (uint32_t)decode_signed(take_field(r));
    phi->slots[i] = place < r->values.count ? r->values.items[place] : NULL;
    if (!phi->slots[i]) VEC_PUSH(r->m->scratch, &r->forward_values, (ForwardValue){phi, i, place + r->first_value});
    phi->slots[i + 1] = take_block(r);
  }
  return with_fast_math(r, phi);
}

// Memory.

static void set_alignment(BitcodeReader *r, Value *inst, uint64_t code, Type *accessed) {
  inst->align_code = bitcode_align_code(r, code);
  if (code == 0) value_set_alignment(inst, type_alignment(r->m, accessed));
}

static uint16_t take_flag(BitcodeReader *r, uint16_t flag) { return take_field(r) ? flag : 0; }

static uint8_t take_ordering(BitcodeReader *r) {
  uint64_t ordering = take_field(r);
  if (ordering > ORDER_SEQ_CST) bitcode_fail(r, "an atomic ordering is unknown");
  return (uint8_t)ordering;
}

static void take_ordering_and_scope(BitcodeReader *r, Value *inst) {
  inst->atomic.ordering = take_ordering(r);
  uint64_t scope = take_field(r);
  if (scope >= r->sync_scopes.count) bitcode_fail(r, "a sync scope is not defined");
  inst->atomic.scope = (uint8_t)r->sync_scopes.items[scope];
}

static Value *read_gep(BitcodeReader *r) {
  uint16_t flags = take_field(r) & 1 ? FLAG_INBOUNDS : 0;
  Type *source_type = take_type(r);
  if (!fields_left(r)) bitcode_fail(r, "a getelementptr has no pointer");
  Value *pointer = take_value(r), *inst = inst_allocate(r->m, r->function, OP_GEP, pointer->type, fields_left(r) + 1);
  inst->slots[0] = pointer;
  for (inst->count = 1; fields_left(r); inst->count++) {
    Value *index = inst->slots[inst->count] = take_value(r);
    if (index->type->kind == TYPE_VECTOR && inst->type->kind == TYPE_POINTER)
      inst->type = type_shaped_like(r->m, inst->type, index->type);
  }
  inst->flags = flags;
  inst->source_type = source_type;
  return inst;
}

static Value *read_alloca(BitcodeReader *r) {
  Type *allocated = take_type(r), *count_type = take_type(r);
  Value *count = value_of_type(r, (uint32_t)take_field(r) - r->first_value, count_type);
  uint64_t packed = take_field(r), number;
  if (!(packed & ALLOCA_HAS_TYPE)) bitcode_fail(r, "an alloca has no type");
  uint32_t space = fields_left(r) ? (uint32_t)take_field(r) : r->alloca_space;
  bool is_single = const_as_int(count, &number) && number == 1;
  Value *inst = make(r, OP_ALLOCA, type_pointer(r->m, space), &count, is_single ? 0 : 1);
  inst->source_type = allocated;
  r->variables_end = bitcode_next_id(r) + 1;
  uint64_t low = packed & ((1 << ALLOCA_LOW_ALIGN_BITS) - 1), high = packed >> ALLOCA_HIGH_ALIGN_SHIFT & 7;
  set_alignment(r, inst, low | high << ALLOCA_LOW_ALIGN_BITS, allocated);
  return inst;
}

static Value *finish_access(BitcodeReader *r, Value *inst, Type *accessed, bool is_atomic) {
  set_alignment(r, inst, take_field(r), accessed);
  inst->flags = take_flag(r, FLAG_VOLATILE);
  if (is_atomic) take_ordering_and_scope(r, inst);
  return inst;
}

static Value *read_load(BitcodeReader *r, bool is_atomic) {
  Value *pointer = take_value(r);
  Type *type = take_type(r);
  return finish_access(r, make(r, OP_LOAD, type, &pointer, 1), type, is_atomic);
}

static Value *read_store(BitcodeReader *r, bool is_atomic) {
  Value *pointer = take_value(r), *value = take_value(r);
  return finish_access(r, make(r, OP_STORE, r->m->void_type, VALUES(pointer, value)), value->type, is_atomic);
}

static Value *read_atomic_rmw(BitcodeReader *r) {
  enum { ELEMENTWISE = 1 << 5 }; // asks only for each lane to be atomic, so it can be ignored
  Value *pointer = take_value(r), *value = take_value(r);
  Value *inst = make(r, OP_ATOMIC_RMW, value->type, VALUES(pointer, value));
  uint64_t operation = take_field(r) & ~(uint64_t)ELEMENTWISE;
  if (operation >= RMW_COUNT) bitcode_fail(r, "an atomic operation is unknown");
  inst->atomic.operation = (uint8_t)operation;
  inst->flags = take_flag(r, FLAG_VOLATILE);
  take_ordering_and_scope(r, inst);
  set_alignment(r, inst, take_optional_field(r), value->type);
  return inst;
}

static Value *read_cmpxchg(BitcodeReader *r) {
  Value *pointer = take_value(r), *expected = take_value(r), *desired = take_value_of_type(r, expected->type);
  Type *type = type_struct(r->m, (Type *[]){expected->type, r->m->i1}, 2, false);
  Value *inst = make(r, OP_CMPXCHG, type, VALUES(pointer, expected, desired));
  inst->flags = take_flag(r, FLAG_VOLATILE);
  take_ordering_and_scope(r, inst);
  inst->atomic.failure_ordering = take_ordering(r);
  inst->flags |= take_flag(r, FLAG_WEAK);
  set_alignment(r, inst, take_optional_field(r), expected->type);
  return inst;
}

static Value *read_fence(BitcodeReader *r) {
  Value *inst = make(r, OP_FENCE, r->m->void_type, NO_VALUES);
  take_ordering_and_scope(r, inst);
  return inst;
}

// Calls.

static void read_bundle(BitcodeReader *r) {
  uint64_t tag = take_field(r);
  if (tag >= r->bundle_tags.count) bitcode_fail(r, "an operand bundle is not defined");
  if (str_is(r->bundle_tags.items[tag], "convergencectrl"))
    r->token = take_value(r);
  else
    r->unknown_bundle = r->bundle_tags.items[tag];
}

static void apply_bundles(BitcodeReader *r, Value *call, const Value *callee) {
  if (r->token) value_extra(r->m, call)->token = r->token;
  // Bundles on llvm.assume are only hints, so they can be dropped.
  if (r->unknown_bundle.size && !str_is(value_name(callee), "llvm.assume"))
    bitcode_refuse(r, str_format(r->m->arena, "the operand bundle \"%.*s\"", STR_ARG(r->unknown_bundle)).data);
  r->token = NULL;
  r->unknown_bundle = STR("");
}

static Md *take_metadata_argument(BitcodeReader *r) {
  return bitcode_metadata(r, (uint32_t)(take_place(r) + r->first_value));
}

static Value *read_debug_call(BitcodeReader *r, DebugRecord kind) {
  if (!r->m->keeps_debug_info) return NULL;
  Md *location = kind == RECORD_LABEL ? NULL : take_metadata_argument(r);
  Md *variable = take_metadata_argument(r);
  Md *expression = kind == RECORD_LABEL ? NULL : take_metadata_argument(r);
  return debug_record_new(r->m, r->function, kind, location, variable, expression);
}

// Reads from the function's type on. NULL if it is a debug intrinsic that is not wanted.
static ALWAYS_INLINE Value *finish_call(BitcodeReader *r, const AttributeEntry *attributes, uint64_t flags) {
  uint16_t fast_math = flags & CALL_HAS_FAST_MATH ? decode_fast_math(take_field(r)) : 0;
  Type *type = take_type(r);
  if (!(flags & CALL_HAS_TYPE) || type->kind != TYPE_FUNCTION) bitcode_fail(r, "a call has no function type");
  Value *callee = take_value(r);
  DebugRecord kind;
  bool takes_metadata = type->member_count && type->members[0]->kind == TYPE_METADATA;
  if ((takes_metadata || (callee->op == OP_FUNCTION && as_function(callee)->intrinsic == INTRINSIC_UNKNOWN)) &&
      debug_intrinsic_record(value_name(callee), &kind)) {
    if (!takes_metadata) bitcode_fail(r, "a debug intrinsic takes no metadata");
    return read_debug_call(r, kind);
  }

  // No argument takes less than a field.
  Value *call = inst_allocate(r->m, r->function, OP_CALL, type->element, fields_left(r) + 1), **slot = call->slots;
  for (Type **parameter = type->members, **end = parameter + type->member_count; parameter < end; parameter++)
    *slot++ = (*parameter)->kind == TYPE_METADATA ? const_metadata(r->m, take_metadata_argument(r))
                                                  : take_value_of_type(r, *parameter);
  while (fields_left(r)) *slot++ = take_value(r);
  *slot++ = callee;
  call->count = (uint32_t)(slot - call->slots);
  call->source_type = type;
  call->flags = fast_math;
  call->convention = decode_convention(flags >> CALL_CONVENTION_SHIFT & CALL_CONVENTION_MASK);
  if (attributes && (attributes->matters_on_call ||
                     (callee->op != OP_FUNCTION && extends_arguments_of_pointer(call, attributes->list))))
    value_extra(r->m, call)->attrs = attrs_after_erasure(r->m, attributes->list, type);
  if (r->token || r->unknown_bundle.size) apply_bundles(r, call, callee);
  return call;
}

static Value *read_call(BitcodeReader *r) {
  const AttributeEntry *attributes = take_attributes(r);
  return finish_call(r, attributes, take_field(r));
}

// Debug information, which follows the instruction that it belongs to.

static Value *latest_instruction(const BitcodeReader *r) {
  if (r->instructions.count == 0) bitcode_fail(r, "debug information belongs to no instruction");
  return VEC_LAST(&r->instructions);
}

static Md *take_optional_node(BitcodeReader *r) {
  uint64_t field = take_field(r);
  return field ? bitcode_metadata(r, field - 1) : NULL;
}

static void read_location(BitcodeReader *r) {
  if (r->stream.code == INST_LOCATION) {
    r->location = di_new(r->m, MD_LOCATION);
    di_set_number(r->location, DI_LINE, take_field(r));
    di_set_number(r->location, DI_COLUMN, take_field(r));
    di_set_node(r->location, DI_SCOPE, take_optional_node(r));
    di_set_node(r->location, DI_INLINED_AT, take_optional_node(r));
    di_set_number(r->location, DI_IS_IMPLICIT_CODE, take_optional_field(r));
  }
  value_extra(r->m, latest_instruction(r))->location = r->location;
}

static void read_debug_record(BitcodeReader *r) {
  uint32_t code = r->stream.code;
  DebugRecord kind = code == INST_RECORD_LABEL     ? RECORD_LABEL
                     : code == INST_RECORD_DECLARE ? RECORD_DECLARE
                                                   : RECORD_VALUE;
  Md *source_location = bitcode_metadata(r, take_field(r)), *variable = bitcode_metadata(r, take_field(r));
  Md *expression = NULL, *location = NULL;
  if (kind != RECORD_LABEL) {
    expression = bitcode_metadata(r, take_field(r));
    location =
        code == INST_RECORD_SIMPLE_VALUE ? md_new_value(r->m, take_value(r)) : bitcode_metadata(r, take_field(r));
  }
  Value *record = debug_record_new(r->m, r->function, kind, location, variable, expression);
  value_extra(r->m, record)->location = source_location;
  Value *owner = latest_instruction(r);
  inst_insert(owner->block, owner, record);
}

static _Noreturn void refuse_instruction(const BitcodeReader *r) {
  switch (r->stream.code) {
  case INST_CLEANUP_RET:
  case INST_CATCH_RET:
  case INST_CATCH_PAD:
  case INST_CLEANUP_PAD:
  case INST_CATCH_SWITCH: bitcode_refuse(r, "exceptions in the style of Windows; compile with -fno-exceptions");
  case INST_CALL_BR: bitcode_refuse(r, "callbr");
  default:
    fail(r->m->ctx, "the bitcode has an instruction of unknown kind %u; is it from an LLVM newer than 23?",
         r->stream.code);
  }
}

static ALWAYS_INLINE void append(BitcodeReader *r, Value *inst) {
  Block *block = r->block;
  if (!block) bitcode_fail(r, "an instruction is outside any block");
  VEC_PUSH(r->m->scratch, &r->instructions, inst);
  if (!inst) return;
  inst_append_unnoted(block, inst);
  early_check_instruction(&r->check, inst);
  if (inst->type->kind != TYPE_VOID) VEC_PUSH(r->m->scratch, &r->values, inst);
  if (is_terminator(inst)) r->block = block->next;
}

// The branch has no record of its own, so it takes no number among the instructions.
OUT_OF_LINE static void append_invoke(BitcodeReader *r) {
  const AttributeEntry *attributes = take_attributes(r);
  uint64_t convention = take_field(r) & CALL_CONVENTION_MASK;
  Value *next = take_block(r);
  take_block(r); // the landing pad
  Value *call = finish_call(r, attributes, convention << CALL_CONVENTION_SHIFT | CALL_HAS_TYPE);
  Value *both[] = {call, make(r, OP_BR, r->m->void_type, &next, 1)};
  for (size_t i = 0; i < COUNT_OF(both); i++) append(r, both[i]);
  r->instructions.count--;
}

static Value *read_landing_pad(BitcodeReader *r) {
  if (!r->block) bitcode_fail(r, "an instruction is outside any block");
  r->check.is_plain = false;
  return landing_pad_new(r->m, r->block, take_type(r));
}

static void read_block_count(BitcodeReader *r) {
  uint64_t count = take_field(r);
  // Each block ends in a record of a few bits.
  if (r->blocks.count || count == 0 || count > bitstream_bits_left(&r->stream) / 3)
    bitcode_fail(r, "a function has a wrong count of blocks");
  VEC_RESERVE(r->m->scratch, &r->blocks, count);
  while (r->blocks.count < count) r->blocks.items[r->blocks.count++] = block_append_new(r->m, r->function);
  r->block = r->function->first;
}

static ALWAYS_INLINE void read_record(BitcodeReader *r) {
  Value *inst;
  switch (r->stream.code) {
  case INST_BINARY: inst = read_binary(r); break;
  case INST_UNARY: inst = read_unary(r); break;
  case INST_CAST: inst = read_cast(r); break;
  case INST_COMPARE: inst = read_compare(r); break;
  case INST_SELECT: inst = read_select(r); break;
  case INST_FREEZE: {
    Value *value = take_value(r);
    inst = make(r, OP_FREEZE, value->type, &value, 1);
    break;
  }
  case INST_EXTRACT_ELEMENT: inst = read_extract_element(r); break;
  case INST_INSERT_ELEMENT: inst = read_insert_element(r); break;
  case INST_SHUFFLE: inst = read_shuffle(r); break;
  case INST_EXTRACT_VALUE: inst = read_aggregate_access(r, OP_EXTRACT_VALUE); break;
  case INST_INSERT_VALUE: inst = read_aggregate_access(r, OP_INSERT_VALUE); break;
  case INST_RET: inst = read_ret(r); break;
  case INST_BR: inst = read_br(r); break;
  case INST_SWITCH: inst = read_switch(r); break;
  case INST_INDIRECT_BR: inst = read_computed_goto(r); break;
  case INST_VA_ARG: inst = read_next_argument(r); break;
  case INST_RESUME:
  case INST_UNREACHABLE: inst = make(r, OP_UNREACHABLE, r->m->void_type, NO_VALUES); break;
  case INST_PHI: inst = read_phi(r); break;
  case INST_GEP: inst = read_gep(r); break;
  case INST_ALLOCA: inst = read_alloca(r); break;
  case INST_LOAD:
  case INST_ATOMIC_LOAD: inst = read_load(r, r->stream.code == INST_ATOMIC_LOAD); break;
  case INST_STORE:
  case INST_ATOMIC_STORE: inst = read_store(r, r->stream.code == INST_ATOMIC_STORE); break;
  case INST_ATOMIC_RMW: inst = read_atomic_rmw(r); break;
  case INST_CMPXCHG: inst = read_cmpxchg(r); break;
  case INST_FENCE: inst = read_fence(r); break;
  case INST_CALL: inst = read_call(r); break;
  case INST_LANDING_PAD: inst = read_landing_pad(r); break;

  case INST_BLOCK_COUNT: read_block_count(r); return;
  case INST_INVOKE: append_invoke(r); return;
  case INST_BUNDLE: read_bundle(r); return;
  case INST_BLOCK_ADDRESS_USERS: return;
  case INST_LOCATION:
  case INST_SAME_LOCATION:
    if (r->m->keeps_debug_info) read_location(r);
    return;
  case INST_RECORD_VALUE:
  case INST_RECORD_DECLARE:
  case INST_RECORD_ASSIGN:
  case INST_RECORD_SIMPLE_VALUE:
  case INST_RECORD_LABEL:
  case INST_RECORD_DECLARE_VALUE:
    if (r->m->keeps_debug_info) read_debug_record(r);
    return;
  default: refuse_instruction(r);
  }
  append(r, inst);
}

BitEntry bitcode_read_instructions(BitcodeReader *r) {
  BitEntry entry;
  while ((entry = bitstream_next(&r->stream)) == BIT_RECORD) {
    bitcode_start_record(r);
    read_record(r);
  }
  return entry;
}
