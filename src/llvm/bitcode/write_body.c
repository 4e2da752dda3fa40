// Writes functions' bodies. Debug records become calls to llvm.dbg.*, which every version reads.
#include "ir/debug_node.h"
#include "llvm/bitcode/writer.h"

#include <assert.h>

// The metadata that an instruction passes as operands: the items of a debug record, or a call's own.
static uint32_t metadata_operand_count(const Value *inst) {
  return inst->op == OP_DEBUG_RECORD ? md_count(inst->metadata) : inst->op == OP_CALL ? inst->count : 0;
}

static void visit_metadata_operands(BitcodeWriter *w, const Value *inst, void visit(BitcodeWriter *, Md *)) {
  for (uint32_t i = 0; i < metadata_operand_count(inst); i++) {
    if (inst->op == OP_DEBUG_RECORD)
      visit(w, md_item(inst->metadata, i));
    else if (operand(inst, i)->op == OP_METADATA)
      visit(w, operand(inst, i)->metadata);
  }
}

static void gather_operand(BitcodeWriter *w, Value *constant) {
  if (constant->op == OP_METADATA)
    gather_metadata_operand(w, constant->metadata);
  else if (constant->op != OP_LITERAL)
    bitcode_add_constant(w, constant);
}

// Whether an operand is a constant that has no number yet. As in value_number, a mask stands in for a branch.
static inline bool lacks_number(const uint32_t *constant_numbers, const Value *v) {
  uint32_t if_constant = 0U - is_constant(v);
  return !(constant_numbers[v->id & if_constant] | ~if_constant);
}

static void gather_other_uses(BitcodeWriter *w, const Value *inst) {
  if (inst->op == OP_ALLOCA) constant_number(w, w->one);
  if (inst->op == OP_DEBUG_RECORD) visit_metadata_operands(w, inst, gather_metadata_operand);
  gather_attachments(w, inst);
}

// Gathers the constants and metadata that the function uses, and renumbers it as bitcode does: blocks in order, and
// values from the arguments on. Instructions with no result have no number in bitcode, so they get the highest ids.
void gather_body(BitcodeWriter *w, Function *fn) {
  const uint32_t *constant_numbers = w->constant_numbers;
  uint32_t values = 0, others = fn->value_count, blocks = 0;
  for (; values < fn->type->member_count; values++) fn->arguments[values]->id = values;
  FOR_BLOCKS (block, fn) {
    block->value.id = blocks++;
    for (Value *inst = block->first; inst; inst = inst_after(inst)) {
      assert(!op_in(inst->op, OPS_SELECTED));
      bool has_value = inst->type->kind != TYPE_VOID;
      inst->id = has_value ? values : others - 1;
      values += has_value;
      others -= !has_value;
      for (Value **slot = inst->slots, **end = slot + inst->count; slot < end; slot++) {
        if ((*slot)->op == OP_REPLACED) *slot = value_current(*slot);
        if (lacks_number(constant_numbers, *slot)) gather_operand(w, *slot);
      }
      if (inst->op == OP_ALLOCA || inst->op == OP_DEBUG_RECORD || has_extra(inst)) gather_other_uses(w, inst);
    }
  }
  fn->block_count = blocks;
}

// An instruction's record, while it is written. All that takes one is inlined, so that it stays in registers.
typedef struct InstRecord {
  ByteRecord bytes;
  BitcodeWriter *w;
  uint32_t next_value; // the instruction's own number, which its operands count back from
} InstRecord;

static ALWAYS_INLINE void put(InstRecord *r, uint64_t field) { byte_record_put(&r->bytes, field); }
static ALWAYS_INLINE void put_small(InstRecord *r, uint32_t field) { byte_record_put_small(&r->bytes, field); }
static ALWAYS_INLINE void put_type(InstRecord *r, Type *type) { put(r, type_number(r->w, type)); }

// Operands. Gathering has brought the slots up to date.

static ALWAYS_INLINE void put_value(InstRecord *r, const Value *v) { put(r, r->next_value - value_number(r->w, v)); }

