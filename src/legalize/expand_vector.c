// Intrinsics that mix the lanes of vectors, or reach memory lane by lane: reductions, permutations, matrices and
// masked accesses. A matrix is a vector of its columns.
#include "base/bits.h"
#include "legalize/expand.h"
#include "spirv/target.h"

typedef struct Reduction {
  uint8_t op;         // or, if that is OP_CALL,
  uint16_t intrinsic; // this
} Reduction;

static const Reduction reductions[] = {
    [INTRINSIC_REDUCE_ADD] = {OP_ADD},
    [INTRINSIC_REDUCE_MUL] = {OP_MUL},
    [INTRINSIC_REDUCE_AND] = {OP_AND},
    [INTRINSIC_REDUCE_OR] = {OP_OR},
    [INTRINSIC_REDUCE_XOR] = {OP_XOR},
    [INTRINSIC_REDUCE_SMAX] = {OP_CALL, INTRINSIC_SMAX},
    [INTRINSIC_REDUCE_SMIN] = {OP_CALL, INTRINSIC_SMIN},
    [INTRINSIC_REDUCE_UMAX] = {OP_CALL, INTRINSIC_UMAX},
    [INTRINSIC_REDUCE_UMIN] = {OP_CALL, INTRINSIC_UMIN},
    [INTRINSIC_REDUCE_FADD] = {OP_FADD},
    [INTRINSIC_REDUCE_FMUL] = {OP_FMUL},
    [INTRINSIC_REDUCE_FMAX] = {OP_CALL, INTRINSIC_MAXNUM},
    [INTRINSIC_REDUCE_FMIN] = {OP_CALL, INTRINSIC_MINNUM},
    [INTRINSIC_REDUCE_FMAXIMUM] = {OP_CALL, INTRINSIC_MAXIMUM},
    [INTRINSIC_REDUCE_FMINIMUM] = {OP_CALL, INTRINSIC_MINIMUM},
};

static void require(Builder *b, const Value *call, bool condition) {
  if (!condition) fail_on(b->m, call, "the arguments do not fit llvm.%s", intrinsic_spelling(intrinsic_of(call)));
}

static Value **new_lanes(Builder *b, const Type *type) { return ARENA_ARRAY(b->m->scratch, Value *, type_lanes(type)); }
static Value *from_lanes(Builder *b, Type *type, Value **lanes) {
  return build_composite(b, type, lanes, type_lanes(type));
}

// From the first lane to the last, which is the order that floats need.
static Value *reduce(Builder *b, Value *call) {
  Reduction reduction = reductions[intrinsic_of(call)];
  bool has_start = call_argument_count(call) == 2;
  Value *vector = operand(call, has_start), *result = has_start ? operand(call, 0) : NULL;
  if (call->type == b->m->i1 && is_legal_type(b->m, vector->type) && (reduction.op == OP_OR || reduction.op == OP_AND))
    return build_spirv(b, reduction.op == OP_OR ? SpvOpAny : SpvOpAll, call->type, VALUES(vector));
  for (uint32_t i = 0; i < type_lanes(vector->type); i++) {
    Value *lane = build_extract(b, vector, i);
    result = !result                   ? lane
             : reduction.op == OP_CALL ? call_binary(b, reduction.intrinsic, result, lane)
                                       : build_binary(b, reduction.op, result, lane);
  }
  return result;
}

// Lane i of the result is lane first + i * stride of the two vectors, one after the other.
static Value *strided_lanes(Builder *b, Value *x, Value *y, uint32_t count, int32_t first, int32_t stride) {
  int32_t *lanes = ARENA_ARRAY(b->m->scratch, int32_t, count);
  for (uint32_t i = 0; i < count; i++) lanes[i] = first + (int32_t)i * stride;
  return build_shuffle(b, x, y, lanes, count);
}

