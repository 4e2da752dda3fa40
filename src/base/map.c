#include "base/map.h"

#include "base/bits.h"
#include "base/context.h"

// The slot that holds `hash` if `reuse` is set, or else the first free one.
static TableSlot *find_slot(const Table *table, uint64_t hash, bool reuse) {
  uint32_t index = table_probe(table, hash).index;
  while (table->slots[index].item && !(reuse && table->slots[index].hash == hash))
    index = (index + 1) & (table->capacity - 1);
  return &table->slots[index];
}

static void make_room(Arena *arena, Table *table) {
  if (table->count < table->capacity / 4 * 3) return;
  if (table->capacity > UINT32_MAX / 2) fail_memory(arena->ctx);
  Table grown = {.count = table->count, .capacity = table->capacity ? 2 * table->capacity : 16};
  grown.slots = ARENA_ARRAY(arena, TableSlot, grown.capacity);
  for (uint32_t i = 0; i < table->capacity; i++)
    if (table->slots[i].item) *find_slot(&grown, table->slots[i].hash, false) = table->slots[i];
  *table = grown;
}

Table table_with_room(Arena *arena, uint32_t count) {
  uint64_t capacity = power_of_two_at_least((uint64_t)count * 4 / 3 + 16);
  if (capacity > UINT32_MAX) fail_memory(arena->ctx);
  return (Table){ARENA_ARRAY(arena, TableSlot, capacity), .capacity = (uint32_t)capacity};
}

void table_add(Arena *arena, Table *table, uint64_t hash, void *item) {
  make_room(arena, table);
  *find_slot(table, hash, false) = (TableSlot){hash, item};
  table->count++;
}

void map_put(Arena *arena, Map *map, uint64_t key, void *value) {
  make_room(arena, &map->table);
  TableSlot *slot = find_slot(&map->table, key, true);
  map->table.count += !slot->item;
  *slot = (TableSlot){key, value};
}

void *map_ensure(Arena *arena, Map *map, uint64_t key, size_t size) {
  void *value = map_get(map, key);
  if (!value) map_put(arena, map, key, value = arena_alloc(arena, size));
  return value;
}

bool map_add_key(Arena *arena, Map *set, uint64_t key) {
  if (map_get(set, key)) return false;
  map_put(arena, set, key, set);
  return true;
}

typedef struct StrEntry {
  Str key;
  void *value;
} StrEntry;

static StrEntry *find_entry(const StrMap *map, Str key, uint64_t hash) {
  Probe probe = table_probe(&map->table, hash);
  StrEntry *entry = table_next(&map->table, &probe);
  while (entry && !str_equal(entry->key, key)) entry = table_next(&map->table, &probe);
  return entry;
}

void *strmap_get(const StrMap *map, Str key) {
  StrEntry *entry = find_entry(map, key, str_hash(key));
  return entry ? entry->value : NULL;
}

void **strmap_slot(Arena *arena, StrMap *map, Str key) {
  uint64_t hash = str_hash(key);
  StrEntry *entry = find_entry(map, key, hash);
  if (!entry) {
    entry = ARENA_NEW(arena, StrEntry);
    entry->key = key;
    table_add(arena, &map->table, hash, entry);
  }
  return &entry->value;
}

void *strmap_ensure(Arena *arena, StrMap *map, Str key, size_t size) {
  void **slot = strmap_slot(arena, map, key);
  if (!*slot) *slot = arena_alloc(arena, size);
  return *slot;
}

bool strmap_add_key(Arena *arena, StrMap *set, Str key) {
  void **slot = strmap_slot(arena, set, key);
  bool is_new = !*slot;
  *slot = set;
  return is_new;
}
