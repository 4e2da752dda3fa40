// Instructions that move lanes, on vectors that are split.
#include "legalize/split.h"

static Split copy_of(Splitter *s, Split x) {
  return (Split){x.type, arena_copy(s->m->scratch, x.pieces, shape_of(s, x.type)->count * sizeof(Value *))};
}

static bool is_one_vector(Splitter *s, Type *type) { return shape_of(s, type)->packed->kind == TYPE_VECTOR; }

// As an i32. An index that this changes is out of range, and gives poison anyway.
static Value *lane_index(Splitter *s, Value *index) {
  if (is_undefined(index)) return const_i32(s->m, 0);
  return split_resize(s, split_value(s, index), s->m->i32, false).pieces[0];
}

static Split choose_lane(Splitter *s, Value *index, uint32_t lane, Split if_that, Split if_other) {
  Value *is_that = build_compare_int(&s->b, ICMP_EQ, index, lane);
  Split result = split_new(s, if_that.type);
  for (uint32_t i = 0; i < shape_of(s, result.type)->count; i++)
    result.pieces[i] = build_select(&s->b, is_that, if_that.pieces[i], if_other.pieces[i]);
  return result;
}

Split split_extract_element(Splitter *s, Value *inst) {
  Split vector = split_value(s, operand(inst, 0));
  Value *index = lane_index(s, operand(inst, 1));
  uint32_t lanes = type_lanes(vector.type);
  if (index->op == OP_CONST_INT) return split_slice(s, vector, (uint32_t)index->bits % lanes, 1);
  if (is_one_vector(s, vector.type))
    return split_of_piece(s, inst->type, build_copy(s, piece_type(s, inst->type, 0), VALUES(vector.pieces[0], index)));
  Split result = split_slice(s, vector, 0, 1);
  for (uint32_t lane = 1; lane < lanes; lane++)
    result = choose_lane(s, index, lane, split_slice(s, vector, lane, 1), result);
  return result;
}

Split split_insert_element(Splitter *s, Value *inst) {
  Split vector = split_value(s, operand(inst, 0)), element = split_value(s, operand(inst, 1));
  Value *index = lane_index(s, operand(inst, 2));
  const Shape *shape = shape_of(s, vector.type);
  uint32_t lanes = type_lanes(vector.type);
  if (index->op == OP_CONST_INT) {
    uint32_t lane = (uint32_t)index->bits % lanes;
    vector = copy_of(s, vector);
    Value **pieces = vector.pieces + lane / shape->group * shape->words;
    if (pieces[0]->type->kind == TYPE_VECTOR)
      pieces[0] = build_insert(&s->b, pieces[0], element.pieces[0], lane % shape->group);
    else
      memcpy((void *)pieces, (const void *)element.pieces, shape->words * sizeof(Value *));
    return vector;
  }
  if (is_one_vector(s, vector.type))
    return split_of_piece(s, inst->type,
                          build_copy(s, shape->packed, VALUES(vector.pieces[0], element.pieces[0], index)));
  Split *slices = ARENA_ARRAY(s->m->scratch, Split, lanes);
  for (uint32_t lane = 0; lane < lanes; lane++)
    slices[lane] = choose_lane(s, index, lane, element, split_slice(s, vector, lane, 1));
  return split_join(s, inst->type, slices, 1);
}

// An undefined lane may be any, so it repeats the first that is defined.
static uint32_t picked_lane(const Value *shuffle, uint32_t index, uint32_t first, uint32_t count) {
  int32_t lane = shuffle_lane(shuffle, index);
  for (uint32_t i = first; lane < 0 && i < first + count; i++) lane = shuffle_lane(shuffle, i);
  return lane < 0 ? 0 : (uint32_t)lane;
}

// One shuffle of two pieces, if that is enough for these lanes of the result. Otherwise NULL.
static Value *shuffle_pieces(Splitter *s, Value *inst, const Split *inputs, uint32_t first, uint32_t count) {
  uint32_t length = type_lanes(inputs[0].type), group = shape_of(s, inputs[0].type)->group;
  Value *sources[2] = {NULL, NULL};
  int32_t *mask = ARENA_ARRAY(s->m->scratch, int32_t, count);
  bool is_identity = true;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t lane = picked_lane(inst, first + i, first, count);
    Value *piece = inputs[lane / length].pieces[lane % length / group];
    uint32_t side = sources[0] && sources[0] != piece;
    if (piece->type->kind != TYPE_VECTOR ||
        (side && (piece->type != sources[0]->type || (sources[1] && sources[1] != piece))))
      return NULL;
    sources[side] = piece;
    mask[i] = (int32_t)(side * type_lanes(piece->type) + lane % length % group);
    is_identity &= mask[i] == (int32_t)i && type_lanes(piece->type) == count;
  }
  return is_identity ? sources[0] : build_shuffle(&s->b, sources[0], sources[1], mask, count);
}

Split split_shuffle(Splitter *s, Value *inst) {
  Split inputs[2] = {split_value(s, operand(inst, 0)), split_value(s, operand(inst, 1))};
  const Shape *shape = shape_of(s, inst->type);
  uint32_t length = type_lanes(inputs[0].type);
  Split result = split_new(s, inst->type);
  for (uint32_t i = 0, first = 0; i < shape->count; i += shape->words, first += shape->group) {
    Type *type = piece_type(s, inst->type, i);
    uint32_t count = type_lanes(type);
    if (type->kind == TYPE_VECTOR) result.pieces[i] = shuffle_pieces(s, inst, inputs, first, count);
    if (result.pieces[i]) continue;
    Value **lanes = ARENA_ARRAY(s->m->scratch, Value *, count);
    for (uint32_t k = 0; k < count; k++) {
      uint32_t lane = picked_lane(inst, first + k, first, count);
      Split slice = split_slice(s, inputs[lane / length], lane % length, 1);
      lanes[k] = slice.pieces[0];
      for (uint32_t word = 1; word < shape->words; word++) result.pieces[i + word] = slice.pieces[word];
    }
    result.pieces[i] = build_composite(&s->b, type, lanes, count);
  }
  return result;
}
