// Dominators are Lengauer and Tarjan's, with path compression: the iterative algorithms are quadratic on long
// chains of early exits.
#include "ir/cfg.h"

// A reachable block, under its number in the preorder of a depth-first search. Number 0 stands for none.
typedef struct Vertex {
  uint32_t id;
  uint32_t parent, edges_left;
  uint32_t semi, dominator;
  uint32_t ancestor, best; // the forest that `evaluate` searches
  uint32_t bucket, next_in_bucket;
  uint32_t subtree_size;
} Vertex;

// What the search needs of a block. Blocks and terminators lie far apart in memory, so they are visited only once.
typedef struct Outline {
  Block *block;
  uint32_t place; // in the function's order
  uint32_t first_edge, edge_count;
  uint32_t number; // of its vertex
} Outline;

typedef struct DepthFirstSearch {
  Outline *outlines; // by block id
  uint32_t *listed;  // the ids, in the function's order
  uint32_t listed_count;
  WordVec targets;   // by edge: a block's id
  uint32_t *sources; // the same for each node's predecessors
  Block **predecessors;
  Vertex *vertices;
  uint32_t *stack;
  uint32_t count;
} DepthFirstSearch;

static void outline_blocks(Module *m, Function *fn, DepthFirstSearch *s, Cfg *cfg, BlockCheck *check) {
  enum { BLOCKS_AHEAD = 8 };
  const Block *ahead = fn->first;
  VEC_RESERVE(m->scratch, &s->targets, 2 * (uint64_t)fn->block_count);
  FOR_BLOCKS (block, fn) {
    for (uint32_t steps = block == fn->first ? BLOCKS_AHEAD : 1; steps && ahead; steps--, ahead = ahead->next)
      prefetch_at(ahead->last, 0);
    if (check) check(m, block);
    const Value *last = block->last;
    uint32_t count = successor_count(last);
    s->outlines[block->value.id] = (Outline){block, s->listed_count, s->targets.count, count};
    s->listed[s->listed_count++] = block->value.id;
    VEC_RESERVE(m->scratch, &s->targets, count);
    for (uint32_t i = 0; i < count; i++) {
      uint32_t target = s->targets.items[s->targets.count++] = successor(last, i)->value.id;
      cfg->nodes[target].predecessor_count++;
    }
  }
}

static void find_predecessors(const DepthFirstSearch *s, Cfg *cfg, uint32_t block_count) {
  Block **next = s->predecessors;
  for (uint32_t id = 0; id < block_count; id++) {
    uint32_t room = cfg->nodes[id].predecessor_count;
    cfg->nodes[id] = (CfgNode){.predecessors = next, .order = CFG_UNREACHABLE};
    next += room;
  }
  for (uint32_t i = 0; i < s->listed_count; i++) {
    const Outline *from = &s->outlines[s->listed[i]];
    for (uint32_t edge = from->first_edge; edge < from->first_edge + from->edge_count; edge++) {
      CfgNode *node = &cfg->nodes[s->targets.items[edge]];
      Block **entry = node->predecessors + node->predecessor_count;
      if (node->predecessor_count && entry[-1] == from->block) continue;
      *entry = from->block;
      s->sources[entry - s->predecessors] = s->listed[i];
      node->predecessor_count++;
    }
  }
}

static inline uint32_t visit(DepthFirstSearch *s, uint32_t id, uint32_t parent) {
  uint32_t n = s->outlines[id].number = ++s->count;
  s->vertices[n] = (Vertex){id, parent, s->outlines[id].edge_count, .semi = n, .best = n, .subtree_size = 1};
  return n;
}

// Takes edges last to first, so that the reverse postorder has them first to last.
static void search(DepthFirstSearch *s, Cfg *cfg) {
  uint32_t *postorder = s->stack, finished = 0;
  s->vertices[0] = (Vertex){0};
  for (uint32_t n = visit(s, s->listed[0], 0); n;) {
    Vertex *v = &s->vertices[n];
    if (v->edges_left == 0) {
      postorder[finished++] = v->id;
      n = v->parent;
    } else {
      uint32_t next = s->targets.items[s->outlines[v->id].first_edge + --v->edges_left];
      if (!s->outlines[next].number) n = visit(s, next, n);
    }
  }
  cfg->reachable_count = finished;
  for (uint32_t i = 0; i < finished; i++) {
    uint32_t id = postorder[finished - 1 - i];
    cfg->order[i] = s->outlines[id].block;
    cfg->nodes[id].order = i;
  }
}

// The vertex with the least semidominator on the forest's path down to `n`.
static inline uint32_t evaluate(DepthFirstSearch *s, uint32_t n) {
  Vertex *v = s->vertices;
  uint32_t depth = 0;
  for (uint32_t at = n; v[v[at].ancestor].ancestor; at = v[at].ancestor) s->stack[depth++] = at;
  while (depth) {
    Vertex *below = &v[s->stack[--depth]], *above = &v[below->ancestor];
    if (v[above->best].semi < v[below->best].semi) below->best = above->best;
    below->ancestor = above->ancestor;
  }
  return v[n].best;
}

