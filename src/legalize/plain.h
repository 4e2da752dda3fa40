// The plain form of a SPIR-V instruction: what it computes, said with ordinary IR and simpler instructions.
// expand_instructions uses one where the target lacks the instruction, and the way back where OpenCL C has no function.
//
// Each build_plain_* function takes an instruction with the right types. It gives the value, which is any instruction
// if there is none; or NULL, having built nothing, if it knows no plain form.
#ifndef LLSPV_LEGALIZE_PLAIN_H
#define LLSPV_LEGALIZE_PLAIN_H

#include "ir/rewrite.h"
#include "spirv/operation.h"

typedef struct Operation {
  Builder *b;
  uint32_t code; // see spirv/operation.h
  Type *type;
  Value *const *operands;
  uint32_t count;
  const Decoration *decorations;
} Operation;

// The code of an OP_SPIRV or an OP_EXT_INST; 0 in a set other than those two.
static inline uint32_t operation_code(const Value *inst) {
  if (inst->op == OP_SPIRV) return inst->spirv.opcode;
  uint32_t set = inst->spirv.set == SpvSetOpenCL ? OPERATION_EXTENDED
                 : inst->spirv.set == SpvSetGLSL ? OPERATION_GLSL
                                                 : 0;
  return set ? set | inst->spirv.opcode : 0;
}

static inline Value *build_coded(Builder *b, uint32_t code, Type *type, Value *const *values, uint32_t count) {
  return is_in_extended_set(code) ? build_ext_inst(b, operation_set(code), operation_number(code), type, values, count)
                                  : build_spirv(b, code, type, values, count);
}

// A quick test that expand_instructions would leave an OP_SPIRV or an OP_EXT_INST alone. It holds for most in a kernel.
bool is_plainly_fine(const Module *m, const Value *inst);

// Without the pointee that the instruction asked for.
static inline Value *pointer_operand(const Operation *o, uint32_t index) {
  Value *pointer = o->operands[index];
  return pointer->op == OP_BITCAST && pointer->type->element ? operand(pointer, 0) : pointer;
}

// accurate_maths.c: for OpFDiv and OpenCL.std, with the builder's fast-math flags. NULL if the target's own will do.
Value *build_accurate_maths(const Operation *o);
// For OpFDiv and OpenCL.std's sqrt, of floats or doubles.
Value *build_correctly_rounded(const Operation *o);

// plain_lanes.c
// `count` lanes from `first` on, at most four. One lane is a scalar, and a scalar stays as it is.
Value *build_lane_range(Builder *b, Value *vector, uint32_t first, uint32_t count);
// Combines a vector's lanes, from the first to the last.
Value *build_lane_reduction(Builder *b, Op op, Value *vector);
// Whether each lane of the result depends only on the same lane of the operands.
bool is_lanewise_operation(uint32_t code);
// The same operation on every `step` lanes of its result in turn.
Value *build_in_pieces(const Operation *o, uint32_t step);
// The operand that a group instruction shares or combines, or 0 if it is no such instruction.
uint32_t group_value_index(uint32_t op);
// With scalar numbers only, and shuffles in place of swaps, as OpenCL has them.
Value *build_plain_group_operation(const Operation *o);

// plain_groups.c: a group instruction on integers that the target lacks, by way of ones on 32 bits.
Value *build_group_in_words(const Operation *o);

// plain_integer.c: the instructions on integers that LLVM has too.
Value *build_plain_integer(const Operation *o);

// plain_arithmetic.c: dot products, bit fields, carries and tests of a float's class.
Value *build_plain_arithmetic(const Operation *o);
// A dot product of floats or scalars of any length, for formulas.
Value *build_float_dot(Builder *b, Value *x, Value *y);

// plain_bfloat.c: for a target that cannot compute with bfloat.
Value *build_without_bfloat(const Operation *o);
// The same instruction with floats in place of its bfloats or emulated halves.
Value *build_in_float(const Operation *o);

// plain_conversion.c
Value *build_plain_conversion(const Operation *o);
// To the integer of `type` that is nearest.
Value *build_saturated_resize(Builder *b, Value *x, Type *type, bool from_signed, bool to_signed);
// A cast that obeys FPRoundingMode and SaturatedConversion, if the list has them. Fails where it cannot.
Value *build_decorated_cast(Builder *b, Op op, Value *x, Type *type, const Decoration *decorations);

// plain_atomic.c
// The strongest order if the semantics are not constant.
Ordering ordering_of(const Value *semantics);
// The part of an order that concerns the accesses before an operation, and that for those after it.
Ordering releasing_part(Ordering ordering);
Ordering acquiring_part(Ordering ordering);
RmwOp atomic_update_of(uint32_t opcode);
Value *build_plain_atomic(const Operation *o, SyncScope scope);

// plain_opencl.c and plain_opencl_memory.c, for a target with only GLSL.std.450; and the other way round.
Value *build_plain_opencl(const Operation *o);
Value *build_plain_opencl_memory(const Operation *o);
Value *build_plain_glsl(const Operation *o);

#endif
