#include "base/arena.h"

#include "base/bits.h"
#include "base/context.h"

struct ArenaBlock {
  ArenaBlock *older, *newer;
  uint64_t size;   // of what follows the header
  uint64_t serial; // of a large block
};

enum { FIRST_CHUNK_SIZE = 48 * 1024, LAST_CHUNK_SIZE = 192 * 1024 };

static char *contents(ArenaBlock *block) { return (char *)(block + 1); }

static ArenaBlock *resize_block(Arena *arena, ArenaBlock *block, size_t size) {
  Context *ctx = arena->ctx;
  if (size > SIZE_MAX / 2 - sizeof *block) fail_memory(ctx);
  block = ctx->reallocate(ctx->allocator_data, block, sizeof *block + size);
  if (!block) fail_memory(ctx);
  block->size = size;
  return block;
}

// Returns the next older block.
static ArenaBlock *free_block(Arena *arena, ArenaBlock *block) {
  ArenaBlock *older = block->older;
  arena->ctx->reallocate(arena->ctx->allocator_data, block, 0);
  return older;
}

static void link_large(Arena *arena, ArenaBlock *block) {
  if (block->older) block->older->newer = block;
  *(block->newer ? &block->newer->older : &arena->large) = block;
}

static void start_chunk(Arena *arena) {
  ArenaBlock *chunk = arena->ctx->spare_chunks;
  if (chunk)
    arena->ctx->spare_chunks = chunk->older;
  else
    chunk = resize_block(arena, NULL,
                         arena->chunks ? (size_t)min_u64(2 * arena->chunks->size, LAST_CHUNK_SIZE) : FIRST_CHUNK_SIZE);
  chunk->older = arena->chunks;
  arena->chunks = chunk;
  arena->next = contents(chunk);
  arena->end = arena->next + chunk->size;
}

void *arena_alloc_slow(Arena *arena, size_t size) {
  if (size < ARENA_LARGE_SIZE) {
    start_chunk(arena);
    return arena_alloc_uninitialized(arena, size);
  }
  ArenaBlock *block = resize_block(arena, NULL, size);
  block->older = arena->large;
  block->newer = NULL;
  block->serial = ++arena->large_serial;
  link_large(arena, block);
  return contents(block);
}

void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size) {
  if (old_size >= ARENA_LARGE_SIZE) {
    ArenaBlock *block = resize_block(arena, (ArenaBlock *)memory - 1, new_size);
    link_large(arena, block);
    return contents(block);
  }
  void *moved = arena_alloc_uninitialized(arena, new_size);
  return old_size ? memcpy(moved, memory, old_size) : moved;
}

void arena_take_back(Arena *arena, void *memory, size_t size) {
  if (size < ARENA_LARGE_SIZE && (char *)memory + align_up(size, ARENA_ALIGNMENT) == arena->next) arena->next = memory;
}

void *arena_copy(Arena *arena, const void *memory, size_t size) {
  void *copy = arena_alloc_uninitialized(arena, size);
  return size ? memcpy(copy, memory, size) : copy;
}

Str arena_copy_str(Arena *arena, Str s) {
  char *copy = arena_alloc_uninitialized(arena, s.size + 1);
  if (s.size) memcpy(copy, s.data, s.size);
  copy[s.size] = '\0';
  return (Str){copy, s.size};
}

ArenaMark arena_mark(const Arena *arena) { return (ArenaMark){arena->chunks, arena->next, arena->large_serial}; }

void arena_release(Arena *arena, ArenaMark mark) {
  while (arena->large && arena->large->serial > mark.large_serial) arena->large = free_block(arena, arena->large);
  if (arena->large) arena->large->newer = NULL;
  while (arena->chunks != mark.chunk) {
    ArenaBlock *chunk = arena->chunks;
    arena->chunks = chunk->older;
    chunk->older = arena->ctx->spare_chunks;
    arena->ctx->spare_chunks = chunk;
  }
  arena->next = mark.next;
  arena->end = mark.chunk ? contents(mark.chunk) + mark.chunk->size : NULL;
}

void arena_reset(Arena *arena) { arena_release(arena, (ArenaMark){0}); }

void arena_destroy(Arena *arena) {
  arena_reset(arena);
  Context *ctx = arena->ctx;
  while (ctx->spare_chunks) ctx->spare_chunks = free_block(arena, ctx->spare_chunks);
}
