// Making, placing and replacing instructions.
#include "ir/intrinsic.h"
#include "ir/module.h"
#include "spirv/grammar.h"

#include <assert.h>

void fail_too_large(Module *m, Function *fn) {
  if (fn->value_count < LIMIT_FUNCTION_VALUES) fail_memory(m->ctx);
  fail_on(m, &fn->value, "the function has more than %d instructions, which is the limit", LIMIT_FUNCTION_VALUES);
}

Value *inst_new(Module *m, Function *fn, Op op, Type *type, uint32_t count) {
  Value *inst = inst_allocate(m, fn, op, type, count);
  // Most have few operands, and a call to memset would cost more than all the rest.
  if (count > 0) inst->slots[0] = NULL;
  if (count > 1) inst->slots[1] = NULL;
  if (count > 2) memset(inst->slots + 2, 0, (count - 2) * sizeof *inst->slots);
  return inst;
}

Value *inst_clone(Module *m, Function *fn, const Value *inst) {
  Value *copy = inst_allocate(m, fn, inst->op, inst->type, inst->count);
  copy->detail = inst->detail;
  copy->flags = inst->flags & ~(FLAG_CONSTANT | FLAG_COMPUTED);
  value_set_position(copy, value_position(inst));
  if (inst->op != OP_PHI) copy->bits = inst->bits;
  for (uint32_t i = 0; i < inst->count; i++) copy->slots[i] = operand(inst, i);
  if (has_extra(inst)) {
    *value_extra(m, copy) = *extra_of(inst);
    extra_of(copy)->attachments = NULL;
    for (const Attachment *a = value_attachments(inst); a; a = a->next) md_attach(m, copy, a->kind, a->node);
  }
  return copy;
}

void inst_insert(Block *block, Value *before, Value *inst) {
  inst->block = block;
  inst->next = before;
  inst->previous = before ? before->previous : block->last;
  *(inst->previous ? &inst->previous->next : &block->first) = inst;
  *(before ? &before->previous : &block->last) = inst;
  if (block->function->module->is_verified) inst_note(inst);
}

// The instruction keeps its own links, so that a cursor can step off it and a message can name its function.
void inst_unlink(Value *inst) {
  Block *block = inst->block;
  if (!block || (inst->previous ? inst->previous->next : block->first) != inst) return;
  *(inst->previous ? &inst->previous->next : &block->first) = inst->next;
  *(inst->next ? &inst->next->previous : &block->last) = inst->previous;
}

static bool uses_bool_as_number(const Value *inst) {
  switch (inst->op) {
  case OP_ICMP:
    return (operand(inst, 0)->type->traits & TRAIT_BOOL) && inst->predicate != ICMP_EQ && inst->predicate != ICMP_NE;
  case OP_EXTRACT_ELEMENT:
  case OP_INSERT_ELEMENT: return type_is_int(operand(inst, inst->count - 1)->type, 1);
  case OP_AND:
  case OP_OR:
  case OP_XOR: return false;
  case OP_SWITCH: return true;
  default: return op_in(inst->op, OPS_BINARY | OPS_CAST | OPS_ACCESS) || inst->op == OP_GEP || inst->op == OP_ALLOCA;
  }
}

bool compares_masks(const Value *inst) {
  return (inst->op == OP_XOR || inst->op == OP_ICMP) && inst->type->kind == TYPE_VECTOR && inst->slots[0] &&
         operand(inst, 0)->type->traits & TRAIT_BOOL;
}

static uint32_t call_traits(const Value *call) {
  if (!call->slots[call->count - 1]) return 0;
  const Function *callee = called_function(call);
  if (!callee) return TRAIT_INDIRECT_CALL;
  uint32_t traits = callee->convention == CONVENTION_SPIR_KERNEL ? TRAIT_KERNEL_CALL : 0;
  return traits | (!function_is_declaration(callee) ? 0 : callee->intrinsic ? TRAIT_INTRINSIC : TRAIT_EXTERNAL_CALL);
}

static uint32_t operation_traits(const Value *inst, uint32_t operand_traits) {
  enum { ODD_PREDICATES = 1 << FCMP_FALSE | 1 << FCMP_TRUE | 1 << FCMP_ORD | 1 << FCMP_UNO };
  switch (inst->op) {
  case OP_ICMP: return operand_traits & (TRAIT_POINTER | TRAIT_POINTER_VECTOR) ? TRAIT_ODD_COMPARISON : 0;
  case OP_FCMP: return ODD_PREDICATES >> (inst->predicate & FCMP_TRUE) & 1 ? TRAIT_ODD_COMPARISON : 0;
  case OP_SELECT:
    if (inst->type->kind == TYPE_INT || inst->type->kind == TYPE_FLOAT || inst->type->kind == TYPE_POINTER) return 0;
    return inst->slots[0] && operand(inst, 0)->type->kind == TYPE_VECTOR ? 0 : TRAIT_COMPOSITE_SELECT;
  case OP_GEP: return inst->source_type ? inst->source_type->traits : 0;
  case OP_ALLOCA:
    return (inst->source_type ? inst->source_type->traits : 0) |
           (inst->block != inst->block->function->first ? TRAIT_LATE_ALLOCA : 0);
  case OP_LOAD:
  case OP_STORE: return inst->atomic.ordering ? TRAIT_ATOMIC : 0;
  case OP_ATOMIC_RMW:
  case OP_CMPXCHG:
  case OP_FENCE: return TRAIT_ATOMIC;
  case OP_CALL: return call_traits(inst);
  default: return 0;
  }
}

