// Growable arrays in an arena. A zeroed one is empty. The macros evaluate `vec` more than once.
#ifndef LLSPV_BASE_VEC_H
#define LLSPV_BASE_VEC_H

#include "base/arena.h"

#define VEC(T)                \
  struct {                    \
    T *items;                 \
    uint32_t count, capacity; \
  }

RARELY_CALLED void *vec_grow(Arena *arena, void *items, uint32_t *capacity, uint64_t wanted, size_t item_size);

#define VEC_GROW_(arena, vec, more) \
  (void)((vec)->items =             \
             vec_grow(arena, (vec)->items, &(vec)->capacity, (uint64_t)(vec)->count + (more), sizeof *(vec)->items))

// Makes room for `more` items after the last.
#define VEC_RESERVE(arena, vec, more) \
  ((uint64_t)(vec)->count + (more) > (vec)->capacity ? VEC_GROW_(arena, vec, more) : (void)0)

// The item must not itself change the vector.
#define VEC_PUSH(arena, vec, ...)                                                                                    \
  ((vec)->count >= (vec)->capacity ? VEC_GROW_(arena, vec, 1) : (void)0, (vec)->items[(vec)->count] = (__VA_ARGS__), \
   (void)(vec)->count++)
#define VEC_POP(vec) ((vec)->items[--(vec)->count])
#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])

typedef VEC(uint32_t) WordVec;
typedef VEC(Str) StrVec;

#endif
