#include "spirv/listing.h"

const NumberType *listing_number_type(const Listing *listing, uint32_t id) {
  return map_get(&listing->number_types, id);
}

void listing_note(Listing *listing, const uint32_t *inst) {
  Arena *arena = &listing->ctx->scratch;
  SpvOp opcode = spirv_opcode(inst);
  uint32_t count = spirv_word_count(inst);
  SpvSet set = SpvSetCount;
  if (count < 3) return;
  if (opcode == SpvOpTypeInt || opcode == SpvOpTypeFloat) {
    bool is_float = opcode == SpvOpTypeFloat;
    NumberType type = {inst[2], !is_float && count > 3 && inst[3], is_float, is_float && count > 3};
    map_put(arena, &listing->number_types, inst[1], arena_copy(arena, &type, sizeof type));
  } else if (opcode == SpvOpExtInstImport) {
    if (spirv_set_named(spirv_string(arena, inst + 2, count - 2), &set))
      map_put(arena, &listing->sets, inst[1], arena_copy(arena, &set, sizeof set));
  } else if (spirv_op_has_type(opcode)) {
    NumberType *type = map_get(&listing->number_types, inst[1]);
    if (type && !type->is_float && type->bits > 32) map_put(arena, &listing->number_types, inst[2], type);
  }
}

OperandWalk listing_walk(const Listing *listing, const uint32_t *inst) {
  OperandWalk walk = spirv_walk(inst);
  SpvOp opcode = spirv_opcode(inst);
  if ((opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR) && walk.count > 3) {
    const SpvSet *set = map_get(&listing->sets, inst[3]);
    if (set) walk.set = *set;
  } else if (opcode == SpvOpSwitch && walk.count > 1) {
    const NumberType *type = listing_number_type(listing, inst[1]);
    if (type && type->bits) walk.switch_words = (type->bits - 1) / 32 + 1;
  }
  return walk;
}
