// Reads the operations that build vectors and aggregates, and take them apart.
#include "base/limits.h"
#include "reverse/reader.h"

static Value *vector_operand(SpirvReader *r, uint32_t id) {
  Value *vector = reader_value(r, id);
  if (vector->type->kind != TYPE_VECTOR) reader_fail(r, "needs %%%u to be a vector", id);
  return vector;
}

static Type *part_type(const SpirvReader *r, const Type *whole, uint32_t index) {
  if (index >= type_part_count(whole)) reader_fail(r, "has an index that is out of range");
  return type_part(whole, index);
}

static inline Value *extract(SpirvReader *r, Value *whole, uint32_t index) {
  Type *type = part_type(r, whole->type, index);
  if (whole->type->kind == TYPE_VECTOR)
    return reader_append(r, OP_EXTRACT_ELEMENT, type, VALUES(whole, const_i32(r->m, index)));
  return build(&r->b, OP_EXTRACT_VALUE, type, VALUES(whole, const_literal(r->m, index)));
}

static inline Value *insert(SpirvReader *r, Value *whole, Value *part, uint32_t index) {
  part = stored_value(r, part);
  if (part_type(r, whole->type, index) != part->type) reader_fail(r, "has a part of the wrong type");
  if (whole->type->kind == TYPE_VECTOR)
    return reader_append(r, OP_INSERT_ELEMENT, whole->type, VALUES(whole, part, const_i32(r->m, index)));
  return build(&r->b, OP_INSERT_VALUE, whole->type, VALUES(whole, part, const_literal(r->m, index)));
}

// The recursion is as deep as the type, at most.
static Value *insert_deeply(SpirvReader *r, Value *whole, Value *part, const uint32_t *indices, uint32_t count) {
  if (count == 0) return part;
  if (count > 1) part = insert_deeply(r, extract(r, whole, *indices), part, indices + 1, count - 1);
  return insert(r, whole, part, *indices);
}

static Value *read_extract(SpirvReader *r, const uint32_t *inst) {
  Value *value = reader_value(r, inst[3]);
  if (value->type->kind == TYPE_TARGET) return NULL;
  for (uint32_t i = 4; i < spirv_word_count(inst); i++) value = extract(r, value, inst[i]);
  return r->stores_bools_as_arrays ? convert_bool_vector(r, value, reader_type(r, inst[1])) : value;
}

static Value *read_insert(SpirvReader *r, const uint32_t *inst) {
  Value *part = reader_value(r, inst[3]), *whole = reader_value(r, inst[4]);
  if (whole->type->kind == TYPE_TARGET) return NULL;
  uint32_t count = spirv_word_count(inst) - 5;
  return count == 1 ? insert(r, whole, part, inst[5]) : insert_deeply(r, whole, part, inst + 5, count);
}

// A vector may be made of shorter ones.
static Value *read_construct(SpirvReader *r, const uint32_t *inst, Type *type) {
  uint32_t count, filled = 0;
  const uint32_t *words = reader_joined(r, inst, SpvOpCompositeConstructContinuedINTEL, &count);
  Value *whole = const_undef(r->m, type);
  for (uint32_t i = 3; i < count; i++) {
    Value *part = reader_value(r, words[i]);
    if (type->kind != TYPE_VECTOR || part->type->kind != TYPE_VECTOR)
      whole = insert(r, whole, part, filled++);
    else
      for (uint32_t lane = 0; lane < part->type->length; lane++)
        whole = insert(r, whole, extract(r, part, lane), filled++);
  }
  return whole;
}

static Value *read_replicate(SpirvReader *r, const uint32_t *inst, Type *type) {
  if (type_part_count(type) > LIMIT_VECTOR_LENGTH) reader_fail(r, "has over %d elements", LIMIT_VECTOR_LENGTH);
  Value *whole = const_undef(r->m, type);
  for (uint32_t i = 0; i < type_part_count(type); i++) whole = insert(r, whole, reader_value(r, inst[3]), i);
  return whole;
}

// LLVM's inputs have one length, so the shorter is padded.
static Value *widen(SpirvReader *r, Value *vector, uint32_t length) {
  if (vector->type->length == length) return vector;
  int32_t *lanes = ARENA_ARRAY(r->m->scratch, int32_t, length);
  for (uint32_t i = 0; i < length; i++) lanes[i] = i < vector->type->length ? (int32_t)i : -1;
  return build_shuffle(&r->b, vector, NULL, lanes, length);
}