static Value *reduce_partly(Builder *b, Value *call, Op op) {
  Value *sum = operand(call, 0), *terms = operand(call, 1);
  uint32_t count = type_lanes(sum->type);
  require(b, call, terms->type->element == sum->type->element && terms->type->length % count == 0);
  for (uint32_t first = 0; first < terms->type->length; first += count)
    sum = build_binary(b, op, sum, strided_lanes(b, terms, NULL, count, (int32_t)first, 1));
  return sum;
}

static uint32_t subvector_start(Builder *b, const Value *call, const Type *whole, const Type *part) {
  uint64_t start = operand(call, call_argument_count(call) - 1)->bits;
  require(b, call, part->element == whole->element && start <= whole->length && part->length <= whole->length - start);
  return (uint32_t)start;
}

static Value *insert_subvector(Builder *b, Value *call) {
  Value *whole = operand(call, 0), *part = operand(call, 1);
  uint32_t start = subvector_start(b, call, whole->type, part->type);
  for (uint32_t i = 0; i < part->type->length; i++)
    whole = build_insert(b, whole, build_extract(b, part, i), start + i);
  return whole;
}

// A variable offset moves the lanes by each of its bits in turn.
static Value *splice(Builder *b, Value *call) {
  Value *x = operand(call, 0), *y = operand(call, 1), *offset = operand(call, 2);
  uint32_t count = type_lanes(x->type);
  if (intrinsic_of(call) == INTRINSIC_VECTOR_SPLICE && (int32_t)offset->bits < 0) offset = add_int(b, offset, count);
  if (intrinsic_of(call) == INTRINSIC_VECTOR_SPLICE_RIGHT) offset = sub(b, const_i32(b->m, count), offset);
  if (offset->op == OP_CONST_INT)
    return offset->bits > count ? const_poison(b->m, x->type) : strided_lanes(b, x, y, count, (int32_t)offset->bits, 1);
  for (uint32_t step = 1; step <= count; step *= 2) {
    Value *moves = is_nonzero(b, build_binary_int(b, OP_AND, offset, step));
    x = build_select(b, moves, strided_lanes(b, x, y, count, (int32_t)step, 1), x);
    y = build_select(b, moves, strided_lanes(b, y, y, count, (int32_t)step, 1), y);
  }
  return x;
}

static Value *interleave(Builder *b, Value *call) {
  uint32_t factor = call_argument_count(call), count = type_lanes(call->type);
  require(b, call, count % factor == 0);
  Type *part = type_vector(b->m, call->type->element, count / factor);
  for (uint32_t i = 0; i < factor; i++) require(b, call, operand(call, i)->type == part);
  Value **lanes = new_lanes(b, call->type);
  for (uint32_t i = 0; i < count; i++) lanes[i] = build_extract(b, operand(call, i % factor), i / factor);
  return from_lanes(b, call->type, lanes);
}

static Value *deinterleave(Builder *b, Value *call) {
  Value *vector = operand(call, 0);
  uint32_t factor = call->type->kind == TYPE_STRUCT ? call->type->member_count : 0, count = type_lanes(vector->type);
  require(b, call, factor && count % factor == 0);
  Value **parts = new_lanes(b, vector->type);
  for (uint32_t i = 0; i < factor; i++) {
    parts[i] = strided_lanes(b, vector, NULL, count / factor, (int32_t)i, (int32_t)factor);
    require(b, call, parts[i]->type == call->type->members[i]);
  }
  return build_composite(b, call->type, parts, factor);
}

static Value *compress(Builder *b, Value *call) {
  Value *result = operand(call, 2), *position = const_i32(b->m, 0);
  for (uint32_t i = 0; i < type_lanes(call->type); i++) {
    Value *lane = build_extract(b, operand(call, 0), i), *active = build_extract(b, operand(call, 1), i);
    result = build_select(b, active, build(b, OP_INSERT_ELEMENT, call->type, VALUES(result, lane, position)), result);
    position = add(b, position, one_if(b, active, position->type));
  }
  return result;
}

