// Bump allocation. Nothing is freed singly, and no call returns NULL: exhaustion fails the compilation.
#ifndef LLSPV_BASE_ARENA_H
#define LLSPV_BASE_ARENA_H

#include "base/hints.h"
#include "base/str.h"

typedef struct Context Context;
typedef struct ArenaBlock ArenaBlock;

typedef struct Arena {
  char *next, *end;
  ArenaBlock *chunks; // shared by small allocations, newest first
  ArenaBlock *large;  // one allocation each, newest first
  uint64_t large_serial;
  Context *ctx;
} Arena;

typedef struct ArenaMark {
  ArenaBlock *chunk;
  char *next;
  uint64_t large_serial;
} ArenaMark;

// Under AddressSanitizer every allocation stands alone, so that it sees overruns and stale pointers.
#if defined(__SANITIZE_ADDRESS__) || defined(LLSPV_SEPARATE_ALLOCATIONS)
enum { ARENA_ALIGNMENT = 8, ARENA_LARGE_SIZE = 1 };
#else
enum { ARENA_ALIGNMENT = 8, ARENA_LARGE_SIZE = 16 * 1024 };
#endif

RARELY_CALLED void *arena_alloc_slow(Arena *arena, size_t size);

static inline void *arena_alloc_uninitialized(Arena *arena, size_t size) {
  size_t rounded = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
  if (size >= ARENA_LARGE_SIZE || rounded >= (uintptr_t)arena->end - (uintptr_t)arena->next)
    return arena_alloc_slow(arena, size);
  void *memory = arena->next;
  arena->next += rounded;
  return memory;
}

// These three return zeroed memory.
static inline void *arena_alloc(Arena *arena, size_t size) {
  return memset(arena_alloc_uninitialized(arena, size), 0, size);
}
#define ARENA_NEW(arena, T) ((T *)arena_alloc(arena, sizeof(T)))
#define ARENA_ARRAY(arena, T, count) ((T *)arena_alloc(arena, arena_array_size(count, sizeof(T))))
// An array that its user fills.
#define ARENA_ROOM(arena, T, count) ((T *)arena_alloc_uninitialized(arena, arena_array_size(count, sizeof(T))))

// Saturates, so that an absurd count fails as exhaustion.
static inline size_t arena_array_size(uint64_t count, size_t item_size) {
  return count > SIZE_MAX / item_size ? SIZE_MAX : (size_t)count * item_size;
}

// Enlarges an allocation, perhaps moving it. The new part is uninitialised, and old pointers into it die.
void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size);
// Frees an allocation, if it is the latest.
void arena_take_back(Arena *arena, void *memory, size_t size);
void *arena_copy(Arena *arena, const void *memory, size_t size);
// The copy ends in a NUL.
Str arena_copy_str(Arena *arena, Str s);

// Releasing frees all that was allocated since the mark. Beware of growing an older vector in between.
ArenaMark arena_mark(const Arena *arena);
void arena_release(Arena *arena, ArenaMark mark);
// Frees everything, but keeps the chunks for reuse.
void arena_reset(Arena *arena);
void arena_destroy(Arena *arena); // and the context's spare chunks

#endif