// The reader needs the type of a value that it has not met.
static ALWAYS_INLINE void put_typed_value(InstRecord *r, const Value *v) {
  uint32_t number = value_number(r->w, v);
  put(r, r->next_value - number);
  if (number >= r->next_value) put_type(r, v->type);
}

// Two operands, of which the reader infers the second's type from the first's.
static ALWAYS_INLINE void put_pair(InstRecord *r, const Value *inst, uint32_t first) {
  put_typed_value(r, inst->slots[first]);
  put_value(r, inst->slots[first + 1]);
}

static ALWAYS_INLINE void put_typed_values(InstRecord *r, const Value *inst, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) put_typed_value(r, inst->slots[i]);
}

static ALWAYS_INLINE void put_block(InstRecord *r, const Value *block) { put(r, block->id); }

static ALWAYS_INLINE void put_flags(InstRecord *r, const Value *inst) {
  uint64_t flags = inst->flags ? instruction_flags(inst) : 0;
  if (flags) put(r, flags);
}

// Control flow.

static uint64_t edge_key(const Value *from, const Value *to) { return (uint64_t)from->id << 32 | to->id; }

static void count_switch_edges(BitcodeWriter *w, const Value *inst) {
  w->switch_edge_count += successor_count(inst);
  for (uint32_t i = 0; i < successor_count(inst); i++) {
    uint64_t key = edge_key(&inst->block->value, &successor(inst, i)->value);
    ++*MAP_ENSURE(w->m->scratch, &w->switch_edges, key, uint32_t);
  }
}

static uint32_t edge_count(const BitcodeWriter *w, const Block *from, const Block *to) {
  const Value *branch = from->last;
  if (branch->op == OP_SWITCH) return *(const uint32_t *)map_get(&w->switch_edges, edge_key(&from->value, &to->value));
  return branch->op == OP_COND_BR && successor(branch, 0) == successor(branch, 1) ? 2 : 1;
}

// Our phis have one entry for each predecessor. LLVM wants one for each edge, so some are repeated.
static ALWAYS_INLINE void put_phi(InstRecord *r, const Value *phi) {
  put_type(r, phi->type);
  for (uint32_t i = 0; i < phi_count(phi); i++) {
    for (uint32_t edges = edge_count(r->w, phi_block(phi, i), phi->block); edges > 0; edges--) {
      put(r, encode_signed((uint64_t)r->next_value - value_number(r->w, phi_value(phi, i))));
      put_block(r, &phi_block(phi, i)->value);
    }
  }
  put_flags(r, phi);
}

static ALWAYS_INLINE void put_switch(InstRecord *r, const Value *inst) {
  put_type(r, inst->slots[0]->type);
  put_value(r, inst->slots[0]);
  put_block(r, inst->slots[1]);
  for (uint32_t i = 2; i < inst->count; i += 2) {
    put(r, value_number(r->w, inst->slots[i]));
    put_block(r, inst->slots[i + 1]);
  }
}

// Memory.

static ALWAYS_INLINE void put_alloca(InstRecord *r, const Value *inst) {
  const Value *count = inst->count ? inst->slots[0] : r->w->one;
  put_type(r, inst->source_type);
  put_type(r, count->type);
  put(r, value_number(r->w, count));
  uint32_t low = inst->align_code & ((1 << ALLOCA_LOW_ALIGN_BITS) - 1),
           high = inst->align_code >> ALLOCA_LOW_ALIGN_BITS;
  put(r, low | ALLOCA_HAS_TYPE | high << ALLOCA_HIGH_ALIGN_SHIFT);
  if (inst->type->address_space == 0) return;
  bitcode_require_llvm(r->w, 15, inst, "an alloca with an address space");
  put(r, inst->type->address_space);
}

static ALWAYS_INLINE void put_ordering_and_scope(InstRecord *r, const Value *inst) {
  put_small(r, inst->atomic.ordering);
  put_small(r, scope_number((SyncScope)inst->atomic.scope));
}

