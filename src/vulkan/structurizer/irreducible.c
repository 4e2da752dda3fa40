// Splits the graph into nested strongly connected components, with Tarjan's algorithm. One with several entries gets
// a header that dispatches to them (Bahmann et al., "Perfect Reconstructability of Control Flow from Demand
// Dependence Graphs"). No block is duplicated, since that would split its convergent operations.
#include "vulkan/structurizer/plan.h"

#include "base/bits.h"
#include "ir/builder.h"

typedef struct Dispatch {
  Hub *hub;
  VEC(Block *) entries;
} Dispatch;

typedef struct ComponentNode {
  uint32_t region;      // the innermost component found so far
  uint32_t number, low; // Tarjan's, or 0 before the visit
  uint32_t next_edge;
  Block *visited_from;
  bool is_header;
  Dispatch *dispatch; // that this is an entry of
  uint32_t key;
} ComponentNode;

typedef struct Region {
  Block **blocks;
  uint32_t count, id, depth;
} Region;

typedef struct Reducer {
  Module *m;
  Function *fn;
  const Cfg *cfg;
  Hubs *hubs;
  ComponentNode *nodes; // by block id
  uint32_t region_count, visit_count;
  VEC(Region) regions; // yet to be split
  VEC(Block *) stack, sorted;
  VEC(Dispatch *) dispatches;
} Reducer;

static ComponentNode *node_of(const Reducer *r, const Block *block) { return &r->nodes[block->value.id]; }

// An entry keeps the back edges of its own natural loop, and so the meaning of that loop's convergence token.
static bool is_dispatched(const Reducer *r, const Block *from, const Block *to) {
  return node_of(r, to)->dispatch && !cfg_dominates(r->cfg, to, from);
}

static bool is_entry(const Reducer *r, const Block *block) {
  const CfgNode *node = cfg_node(r->cfg, block);
  for (uint32_t i = 0; i < node->predecessor_count; i++)
    if (node_of(r, node->predecessors[i])->region != node_of(r, block)->region) return true;
  return false;
}

static void cut_entries(Reducer *r, const Region *component) {
  Arena *scratch = r->m->scratch;
  Dispatch *dispatch = ARENA_NEW(scratch, Dispatch);
  for (uint32_t i = 0; i < component->count; i++)
    if (is_entry(r, component->blocks[i]) || node_of(r, component->blocks[i])->dispatch)
      VEC_PUSH(scratch, &dispatch->entries, component->blocks[i]);
  if (dispatch->entries.count == 1) {
    node_of(r, dispatch->entries.items[0])->is_header = true;
    return;
  }
  dispatch->hub = hub_new(r->hubs);
  VEC_PUSH(scratch, &r->dispatches, dispatch);
  for (uint32_t i = 0; i < dispatch->entries.count; i++) {
    node_of(r, dispatch->entries.items[i])->dispatch = dispatch;
    node_of(r, dispatch->entries.items[i])->key = i;
  }
}

// The component's blocks will take the next places in the region's own array.
static void pop_component(Reducer *r, const Region *region, const Block *root) {
  Region component = {region->blocks + r->sorted.count, 0, ++r->region_count, region->depth + 1};
  for (Block *block = NULL; block != root; component.count++) {
    block = VEC_POP(&r->stack);
    node_of(r, block)->region = component.id;
    VEC_PUSH(r->m->scratch, &r->sorted, block);
  }
  if (component.count > 1) VEC_PUSH(r->m->scratch, &r->regions, component);
}

static Block *visit(Reducer *r, Block *block, Block *from) {
  ComponentNode *node = node_of(r, block);
  node->number = node->low = ++r->visit_count;
  node->visited_from = from;
  VEC_PUSH(r->m->scratch, &r->stack, block);
  return block;
}

