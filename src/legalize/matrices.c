#include "legalize/matrices.h"

#include "ir/intrinsic.h"

typedef struct Matrix {
  Value *vector; // NULL for a result
  uint32_t rows, columns;
} Matrix;

// The sizes are the call's arguments at these two indices.
static Matrix matrix_of(Module *m, Value *call, Type *type, Value *vector, uint32_t rows_at, uint32_t columns_at) {
  uint64_t rows = 0, columns = 0;
  const_as_int(operand(call, rows_at), &rows);
  const_as_int(operand(call, columns_at), &columns);
  if (rows * columns != type_lanes(type))
    fail_on(m, call, "%s is not a matrix of %u rows and %u columns", type_text(m, type), (uint32_t)rows,
            (uint32_t)columns);
  return (Matrix){vector, (uint32_t)rows, (uint32_t)columns};
}

// `count` lanes, `step` apart. One lane is a scalar.
static Value *take_lanes(Builder *b, Value *vector, uint32_t first, uint32_t step, uint32_t count) {
  if (count == 1) return build_extract(b, vector, first);
  if (step == 1 && count == type_lanes(vector->type)) return vector;
  int32_t *lanes = ARENA_ARRAY(b->m->scratch, int32_t, count);
  for (uint32_t i = 0; i < count; i++) lanes[i] = (int32_t)(first + i * step);
  return build_shuffle(b, vector, NULL, lanes, count);
}

static Value *transpose(Builder *b, Value *call) {
  Matrix x = matrix_of(b->m, call, call->type, operand(call, 0), 1, 2);
  if (x.rows == 1 || x.columns == 1) return x.vector;
  int32_t *lanes = ARENA_ARRAY(b->m->scratch, int32_t, type_lanes(call->type));
  for (uint32_t row = 0; row < x.rows; row++)
    for (uint32_t column = 0; column < x.columns; column++)
      lanes[row * x.columns + column] = (int32_t)(column * x.rows + row);
  return build_shuffle(b, x.vector, NULL, lanes, type_lanes(call->type));
}

// The sum of `count` vectors, each scaled by a lane of `weights`: `first`, and then every `step`-th.
static Value *combine(Builder *b, Value *const *vectors, uint32_t count, Value *weights, uint32_t first,
                      uint32_t step) {
  bool is_float = weights->type->element->kind == TYPE_FLOAT;
  Value *sum = NULL;
  for (uint32_t i = 0; i < count; i++) {
    Value *weight = take_lanes(b, weights, first + i * step, 0, type_lanes(vectors[i]->type));
    Value *term = build_binary(b, is_float ? OP_FMUL : OP_MUL, vectors[i], weight);
    sum = sum ? build_binary(b, is_float ? OP_FADD : OP_ADD, sum, term) : term;
  }
  return sum;
}

static Value *multiply(Builder *b, Value *call) {
  Module *m = b->m;
  Matrix x = matrix_of(m, call, operand(call, 0)->type, operand(call, 0), 2, 3);
  Matrix y = matrix_of(m, call, operand(call, 1)->type, operand(call, 1), 3, 4);
  Matrix product = matrix_of(m, call, call->type, NULL, 2, 4);
  Type *scalar = call->type->element;
  if (x.vector->type->element != scalar || y.vector->type->element != scalar || scalar->kind == TYPE_POINTER)
    fail_on(m, call, "a product and its factors must hold numbers of one type");

  // A row times a matrix is a combination of that matrix's rows. Otherwise each column combines the left's columns.
  bool by_rows = product.rows == 1 && product.columns > 1;
  Value **vectors = ARENA_ARRAY(m->scratch, Value *, x.columns);
  for (uint32_t i = 0; i < x.columns; i++)
    vectors[i] =
        by_rows ? take_lanes(b, y.vector, i, y.rows, y.columns) : take_lanes(b, x.vector, i * x.rows, 1, x.rows);
  if (by_rows) return combine(b, vectors, x.columns, x.vector, 0, 1);

  Value **lanes = ARENA_ARRAY(m->scratch, Value *, type_lanes(call->type));
  for (uint32_t column = 0; column < product.columns; column++) {
    Value *sum = combine(b, vectors, x.columns, y.vector, column * y.rows, 1);
    if (sum->type == call->type) return sum;
    for (uint32_t row = 0; row < product.rows; row++)
      lanes[column * product.rows + row] = product.rows == 1 ? sum : build_extract(b, sum, row);
  }
  return build_composite(b, call->type, lanes, type_lanes(call->type));
}

// A load's arguments are (pointer, stride, volatile, rows, columns). A store has the matrix before them.
static Value *transfer(Builder *b, Value *call, bool is_store) {
  Module *m = b->m;
  uint32_t at = is_store ? 1 : 0;
  Type *type = is_store ? operand(call, 0)->type : call->type, *scalar = type->element;
  Matrix x = matrix_of(m, call, type, is_store ? operand(call, 0) : NULL, at + 3, at + 4);
  Value *pointer = operand(call, at);
  Value *stride = build_int_resize(b, operand(call, at + 1), type_address_int(m, pointer->type->address_space), false);
  uint64_t alignment = type_alignment(m, scalar);
  uint64_t promised = attrs_of_parameter(call->extra ? call->extra->attrs : NULL, at)->alignment;
  if (promised && promised < alignment) alignment = promised;

  Value **lanes = ARENA_ARRAY(m->scratch, Value *, type_lanes(type));
  for (uint32_t i = 0; i < type_lanes(type); i++) {
    Value *index = build_binary_int(b, OP_ADD, build_binary_int(b, OP_MUL, stride, i / x.rows), i % x.rows);
    Value *address = build_gep(b, scalar, pointer, VALUES(index));
    lanes[i] = is_store ? build_store(b, address, build_extract(b, x.vector, i), alignment)
                        : build_load(b, scalar, address, alignment);
    if (!const_is_zero(operand(call, at + 2))) lanes[i]->flags |= FLAG_VOLATILE;
  }
  return is_store ? lanes[0] : build_composite(b, type, lanes, type_lanes(type));
}

static bool is_matrix_intrinsic(uint32_t intrinsic) {
  return intrinsic == INTRINSIC_MATRIX_TRANSPOSE || intrinsic == INTRINSIC_MATRIX_MULTIPLY ||
         intrinsic == INTRINSIC_MATRIX_LOAD || intrinsic == INTRINSIC_MATRIX_STORE;
}

static void expand(Module *m, Value *call) {
  ArenaMark mark = arena_mark(m->scratch);
  Builder b = builder_before(m, call);
  Intrinsic intrinsic = intrinsic_of(call);
  if (intrinsic == INTRINSIC_MATRIX_TRANSPOSE)
    value_replace(call, transpose(&b, call));
  else if (intrinsic == INTRINSIC_MATRIX_MULTIPLY)
    value_replace(call, multiply(&b, call));
  else
    value_replace(call, transfer(&b, call, intrinsic == INTRINSIC_MATRIX_STORE));
  arena_release(m->scratch, mark);
}

void expand_matrices(Module *m) {
  bool is_declared = false;
  FOR_FUNCTIONS (fn, m) is_declared |= is_matrix_intrinsic(fn->intrinsic);
  if (!is_declared) return;
  FOR_DEFINITIONS (fn, m) {
    FOR_BLOCKS (block, fn) {
      FOR_INSTS (inst, block) {
        if (is_matrix_intrinsic(intrinsic_of(inst))) expand(m, inst);
      }
    }
  }
}