static Value *last_active_lane(Builder *b, Value *call) {
  Value *result = operand(call, 2), **lanes = build_lanes(b, operand(call, 0));
  for (uint32_t i = 0; i < type_lanes(operand(call, 0)->type); i++)
    result = build_select(b, build_extract(b, operand(call, 1), i), lanes[i], result);
  return result;
}

static Value *match_lanes(Builder *b, Value *call) {
  Value *x = operand(call, 0), *needles = operand(call, 1), *found = zero_like(b, call);
  require(b, call, x->type->element == needles->type->element);
  for (uint32_t i = 0; i < type_lanes(needles->type); i++)
    found = bit_or(b, found, build_compare(b, ICMP_EQ, x, build_splat(b, x->type, build_extract(b, needles, i))));
  return bit_and(b, found, operand(call, 2));
}

static Value *step_vector(Builder *b, Type *type) {
  Value **lanes = new_lanes(b, type);
  for (uint32_t i = 0; i < type_lanes(type); i++) lanes[i] = const_int(b->m, type->element, i);
  return const_aggregate(b->m, type, lanes, type_lanes(type));
}

static Value *count_trailing_zero_lanes(Builder *b, Value *call) {
  Value *vector = operand(call, 0), *count = const_int(b->m, call->type, type_lanes(vector->type));
  for (uint32_t i = type_lanes(vector->type); i-- > 0;)
    count = build_select(b, is_zero(b, build_extract(b, vector, i)), count, const_int(b->m, call->type, i));
  return count;
}

static Value *active_lane_mask(Builder *b, Value *call) {
  require(b, call, call->type->element == b->m->i1);
  Value *count = call_binary(b, INTRINSIC_USUB_SAT, operand(call, 1), operand(call, 0));
  if (count->type->bits < 32) count = resize(b, count, b->m->i32);
  Type *type = type_shaped_like(b->m, count->type, call->type);
  return build_compare(b, ICMP_ULT, step_vector(b, type), build_splat(b, type, count));
}

static void require_shape(Builder *b, const Value *call, const Type *matrix, uint64_t rows, uint64_t columns) {
  require(b, call, rows * columns == matrix->length);
}

static Value *transpose(Builder *b, Value *call) {
  uint64_t rows = operand(call, 1)->bits, columns = operand(call, 2)->bits;
  require_shape(b, call, call->type, rows, columns);
  int32_t *lanes = ARENA_ARRAY(b->m->scratch, int32_t, call->type->length);
  for (uint32_t i = 0; i < call->type->length; i++) lanes[i] = (int32_t)(i % columns * rows + i / columns);
  return build_shuffle(b, operand(call, 0), NULL, lanes, type_lanes(call->type));
}

static Value *multiply_matrices(Builder *b, Value *call) {
  Value *left = operand(call, 0), *right = operand(call, 1);
  uint64_t rows = operand(call, 2)->bits, inner = operand(call, 3)->bits, columns = operand(call, 4)->bits;
  Type *element = call->type->element;
  require(b, call, left->type->element == element && right->type->element == element && element->kind != TYPE_POINTER);
  require_shape(b, call, left->type, rows, inner);
  require_shape(b, call, right->type, inner, columns);
  require_shape(b, call, call->type, rows, columns);
  bool is_float = element->kind == TYPE_FLOAT;
  Value **x = build_lanes(b, left), **y = build_lanes(b, right), **sums = new_lanes(b, call->type);
  for (uint32_t i = 0; i < call->type->length; i++) {
    for (uint32_t k = 0; k < inner; k++) {
      Value *product = build_binary(b, is_float ? OP_FMUL : OP_MUL, x[k * rows + i % rows], y[i / rows * inner + k]);
      sums[i] = k ? build_binary(b, is_float ? OP_FADD : OP_ADD, sums[i], product) : product;
    }
  }
  return from_lanes(b, call->type, sums);
}

