// Checks a body while it is being read. Each instruction is then still in the cache, and the processor knows which
// kind it is, so this takes under half the time of the verifier's walk.
//
// It applies the verifier's own rules, but only to plain bodies, and reports no fault in an instruction. A body with a
// fault, a forward reference outside a phi, a constant expression or a function's address is left to the verifier.
#ifndef LLSPV_IR_EARLY_CHECK_H
#define LLSPV_IR_EARLY_CHECK_H

#include "ir/intrinsic.h"
#include "ir/typing.h"

typedef struct EarlyCheck {
  Module *m;
  bool is_plain; // so far. A reader clears it if it adds an instruction that it does not show
  // For each block in turn, the other blocks whose values it uses, and then NULL. They must dominate it.
  VEC(const Block *) homes;
} EarlyCheck;

// Gives the traits of the first `count` operands.
static inline uint32_t early_check_operands(EarlyCheck *c, const Value *inst, uint32_t count) {
  VEC_RESERVE(c->m->scratch, &c->homes, (uint64_t)count + 1);
  const Block **home = c->homes.items + c->homes.count;
  uint32_t traits = 0, flags = 0, last_op = 0;
  // What kind of value an operand is cannot be predicted, so this takes no branch on it.
  for (Value **slot = inst->slots, **end = slot + count; slot < end; slot++) {
    const Value *used = *slot;
    *home = used->block;
    home += (used->block != NULL) & (used->block != inst->block);
    traits |= used->type->traits;
    flags |= used->flags;
    last_op = used->op > last_op ? used->op : last_op;
  }
  *home = NULL;
  c->homes.count = (uint32_t)(home - c->homes.items) + is_terminator(inst);
  if ((flags & FLAG_COMPUTED) || last_op >= OP_FUNCTION) c->is_plain = false;
  return traits;
}

static inline bool is_plain_call(const Value *call) {
  const Function *callee = called_function(call);
  return callee && callee->type == call->source_type && callee->intrinsic != INTRINSIC_MISTYPED && !value_token(call) &&
         !(callee->constant_parameters && intrinsic_variable_argument(call));
}

// For each instruction, as soon as it is in its block. Only a phi may still lack operands.
static ALWAYS_INLINE void early_check_instruction(EarlyCheck *c, Value *inst) {
  if (!c->is_plain || inst->op == OP_PHI) {
    c->is_plain &= !inst->previous || inst->previous->op == OP_PHI;
    return;
  }
  bool is_call = inst->op == OP_CALL;
  uint32_t traits = early_check_operands(c, inst, inst->count - is_call);
  c->is_plain = c->is_plain && !typing_fault(c->m, inst) && (!is_call || is_plain_call(inst));
  if (c->is_plain) inst_note_with(inst, is_call ? traits | TRAIT_POINTER : traits);
}

// Once the body is whole. If it is plain, this checks its phis and its control flow, and verify_input will pass it by.
void early_check_finish(EarlyCheck *c, Function *fn);

#endif
