// The shapes of types, and the ways between values, their pieces and their lanes.
#include "legalize/split.h"

#include "base/bits.h"

enum { GROUP_LANES = 4 };

static Type *group_type(Module *m, const Shape *shape, uint32_t lanes_left) {
  uint32_t lanes = (uint32_t)min_u64(shape->group, lanes_left);
  return lanes > 1 ? type_vector(m, shape->word, lanes) : shape->word;
}

static Type *packed_aggregate(Splitter *s, Type *type) {
  Module *m = s->m;
  if (type->kind == TYPE_ARRAY)
    return needs_split(s, type->element) ? type_array(m, shape_of(s, type->element)->packed, type->length) : type;
  if (type->member_count == 0) return m->target->has_logical_pointers ? type_struct(m, &m->i32, 1, false) : type;
  Type **members = ARENA_ARRAY(m->arena, Type *, type->member_count);
  bool changes = false;
  for (uint32_t i = 0; i < type->member_count; i++) {
    members[i] = shape_of(s, type->members[i])->packed;
    changes |= members[i] != type->members[i];
  }
  return changes ? type_struct(m, members, type->member_count, false) : type;
}

static Type *packed_pieces(Module *m, const Shape *shape, uint32_t lanes) {
  Type *first = group_type(m, shape, lanes);
  if (shape->count == 1) return first;
  if (lanes % shape->group == 0) return type_array(m, first, shape->count);
  Type **members = ARENA_ARRAY(m->arena, Type *, shape->count);
  for (uint32_t i = 0; i < shape->count; i++) members[i] = group_type(m, shape, lanes - i * shape->group);
  return type_struct(m, members, shape->count, false);
}

static Shape compute_shape(Splitter *s, Type *type) {
  Module *m = s->m;
  uint32_t lanes = type_lanes(type);
  Shape shape = {.packed = type, .word = type_scalar(type), .words = 1, .group = lanes, .count = 1};
  if (!(type->traits & s->suspect_traits) && !s->missing_widths) return shape;
  bool is_missing = is_int_of_widths(type, s->missing_widths);
  if (type_is_aggregate(type)) shape.packed = shape.word = packed_aggregate(s, type);
  if (type_is_aggregate(type) || (is_legal_type(s->m, type) && !is_missing)) return shape;

  uint32_t bits = shape.word->bits;
  if (is_missing) {
    shape.word = m->i32;
    shape.words = (bits + 31) / 32;
  } else if (!is_legal_scalar(s->m, shape.word)) {
    uint32_t least = shape.word->kind == TYPE_INT ? s->m->target->least_int_bits : 8;
    shape.word = type_int(m, (uint32_t)min_u64(max_u64(power_of_two_at_least(bits), least), 64));
    shape.words = (bits + 63) / 64;
  }
  if (shape.words > 1 || shape.word->kind == TYPE_POINTER || shape.word->kind == TYPE_TARGET)
    shape.group = 1;
  else if (!is_legal_length(s->m, lanes))
    shape.group = GROUP_LANES;
  shape.count = (lanes + shape.group - 1) / shape.group * shape.words;
  shape.packed = packed_pieces(m, &shape, lanes);
  return shape;
}

const Shape *shape_of(Splitter *s, Type *type) {
  Shape *shape = map_get(&s->shapes, type->id);
  if (shape) return shape;
  shape = ARENA_NEW(s->m->arena, Shape);
  *shape = compute_shape(s, type);
  map_put(s->m->arena, &s->shapes, type->id, shape);
  return shape;
}

Type *piece_type(Splitter *s, Type *type, uint32_t index) {
  const Shape *shape = shape_of(s, type);
  return shape->count == 1 ? shape->packed : type_part(shape->packed, index);
}

Split split_new(Splitter *s, Type *type) {
  return (Split){type, ARENA_ARRAY(s->m->scratch, Value *, shape_of(s, type)->count)};
}

Split split_of_piece(Splitter *s, Type *type, Value *piece) {
  Split x = {type, ARENA_NEW(s->m->scratch, Value *)};
  x.pieces[0] = piece;
  return x;
}

static Value *packed_constant(Splitter *s, Value *constant);

static Value *word_constant(Splitter *s, const Shape *shape, Value *scalar, uint32_t word) {
  if (!needs_split(s, scalar->type)) return scalar;
  if (is_undefined(scalar)) return const_zero(s->m, shape->word);
  if (scalar->op != OP_CONST_INT && scalar->op != OP_CONST_FLOAT)
    fail_on(s->m, s->b.before, "the target has no constant like this of type %s", type_text(s->m, scalar->type));
  uint32_t position = word * shape->word->bits;
  return const_int(s->m, shape->word, const_word_array(scalar)[position / 64] >> position % 64);
}