static uint64_t pointer_alignment(const Value *call, uint32_t index) {
  return attrs_of_parameter(call_attrs(call), index)->alignment;
}

// The arguments after a store's matrix are those of a load.
static Value *access_matrix(Builder *b, Value *call, bool is_store) {
  Module *m = b->m;
  Type *type = is_store ? operand(call, 0)->type : call->type, *element = type->element;
  Value **arguments = operands(call) + is_store;
  uint64_t rows = arguments[3]->bits, alignment = pointer_alignment(call, is_store);
  require_shape(b, call, type, rows, arguments[4]->bits);
  alignment = alignment ? alignment_at(alignment, type_size(m, element)) : 0;
  Value **lanes = is_store ? build_lanes(b, operand(call, 0)) : new_lanes(b, type), *column = arguments[0];
  for (uint32_t i = 0; i < type->length; i++) {
    if (i && i % rows == 0) column = build_gep(b, element, column, VALUES(arguments[1]));
    Value *pointer = build_gep(b, element, column, VALUES(const_i32(m, (uint32_t)(i % rows))));
    lanes[i] = is_store ? build_store(b, pointer, lanes[i], alignment) : build_load(b, element, pointer, alignment);
    if (arguments[2]->bits) lanes[i]->flags |= FLAG_VOLATILE;
  }
  return is_store ? call : from_lanes(b, type, lanes);
}

// The operands of a masked access, whatever the version of LLVM.
typedef struct Masked {
  bool is_store;
  Value *data; // what is stored, or what a load gives for inactive lanes
  Value *address, *mask;
  uint64_t alignment;
} Masked;

static Masked masked_operands(Builder *b, Value *call) {
  uint32_t count = call_argument_count(call);
  bool is_store = call->type->kind == TYPE_VOID;
  Masked masked = {is_store, operand(call, is_store ? 0 : count - 1), operand(call, is_store),
                   operand(call, count - 2 + is_store), pointer_alignment(call, is_store)};
  if (count == 4) masked.alignment = operand(call, 1 + is_store)->bits;
  if (!masked.alignment) masked.alignment = count == 4 ? type_alignment(b->m, masked.data->type->element) : 1;
  require(b, call, is_power_of_two(masked.alignment));
  return masked;
}

static Value *gather_or_scatter_at_once(Builder *b, Value *call, Masked masked) {
  Module *m = b->m;
  Type *pointer = type_pointer_to(m, masked.data->type->element, masked.address->type->element->address_space);
  // OpBitcast takes no vector of pointers.
  Type *number = type_shaped_like(m, type_address_int(m, pointer->address_space), masked.data->type);
  Value *addresses = build(b, OP_PTRTOINT, number, VALUES(masked.address));
  addresses = build(b, OP_INTTOPTR, type_shaped_like(m, pointer, number), VALUES(addresses));
  Value *alignment = const_literal(m, (uint32_t)min_u64(masked.alignment, 1U << 31));
  if (!masked.is_store)
    return build_spirv(b, SpvOpMaskedGatherINTEL, call->type, VALUES(addresses, alignment, masked.mask, masked.data));
  build_spirv(b, SpvOpMaskedScatterINTEL, call->type, VALUES(masked.data, addresses, alignment, masked.mask));
  return call;
}

