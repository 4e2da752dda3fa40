#include "ir/const_map.h"

Value *const_map(ConstMap *map, Value *constant) {
  // An instruction's id is from another range, so it must not be looked up.
  if (!constant->count || !is_constant(constant)) return map->convert(map, constant);
  Value *result = map_get(&map->done, constant->id);
  if (result) return result;
  map->depth++;
  result = map->convert(map, constant);
  map->depth--;
  map_put(map->arena ? map->arena : map->m->scratch, &map->done, constant->id, result);
  return result;
}

Value const_map_operands(ConstMap *map, const Value *constant) {
  Value shape = *constant;
  shape.slots = ARENA_ARRAY(map->m->scratch, Value *, shape.count);
  for (uint32_t i = 0; i < shape.count; i++) shape.slots[i] = const_map(map, operand(constant, i));
  return shape;
}