static Value *piece_constant(Splitter *s, Value *constant, uint32_t index) {
  const Shape *shape = shape_of(s, constant->type);
  if (constant->type->kind != TYPE_VECTOR) return word_constant(s, shape, constant, index);
  Type *type = piece_type(s, constant->type, index);
  Value **lanes = ARENA_ARRAY(s->m->scratch, Value *, type_lanes(type));
  for (uint32_t i = 0; i < type_lanes(type); i++)
    lanes[i] =
        word_constant(s, shape, operand(constant, index / shape->words * shape->group + i), index % shape->words);
  return type->kind == TYPE_VECTOR ? const_aggregate(s->m, type, lanes, type_lanes(type)) : lanes[0];
}

static Value *packed_constant(Splitter *s, Value *constant) {
  Module *m = s->m;
  Type *type = constant->type;
  if (!needs_split(s, type)) return constant;
  const Shape *shape = shape_of(s, type);
  // The bits above an odd width must be zero even in an undefined value.
  if (is_undefined(constant) && !(type->traits & TRAIT_ODD_INT) && !is_missing_narrow(s, type))
    return const_undef(m, shape->packed);
  if (is_undefined(constant) || const_is_zero(constant)) return const_zero(m, shape->packed);
  if (constant->op != OP_CONST_AGGREGATE && type_part_count(type))
    fail_on(m, s->b.before, "the target has no constant like this of type %s", type_text(m, type));
  Value *result = map_get(&s->constants, constant->id);
  if (result) return result;

  bool is_aggregate = type_is_aggregate(type);
  uint32_t count = is_aggregate ? constant->count : shape->count;
  Value **parts = ARENA_ARRAY(m->scratch, Value *, count);
  for (uint32_t i = 0; i < count; i++)
    parts[i] = is_aggregate ? packed_constant(s, operand(constant, i)) : piece_constant(s, constant, i);
  result = is_aggregate || count > 1 ? const_aggregate(m, shape->packed, parts, count) : parts[0];
  map_put(m->arena, &s->constants, constant->id, result);
  return result;
}

Split split_value(Splitter *s, Value *v) {
  if (!needs_split(s, v->type)) return split_of_piece(s, v->type, v);
  return is_constant(v) ? split_unpack(s, v->type, packed_constant(s, v)) : (Split){v->type, s->pieces[v->id]};
}

Value *split_pack(Splitter *s, Split x) {
  const Shape *shape = shape_of(s, x.type);
  return shape->count == 1 ? x.pieces[0] : build_composite(&s->b, shape->packed, x.pieces, shape->count);
}

Split split_unpack(Splitter *s, Type *type, Value *packed) {
  uint32_t count = shape_of(s, type)->count;
  Split x = split_new(s, type);
  for (uint32_t i = 0; i < count; i++) x.pieces[i] = count == 1 ? packed : build_extract(&s->b, packed, i);
  return x;
}

Split split_slice(Splitter *s, Split x, uint32_t first, uint32_t lanes) {
  if (x.type->kind != TYPE_VECTOR) return x;
  const Shape *shape = shape_of(s, x.type);
  Value **pieces = x.pieces + first / shape->group * shape->words;
  if (lanes > 1) return (Split){type_vector(s->m, x.type->element, lanes), pieces};
  if (pieces[0]->type->kind != TYPE_VECTOR) return (Split){x.type->element, pieces};
  return split_of_piece(s, x.type->element, build_extract(&s->b, pieces[0], first % shape->group));
}

Split split_join(Splitter *s, Type *type, const Split *slices, uint32_t step) {
  const Shape *shape = shape_of(s, type);
  Split x = split_new(s, type);
  for (uint32_t i = 0; i < shape->count; i++) {
    Type *piece = piece_type(s, type, i);
    if (step > 1 || piece->kind != TYPE_VECTOR) {
      x.pieces[i] = slices[step > 1 ? i : i / shape->words * shape->group].pieces[i % shape->words];
      continue;
    }
    Value **lanes = ARENA_ARRAY(s->m->scratch, Value *, piece->length);
    for (uint32_t lane = 0; lane < piece->length; lane++) lanes[lane] = slices[i * shape->group + lane].pieces[0];
    x.pieces[i] = build_composite(&s->b, piece, lanes, type_lanes(piece));
  }
  return x;
}

Value *build_copy(Splitter *s, Type *type, Value *const *values, uint32_t count) {
  Value *copy = inst_clone(s->m, s->b.block->function, s->b.before);
  copy->type = type;
  set_operands(s->m, copy, values, count);
  inst_insert(s->b.block, s->b.before, copy);
  return copy;
}
