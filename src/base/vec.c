#include "base/vec.h"

#include "base/bits.h"
#include "base/context.h"

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, uint64_t wanted, size_t item_size) {
  if (wanted > UINT32_MAX) fail_memory(arena->ctx);
  uint64_t grown = min_u64(max_u64(max_u64(wanted, 8), 2 * (uint64_t)*capacity), UINT32_MAX);
  items = arena_grow(arena, items, *capacity * item_size, arena_array_size(grown, item_size));
  *capacity = (uint32_t)grown;
  return items;
}
