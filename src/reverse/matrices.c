// Expands linear algebra. A matrix is an array of its columns, so every product is a sum of scaled columns.
#include "reverse/reader.h"

enum { MAX_SIDE = 16 };

static bool is_column(const Type *type) {
  return type->kind == TYPE_VECTOR && type->element->kind == TYPE_FLOAT && type->length <= MAX_SIDE;
}

static bool is_matrix(const Type *type) {
  return type->kind == TYPE_ARRAY && is_column(type->element) && type->length > 0 && type->length <= MAX_SIDE;
}

static void require(const SpirvReader *r, bool holds) {
  if (!holds) reader_fail(r, "has operands whose shapes do not match");
}

static Value *scale(SpirvReader *r, Value *column, Value *scalar) {
  require(r, column->type->kind == TYPE_VECTOR && column->type->element == scalar->type &&
                 scalar->type->kind == TYPE_FLOAT);
  return build_binary(&r->b, OP_FMUL, column, build_splat(&r->b, column->type, scalar));
}

static Value *times_vector(SpirvReader *r, Value *matrix, Value *vector) {
  require(r, is_matrix(matrix->type) && is_column(vector->type) && matrix->type->length == vector->type->length);
  Value *sum = NULL;
  for (uint32_t i = 0; i < matrix->type->length; i++) {
    Value *column = build_extract(&r->b, matrix, i), *term = scale(r, column, build_extract(&r->b, vector, i));
    sum = sum ? build_binary(&r->b, OP_FADD, sum, term) : term;
  }
  return sum;
}

static Value *from_columns(SpirvReader *r, Value *const *columns, uint32_t count) {
  return build_composite(&r->b, type_array(r->m, columns[0]->type, count), columns, count);
}

static Value *transpose(SpirvReader *r, Value *matrix) {
  require(r, is_matrix(matrix->type));
  uint32_t width = (uint32_t)matrix->type->length, height = type_lanes(matrix->type->element);
  Value *columns[MAX_SIDE], *rows[MAX_SIDE] = {0}, *cells[MAX_SIDE];
  for (uint32_t x = 0; x < width; x++) columns[x] = build_extract(&r->b, matrix, x);
  for (uint32_t y = 0; y < height; y++) {
    for (uint32_t x = 0; x < width; x++) cells[x] = build_extract(&r->b, columns[x], y);
    rows[y] = build_composite(&r->b, type_vector(r->m, matrix->type->element->element, width), cells, width);
  }
  return from_columns(r, rows, height);
}

// Each column of the result comes from one part of `source`.
static Value *map_columns(SpirvReader *r, SpvOp opcode, Value *source, Value *other) {
  require(r, opcode == SpvOpOuterProduct ? is_column(source->type) : is_matrix(source->type));
  Value *columns[MAX_SIDE] = {0};
  uint32_t count = (uint32_t)source->type->length;
  for (uint32_t i = 0; i < count; i++) {
    Value *part = build_extract(&r->b, source, i);
    columns[i] = opcode == SpvOpMatrixTimesScalar ? scale(r, part, other)
                 : opcode == SpvOpOuterProduct    ? scale(r, other, part)
                                                  : times_vector(r, other, part);
  }
  return from_columns(r, columns, count);
}

Value *read_matrix_operation(SpirvReader *r, const uint32_t *inst) {
  SpvOp opcode = spirv_opcode(inst);
  if (opcode == SpvOpTranspose) return transpose(r, reader_value(r, inst[3]));
  if (opcode < SpvOpVectorTimesScalar || opcode > SpvOpOuterProduct) return NULL;
  Value *left = reader_value(r, inst[3]), *right = reader_value(r, inst[4]);
  if (left->type->kind == TYPE_TARGET) return NULL;
  switch (opcode) {
  case SpvOpVectorTimesScalar: return scale(r, left, right);
  case SpvOpMatrixTimesVector: return times_vector(r, left, right);
  case SpvOpVectorTimesMatrix: return times_vector(r, transpose(r, right), left);
  case SpvOpMatrixTimesScalar: return map_columns(r, opcode, left, right);
  default: return map_columns(r, opcode, right, left);
  }
}
