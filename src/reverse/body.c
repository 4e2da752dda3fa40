// Reads a function's body: its blocks, control flow and calls, and what decorations say of each instruction.
#include "ir/fast_math.h"
#include "ir/intrinsic.h"
#include "reverse/passes.h"
#include "reverse/reader.h"

// Control flow.

static inline Value *block_operand(SpirvReader *r, uint32_t id) {
  Value *block = reader_value(r, id);
  if (block->op != OP_BLOCK || as_block(block)->function != r->function)
    reader_fail(r, "needs %%%u to be a block of its function", id);
  return block;
}

static Value *read_switch(SpirvReader *r, const uint32_t *inst) {
  uint32_t first = r->operands.count, count = spirv_word_count(inst);
  Value *selector = reader_value(r, inst[1]);
  if (selector->type->kind != TYPE_INT) reader_fail(r, "needs an integer selector");
  uint32_t size = (selector->type->bits + 31) / 32;
  if ((count - 3) % (size + 1)) reader_fail(r, "has cases that do not fit its selector");
  reader_push(r, selector);
  reader_push(r, block_operand(r, inst[2]));
  for (uint32_t at = 3; at < count; at += size + 1) {
    reader_push(r, literal_number(r, selector->type, inst + at, size));
    reader_push(r, block_operand(r, inst[at + size]));
  }
  return reader_append_pushed(r, OP_SWITCH, r->m->void_type, first);
}

static Value *read_conditional_branch(SpirvReader *r, const uint32_t *inst) {
  Module *m = r->m;
  Value *condition = reader_value(r, inst[1]), *if_true = block_operand(r, inst[2]),
        *if_false = block_operand(r, inst[3]);
  Value *branch = reader_append(r, OP_COND_BR, m->void_type, VALUES(condition, if_true, if_false));
  if (spirv_word_count(inst) == 6) {
    Md *weights[] = {md_new_string(m, STR("branch_weights")), md_new_value(m, const_i32(m, inst[4])),
                     md_new_value(m, const_i32(m, inst[5]))};
    md_attach(m, branch, STR("prof"), md_new_tuple(m, weights, 3));
  }
  return branch;
}

// Puts the phi right after the block's last one: SPIR-V allows line information between phis, and LLVM allows nothing.
static Value *read_phi(SpirvReader *r, const uint32_t *inst, Value **last_phi) {
  uint32_t first = r->operands.count;
  for (uint32_t at = 3; at + 1 < spirv_word_count(inst); at += 2) {
    reader_push(r, reader_value(r, inst[at]));
    reader_push(r, block_operand(r, inst[at + 1]));
  }
  Value *phi = reader_append_pushed(r, OP_PHI, reader_type(r, inst[1]), first);
  if (phi->previous != *last_phi) {
    inst_unlink(phi);
    inst_insert(r->b.block, *last_phi ? (*last_phi)->next : r->b.block->first, phi);
  }
  return *last_phi = phi;
}

// Calls.

// An indirect call's attributes are decorations of its own, each with the number of an argument.
static void read_argument_attributes(SpirvReader *r, const uint32_t *inst, Value *call) {
  AttrList *attrs = attrs_copy(r->m, NULL, call_argument_count(call));
  FOR_NOTES (note, r, inst[2], NOTE_DECORATION) {
    const uint32_t *words = r->words + note->at;
    if (words[0] != SpvDecorationArgumentAttributeINTEL) continue;
    if (words[1] >= call_argument_count(call)) reader_fail(r, "has an attribute for an argument that it lacks");
    add_parameter_attribute(r, &attrs->parameters[words[1]], words[2], reader_type_id_of(r, inst[4 + words[1]]));
  }
  value_extra(r->m, call)->attrs = attrs;
}

static Type *type_of_call(SpirvReader *r, Type *result, uint32_t first, uint32_t count) {
  Type **parameters = ARENA_ARRAY(r->m->scratch, Type *, count);
  for (uint32_t i = 0; i < count; i++) parameters[i] = r->operands.items[first + i]->type;
  return type_function(r->m, result, parameters, count, false);
}

static Value *read_call(SpirvReader *r, const uint32_t *inst) {
  uint32_t first = r->operands.count, count = spirv_word_count(inst) - 4;
  for (uint32_t i = 0; i < count; i++) reader_push(r, reader_value(r, inst[4 + i]));
  Value *callee = reader_value(r, inst[3]);
  reader_push(r, callee);
  Type *result = reader_type(r, inst[1]);
  bool is_direct = spirv_opcode(inst) == SpvOpFunctionCall;
  if (is_direct && callee->op != OP_FUNCTION) reader_fail(r, "needs %%%u to be a function", inst[3]);
  Type *type = is_direct ? as_function(callee)->type : type_of_call(r, result, first, count);
  Value *call = reader_append_pushed(r, OP_CALL, result, first);
  call->source_type = type;
  call->convention = is_direct                     ? as_function(callee)->convention
                     : callee->op == OP_INLINE_ASM ? CONVENTION_C
                                                   : CONVENTION_SPIR_FUNC;
  if (is_direct) repeat_attributes(r->m, call);
  if (!is_direct && reader_is_decorated(r, inst[2])) read_argument_attributes(r, inst, call);
  return call;
}

