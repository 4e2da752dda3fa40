// SPIR-V's atomic instructions as LLVM's.
#include "legalize/plain.h"

Ordering ordering_of(const Value *semantics) {
  uint64_t bits = 0;
  if (!const_as_int(semantics, &bits) || (bits & SpvMemorySemanticsSequentiallyConsistentMask)) return ORDER_SEQ_CST;
  bool acquires = bits & (SpvMemorySemanticsAcquireMask | SpvMemorySemanticsAcquireReleaseMask);
  bool releases = bits & (SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask);
  if (acquires) return releases ? ORDER_ACQ_REL : ORDER_ACQUIRE;
  return releases ? ORDER_RELEASE : ORDER_MONOTONIC;
}

Ordering releasing_part(Ordering ordering) {
  return ordering == ORDER_ACQ_REL ? ORDER_RELEASE : ordering == ORDER_ACQUIRE ? ORDER_MONOTONIC : ordering;
}

Ordering acquiring_part(Ordering ordering) {
  return ordering == ORDER_ACQ_REL ? ORDER_ACQUIRE : ordering == ORDER_RELEASE ? ORDER_MONOTONIC : ordering;
}

RmwOp atomic_update_of(uint32_t opcode) {
  switch (opcode) {
  case SpvOpAtomicIIncrement:
  case SpvOpAtomicIAdd: return RMW_ADD;
  case SpvOpAtomicIDecrement:
  case SpvOpAtomicISub: return RMW_SUB;
  case SpvOpAtomicSMin: return RMW_MIN;
  case SpvOpAtomicUMin: return RMW_UMIN;
  case SpvOpAtomicSMax: return RMW_MAX;
  case SpvOpAtomicUMax: return RMW_UMAX;
  case SpvOpAtomicAnd: return RMW_AND;
  case SpvOpAtomicOr: return RMW_OR;
  case SpvOpAtomicXor: return RMW_XOR;
  case SpvOpAtomicFAddEXT: return RMW_FADD;
  case SpvOpAtomicFMinEXT: return RMW_FMIN;
  case SpvOpAtomicFMaxEXT: return RMW_FMAX;
  default: return RMW_XCHG;
  }
}

// The operands are a pointer, a scope and semantics, and then a value; or semantics on failure, a value and a
// comparator.
Value *build_plain_atomic(const Operation *o, SyncScope scope) {
  Builder *b = o->b;
  Module *m = b->m;
  bool compares = o->code == SpvOpAtomicCompareExchange || o->code == SpvOpAtomicCompareExchangeWeak;
  bool is_flag = o->code == SpvOpAtomicFlagClear || o->code == SpvOpAtomicFlagTestAndSet;
  Value *pointer = o->operands[0], *inst = NULL;
  Value *value = o->count > 3 ? o->operands[3 + compares]
                              : const_int(m, is_flag ? m->i32 : int_like(m, o->type, o->type->bits),
                                          o->code != SpvOpAtomicFlagClear);
  Atomic atomic = {.ordering = (uint8_t)ordering_of(o->operands[2]), .scope = (uint8_t)scope};
  if (compares) {
    inst = build(b, OP_CMPXCHG, type_struct(m, (Type *[]){o->type, m->i1}, 2, false),
                 VALUES(pointer, o->operands[5], value));
    atomic.failure_ordering = (uint8_t)acquiring_part(ordering_of(o->operands[3]));
  } else if (o->code == SpvOpAtomicLoad) {
    inst = build_load(b, o->type, pointer, 0);
    atomic.ordering = (uint8_t)acquiring_part((Ordering)atomic.ordering);
  } else if (o->type->kind == TYPE_VOID) {
    inst = build_store(b, pointer, value, 0);
    atomic.ordering = (uint8_t)releasing_part((Ordering)atomic.ordering);
  } else {
    inst = build(b, OP_ATOMIC_RMW, value->type, VALUES(pointer, value));
    atomic.operation = (uint8_t)atomic_update_of(o->code);
  }
  inst->atomic = atomic;
  value_set_alignment(inst, type_size(m, value->type));
  inst_note(inst);
  return compares ? build_extract(b, inst, 0) : o->code == SpvOpAtomicFlagTestAndSet ? is_nonzero(b, inst) : inst;
}
