// Dominators are Lengauer and Tarjan's, with path compression: the iterative algorithms are quadratic on long
// chains of early exits.
#include "ir/cfg.h"

// A reachable block, under its number in the preorder of a depth-first search. Number 0 stands for none.
typedef struct Vertex {
  Block *block;
  uint32_t parent, next_edge;
  uint32_t semi, dominator;
  uint32_t ancestor, best; // the forest that `evaluate` searches
  uint32_t bucket, next_in_bucket;
  uint32_t subtree_size;
} Vertex;

typedef struct Search {
  Vertex *vertices;
  uint32_t *numbers; // by block id
  uint32_t *stack;
  uint32_t count;
} Search;

static void find_predecessors(Module *m, Function *fn, Cfg *cfg) {
  uint64_t edges = 0;
  FOR_BLOCKS (block, fn) {
    edges += successor_count(block->last);
    for (uint32_t i = 0; i < successor_count(block->last); i++)
      cfg_node(cfg, successor(block->last, i))->predecessor_count++;
  }
  Block **pool = ARENA_ARRAY(m->scratch, Block *, edges);
  for (uint32_t id = 0; id < fn->block_count; id++) {
    uint32_t room = cfg->nodes[id].predecessor_count;
    cfg->nodes[id] = (CfgNode){.predecessors = pool, .order = CFG_UNREACHABLE};
    pool += room;
  }
  FOR_BLOCKS (block, fn)
    for (uint32_t i = 0; i < successor_count(block->last); i++) {
      CfgNode *node = cfg_node(cfg, successor(block->last, i));
      if (!node->predecessor_count || node->predecessors[node->predecessor_count - 1] != block)
        node->predecessors[node->predecessor_count++] = block;
    }
}

static uint32_t visit(Search *s, Block *block, uint32_t parent) {
  uint32_t n = s->numbers[block->value.id] = ++s->count;
  s->vertices[n] = (Vertex){block, parent, successor_count(block->last), .semi = n, .best = n, .subtree_size = 1};
  return n;
}

// Takes edges last to first, so that the reverse postorder has them first to last.
static void search(Search *s, Function *fn, Cfg *cfg) {
  Block **order = cfg->order + fn->block_count;
  for (uint32_t n = visit(s, fn->first, 0); n;) {
    Vertex *v = &s->vertices[n];
    if (v->next_edge == 0) {
      *--order = v->block;
      n = v->parent;
    } else {
      Block *next = successor(v->block->last, --v->next_edge);
      if (!s->numbers[next->value.id]) n = visit(s, next, n);
    }
  }
  cfg->order = order;
  cfg->reachable_count = s->count;
  for (uint32_t i = 0; i < s->count; i++) cfg_node(cfg, order[i])->order = i;
}

// The vertex with the least semidominator on the forest's path down to `n`.
static uint32_t evaluate(Search *s, uint32_t n) {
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

static void find_dominators(Search *s, const Cfg *cfg) {
  Vertex *v = s->vertices;
  for (uint32_t n = s->count; n > 1; n--) {
    const CfgNode *node = cfg_node(cfg, v[n].block);
    for (uint32_t i = 0; i < node->predecessor_count; i++) {
      uint32_t from = s->numbers[node->predecessors[i]->value.id];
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

static void number_tree(Search *s, Cfg *cfg) {
  Vertex *v = s->vertices;
  for (uint32_t n = s->count; n > 1; n--) v[v[n].dominator].subtree_size += v[n].subtree_size;
  // Each child takes the next span of its dominator, whose `tree_last` grows as they do.
  for (uint32_t n = 2; n <= s->count; n++) {
    CfgNode *node = cfg_node(cfg, v[n].block), *above = cfg_node(cfg, v[v[n].dominator].block);
    node->dominator = v[v[n].dominator].block;
    node->tree_first = node->tree_last = above->tree_last + 1;
    above->tree_last += v[n].subtree_size;
  }
}

Cfg cfg_build(Module *m, Function *fn) {
  Cfg cfg = {.nodes = ARENA_ARRAY(m->scratch, CfgNode, fn->block_count),
             .order = ARENA_ARRAY(m->scratch, Block *, fn->block_count)};
  find_predecessors(m, fn, &cfg);
  ArenaMark mark = arena_mark(m->scratch);
  Search s = {.vertices = ARENA_ARRAY(m->scratch, Vertex, fn->block_count + 1),
              .numbers = ARENA_ARRAY(m->scratch, uint32_t, fn->block_count),
              .stack = ARENA_ARRAY(m->scratch, uint32_t, fn->block_count)};
  search(&s, fn, &cfg);
  find_dominators(&s, &cfg);
  number_tree(&s, &cfg);
  arena_release(m->scratch, mark);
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

void order_blocks_by(Module *m, Function *fn, const Cfg *cfg) {
  bool *is_placed = ARENA_ARRAY(m->scratch, bool, fn->block_count);
  bool in_order = true, removed_any = false;
  FOR_BLOCKS (block, fn) {
    const Block *dominator = cfg_node(cfg, block)->dominator;
    in_order = in_order && (!dominator || is_placed[dominator->value.id]);
    is_placed[block->value.id] = true;
    if (cfg_is_reachable(cfg, block)) continue;
    FOR_INSTS (inst, block) value_remove(inst);
    block_remove(block);
    removed_any = true;
  }
  for (uint32_t i = 1; i < cfg->reachable_count && (removed_any || !in_order); i++) {
    if (!in_order) block_place_after(cfg->order[i], cfg->order[i - 1]);
    FOR_PHIS (phi, cfg->order[i]) drop_unreachable_entries(cfg, phi);
  }
}

void order_blocks(Module *m, Function *fn) {
  if (fn->first == fn->last) return;
  ArenaMark mark = arena_mark(m->scratch);
  Cfg cfg = cfg_build(m, fn);
  order_blocks_by(m, fn, &cfg);
  arena_release(m->scratch, mark);
}