// LLVM's hint takes scalar integers only, and may be left out.
static Value *read_expect(SpirvReader *r, const uint32_t *inst) {
  Value *value = reader_value(r, inst[3]), *expected = reader_value(r, inst[4]);
  if (value->type->kind != TYPE_INT || expected->type != value->type) return value;
  return build_intrinsic(&r->b, INTRINSIC_EXPECT, value->type, VALUES(value, expected));
}

static Value *read_assume(SpirvReader *r, const uint32_t *inst) {
  Value *condition = reader_value(r, inst[1]);
  if (condition->type != r->m->i1) reader_fail(r, "needs a scalar condition");
  return build_intrinsic(&r->b, INTRINSIC_ASSUME, r->m->void_type, &condition, 1);
}

// Results.

static bool takes_fast_math(Value *v) {
  if (v->op == OP_FCMP || v->op == OP_FNEG || op_in(v->op, OPS_FLOAT_BINARY)) return true;
  bool may = v->op == OP_SELECT || v->op == OP_PHI || v->op == OP_CALL || v->op == OP_EXT_INST || v->op == OP_SPIRV;
  return may && type_scalar(v->type)->kind == TYPE_FLOAT;
}

static void apply_decorations(SpirvReader *r, uint32_t id, Value *v) {
  bool may_wrap = op_in(v->op, OPS_WRAPPING), has_others = false;
  FOR_NOTES (note, r, id, NOTE_DECORATION) {
    switch (r->words[note->at]) {
    case SpvDecorationFPFastMathMode:
      v->flags |= takes_fast_math(v) ? fast_math_flags(r->words[note->at + 1]) : 0;
      break;
    case SpvDecorationNoSignedWrap: v->flags |= may_wrap ? FLAG_NSW : 0; break;
    case SpvDecorationNoUnsignedWrap: v->flags |= may_wrap ? FLAG_NUW : 0; break;
    default: has_others = true;
    }
  }
  const Decoration *others = has_others ? reader_notes(r, id, NOTE_DECORATION) : NULL;
  if (!others) return;
  const Decoration *from_operands = value_decorations(v);
  value_set_decorations(r->m, v, others);
  for (const Decoration *d = from_operands; d; d = d->next) decorate(r->m, v, d->kind, d->operands, d->count);
}

// A result that is older than `first_new_id` is merely another name for an earlier value, and keeps its own notes.
static ALWAYS_INLINE void define(SpirvReader *r, uint32_t id, Value *value, uint32_t first_new_id) {
  Id entry = r->ids[id];
  if (entry.is_type) reader_fail(r, "is inside a function");
  Built *built = reader_built(r, id);
  if (entry.is_built) {
    if (built->value->op != OP_PLACEHOLDER || built->value == value)
      reader_fail(r, "is misplaced, or is a copy of itself");
    value_replace(built->value, value);
  }
  built->value = value;
  if (!entry.has_notes || !is_instruction(value) || value->id < first_new_id) return;
  if (value->type->kind != TYPE_VOID) value_set_name(r->m, value, reader_name(r, id));
  apply_decorations(r, id, value);
}

static Value *read_operation(SpirvReader *r, const uint32_t *inst, Value **last_phi) {
  Type *void_type = r->m->void_type;
  Value *value;
  switch (spirv_opcode(inst)) {
  case SpvOpPhi: return read_phi(r, inst, last_phi);
  case SpvOpBranch: return reader_append(r, OP_BR, void_type, VALUES(block_operand(r, inst[1])));
  case SpvOpBranchConditional: return read_conditional_branch(r, inst);
  case SpvOpSwitch: return read_switch(r, inst);
  case SpvOpReturn: return build_ret(&r->b, NULL);
  case SpvOpReturnValue: return build_ret(&r->b, reader_value(r, inst[1]));
  case SpvOpUnreachable: return build(&r->b, OP_UNREACHABLE, void_type, NO_VALUES);
  case SpvOpAbortKHR: read_opaque_instruction(r, inst); return build(&r->b, OP_UNREACHABLE, void_type, NO_VALUES);
  case SpvOpFreezeKHR: return build(&r->b, OP_FREEZE, reader_type(r, inst[1]), VALUES(reader_value(r, inst[3])));
  case SpvOpFunctionCall:
  case SpvOpFunctionPointerCallINTEL:
  case SpvOpAsmCallINTEL: return read_call(r, inst);
  case SpvOpExpectKHR: return read_expect(r, inst);
  case SpvOpAssumeTrueKHR: return read_assume(r, inst);
  case SpvOpLoopMerge:
  case SpvOpLoopControlINTEL: read_loop_control(r, inst); return NULL;
  case SpvOpSampledImage: return r->has_pair_structs ? read_pair_struct(r, inst) : read_opaque_instruction(r, inst);
  // For speed, the commonest opcodes go straight to their reader. The others are offered to each reader in turn.
  case SpvOpExtInst: return read_extended_instruction(r, inst);
  case SpvOpImageSampleExplicitLod: return read_opaque_instruction(r, inst);
  case SpvOpLoad:
  case SpvOpStore: return read_memory_operation(r, inst);
  case SpvOpCompositeExtract:
  case SpvOpCompositeInsert:
  case SpvOpVectorShuffle: value = read_composite_operation(r, inst); break;
  case SpvOpBitcast:
  case SpvOpPtrAccessChain:
  case SpvOpInBoundsPtrAccessChain: value = read_address_operation(r, inst); break;
  default: value = read_arithmetic(r, inst);
  }
  if (!value) value = read_composite_operation(r, inst);
  if (!value) value = read_memory_operation(r, inst);
  if (!value) value = read_address_operation(r, inst);
  if (!value) value = read_matrix_operation(r, inst);
  return value ? value : read_opaque_instruction(r, inst);
}

