// Builds instructions at a cursor. Integer arithmetic, comparisons and casts of constants up to 64 bits fold, as
// do identities such as x + 0 and parts of constants, so a result need not be a new instruction.
#ifndef LLSPV_IR_BUILDER_H
#define LLSPV_IR_BUILDER_H

#include "ir/module.h"

typedef struct Builder {
  Module *m;
  Block *block;
  Value *before; // NULL for the end of the block
  // New instructions inherit these from the instruction being lowered: float operations the flags, calls and
  // SPIR-V instructions the token.
  Position position;
  Md *location;
  Value *token;
  uint16_t fast_math;
} Builder;

Builder builder_before(Module *m, Value *inst);
Builder builder_after(Module *m, Value *inst); // past the phis, if it is one
Builder builder_at_end(Module *m, Block *block);
Builder builder_at_entry(Module *m, Function *fn); // before everything
static inline void builder_move_to_end(Builder *b, Block *block) {
  b->block = block;
  b->before = NULL;
}

// Any instruction, with no folding.
Value *build(Builder *b, Op op, Type *type, Value *const *values, uint32_t count);

Value *build_binary(Builder *b, Op op, Value *left, Value *right);
// The right operand is this constant, in the left's type.
Value *build_binary_int(Builder *b, Op op, Value *left, uint64_t right);
Value *build_not(Builder *b, Value *value);
Value *build_fneg(Builder *b, Value *value);
Value *build_compare(Builder *b, Predicate predicate, Value *left, Value *right);
Value *build_compare_int(Builder *b, Predicate predicate, Value *left, uint64_t right);
Value *build_select(Builder *b, Value *condition, Value *if_true, Value *if_false);

// A cast to the value's own type gives the value.
Value *build_cast(Builder *b, Op op, Value *value, Type *type);
Value *build_int_resize(Builder *b, Value *value, Type *type, bool is_signed);
// States the pointee that a SPIR-V instruction needs. Choosing pointees removes the cast where it can.
Value *build_pointer_as(Builder *b, Value *pointer, Type *pointee);

// One part of a vector, an array or a struct.
Value *build_extract(Builder *b, Value *composite, uint32_t index);
Value *build_insert(Builder *b, Value *composite, Value *part, uint32_t index);
// A vector, an array or a struct from all its parts; for a scalar type, the one part.
Value *build_composite(Builder *b, Type *type, Value *const *parts, uint32_t count);
Value *build_splat(Builder *b, Type *type, Value *scalar);
// A lane of -1 is undefined. `second` may be NULL.
Value *build_shuffle(Builder *b, Value *first, Value *second, const int32_t *lanes, uint32_t count);

// Goes to the start of the entry block, wherever the cursor is.
Value *build_alloca(Builder *b, Type *type);
// An alignment of 0 means the type's own.
Value *build_load(Builder *b, Type *type, Value *pointer, uint64_t alignment);
Value *build_store(Builder *b, Value *pointer, Value *value, uint64_t alignment);
Value *build_gep(Builder *b, Type *source_type, Value *pointer, Value *const *indices, uint32_t count);
Value *build_byte_offset(Builder *b, Value *pointer, Value *offset);

Value *build_call(Builder *b, Function *callee, Value *const *arguments, uint32_t count);
// The type is void if there is no result type.
Value *build_spirv(Builder *b, uint32_t opcode, Type *type, Value *const *values, uint32_t count);
Value *build_ext_inst(Builder *b, uint32_t set, uint32_t number, Type *type, Value *const *values, uint32_t count);

// An empty phi, at the start of the cursor's block.
Value *build_phi(Builder *b, Type *type);
Value *build_ret(Builder *b, Value *result); // of nothing, if that is NULL or void
Value *build_br(Builder *b, Block *to);
Value *build_cond_br(Builder *b, Value *condition, Block *if_true, Block *if_false);

#endif