// Returns whether the access is atomic.
static ALWAYS_INLINE bool put_access(InstRecord *r, const Value *inst) {
  put_small(r, inst->align_code);
  put_small(r, (inst->flags & FLAG_VOLATILE) != 0);
  if (inst->atomic.ordering) put_ordering_and_scope(r, inst);
  return inst->atomic.ordering != ORDER_NOT_ATOMIC;
}

static ALWAYS_INLINE void put_atomic_update(InstRecord *r, const Value *inst) {
  put_typed_values(r, inst, 2);
  if (inst->op == OP_CMPXCHG) put_value(r, inst->slots[2]);
  if (inst->op == OP_ATOMIC_RMW) {
    RmwOp op = (RmwOp)inst->atomic.operation;
    uint32_t version = op >= RMW_FMAXIMUMNUM ? 23
                       : op >= RMW_FMAXIMUM  ? 21
                       : op >= RMW_USUB_COND ? 20
                       : op >= RMW_UINC_WRAP ? 16
                                             : 15;
    if (op >= RMW_FMAX) bitcode_require_llvm(r->w, version, inst, "this atomicrmw");
    put_small(r, op);
  }
  put_small(r, (inst->flags & FLAG_VOLATILE) != 0);
  put_ordering_and_scope(r, inst);
  if (inst->op == OP_CMPXCHG) {
    put_small(r, inst->atomic.failure_ordering);
    put_small(r, (inst->flags & FLAG_WEAK) != 0);
  }
  put_small(r, inst->align_code);
}

// Calls.

static ALWAYS_INLINE void put_metadata_operand(InstRecord *r, const Md *node) {
  put(r, r->next_value - metadata_operand_number(r->w, node));
}

static ALWAYS_INLINE void put_call(InstRecord *r, const Value *call) {
  const AttrList *attrs = call_attrs(call);
  put(r, attrs ? attribute_list_field(r->w, attrs) : 0);
  uint64_t fast_math = call->flags && type_scalar(call->type)->kind == TYPE_FLOAT ? instruction_flags(call) : 0;
  put(r, (uint32_t)call->convention << CALL_CONVENTION_SHIFT | CALL_HAS_TYPE | (fast_math ? CALL_HAS_FAST_MATH : 0));
  if (fast_math) put(r, fast_math);
  put_type(r, call->source_type);
  put_typed_value(r, call->slots[call->count - 1]);
  Value *const *arguments = call->slots;
  for (uint32_t i = 0, count = call_argument_count(call), fixed = call->source_type->member_count; i < count; i++) {
    const Value *argument = arguments[i];
    if (argument->op == OP_METADATA)
      put_metadata_operand(r, argument->metadata);
    else if (i < fixed)
      put_value(r, argument);
    else
      put_typed_value(r, argument);
  }
}

static ALWAYS_INLINE void put_debug_record(InstRecord *r, const Value *record) {
  const Function *callee = r->w->record_functions[record->record];
  put_small(r, 0);
  put(r, CALL_HAS_TYPE);
  put_type(r, callee->type);
  put_value(r, &callee->value);
  for (uint32_t i = 0; i < md_count(record->metadata); i++) put_metadata_operand(r, md_item(record->metadata, i));
}

// Instructions. These put one's fields, and return its record's code.

static ALWAYS_INLINE uint32_t put_operation(InstRecord *r, const Value *inst) {
  if (op_in(inst->op, OPS_CAST)) {
    put_typed_values(r, inst, 1);
    put_type(r, inst->type);
    put_small(r, inst->op - OP_TRUNC);
    if ((inst->op == OP_FPTRUNC || inst->op == OP_FPEXT) && r->w->m->options->llvm_version >= 20) put_flags(r, inst);
    return INST_CAST;
  }
  put_pair(r, inst, 0);
  put_small(r, binary_op_code((Op)inst->op));
  put_flags(r, inst);
  return INST_BINARY;
}

