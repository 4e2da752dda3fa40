// What the lowerings share: a walk that rewrites instructions, loops and branches at a cursor, and short names that
// let a lowering read like its formula.
//
// C leaves the order of arguments open, so at most one argument of a call may build an instruction.
#ifndef LLSPV_IR_REWRITE_H
#define LLSPV_IR_REWRITE_H

#include "ir/intrinsic.h"

// Gives NULL to keep the instruction, the instruction itself to remove it, or else its replacement.
typedef Value *Rewrite(void *state, Value *inst);
// Rewrites each instruction whose op is in `ops`, and then each that this built before it. It goes from last to first,
// so that splitting blocks takes linear time.
void rewrite_function(Module *m, Function *fn, uint64_t ops, Rewrite *rewrite, void *state);

// By value id, in the scratch arena: whether an instruction is an operand of another.
const bool *find_used_instructions(Module *m, const Function *fn);

// The one way to change what an instruction is, in place. It keeps its type, its flags, its name and its decorations,
// and an access that stays one keeps its alignment and its ordering.
void inst_become(Value *inst, Op op, Value *const *values, uint32_t count);

// Makes an internal `void name()`, and gives a cursor before its return.
Builder define_procedure(Module *m, Str name);

// Code that runs once, and again while a condition holds. These four need a cursor that is before an instruction.
typedef struct Loop {
  Block *entry, *head, *exit;
  Value *resume;
} Loop;

Loop loop_begin(Builder *b);
Value *loop_variable(Builder *b, const Loop *loop, Value *initial);
// Gives a variable its value for the next round, just before the loop's end.
void loop_continue_with(Builder *b, Value *variable, Value *next);
void loop_end(Builder *b, const Loop *loop, Value *again);

// Code that runs if a condition holds, and after branch_else code that runs if it does not.
typedef struct Branch {
  Block *entry, *exit;
  Block *first_arm_end; // once there is a second arm
  Value *resume;
} Branch;

Branch branch_begin(Builder *b, Value *condition);
void branch_else(Builder *b, Branch *branch);
// Gives the value for the way that was taken, unless the values are NULL.
Value *branch_end(Builder *b, const Branch *branch, Value *if_taken, Value *if_skipped);

// Integers of any width, or splats of them.
Value *const_bit(Module *m, Type *type, uint32_t position);
Value *const_low_ones(Module *m, Type *type, uint32_t count);

// An atomic access to a naturally aligned value of that type. The result's type follows from the op.
Value *build_atomic_access(Builder *b, Op op, Type *type, Atomic atomic, Value *const *values, uint32_t count);

// The type's shape, with integers of that width.
Type *int_like(Module *m, Type *shape, uint32_t bits);
// The alignment of an address `offset` bytes after an aligned one.
uint64_t alignment_at(uint64_t alignment, uint64_t offset);
Value *build_offset(Builder *b, Value *pointer, uint64_t offset);
// Adds the bytes that a scalar getelementptr moves its pointer by to an integer.
Value *build_gep_offset(Builder *b, const Value *gep, Value *offset);
Value *strip_pointer_casts(Value *pointer);
// What a pointer is an offset or a cast of, as far as a short search finds.
const Value *pointer_root(const Value *pointer);
// In the scratch arena.
Value **build_lanes(Builder *b, Value *vector);
// Brings the index of an extractelement or an insertelement into range.
void bound_lane_index(Module *m, Value *inst);

static inline Value *add(Builder *b, Value *x, Value *y) { return build_binary(b, OP_ADD, x, y); }
static inline Value *sub(Builder *b, Value *x, Value *y) { return build_binary(b, OP_SUB, x, y); }
static inline Value *mul(Builder *b, Value *x, Value *y) { return build_binary(b, OP_MUL, x, y); }
static inline Value *bit_and(Builder *b, Value *x, Value *y) { return build_binary(b, OP_AND, x, y); }
static inline Value *bit_or(Builder *b, Value *x, Value *y) { return build_binary(b, OP_OR, x, y); }
static inline Value *bit_xor(Builder *b, Value *x, Value *y) { return build_binary(b, OP_XOR, x, y); }
static inline Value *shl(Builder *b, Value *x, Value *n) { return build_binary(b, OP_SHL, x, n); }
static inline Value *lshr(Builder *b, Value *x, Value *n) { return build_binary(b, OP_LSHR, x, n); }
static inline Value *shl_by(Builder *b, Value *x, uint32_t n) { return n ? build_binary_int(b, OP_SHL, x, n) : x; }
static inline Value *lshr_by(Builder *b, Value *x, uint32_t n) { return n ? build_binary_int(b, OP_LSHR, x, n) : x; }
static inline Value *ashr_by(Builder *b, Value *x, uint32_t n) { return n ? build_binary_int(b, OP_ASHR, x, n) : x; }
static inline Value *zero_like(Builder *b, const Value *x) { return const_zero(b->m, x->type); }
static inline Value *negate(Builder *b, Value *x) { return sub(b, zero_like(b, x), x); }
static inline Value *is_zero(Builder *b, Value *x) { return build_compare_int(b, ICMP_EQ, x, 0); }
static inline Value *is_nonzero(Builder *b, Value *x) { return build_compare_int(b, ICMP_NE, x, 0); }
static inline Value *is_negative(Builder *b, Value *x) { return build_compare_int(b, ICMP_SLT, x, 0); }
static inline Value *resize(Builder *b, Value *x, Type *type) { return build_int_resize(b, x, type, false); }
static inline Value *bitcast(Builder *b, Value *x, Type *type) { return build_cast(b, OP_BITCAST, x, type); }

static inline Value *add_int(Builder *b, Value *x, int64_t y) { return add(b, x, const_signed(b->m, x->type, y)); }

static inline Value *one_if(Builder *b, Value *condition, Type *type) {
  return build_select(b, condition, const_int(b->m, type, 1), const_zero(b->m, type));
}

static inline Value *float_bits(Builder *b, Value *x) {
  return bitcast(b, x, int_like(b->m, x->type, scalar_bits(x->type)));
}

// Intrinsics whose result has the type of `x`.
static inline Value *call_unary(Builder *b, Intrinsic intrinsic, Value *x) {
  return build_intrinsic(b, intrinsic, x->type, VALUES(x));
}

static inline Value *call_binary(Builder *b, Intrinsic intrinsic, Value *x, Value *y) {
  return build_intrinsic(b, intrinsic, x->type, VALUES(x, y));
}

static inline Value *leading_zeros(Builder *b, Value *x) {
  return call_binary(b, INTRINSIC_CTLZ, x, const_bool(b->m, false));
}

#endif
