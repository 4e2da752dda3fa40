// The typing rules of single instructions and constant expressions.
#ifndef LLSPV_IR_TYPING_H
#define LLSPV_IR_TYPING_H

#include "ir/module.h"

RARELY_CALLED bool plain_types_match(Module *m, Type *a, Type *b);
static inline bool types_match(Module *m, Type *a, Type *b) { return a == b || plain_types_match(m, a, b); }

// The type that a GEP's result points to, or NULL if its indices do not fit its source type.
Type *gep_target_type(const Value *gep);
// Follows a GEP's operand number `position`, whose value is `index`. It moves `type`, which starts as the source type,
// on to the part that this picks, and gives the bytes that it adds to the address.
uint64_t gep_step(Module *m, const Value *gep, uint32_t position, uint64_t index, Type **type);
// The bytes that a GEP adds, where a variable index counts as zero. False if it has one.
bool gep_constant_offset(Module *m, const Value *gep, uint64_t *offset);
// What is wrong, or NULL if the operands of `v`, which must all be there and up to date, fit its op and its type.
const char *typing_fault(Module *m, const Value *v);
// Fails at `blame` if it has such a fault.
void check_typing(Module *m, const Value *v, const Value *blame);

#endif