static void search(Reducer *r, const Region *region, Block *start) {
  for (Block *block = visit(r, start, NULL); block;) {
    ComponentNode *node = node_of(r, block);
    if (node->next_edge < successor_count(block->last)) {
      Block *to = successor(block->last, node->next_edge++);
      const ComponentNode *target = node_of(r, to);
      if (target->region != region->id || target->is_header || is_dispatched(r, block, to)) continue;
      if (target->number)
        node->low = (uint32_t)min_u64(node->low, target->number);
      else
        block = visit(r, to, block);
      continue;
    }
    if (node->low == node->number) pop_component(r, region, block);
    block = node->visited_from;
    if (block) node_of(r, block)->low = (uint32_t)min_u64(node_of(r, block)->low, node->low);
  }
}

static void split(Reducer *r, const Region *region) {
  if (region->depth > LIMIT_CONTROL_NESTING) fail_control_nesting(r->m, r->fn);
  if (region->depth) cut_entries(r, region);
  r->visit_count = r->sorted.count = 0;
  for (uint32_t i = 0; i < region->count; i++) {
    ComponentNode *node = node_of(r, region->blocks[i]);
    node->number = node->next_edge = 0;
  }
  for (uint32_t i = 0; i < region->count; i++)
    if (!node_of(r, region->blocks[i])->number) search(r, region, region->blocks[i]);
  memcpy(region->blocks, r->sorted.items, region->count * sizeof *region->blocks);
}

static void build_dispatch(Reducer *r, const Dispatch *dispatch) {
  Block *block = hub_block(dispatch->hub), *const *entries = dispatch->entries.items;
  block_place_after(block, r->fn->last);
  Builder b = builder_at_end(r->m, block);
  Value *key = hub_key(r->hubs, dispatch->hub);
  ValueVec cases = {0};
  for (uint32_t i = 0; i < dispatch->entries.count; i++) {
    VEC_PUSH(r->m->scratch, &cases, i == 0 ? key : const_i32(r->m, i));
    VEC_PUSH(r->m->scratch, &cases, &entries[i]->value);
    hub_deliver(r->hubs, dispatch->hub, block, entries[i]);
  }
  if (dispatch->entries.count == 2)
    build_cond_br(&b, build_compare_int(&b, ICMP_EQ, key, 0), entries[0], entries[1]);
  else
    build(&b, OP_SWITCH, r->m->void_type, cases.items, cases.count);
}

static bool is_reducible(const Cfg *cfg) {
  for (uint32_t n = 0; n < cfg->reachable_count; n++) {
    const Block *block = cfg->order[n];
    const CfgNode *node = cfg_node(cfg, block);
    for (uint32_t i = 0; i < node->predecessor_count; i++)
      if (is_back_edge(cfg, node->predecessors[i], block) && !cfg_dominates(cfg, block, node->predecessors[i]))
        return false;
  }
  return true;
}

bool make_reducible(Module *m, Function *fn, const Cfg *cfg) {
  if (is_reducible(cfg)) return false;
  Reducer r = {m, fn, cfg, hubs_new(m, fn), .nodes = ARENA_ARRAY(m->scratch, ComponentNode, fn->block_count)};
  Block **blocks = arena_copy(m->scratch, cfg->order, cfg->reachable_count * sizeof *blocks);
  VEC_PUSH(m->scratch, &r.regions, (Region){.blocks = blocks, .count = cfg->reachable_count});
  while (r.regions.count) {
    Region region = VEC_POP(&r.regions);
    split(&r, &region);
  }

  for (uint32_t n = 0; n < cfg->reachable_count; n++) {
    Block *from = cfg->order[n];
    for (uint32_t i = 0; i < successor_count(from->last); i++) {
      Block *to = successor(from->last, i);
      if (!is_dispatched(&r, from, to)) continue;
      const ComponentNode *entry = node_of(&r, to);
      set_successor(from->last, i, hub_divert(r.hubs, from, to, entry->dispatch->hub, entry->key, false));
    }
  }
  for (uint32_t i = 0; i < r.dispatches.count; i++) build_dispatch(&r, r.dispatches.items[i]);
  hubs_finish(r.hubs);
  repair_dominance(m, fn, SSA_ALL_EDGES);
  return true;
}
