// Short names that let a lowering of floats read like its formula. ir/rewrite.h has those for integers.
#ifndef LLSPV_LEGALIZE_FLOAT_FORMULA_H
#define LLSPV_LEGALIZE_FLOAT_FORMULA_H

#include "ir/rewrite.h"

static inline Value *number_like(Builder *b, const Value *x, double value) { return const_float(b->m, x->type, value); }
static inline Value *fadd(Builder *b, Value *x, Value *y) { return build_binary(b, OP_FADD, x, y); }
static inline Value *fsub(Builder *b, Value *x, Value *y) { return build_binary(b, OP_FSUB, x, y); }
static inline Value *fmul(Builder *b, Value *x, Value *y) { return build_binary(b, OP_FMUL, x, y); }
static inline Value *fdiv(Builder *b, Value *x, Value *y) { return build_binary(b, OP_FDIV, x, y); }
static inline Value *fmul_by(Builder *b, Value *x, double y) { return fmul(b, x, number_like(b, x, y)); }
static inline Value *fadd_number(Builder *b, Value *x, double y) { return fadd(b, x, number_like(b, x, y)); }
static inline Value *absolute(Builder *b, Value *x) { return call_unary(b, INTRINSIC_FABS, x); }
static inline Value *is_nan(Builder *b, Value *x) { return build_compare(b, FCMP_UNE, x, x); }

static inline Value *compare_with(Builder *b, Predicate predicate, Value *x, double y) {
  return build_compare(b, predicate, x, number_like(b, x, y));
}

// To a wider or a narrower type.
static inline Value *convert(Builder *b, Value *x, Type *type) {
  return build_cast(b, scalar_bits(type) > scalar_bits(x->type) ? OP_FPEXT : OP_FPTRUNC, x, type);
}

static inline Value *at_least_single(Builder *b, Value *x) {
  return scalar_bits(x->type) < 32 ? convert(b, x, type_shaped_like(b->m, b->m->f32, x->type)) : x;
}

#endif