// A module has few kinds of shuffle, so a short one takes its mask and its type from an earlier one that is like it.
// The key is 0 for one that is too long.
static uint64_t shuffle_key(const Type *input, const uint32_t *lanes, uint32_t count) {
  enum { MOST_LANES = 4, LANE_BITS = 7, UNDEFINED = (1 << LANE_BITS) - 1 };
  if (count > MOST_LANES) return 0;
  uint64_t key = 1;
  for (uint32_t i = 0; i < count; i++) {
    if (lanes[i] >= UNDEFINED && lanes[i] != UINT32_MAX) return 0;
    key = key << LANE_BITS | (lanes[i] & UNDEFINED);
  }
  return key << 32 | input->id;
}

static Value *read_shuffle(SpirvReader *r, const uint32_t *inst) {
  Value *first = vector_operand(r, inst[3]), *second = vector_operand(r, inst[4]);
  if (first->type->element != second->type->element) reader_fail(r, "has vectors of different types");
  uint32_t first_length = type_lanes(first->type), second_length = type_lanes(second->type);
  uint32_t length = first_length > second_length ? first_length : second_length, count = spirv_word_count(inst) - 5;
  uint64_t key = first->type == second->type ? shuffle_key(first->type, inst + 5, count) : 0;
  const Value *like = key ? map_get(&r->shuffles, key) : NULL;
  if (like) return reader_append(r, OP_SHUFFLE, like->type, VALUES(first, second, operand(like, 2)));
  int32_t *lanes = ARENA_ARRAY(r->m->scratch, int32_t, count);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t lane = inst[5 + i];
    if (lane != UINT32_MAX && lane >= first_length + second_length) reader_fail(r, "has an index that is out of range");
    lanes[i] = lane == UINT32_MAX ? -1 : (int32_t)(lane < first_length ? lane : lane - first_length + length);
  }
  first = widen(r, first, length);
  Value *shuffle = build_shuffle(&r->b, first, widen(r, second, length), lanes, count);
  if (key) map_put(r->m->scratch, &r->shuffles, key, shuffle);
  return shuffle;
}

static Value *read_dynamic_access(SpirvReader *r, const uint32_t *inst) {
  if (reader_value(r, inst[3])->type->kind == TYPE_TARGET) return NULL;
  Value *vector = vector_operand(r, inst[3]), *second = reader_value(r, inst[4]);
  if (spirv_opcode(inst) == SpvOpVectorExtractDynamic)
    return build(&r->b, OP_EXTRACT_ELEMENT, vector->type->element, VALUES(vector, second));
  return build(&r->b, OP_INSERT_ELEMENT, vector->type, VALUES(vector, second, reader_value(r, inst[5])));
}

// Rebuilds a value part by part, in a type that has the same shape but other struct names.
static Value *copy_logically(SpirvReader *r, Value *value, Type *type, uint32_t *budget) {
  if (value->type == type) return value;
  if (!type_is_aggregate(type) || type_part_count(type) != type_part_count(value->type))
    reader_fail(r, "has types that do not match");
  Value *copy = const_undef(r->m, type);
  for (uint32_t i = 0; i < type_part_count(type); i++) {
    if (--*budget == 0) reader_fail(r, "has over %d elements", LIMIT_EXPANDED_ELEMENTS);
    copy = insert(r, copy, copy_logically(r, extract(r, value, i), type_part(type, i), budget), i);
  }
  return copy;
}

static Type *composite_type(SpirvReader *r, uint32_t id) {
  Type *type = reader_type(r, id);
  if (type->kind != TYPE_TARGET && type->kind != TYPE_VECTOR && !type_is_aggregate(type))
    reader_fail(r, "needs a composite type");
  return type;
}

Value *read_composite_operation(SpirvReader *r, const uint32_t *inst) {
  switch (spirv_opcode(inst)) {
  case SpvOpCompositeExtract: return read_extract(r, inst);
  case SpvOpCompositeInsert: return read_insert(r, inst);
  case SpvOpVectorShuffle: return read_shuffle(r, inst);
  case SpvOpVectorExtractDynamic:
  case SpvOpVectorInsertDynamic: return read_dynamic_access(r, inst);
  case SpvOpCompositeConstruct:
  case SpvOpCompositeConstructReplicateEXT: {
    Type *type = composite_type(r, inst[1]);
    if (type->kind == TYPE_TARGET) return NULL;
    return spirv_opcode(inst) == SpvOpCompositeConstruct ? read_construct(r, inst, type)
                                                         : read_replicate(r, inst, type);
  }
  case SpvOpCopyLogical: {
    Type *type = composite_type(r, inst[1]);
    return copy_logically(r, reader_value(r, inst[3]), type, &(uint32_t){LIMIT_EXPANDED_ELEMENTS});
  }
  default: return NULL;
  }
}