uint32_t inst_particular_traits(const Value *inst, uint32_t operand_traits) {
  uint32_t traits = operand_traits | inst->type->traits | operation_traits(inst, operand_traits);
  if ((traits & TRAIT_BOOL) && uses_bool_as_number(inst)) traits |= TRAIT_BOOL_AS_NUMBER;
  if ((operand_traits & TRAIT_BOOL) && compares_masks(inst)) traits |= TRAIT_COMPARED_MASKS;
  if (value_attachments(inst)) traits |= TRAIT_METADATA;
  if (value_decorations(inst)) traits |= TRAIT_DECORATION;
  return traits;
}

void inst_note(Value *inst) {
  uint32_t traits = 0;
  for (uint32_t i = 0; i < inst->count; i++)
    if (inst->slots[i]) traits |= traits_as_operand(operand(inst, i));
  inst_note_with(inst, traits);
}

static bool call_has_effects(const Value *call) {
  const Function *callee = called_function(call);
  if (!callee) return true;
  if (callee->intrinsic && intrinsic_is_pure((Intrinsic)callee->intrinsic)) return false;
  const AttrSet *attrs = &callee->attrs->function;
  return !attr_has(attrs, ATTR_WILL_RETURN) || !(attr_has(attrs, ATTR_READ_NONE) || attr_has(attrs, ATTR_READ_ONLY));
}

static bool ext_inst_has_effects(const Value *inst) {
  if (inst->spirv.set != SpvSetOpenCL && inst->spirv.set != SpvSetGLSL) return true;
  for (uint32_t i = 0; i < inst->count; i++)
    if (operand(inst, i)->type->kind == TYPE_POINTER) return true;
  return false;
}

bool inst_has_effects(const Value *inst) {
  switch (inst->op) {
  case OP_LOAD: return (inst->flags & FLAG_VOLATILE) || inst->atomic.ordering > ORDER_UNORDERED;
  case OP_STORE:
  case OP_ATOMIC_RMW:
  case OP_CMPXCHG:
  case OP_FENCE:
  case OP_DEBUG_RECORD: return true;
  case OP_CALL: return call_has_effects(inst);
  case OP_SPIRV: return inst->flags & FLAG_VOLATILE || !spirv_op_is_pure(inst->spirv.opcode);
  case OP_EXT_INST: return ext_inst_has_effects(inst);
  default: return is_terminator(inst);
  }
}

void value_replace(Value *old, Value *replacement) {
  replacement = value_current(replacement);
  if (old == replacement) return;
  assert(old->op != OP_BLOCK && old->op != OP_REPLACED);
  if (old->block && is_instruction(old)) {
    Function *fn = old->block->function;
    inst_unlink(old);
    if (replacement->flags & FLAG_COMPUTED) fn->traits |= TRAIT_CONSTANT_EXPRESSION;
    if (value_name(old).size && is_instruction(replacement) && !value_name(replacement).size)
      value_set_name(fn->module, replacement, value_name(old));
    // What a lowering made stands for the old instruction. An older value has a meaning of its own.
    if (value_decorations(old) && is_instruction(replacement) && replacement->id > old->id)
      for (const Decoration *d = value_decorations(old); d; d = d->next)
        decorate(fn->module, replacement, d->kind, d->operands, d->count);
  }
  old->op = OP_REPLACED;
  old->replacement = replacement;
}

bool inst_absorb(Value *inst, Value *newest, uint32_t first_new_id) {
  Function *fn = inst->block->function;
  if (newest != inst->previous || newest->id != fn->value_count - 1 || newest->id < first_new_id ||
      newest->count > inst->count || newest->op == OP_PHI || has_extra(inst) || has_extra(newest))
    return false;
  inst_unlink(newest);
  inst->op = newest->op;
  inst->detail = newest->detail;
  inst->flags = newest->flags;
  inst->type = newest->type;
  inst->bits = newest->bits;
  set_operands(fn->module, inst, newest->slots, newest->count);
  if (newest->slots == (Value **)(newest + 1))
    arena_take_back(&fn->module->ctx->code, newest, sizeof *newest + newest->count * sizeof *newest->slots);
  fn->value_count--;
  return true;
}

void value_remove(Value *v) {
  if (is_instruction(v)) inst_unlink(v);
  v->op = OP_REMOVED;
}

int32_t shuffle_lane(const Value *shuffle, uint32_t index) {
  const Value *mask = operand(shuffle, 2);
  if (mask->op != OP_CONST_AGGREGATE) return mask->op == OP_CONST_NULL ? 0 : -1;
  return operand(mask, index)->op == OP_CONST_INT ? (int32_t)operand(mask, index)->bits : -1;
}
