// Plain forms of the OpenCL.std instructions that move data: loads and stores of vectors, results through pointers,
// shuffles and selects.
#include "legalize/emulated_float.h"
#include "legalize/float_formula.h"
#include "legalize/plain.h"
#include "legalize/soft_float.h"

#include <math.h>

// The operands are an offset, which counts in vectors, and a pointer. In the aligned forms 3 lanes take the room of 4.
static Value *vector_address(const Operation *o, uint32_t first, Type *stored) {
  uint32_t number = operation_number(o->code), lanes = type_lanes(stored);
  if (lanes == 3 && number >= OpenCLstd_Vloada_halfn) lanes = 4;
  Value *index = build_binary_int(o->b, OP_MUL, o->operands[first], lanes);
  return build_gep(o->b, type_scalar(stored), pointer_operand(o, first + 1), &index, 1);
}

static Value *load_vector(const Operation *o, Type *element) {
  Type *stored = type_shaped_like(o->b->m, element, o->type);
  Value *vector = build_load(o->b, stored, vector_address(o, 0, stored), element->bits / 8);
  return convert(o->b, vector, o->type);
}

static Value *store_vector(const Operation *o, Value *vector) {
  return build_store(o->b, vector_address(o, 1, vector->type), vector, scalar_bits(vector->type) / 8);
}

static Value *store_halves(const Operation *o) {
  Module *m = o->b->m;
  Value *data = o->operands[0];
  if (is_emulated_float(m, data->type)) // as bits, since a value of type half would need Float16
    return store_vector(o, build_narrowed_bits(o->b, data, type_shaped_like(m, m->f16, data->type),
                                               o->count > 3 ? (Rounding)o->operands[3]->bits : ROUND_TO_EVEN));
  const Decoration *rounding =
      o->count > 3 ? decoration_new(m, NULL, SpvDecorationFPRoundingMode, NO_MEMBER, o->operands + 3, 1) : NULL;
  return store_vector(o,
                      build_decorated_cast(o->b, OP_FPTRUNC, data, type_shaped_like(m, m->f16, data->type), rounding));
}

// Stores the second half of the intrinsic's result through the pointer, and gives the first.
static Value *with_second_result(const Operation *o, Intrinsic intrinsic, Type *second) {
  Builder *b = o->b;
  Value *pair = build_intrinsic(b, intrinsic, type_struct(b->m, (Type *[]){o->type, second}, 2, false), o->operands, 1);
  build_store(b, pointer_operand(o, 1), build_extract(b, pair, 1), 0);
  return build_extract(b, pair, 0);
}

// The difference may round up to 1, which is out of range. An infinity gives a zero of its sign.
static Value *fraction(const Operation *o) {
  Builder *b = o->b;
  Value *x = o->operands[0], *whole = call_unary(b, INTRINSIC_FLOOR, x), *rest = fsub(b, x, whole);
  build_store(b, pointer_operand(o, 1), whole, 0);
  Value *below_one = number_like(b, x, 1 - 1 / (double)((uint64_t)1 << float_precision(x->type)));
  rest = build_select(b, compare_with(b, FCMP_OGE, rest, 1), below_one, rest);
  Value *zero = call_binary(b, INTRINSIC_COPYSIGN, zero_like(b, x), x);
  rest = build_select(b, compare_with(b, FCMP_OEQ, absolute(b, x), INFINITY), zero, rest);
  // Not x itself: a device that flushes takes a subnormal x for 0, and a fraction must not be negative.
  return build_select(b, compare_with(b, FCMP_OEQ, x, 0), zero, rest);
}

// The mask's low bits pick from the lanes of all the vectors in a row.
static Value *shuffle(const Operation *o) {
  Builder *b = o->b;
  uint32_t length = type_lanes(o->operands[0]->type);
  Value **picks = build_lanes(b, o->operands[o->count - 1]);
  for (uint32_t i = 0; i < type_lanes(o->type); i++) {
    Value *pick = resize(b, picks[i], b->m->i32), *source = o->operands[0];
    if (o->count == 3)
      source = build_select(b, is_zero(b, build_binary_int(b, OP_AND, pick, length)), source, o->operands[1]);
    picks[i] =
        build(b, OP_EXTRACT_ELEMENT, o->type->element, VALUES(source, build_binary_int(b, OP_AND, pick, length - 1)));
  }
  return build_composite(b, o->type, picks, type_lanes(o->type));
}

static Value *select_bits(const Operation *o) {
  Value *bits[3];
  for (uint32_t i = 0; i < 3; i++) bits[i] = float_bits(o->b, o->operands[i]);
  Value *changes = bit_and(o->b, bit_xor(o->b, bits[0], bits[1]), bits[2]);
  return bitcast(o->b, bit_xor(o->b, bits[0], changes), o->type);
}

Value *build_plain_opencl_memory(const Operation *o) {
  Builder *b = o->b;
  switch (operation_number(o->code)) {
  case OpenCLstd_Vloadn: return load_vector(o, type_scalar(o->type));
  case OpenCLstd_Vload_half:
  case OpenCLstd_Vload_halfn:
  case OpenCLstd_Vloada_halfn: return load_vector(o, b->m->f16);
  case OpenCLstd_Vstoren: return store_vector(o, o->operands[0]);
  case OpenCLstd_Vstore_half:
  case OpenCLstd_Vstore_half_r:
  case OpenCLstd_Vstore_halfn:
  case OpenCLstd_Vstore_halfn_r:
  case OpenCLstd_Vstorea_halfn:
  case OpenCLstd_Vstorea_halfn_r: return store_halves(o);
  case OpenCLstd_Prefetch: return b->before; // a hint
  case OpenCLstd_Fract: return fraction(o);
  case OpenCLstd_Frexp: return with_second_result(o, INTRINSIC_FREXP, int_like(b->m, o->type, 32));
  case OpenCLstd_Modf: return with_second_result(o, INTRINSIC_MODF, o->type);
  case OpenCLstd_Sincos: return with_second_result(o, INTRINSIC_SINCOS, o->type);
  case OpenCLstd_Shuffle:
  case OpenCLstd_Shuffle2: return shuffle(o);
  case OpenCLstd_Bitselect: return select_bits(o);
  case OpenCLstd_Select: {
    Value *condition = (o->type->kind == TYPE_VECTOR ? is_negative : is_nonzero)(b, o->operands[2]);
    return build_select(b, condition, o->operands[1], o->operands[0]);
  }
  default: return NULL;
  }
}
