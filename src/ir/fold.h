// Computes operations on constants. Each of these gives NULL if it cannot.
#ifndef LLSPV_IR_FOLD_H
#define LLSPV_IR_FOLD_H

#include "ir/module.h"

// fold.c: what the builder does for every instruction. These take integers of up to 64 bits, and identities such as
// x + 0, and leave alone what would be poison.
Value *fold_binary(Module *m, Op op, Value *left, Value *right);
Value *fold_compare(Module *m, Predicate predicate, Value *left, Value *right);
Value *fold_cast(Module *m, Op op, Value *value, Type *type);

// fold_constants.c: floats, vectors and aggregates too. What would be poison gives undef.
// One lane of an arithmetic instruction, a cast, a comparison, a select or an intrinsic, from that lane of each
// operand.
Value *fold_lane(Module *m, const Value *inst, Value **values, uint32_t count);
// Whether it is a float of up to 64 bits, and of that kind.
bool const_is_nan(const Value *v);
bool const_is_subnormal(const Value *v);
// A whole instruction whose operands are constants. One that depends on an address gives a constant expression, if
// LLVM has such a one.
Value *fold_instruction(Module *m, Value *inst);
// OpSConvert, OpUConvert, OpConvertFToS or OpConvertFToU with SaturatedConversion.
Value *fold_saturated_conversion(Module *m, SpvOp opcode, Value *value, Type *type);

#endif