static Value *access_masked(Builder *b, Value *call, bool is_compressed) {
  Module *m = b->m;
  Masked masked = masked_operands(b, call);
  Type *type = masked.data->type, *element = type->element;
  bool is_scattered = masked.address->type->kind == TYPE_VECTOR;
  if (is_scattered && m->target->has_pointer_vectors && is_legal_type(m, type) && is_machine_int(type))
    return gather_or_scatter_at_once(b, call, masked);
  if (!is_scattered && !is_compressed && type_bits(m, element) % 8)
    fail_on(m, call, "a masked access needs lanes that are whole bytes");
  uint64_t stride = is_compressed ? type_size(m, element) : type_store_size(m, element);
  uint64_t alignment = is_scattered ? masked.alignment : alignment_at(masked.alignment, stride);

  Value **lanes = build_lanes(b, masked.data), *next = masked.address;
  for (uint32_t i = 0; i < type->length; i++) {
    Value *active = build_extract(b, masked.mask, i);
    if (const_is_zero(active) || is_undefined(active)) continue;
    bool is_certain = active->op == OP_CONST_INT;
    Branch branch = is_certain ? (Branch){0} : branch_begin(b, active);
    Value *pointer = is_scattered    ? build_extract(b, masked.address, i)
                     : is_compressed ? next
                                     : build_offset(b, masked.address, i * stride);
    Value *loaded = masked.is_store ? NULL : build_load(b, element, pointer, alignment);
    if (masked.is_store) build_store(b, pointer, lanes[i], alignment);
    lanes[i] = is_certain ? loaded : branch_end(b, &branch, loaded, lanes[i]);
    if (is_compressed) next = build_gep(b, element, next, VALUES(one_if(b, active, m->i32)));
  }
  return masked.is_store ? call : from_lanes(b, type, lanes);
}

Value *expand_vector_intrinsic(Builder *b, Value *call) {
  Intrinsic intrinsic = intrinsic_of(call);
  Value *x = operand(call, 0);
  uint32_t count = type_lanes(call->type);
  if (intrinsic >= INTRINSIC_REDUCE_ADD && intrinsic <= INTRINSIC_REDUCE_FMINIMUM) return reduce(b, call);
  switch (intrinsic) {
  case INTRINSIC_PARTIAL_REDUCE_ADD: return reduce_partly(b, call, OP_ADD);
  case INTRINSIC_PARTIAL_REDUCE_FADD: return reduce_partly(b, call, OP_FADD);
  case INTRINSIC_VECTOR_REVERSE: return strided_lanes(b, x, NULL, count, (int32_t)count - 1, -1);
  case INTRINSIC_VECTOR_EXTRACT:
    return strided_lanes(b, x, NULL, count, (int32_t)subvector_start(b, call, x->type, call->type), 1);
  case INTRINSIC_VECTOR_INSERT: return insert_subvector(b, call);
  case INTRINSIC_VECTOR_SPLICE:
  case INTRINSIC_VECTOR_SPLICE_LEFT:
  case INTRINSIC_VECTOR_SPLICE_RIGHT: return splice(b, call);
  case INTRINSIC_VECTOR_INTERLEAVE: return interleave(b, call);
  case INTRINSIC_VECTOR_DEINTERLEAVE: return deinterleave(b, call);
  case INTRINSIC_VECTOR_COMPRESS: return compress(b, call);
  case INTRINSIC_EXTRACT_LAST_ACTIVE: return last_active_lane(b, call);
  case INTRINSIC_VECTOR_MATCH: return match_lanes(b, call);
  case INTRINSIC_STEP_VECTOR: return step_vector(b, call->type);
  case INTRINSIC_CTTZ_ELEMENTS: return count_trailing_zero_lanes(b, call);
  case INTRINSIC_ACTIVE_LANE_MASK: return active_lane_mask(b, call);
  case INTRINSIC_MATRIX_TRANSPOSE: return transpose(b, call);
  case INTRINSIC_MATRIX_MULTIPLY: return multiply_matrices(b, call);
  case INTRINSIC_MATRIX_LOAD: return access_matrix(b, call, false);
  case INTRINSIC_MATRIX_STORE: return access_matrix(b, call, true);
  case INTRINSIC_MASKED_LOAD:
  case INTRINSIC_MASKED_STORE:
  case INTRINSIC_MASKED_GATHER:
  case INTRINSIC_MASKED_SCATTER: return access_masked(b, call, false);
  case INTRINSIC_MASKED_EXPAND_LOAD:
  case INTRINSIC_MASKED_COMPRESS_STORE: return access_masked(b, call, true);
  default: return NULL;
  }
}
