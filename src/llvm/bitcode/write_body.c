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

// Gathers the constants and metadata that the function uses, and renumbers it as bitcode does: blocks in order, and
// values from the arguments on. Instructions with no result have no number in bitcode, so they get the highest ids.
void gather_body(BitcodeWriter *w, Function *fn) {
  uint32_t values = 0, others = fn->value_count, blocks = 0;
  for (; values < fn->type->member_count; values++) fn->arguments[values]->id = values;
  FOR_BLOCKS (block, fn) {
    block->value.id = blocks++;
    FOR_INSTS (inst, block) {
      assert(!op_in(inst->op, OPS_SELECTED));
      bool has_value = inst->type->kind != TYPE_VOID;
      inst->id = has_value ? values : others - 1;
      values += has_value;
      others -= !has_value;
      for (uint32_t i = 0; i < inst->count; i++) {
        Value *v = inst->slots[i] = operand(inst, i);
        if (is_constant(v) && !w->constant_numbers[v->id]) gather_operand(w, v);
      }
      if (inst->op == OP_ALLOCA) constant_number(w, w->one);
      if (inst->op == OP_DEBUG_RECORD) visit_metadata_operands(w, inst, gather_metadata_operand);
      if (has_extra(inst)) gather_attachments(w, inst);
    }
  }
  fn->block_count = blocks;
}

// Operands. Gathering has brought the slots up to date.

static inline void put_value(BitcodeWriter *w, const Value *v) { put_field(w, w->next_value - value_number(w, v)); }

// The reader needs the type of a value that it has not met.
static inline void put_typed_value(BitcodeWriter *w, const Value *v) {
  uint32_t number = value_number(w, v);
  put_field(w, w->next_value - number);
  if (number >= w->next_value) put_field(w, type_number(w, v->type));
}

// Two operands, of which the reader infers the second's type from the first's.
static inline void put_pair(BitcodeWriter *w, const Value *inst, uint32_t first) {
  put_typed_value(w, inst->slots[first]);
  put_value(w, inst->slots[first + 1]);
}

static inline void put_typed_values(BitcodeWriter *w, const Value *inst, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) put_typed_value(w, inst->slots[i]);
}

static inline void put_block(BitcodeWriter *w, const Value *block) { put_field(w, block->id); }

static inline void put_flags(BitcodeWriter *w, const Value *inst) {
  if (inst->flags && instruction_flags(inst)) put_field(w, instruction_flags(inst));
}

// Control flow.

static uint64_t edge_key(const Value *from, const Value *to) { return (uint64_t)from->id << 32 | to->id; }