static void find_dominators(DepthFirstSearch *s, const Cfg *cfg) {
  Vertex *v = s->vertices;
  for (uint32_t n = s->count; n > 1; n--) {
    const CfgNode *node = &cfg->nodes[v[n].id];
    const uint32_t *sources = s->sources + (node->predecessors - s->predecessors);
    for (uint32_t i = 0; i < node->predecessor_count; i++) {
      uint32_t from = s->outlines[sources[i]].number;
      uint32_t semi = from ? v[evaluate(s, from)].semi : n;
      if (semi < v[n].semi) v[n].semi = semi;
    }
    v[n].next_in_bucket = v[v[n].semi].bucket;
    v[v[n].semi].bucket = n;
    uint32_t parent = v[n].ancestor = v[n].parent;
    for (uint32_t waiting = v[parent].bucket; waiting; waiting = v[waiting].next_in_bucket) {
      uint32_t best = evaluate(s, waiting);
      v[waiting].dominator = v[best].semi < v[waiting].semi ? best : parent;
    }
    v[parent].bucket = 0;
  }
  for (uint32_t n = 2; n <= s->count; n++)
    if (v[n].dominator != v[n].semi) v[n].dominator = v[v[n].dominator].dominator;
}

static void number_tree(DepthFirstSearch *s, Cfg *cfg) {
  Vertex *v = s->vertices;
  for (uint32_t n = s->count; n > 1; n--) v[v[n].dominator].subtree_size += v[n].subtree_size;
  cfg->is_in_order = true;
  // Each child takes the next span of its dominator, whose `tree_last` grows as they do.
  for (uint32_t n = 2; n <= s->count; n++) {
    uint32_t dominator = v[v[n].dominator].id;
    CfgNode *node = &cfg->nodes[v[n].id], *above = &cfg->nodes[dominator];
    node->dominator = s->outlines[dominator].block;
    node->tree_first = node->tree_last = above->tree_last + 1;
    above->tree_last += v[n].subtree_size;
    cfg->is_in_order &= s->outlines[dominator].place < s->outlines[v[n].id].place;
  }
}

Cfg cfg_build_checked(Module *m, Function *fn, BlockCheck *check) {
  Arena *scratch = m->scratch;
  uint32_t count = fn->block_count;
  Cfg cfg = {.nodes = ARENA_ARRAY(scratch, CfgNode, count), .order = ARENA_ROOM(scratch, Block *, count)};
  DepthFirstSearch s = {.outlines = ARENA_ROOM(scratch, Outline, count),
                        .listed = ARENA_ROOM(scratch, uint32_t, count)};
  outline_blocks(m, fn, &s, &cfg, check);
  s.predecessors = ARENA_ROOM(scratch, Block *, s.targets.count);

  ArenaMark mark = arena_mark(scratch);
  s.sources = ARENA_ROOM(scratch, uint32_t, s.targets.count);
  s.vertices = ARENA_ROOM(scratch, Vertex, count + 1);
  s.stack = ARENA_ROOM(scratch, uint32_t, count);
  find_predecessors(&s, &cfg, count);
  search(&s, &cfg);
  find_dominators(&s, &cfg);
  number_tree(&s, &cfg);
  cfg.unreachable_count = s.listed_count - cfg.reachable_count;
  arena_release(scratch, mark);
  return cfg;
}

static void drop_unreachable_entries(const Cfg *cfg, Value *phi) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < phi_count(phi); i++) {
    if (!cfg_is_reachable(cfg, phi_block(phi, i))) continue;
    phi->slots[kept++] = phi->slots[2 * i];
    phi->slots[kept++] = phi->slots[2 * i + 1];
  }
  phi->count = kept;
}

void order_blocks_by(Function *fn, const Cfg *cfg) {
  if (cfg->is_in_order && !cfg->unreachable_count) return;
  FOR_BLOCKS (block, fn) {
    if (cfg_is_reachable(cfg, block)) continue;
    FOR_INSTS (inst, block) value_remove(inst);
    block_remove(block);
  }
  for (uint32_t i = 1; i < cfg->reachable_count; i++) {
    if (!cfg->is_in_order) block_place_after(cfg->order[i], cfg->order[i - 1]);
    FOR_PHIS (phi, cfg->order[i]) drop_unreachable_entries(cfg, phi);
  }
}

void order_blocks(Module *m, Function *fn) {
  if (fn->first == fn->last) return;
  ArenaMark mark = arena_mark(m->scratch);
  Cfg cfg = cfg_build(m, fn);
  order_blocks_by(fn, &cfg);
  arena_release(m->scratch, mark);
}

Block *find_root_block(Block **parents, Block *block) {
  Block *root = block;
  while (parents[root->value.id]) root = parents[root->value.id];
  while (block != root) {
    Block *next = parents[block->value.id];
    parents[block->value.id] = root;
    block = next;
  }
  return root;
}