static ALWAYS_INLINE uint32_t put_instruction(InstRecord *r, const Value *inst) {
  switch (inst->op) {
  case OP_RET: put_typed_values(r, inst, inst->count); return INST_RET;
  case OP_BR: put_block(r, inst->slots[0]); return INST_BR;
  case OP_COND_BR:
    put_block(r, inst->slots[1]);
    put_block(r, inst->slots[2]);
    put_value(r, inst->slots[0]);
    return INST_BR;
  case OP_SWITCH: put_switch(r, inst); return INST_SWITCH;
  case OP_PHI: put_phi(r, inst); return INST_PHI;
  case OP_FNEG:
    put_typed_values(r, inst, 1);
    put_small(r, 0);
    put_flags(r, inst);
    return INST_UNARY;
  case OP_FREEZE: put_typed_values(r, inst, 1); return INST_FREEZE;
  case OP_ICMP:
  case OP_FCMP:
    put_pair(r, inst, 0);
    put_small(r, inst->predicate);
    put_flags(r, inst);
    return INST_COMPARE;
  case OP_SELECT:
    put_pair(r, inst, 1);
    put_typed_values(r, inst, 1);
    put_flags(r, inst);
    return INST_SELECT;
  case OP_EXTRACT_ELEMENT: put_typed_values(r, inst, 2); return INST_EXTRACT_ELEMENT;
  case OP_INSERT_ELEMENT:
  case OP_SHUFFLE:
    put_pair(r, inst, 0);
    put_typed_value(r, inst->slots[2]);
    return inst->op == OP_SHUFFLE ? INST_SHUFFLE : INST_INSERT_ELEMENT;
  case OP_EXTRACT_VALUE:
  case OP_INSERT_VALUE:
    put_typed_values(r, inst, inst->op == OP_INSERT_VALUE ? 2 : 1);
    for (uint32_t i = inst->op == OP_INSERT_VALUE ? 2 : 1; i < inst->count; i++) put(r, inst->slots[i]->bits);
    return inst->op == OP_INSERT_VALUE ? INST_INSERT_VALUE : INST_EXTRACT_VALUE;
  case OP_GEP:
    put_small(r, (inst->flags & FLAG_INBOUNDS) != 0);
    put_type(r, inst->source_type);
    put_typed_values(r, inst, inst->count);
    return INST_GEP;
  case OP_ALLOCA: put_alloca(r, inst); return INST_ALLOCA;
  case OP_LOAD:
    put_typed_values(r, inst, 1);
    put_type(r, inst->type);
    return put_access(r, inst) ? INST_ATOMIC_LOAD : INST_LOAD;
  case OP_STORE: put_typed_values(r, inst, 2); return put_access(r, inst) ? INST_ATOMIC_STORE : INST_STORE;
  case OP_ATOMIC_RMW: put_atomic_update(r, inst); return INST_ATOMIC_RMW;
  case OP_CMPXCHG: put_atomic_update(r, inst); return INST_CMPXCHG;
  case OP_FENCE: put_ordering_and_scope(r, inst); return INST_FENCE;
  case OP_CALL: put_call(r, inst); return INST_CALL;
  case OP_DEBUG_RECORD: put_debug_record(r, inst); return INST_CALL;
  case OP_UNREACHABLE: return INST_UNREACHABLE;
  default: return put_operation(r, inst);
  }
}

// An operand takes up to two fields, and a phi two more for each edge of a switch.
static inline void write_instruction(BitcodeWriter *w, const Value *inst, uint32_t next_value) {
  enum { MOST_OTHER_FIELDS = 8 };
  uint64_t most_fields = 2 * ((uint64_t)inst->count + w->switch_edge_count) + MOST_OTHER_FIELDS;
  InstRecord r = {byte_record_start(&w->rest, most_fields), w, next_value};
  uint32_t code = put_instruction(&r, inst);
  byte_record_end(&w->rest, r.bytes, code);
}

// It comes before its call.
static void write_bundle(BitcodeWriter *w, const Value *token, uint32_t next_value) {
  InstRecord r = {byte_record_start(&w->rest, 3), w, next_value};
  put_small(&r, 0); // the only tag
  put_typed_value(&r, token);
  byte_record_end(&w->rest, r.bytes, INST_BUNDLE);
}

// The function.

