// The sub-group instructions of OpenCL's extensions, said with Vulkan's. expand_instructions does the core ones.
//
//   OpSubgroupShuffleINTEL %x, %id      ->   OpGroupNonUniformShuffle Subgroup, %x, %id
//   OpSubgroupBlockReadINTEL %p         ->   p[get_sub_group_local_id() + lane * get_max_sub_group_size()]
#include "spirv/target.h"
#include "vulkan/kernels/groups.h"

static bool is_numeric(Type *type) {
  return type_scalar(type)->kind == TYPE_INT || type_scalar(type)->kind == TYPE_FLOAT;
}

static Value *own_id(Builder *b) { return build_place_in_group(b, SpvScopeSubgroup); }
static Value *greatest_size(Builder *b) { return build_group_input(b, SpvBuiltInSubgroupMaxSize, 1); }

static Value *shuffle(Builder *b, uint32_t code, Value *x, Value *id) {
  return build_spirv(b, code, x->type, VALUES(const_i32(b->m, SpvScopeSubgroup), x, id));
}

// The two values of all the work-items lie in a row, which is twice as long as a sub-group.
static Value *shuffle_pair(Builder *b, Value *low, Value *high, Value *place) {
  Value *size = greatest_size(b), *id = bit_and(b, place, add_int(b, size, -1));
  low = shuffle(b, SpvOpGroupNonUniformShuffle, low, id);
  high = shuffle(b, SpvOpGroupNonUniformShuffle, high, id);
  return build_select(b, build_compare(b, ICMP_ULT, place, size), low, high);
}

static Value *intel_shuffle(const Operation *o) {
  Builder *b = o->b;
  Value *x = o->operands[0], *number = o->operands[o->count - 1];
  if (!is_numeric(o->type) || x->type != o->type || o->operands[o->count - 2]->type != o->type ||
      number->type->kind != TYPE_INT)
    return NULL;
  number = resize(b, number, b->m->i32);
  if (o->code == SpvOpSubgroupShuffleINTEL) return shuffle(b, SpvOpGroupNonUniformShuffle, x, number);
  if (o->code == SpvOpSubgroupShuffleXorINTEL) return shuffle(b, SpvOpGroupNonUniformShuffleXor, x, number);
  if (o->code == SpvOpSubgroupShuffleUpINTEL) number = sub(b, greatest_size(b), number);
  return shuffle_pair(b, x, o->operands[1], add(b, own_id(b), number));
}

static Value *rotate(const Operation *o) {
  Builder *b = o->b;
  bool has_instruction = may_use(b->m->target, CAPABILITY(GroupNonUniformRotateKHR)) &&
                         (o->count < 4 || may_use(b->m->target, DEVICE_FEATURE("shaderSubgroupRotateClustered")));
  if (has_instruction || group_scope(o) != SpvScopeSubgroup) return NULL;
  Value *x = o->operands[1], *cluster = o->count > 3 ? o->operands[3] : NULL;
  if (x->type != o->type || o->operands[2]->type->kind != TYPE_INT || (cluster && cluster->type->kind != TYPE_INT))
    return NULL;
  Value *mask = add_int(b, cluster ? resize(b, cluster, b->m->i32) : greatest_size(b), -1), *id = own_id(b);
  Value *changes = bit_xor(b, id, add(b, id, resize(b, o->operands[2], b->m->i32)));
  return shuffle(b, SpvOpGroupNonUniformShuffle, x, bit_xor(b, id, bit_and(b, changes, mask)));
}

static Value *access_block(const Operation *o) {
  Builder *b = o->b;
  bool writes = o->code == SpvOpSubgroupBlockWriteINTEL;
  Type *type = writes ? o->operands[1]->type : o->type, *scalar = type_scalar(type);
  if (!is_numeric(type) || o->operands[0]->type->kind != TYPE_POINTER) return NULL;
  Value **lanes = writes ? build_lanes(b, o->operands[1]) : ARENA_ARRAY(b->m->scratch, Value *, type_lanes(type));
  Value *index = own_id(b), *step = greatest_size(b);
  for (uint32_t i = 0; i < type_lanes(type); i++, index = add(b, index, step)) {
    Value *at = build_gep(b, scalar, pointer_operand(o, 0), &index, 1);
    lanes[i] = writes ? build_store(b, at, lanes[i], 0) : build_load(b, scalar, at, 0);
  }
  return writes ? b->before : build_composite(b, type, lanes, type_lanes(type));
}

Value *lower_sub_group_function(const Operation *o) {
  if (o->code >= SpvOpSubgroupShuffleINTEL && o->code <= SpvOpSubgroupShuffleXorINTEL) return intel_shuffle(o);
  if (o->code == SpvOpSubgroupBlockReadINTEL || o->code == SpvOpSubgroupBlockWriteINTEL) return access_block(o);
  if (o->code == SpvOpSubgroupBlockPrefetchINTEL) return o->b->before; // a hint
  if (o->code == SpvOpGroupNonUniformRotateKHR) return rotate(o);
  return NULL;
}
