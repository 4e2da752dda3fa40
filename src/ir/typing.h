// The typing rules of single instructions and constant expressions.
#ifndef LLSPV_IR_TYPING_H
#define LLSPV_IR_TYPING_H

#include "ir/module.h"

static inline bool types_match(Module *m, Type *a, Type *b) { return a == b || type_plain(m, a) == type_plain(m, b); }

// The type that a GEP's result points to, or NULL if its indices do not fit its source type.
Type *gep_target_type(const Value *gep);
// Follows a GEP's operand number `position`, whose value is `index`. It moves `type`, which starts as the source type,
// on to the part that this picks, and gives the bytes that it adds to the address.
uint64_t gep_step(Module *m, const Value *gep, uint32_t position, uint64_t index, Type **type);
// Fails, at `blame`, unless the operands of `v`, which must all be there and up to date, fit its op and its type.
void check_typing(Module *m, const Value *v, const Value *blame);

#endif