// An operation may give any number of instructions. No intrinsic's signature has been checked yet.
static ALWAYS_INLINE void check_appended(SpirvReader *r, const Value *last_before) {
  for (Value *inst = last_before ? last_before->next : r->b.block->first; inst; inst = inst->next) {
    if (inst->op == OP_CALL && intrinsic_of(inst)) r->check.is_plain = false;
    early_check_instruction(&r->check, inst);
  }
}

static void read_instruction(SpirvReader *r, const uint32_t *inst, Value **last_phi) {
  uint32_t first_new_id = r->function->value_count;
  const Value *last_before = r->b.block->last;
  Value *value = read_operation(r, inst, last_phi);
  check_appended(r, last_before);
  if (!value) return;
  if (reader_is_operation(r, spirv_opcode(inst)))
    define(r, inst[2], value, first_new_id);
  else if (is_terminator(value) && !is_constant(value))
    r->b.block = NULL;
  else if (spirv_op_has_result(spirv_opcode(inst)))
    define(r, spirv_result(inst), value, first_new_id);
}

// The function.

static void start_block(SpirvReader *r, uint32_t id) {
  if (r->b.block) reader_fail(r, "follows a block that has no terminator");
  Block *block = as_block(block_operand(r, id));
  block_place_after(block, r->function->last);
  if (r->ids[id].has_notes) value_set_name(r->m, &block->value, reader_name(r, id));
  r->b = builder_at_end(r->m, block);
}

static void read_parameter(SpirvReader *r, uint32_t id, uint32_t index) {
  if (index >= r->function->type->member_count) reader_fail(r, "is misplaced");
  Value *argument = reader_built(r, id)->value = r->function->arguments[index];
  if (!r->ids[id].has_notes) return;
  value_set_name(r->m, argument, reader_name(r, id));
  value_set_decorations(r->m, argument, reader_notes(r, id, NOTE_DECORATION));
}

static void read_function_notes(SpirvReader *r, uint32_t id, Function *fn) {
  if (!value_decorations(&fn->value)) value_extra(r->m, &fn->value)->decorations = reader_notes(r, id, NOTE_DECORATION);
  const Decoration *modes = map_get(&r->entry_names, id) ? NULL : reader_notes(r, id, NOTE_MODE);
  if (!modes) return;
  fn->entry_point = ARENA_NEW(r->m->arena, EntryPoint);
  fn->entry_point->modes = modes;
}

void read_function_body(SpirvReader *r, const uint32_t *inst, const uint32_t *end) {
  Value *symbol = reader_value(r, inst[2]), *last_phi = NULL;
  if (symbol->op != OP_FUNCTION) reader_fail(r, "has the name of a variable");
  read_function_notes(r, inst[2], as_function(symbol));
  if (repeats_other_function(r, inst)) return;
  r->function = as_function(symbol);
  r->body_start = (uint32_t)(inst + 1 - r->words);
  r->body_size = (uint32_t)(end - r->words) - r->body_start;

  r->check.is_plain = true;
  r->check.homes.count = 0;

  uint32_t parameter_count = 0, first_built = r->built.count;
  while ((inst += spirv_word_count(inst)) < end) {
    r->inst = inst;
    switch (spirv_opcode(inst)) {
    case SpvOpFunctionParameter: read_parameter(r, inst[2], parameter_count++); break;
    case SpvOpLabel:
      start_block(r, inst[1]);
      last_phi = NULL;
      break;
    case SpvOpUndef:
    case SpvOpPoisonKHR:
    case SpvOpNop:
    case SpvOpSelectionMerge:
    case SpvOpCompositeConstructContinuedINTEL: break;
    case SpvOpLine:
    case SpvOpNoLine:
      if (!r->b.block || !r->has_strings) break;
      r->check.is_plain = false;
      read_opaque_instruction(r, inst);
      break;
    default:
      if (!r->b.block) reader_fail(r, "is outside any block");
      read_instruction(r, inst, &last_phi);
    }
  }
  r->inst = end;
  if (r->b.block) reader_fail(r, "follows a block that has no terminator");
  if (r->function->first) early_check_finish(&r->check, r->function);
  attach_loop_controls(r);
  r->function = NULL;
  reader_leave_body(r, first_built);
}
