// Compares the dominators of random graphs with the definition: A dominates B if B cannot be reached without A.
#include "check.h"
#include "ir/builder.h"
#include "ir/cfg.h"

enum { GRAPHS = 2000, MAX_BLOCKS = 24 };

static void *reallocate(void *user_data, void *memory, size_t size) {
  (void)user_data;
  if (size) return realloc(memory, size);
  free(memory);
  return NULL;
}

static uint32_t next_random(uint64_t *state, uint32_t bound) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*state >> 33) % bound;
}

static void reach(const Block *block, const Block *avoided, bool *is_reached) {
  if (block == avoided || is_reached[block->value.id]) return;
  is_reached[block->value.id] = true;
  for (uint32_t i = 0; i < successor_count(block->last); i++) reach(successor(block->last, i), avoided, is_reached);
}

static Function *random_function(Module *m, uint64_t seed) {
  Function *fn = function_new(m, STR(""), type_function(m, m->void_type, &m->i1, 1, false));
  Block *blocks[MAX_BLOCKS];
  uint32_t count = 2 + next_random(&seed, MAX_BLOCKS - 1);
  for (uint32_t i = 0; i < count; i++) blocks[i] = block_append_new(m, fn);
  for (uint32_t i = 0; i < count; i++) {
    Builder b = builder_at_end(m, blocks[i]);
    Block *first = blocks[1 + next_random(&seed, count - 1)], *second = blocks[1 + next_random(&seed, count - 1)];
    if (next_random(&seed, 3))
      build_cond_br(&b, fn->arguments[0], first, second);
    else
      build_br(&b, first);
  }
  return fn;
}

static void check_function(Module *m, Function *fn) {
  Cfg cfg = cfg_build(m, fn);
  FOR_BLOCKS (above, fn) {
    bool is_reached[MAX_BLOCKS] = {false};
    reach(fn->first, above, is_reached);
    FOR_BLOCKS (below, fn) CHECK(cfg_dominates(&cfg, above, below) == !is_reached[below->value.id]);
  }
  order_blocks(m, fn);
  uint32_t kept = 0;
  FOR_BLOCKS (block, fn) {
    kept++;
    for (const Block *later = block->next; later; later = later->next) CHECK(!cfg_dominates(&cfg, later, block));
  }
  CHECK(kept == cfg.reachable_count);
}

int main(void) {
  Context ctx = {.arena.ctx = &ctx, .code.ctx = &ctx, .scratch.ctx = &ctx, .reallocate = reallocate};
  Module *m = module_new(&ctx);
  for (uint64_t seed = 1; seed <= GRAPHS; seed++) check_function(m, random_function(m, seed));
  arena_destroy(&ctx.arena);
  arena_destroy(&ctx.code);
  arena_destroy(&ctx.scratch);
  return 0;
}
