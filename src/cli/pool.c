// The command's allocator. A process that lives for milliseconds spends a third of them on page faults, so the
// memory that a large input is sure to need comes from huge pages. The rest comes from malloc.
#include "cli/command.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 * 1024 * 1024, MAX_HUGE_PAGES = 128, HEADER = 16 };

void pool_reserve(Pool *pool, size_t expected_size) {
#if defined(MADV_HUGEPAGE) && !defined(__SANITIZE_ADDRESS__)
  size_t pages = expected_size / HUGE_PAGE + (expected_size % HUGE_PAGE >= HUGE_PAGE / 2);
  size_t size = (pages < MAX_HUGE_PAGES ? pages : MAX_HUGE_PAGES) * HUGE_PAGE;
  // Add ordinary pages after the huge ones, so that a block which starts in those may run past their end. Pages that
  // stay unused cost nothing.
  size_t spill = (size / HUGE_PAGE / 4 + 1) * HUGE_PAGE;
  char *start = size && !pool->start ? aligned_alloc(HUGE_PAGE, size + spill) : NULL;
  if (!start) return;
  madvise(start, size, MADV_HUGEPAGE);
  *pool = (Pool){.start = start, .size = size + spill};
#else
  (void)pool;
  (void)expected_size;
#endif
}

static size_t footprint(size_t size) { return HEADER + (size + HEADER - 1) / HEADER * HEADER; }

static void *take_from(Pool *pool, size_t *next, size_t end, size_t size) {
  if (size >= pool->size || footprint(size) > end - *next) return NULL;
  char *block = pool->start + *next;
  memcpy(block, &size, sizeof size);
  *next += footprint(size);
  return block + HEADER;
}

static void *take(Pool *pool, size_t size) {
  void *memory = take_from(pool, &pool->hole_start, pool->hole_end, size);
  if (!memory) memory = take_from(pool, &pool->used, pool->size, size);
  return memory ? memory : malloc(size);
}

static void give_back(Pool *pool, size_t start, size_t size) {
  if (start + size == pool->used) {
    pool->used = start;
  } else if (size > pool->hole_end - pool->hole_start) {
    pool->hole_start = start;
    pool->hole_end = start + size;
  }
}

void *pool_reallocate(void *user_data, void *memory, size_t size) {
  Pool *pool = user_data;
  if (!memory) return take(pool, size);
  size_t offset = (uintptr_t)memory - (uintptr_t)pool->start, old_size;
  if (offset >= pool->size) {
    if (size) return realloc(memory, size);
    free(memory);
    return NULL;
  }
  // A block that grows moves to malloc. It is likely to grow again, and each move would leave a hole in the pool.
  memcpy(&old_size, (char *)memory - HEADER, sizeof old_size);
  void *moved = size ? malloc(size) : NULL;
  if (size && !moved) return NULL;
  if (moved) memcpy(moved, memory, old_size < size ? old_size : size);
  give_back(pool, offset - HEADER, footprint(old_size));
  return moved;
}

void pool_destroy(Pool *pool) { free(pool->start); }
