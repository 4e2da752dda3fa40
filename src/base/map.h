// Hash tables in an arena. A zeroed one is empty. None can be iterated: order must come from ids.
#ifndef LLSPV_BASE_MAP_H
#define LLSPV_BASE_MAP_H

#include "base/arena.h"

// The common core: it stores non-null items under a hash, and the caller compares the candidates.
//   for (Probe p = table_probe(t, hash); (item = table_next(t, &p));) if (equal(item, key)) return item;
typedef struct TableSlot {
  uint64_t hash;
  void *item;
} TableSlot;

typedef struct Table {
  TableSlot *slots;
  uint32_t count, capacity;
} Table;

typedef struct Probe {
  uint64_t hash;
  uint32_t index;
} Probe;

// Only the top bits of the product depend on all bits of the hash.
static inline Probe table_probe(const Table *table, uint64_t hash) {
  return (Probe){hash, (uint32_t)((hash * 0x9E3779B97F4A7C15U >> 32) * table->capacity >> 32)};
}

static inline void *table_next(const Table *table, Probe *probe) {
  if (table->capacity == 0) return NULL;
  for (;;) {
    const TableSlot *slot = &table->slots[probe->index];
    probe->index = (probe->index + 1) & (table->capacity - 1);
    if (!slot->item || slot->hash == probe->hash) return slot->item;
  }
}

// An empty table that holds this many without growing.
Table table_with_room(Arena *arena, uint32_t count);
void table_add(Arena *arena, Table *table, uint64_t hash, void *item);

// From an integer to a non-null pointer. An absent key gives NULL.
typedef struct Map {
  Table table;
} Map;

static inline void *map_get(const Map *map, uint64_t key) {
  Probe probe = table_probe(&map->table, key);
  return table_next(&map->table, &probe);
}

void map_put(Arena *arena, Map *map, uint64_t key, void *value);
// The key's value. If it has none, it gets a new, zeroed T.
#define MAP_ENSURE(arena, map, key, T) ((T *)map_ensure(arena, map, key, sizeof(T)))
void *map_ensure(Arena *arena, Map *map, uint64_t key, size_t size);
// For a map that serves as a set: adds the key, and says whether it is new.
bool map_add_key(Arena *arena, Map *set, uint64_t key);

// From a string, which must outlive the map, to a pointer. An absent key gives NULL.
typedef struct StrMap {
  Table table;
} StrMap;

void *strmap_get(const StrMap *map, Str key);
// The place of the key's value, which starts as NULL and never moves.
void **strmap_slot(Arena *arena, StrMap *map, Str key);
// As for Map.
#define STRMAP_ENSURE(arena, map, key, T) ((T *)strmap_ensure(arena, map, key, sizeof(T)))
void *strmap_ensure(Arena *arena, StrMap *map, Str key, size_t size);
bool strmap_add_key(Arena *arena, StrMap *set, Str key);

#endif