static void write_location(BitcodeWriter *w, const Md *location, const Md **previous) {
  const Md *scope = di_node(location, DI_SCOPE), *inlined_at = di_node(location, DI_INLINED_AT);
  if (!di_is(location, MD_LOCATION) || !scope) return;
  uint64_t fields[] = {di_number(location, DI_LINE), di_number(location, DI_COLUMN), w->metadata_numbers[scope->id],
                       inlined_at ? w->metadata_numbers[inlined_at->id] : 0, di_number(location, DI_IS_IMPLICIT_CODE)};
  if (location == *previous)
    bits_put_byte_record(&w->rest, INST_SAME_LOCATION, NULL, 0);
  else
    bits_put_byte_record(&w->rest, INST_LOCATION, fields, COUNT_OF(fields));
  *previous = location;
}

static void write_name(BitcodeWriter *w, const Value *v) {
  put_field(w, v->op == OP_BLOCK ? v->id : value_number(w, v));
  put_text(w, value_name(v));
  end_record(w, &w->names, v->op == OP_BLOCK ? NAME_OF_BLOCK : NAME_OF_VALUE, 0);
}

static inline void note_name(BitcodeWriter *w, const Value *v) {
  if (value_name(v).size && v->type->kind != TYPE_VOID) write_name(w, v);
}

// Writes the record of a value's attachments, if it has any. For an instruction, the caller has put its index first.
static void note_attachments(BitcodeWriter *w, const Value *v) {
  uint32_t before = w->fields.count;
  put_attachments(w, v);
  if (w->fields.count > before) end_record(w, &w->attachments, METADATA_ATTACHMENT, 0);
  w->fields.count = 0;
}

static void prepare_body(BitcodeWriter *w, const Function *fn) {
  w->function = fn;
  w->switch_edges = (Map){0};
  w->switch_edge_count = 0;
  for (const Block *block = fn->first; block && (fn->ops & OP_BIT(OP_SWITCH)); block = block->next)
    if (block->last->op == OP_SWITCH) count_switch_edges(w, block->last);
  // Gathering any local metadata also gathers the empty tuple. Without that tuple, there is none to look for.
  if (!w->metadata_numbers[w->empty_tuple->id]) return;
  FOR_BODY (inst, fn) visit_metadata_operands(w, inst, number_local_metadata);
}

static void write_and_clear(BitcodeWriter *w, uint32_t id, BitWriter *contents) {
  bits_put_block(&w->rest, id, contents);
  contents->bytes.size = contents->pending = contents->pending_count = 0;
}

void write_function_body(BitcodeWriter *w, const Function *fn) {
  prepare_body(w, fn);
  size_t start = bits_start_block(&w->rest, BLOCK_FUNCTION, false);
  bits_put_byte_record(&w->rest, INST_BLOCK_COUNT, &(uint64_t){fn->block_count}, 1);
  write_local_metadata(w);
  note_attachments(w, &fn->value);
  for (uint32_t i = 0; i < fn->type->member_count; i++) note_name(w, fn->arguments[i]);

  const Md *location = NULL;
  uint32_t index = 0, next_value = w->constant_count + fn->type->member_count;
  FOR_BLOCKS (block, fn) {
    note_name(w, &block->value);
    for (const Value *inst = block->first; inst; inst = inst_after(inst), index++) {
      if (has_extra(inst) && inst->op == OP_CALL && value_token(inst)) write_bundle(w, value_token(inst), next_value);
      write_instruction(w, inst, next_value);
      next_value += inst->type->kind != TYPE_VOID;
      if (!has_extra(inst)) continue;
      if (extra_of(inst)->location) write_location(w, extra_of(inst)->location, &location);
      note_name(w, inst);
      put_field(w, index);
      note_attachments(w, inst);
    }
  }
  write_and_clear(w, BLOCK_VALUE_NAMES, &w->names);
  write_and_clear(w, BLOCK_ATTACHMENTS, &w->attachments);
  bits_end_block(&w->rest, start);
  while (w->local_nodes.count) w->metadata_numbers[VEC_POP(&w->local_nodes)->id] = 0;
}
