// Builtins on bfloat, for a target that cannot compute with it. Arithmetic goes by way of float, and what only moves
// values takes their bits:
//
//   %y = OpenCL.std sin bfloat %x           ->   %y = fptrunc (OpenCL.std sin (fpext %x to float)) to bfloat
//   %y = OpenCL.std select bfloat %a, %b    ->   %y = bitcast (OpenCL.std select i16 ...) to bfloat
#include "legalize/float_formula.h"
#include "legalize/legality.h"
#include "legalize/plain.h"

#include <math.h>

enum { MOST_OPERANDS = 3 };

static Type *widened(Module *m, Type *type) {
  return computes_in_float(m, type) ? type_shaped_like(m, m->f32, type) : type;
}

static bool points_to_bfloat(const Value *v) {
  return v->type->kind == TYPE_POINTER && v->type->element && is_bfloat(v->type->element);
}

Value *build_in_float(const Operation *o) {
  Builder *b = o->b;
  Value **values = ARENA_ARRAY(b->m->scratch, Value *, o->count), *last = o->operands[o->count - 1];
  for (uint32_t i = 0; i < o->count; i++)
    values[i] = computes_in_float(b->m, o->operands[i]->type) ? at_least_single(b, o->operands[i]) : o->operands[i];
  // fract, modf and sincos give a second result through a pointer.
  Type *wide = widened(b->m, o->type);
  Value *second = points_to_bfloat(last) ? build_alloca(b, wide) : NULL;
  if (second) values[o->count - 1] = build_pointer_as(b, second, wide);
  Value *result = build_coded(b, o->code, wide, values, o->count);
  if (second) {
    Value *place = last->op == OP_BITCAST ? operand(last, 0) : last;
    if (place != last && is_instruction(last)) value_replace(last, place); // the cast names a type that may go
    build_store(b, place, convert(b, build_load(b, wide, second, 0), o->type), 0);
  }
  if (o->code == IN_OPENCL(Fract)) { // it must not round up to 1
    Value *greatest = number_like(b, result, 0x1.FEp-1);
    result = build_select(b, build_compare(b, FCMP_OGT, result, greatest), greatest, result);
  }
  return wide != o->type ? convert(b, result, o->type) : result;
}

static Value *move_as_bits(const Operation *o) {
  Builder *b = o->b;
  Value *values[MOST_OPERANDS];
  for (uint32_t i = 0; i < o->count; i++) {
    Value *v = o->operands[i];
    values[i] = is_bfloat(v->type) ? float_bits(b, v) : v;
  }
  return bitcast(b, build_coded(b, o->code, int_like(b->m, o->type, 16), values, o->count), o->type);
}

// The next number away from zero has the next bits.
static Value *next_after(Builder *b, Value *x, Value *y) {
  Value *bits = float_bits(b, x), *goal = float_bits(b, y);
  Value *size = build_binary_int(b, OP_AND, bits, INT16_MAX), *goal_size = build_binary_int(b, OP_AND, goal, INT16_MAX);
  Value *crosses_zero = is_negative(b, build_binary(b, OP_XOR, bits, goal));
  Value *inwards = bit_or(b, crosses_zero, build_compare(b, ICMP_UGT, size, goal_size));
  Value *next =
      add(b, bits, build_select(b, inwards, const_signed(b->m, bits->type, -1), const_int(b->m, bits->type, 1)));
  Value *least = add_int(b, sub(b, goal, goal_size), 1);
  next = build_select(b, is_nonzero(b, size), next, least);
  Value *both_zero = build_compare_int(b, ICMP_EQ, bit_or(b, size, goal_size), 0);
  Value *stays = bit_or(b, both_zero, build_compare(b, ICMP_EQ, bits, goal));
  Value *result = build_select(b, stays, y, bitcast(b, next, x->type));
  return build_select(b, build_compare(b, FCMP_UNO, x, y), number_like(b, x, NAN), result);
}

Value *build_without_bfloat(const Operation *o) {
  uint32_t code = o->code;
  switch (code) {
  case IN_OPENCL(Nan): return const_float(o->b->m, o->type, NAN);
  case IN_OPENCL(Nextafter): return next_after(o->b, o->operands[0], o->operands[1]);
  // By way of float, the sum would be rounded twice.
  case IN_OPENCL(Fma):
  case SpvOpFmaKHR: return build_intrinsic(o->b, INTRINSIC_FMA, o->type, o->operands, o->count);
  case IN_OPENCL(Select):
  case IN_OPENCL(Bitselect):
  case IN_OPENCL(Shuffle):
  case IN_OPENCL(Shuffle2): return move_as_bits(o);
  case SpvOpDot: return may_use(o->b->m->target, CAPABILITY(BFloat16DotProductKHR)) ? NULL : build_in_float(o);
  default: break;
  }
  bool computes = (code >= IN_OPENCL(Acos) && code <= IN_OPENCL(Fast_normalize)) ||
                  (code >= SpvOpFNegate && code <= SpvOpVectorTimesScalar) ||
                  (code >= SpvOpIsNan && code <= SpvOpUnordered) ||
                  (code >= SpvOpFOrdEqual && code <= SpvOpFUnordGreaterThanEqual);
  return computes && o->type->kind != TYPE_TARGET ? build_in_float(o) : NULL;
}