static void count_switch_edges(BitcodeWriter *w, const Value *inst) {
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
static void put_phi(BitcodeWriter *w, const Value *phi) {
  put_field(w, type_number(w, phi->type));
  for (uint32_t i = 0; i < phi_count(phi); i++) {
    for (uint32_t edges = edge_count(w, phi_block(phi, i), phi->block); edges > 0; edges--) {
      put_field(w, encode_signed((uint64_t)w->next_value - value_number(w, phi_value(phi, i))));
      put_block(w, &phi_block(phi, i)->value);
    }
  }
  put_flags(w, phi);
}

static void put_switch(BitcodeWriter *w, const Value *inst) {
  put_field(w, type_number(w, inst->slots[0]->type));
  put_value(w, inst->slots[0]);
  put_block(w, inst->slots[1]);
  for (uint32_t i = 2; i < inst->count; i += 2) {
    put_field(w, value_number(w, inst->slots[i]));
    put_block(w, inst->slots[i + 1]);
  }
}

// Memory.

static void put_alloca(BitcodeWriter *w, const Value *inst) {
  const Value *count = inst->count ? inst->slots[0] : w->one;
  put_field(w, type_number(w, inst->source_type));
  put_field(w, type_number(w, count->type));
  put_field(w, value_number(w, count));
  uint32_t low = inst->align_code & ((1 << ALLOCA_LOW_ALIGN_BITS) - 1),
           high = inst->align_code >> ALLOCA_LOW_ALIGN_BITS;
  put_field(w, low | ALLOCA_HAS_TYPE | high << ALLOCA_HIGH_ALIGN_SHIFT);
  if (inst->type->address_space == 0) return;
  bitcode_require_llvm(w, 15, inst, "an alloca with an address space");
  put_field(w, inst->type->address_space);
}

static void put_ordering_and_scope(BitcodeWriter *w, const Value *inst) {
  put_field(w, inst->atomic.ordering);
  put_field(w, scope_number((SyncScope)inst->atomic.scope));
}

// Returns whether the access is atomic.
static bool put_access(BitcodeWriter *w, const Value *inst) {
  put_field(w, inst->align_code);
  put_field(w, (inst->flags & FLAG_VOLATILE) != 0);
  if (inst->atomic.ordering) put_ordering_and_scope(w, inst);
  return inst->atomic.ordering != ORDER_NOT_ATOMIC;
}

static void put_atomic_update(BitcodeWriter *w, const Value *inst) {
  put_typed_values(w, inst, 2);
  if (inst->op == OP_CMPXCHG) put_value(w, inst->slots[2]);
  if (inst->op == OP_ATOMIC_RMW) {
    RmwOp op = (RmwOp)inst->atomic.operation;
    uint32_t version = op >= RMW_FMAXIMUMNUM ? 23
                       : op >= RMW_FMAXIMUM  ? 21
                       : op >= RMW_USUB_COND ? 20
                       : op >= RMW_UINC_WRAP ? 16
                                             : 15;
    if (op >= RMW_FMAX) bitcode_require_llvm(w, version, inst, "this atomicrmw");
    put_field(w, op);
  }
  put_field(w, (inst->flags & FLAG_VOLATILE) != 0);
  put_ordering_and_scope(w, inst);
  if (inst->op == OP_CMPXCHG) {
    put_field(w, inst->atomic.failure_ordering);
    put_field(w, (inst->flags & FLAG_WEAK) != 0);
  }
  put_field(w, inst->align_code);
}

// Calls.

static void put_metadata_operand(BitcodeWriter *w, const Md *node) {
  put_field(w, w->next_value - metadata_operand_number(w, node));
}

static void put_call(BitcodeWriter *w, const Value *call) {
  if (value_token(call)) {
    put_field(w, 0); // the only tag
    put_typed_value(w, value_token(call));
    end_record(w, &w->rest, INST_BUNDLE, 0);
  }
  const AttrList *attrs = call_attrs(call);
  put_field(w, attrs ? attribute_list_field(w, attrs) : 0);
  uint64_t fast_math = type_scalar(call->type)->kind == TYPE_FLOAT ? instruction_flags(call) : 0;
  put_field(w,
            (uint32_t)call->convention << CALL_CONVENTION_SHIFT | CALL_HAS_TYPE | (fast_math ? CALL_HAS_FAST_MATH : 0));
  if (fast_math) put_field(w, fast_math);
  put_field(w, type_number(w, call->source_type));
  put_typed_value(w, call_callee(call));
  for (uint32_t i = 0; i < call_argument_count(call); i++) {
    const Value *argument = call->slots[i];
    if (argument->op == OP_METADATA)
      put_metadata_operand(w, argument->metadata);
    else if (i < call->source_type->member_count)
      put_value(w, argument);
    else
      put_typed_value(w, argument);
  }
}

static void put_debug_record(BitcodeWriter *w, const Value *record) {
  const Function *callee = w->record_functions[record->record];
  put_field(w, 0);
  put_field(w, CALL_HAS_TYPE);
  put_field(w, type_number(w, callee->type));
  put_value(w, &callee->value);
  for (uint32_t i = 0; i < md_count(record->metadata); i++) put_metadata_operand(w, md_item(record->metadata, i));
}

// Instructions. These put one's fields, and return its record's code.

static uint32_t put_operation(BitcodeWriter *w, const Value *inst) {
  if (op_in(inst->op, OPS_CAST)) {
    put_typed_values(w, inst, 1);
    put_field(w, type_number(w, inst->type));
    put_field(w, inst->op - OP_TRUNC);
    if ((inst->op == OP_FPTRUNC || inst->op == OP_FPEXT) && w->m->options->llvm_version >= 20) put_flags(w, inst);
    return INST_CAST;
  }
  put_pair(w, inst, 0);
  put_field(w, binary_op_code((Op)inst->op));
  put_flags(w, inst);
  return INST_BINARY;
}

static uint32_t put_instruction(BitcodeWriter *w, const Value *inst) {
  if (op_in(inst->op, OPS_BINARY | OPS_CAST)) return put_operation(w, inst);
  switch (inst->op) {
  case OP_RET: put_typed_values(w, inst, inst->count); return INST_RET;
  case OP_BR: put_block(w, inst->slots[0]); return INST_BR;
  case OP_COND_BR:
    put_block(w, inst->slots[1]);
    put_block(w, inst->slots[2]);
    put_value(w, inst->slots[0]);
    return INST_BR;
  case OP_SWITCH: put_switch(w, inst); return INST_SWITCH;
  case OP_PHI: put_phi(w, inst); return INST_PHI;
  case OP_FNEG:
    put_typed_values(w, inst, 1);
    put_field(w, 0);
    put_flags(w, inst);
    return INST_UNARY;
  case OP_FREEZE: put_typed_values(w, inst, 1); return INST_FREEZE;
  case OP_ICMP:
  case OP_FCMP:
    put_pair(w, inst, 0);
    put_field(w, inst->predicate);
    put_flags(w, inst);
    return INST_COMPARE;
  case OP_SELECT:
    put_pair(w, inst, 1);
    put_typed_values(w, inst, 1);
    put_flags(w, inst);
    return INST_SELECT;
  case OP_EXTRACT_ELEMENT: put_typed_values(w, inst, 2); return INST_EXTRACT_ELEMENT;
  case OP_INSERT_ELEMENT:
  case OP_SHUFFLE:
    put_pair(w, inst, 0);
    put_typed_value(w, inst->slots[2]);
    return inst->op == OP_SHUFFLE ? INST_SHUFFLE : INST_INSERT_ELEMENT;
  case OP_EXTRACT_VALUE:
  case OP_INSERT_VALUE:
    put_typed_values(w, inst, inst->op == OP_INSERT_VALUE ? 2 : 1);
    for (uint32_t i = inst->op == OP_INSERT_VALUE ? 2 : 1; i < inst->count; i++) put_field(w, inst->slots[i]->bits);
    return inst->op == OP_INSERT_VALUE ? INST_INSERT_VALUE : INST_EXTRACT_VALUE;
  case OP_GEP:
    put_field(w, (inst->flags & FLAG_INBOUNDS) != 0);
    put_field(w, type_number(w, inst->source_type));
    put_typed_values(w, inst, inst->count);
    return INST_GEP;
  case OP_ALLOCA: put_alloca(w, inst); return INST_ALLOCA;
  case OP_LOAD:
    put_typed_values(w, inst, 1);
    put_field(w, type_number(w, inst->type));
    return put_access(w, inst) ? INST_ATOMIC_LOAD : INST_LOAD;
  case OP_STORE: put_typed_values(w, inst, 2); return put_access(w, inst) ? INST_ATOMIC_STORE : INST_STORE;
  case OP_ATOMIC_RMW: put_atomic_update(w, inst); return INST_ATOMIC_RMW;
  case OP_CMPXCHG: put_atomic_update(w, inst); return INST_CMPXCHG;
  case OP_FENCE: put_ordering_and_scope(w, inst); return INST_FENCE;
  case OP_CALL: put_call(w, inst); return INST_CALL;
  case OP_DEBUG_RECORD: put_debug_record(w, inst); return INST_CALL;
  default: return INST_UNREACHABLE;
  }
}

// The function.

static void write_location(BitcodeWriter *w, const Md *location, const Md **previous) {
  const Md *scope = di_node(location, DI_SCOPE), *inlined_at = di_node(location, DI_INLINED_AT);
  if (!di_is(location, MD_LOCATION) || !scope) return;
  uint64_t fields[] = {di_number(location, DI_LINE), di_number(location, DI_COLUMN), w->metadata_numbers[scope->id],
                       inlined_at ? w->metadata_numbers[inlined_at->id] : 0, di_number(location, DI_IS_IMPLICIT_CODE)};
  if (location == *previous)
    bits_put_record(&w->rest, INST_SAME_LOCATION, NULL, 0);
  else
    bits_put_record(&w->rest, INST_LOCATION, fields, COUNT_OF(fields));
  *previous = location;
}

static void note_name(BitcodeWriter *w, const Value *v) {
  if (!value_name(v).size || v->type->kind == TYPE_VOID) return;
  put_field(w, v->op == OP_BLOCK ? v->id : value_number(w, v));
  put_text(w, value_name(v));
  end_record(w, &w->names, v->op == OP_BLOCK ? NAME_OF_BLOCK : NAME_OF_VALUE, 0);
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
  w->next_value = w->constant_count + fn->type->member_count;
  w->switch_edges = (Map){0};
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
  uint32_t index = 0;
  put_field(w, fn->block_count);
  end_record(w, &w->rest, INST_BLOCK_COUNT, 0);
  write_local_metadata(w);
  note_attachments(w, &fn->value);
  for (uint32_t i = 0; i < fn->type->member_count; i++) note_name(w, fn->arguments[i]);

  const Md *location = NULL;
  FOR_BLOCKS (block, fn) {
    note_name(w, &block->value);
    for (const Value *inst = block->first; inst; inst = inst_after(inst), index++) {
      uint32_t code = put_instruction(w, inst);
      bits_put_packed_record(&w->rest, code, w->fields.items, w->fields.count);
      w->fields.count = 0;
      w->next_value += inst->type->kind != TYPE_VOID;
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
