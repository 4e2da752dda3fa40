// Phis go on iterated dominance frontiers, as in Cytron et al., but the frontiers are never stored: they can be
// quadratic. Instead the edges are sorted by their source's number in the dominator tree, so that those which leave
// a subtree form a range. An edge's key is the number of the previous source with the same target, or for the first
// the number of the target's dominator. A block's frontier is then, once each, the targets of the edges in its range
// whose key is below its own number, and a tree of minimums finds those.
#include "ir/ssa.h"

#include "base/bits.h"
#include "ir/builder.h"

#include <assert.h>
#include <stdlib.h>

// In operands of phis.
enum { LEAST_ALLOWANCE = 1024, ALLOWANCE_PER_VALUE = 4, ALLOWANCE_PER_ACCESS = 8 };

// A block where the current variable may change.
typedef struct DefinitionSite {
  Block *block;
  uint32_t variable; // the rest is stale unless this is the current one
  bool is_join;
  Value *phi; // made on demand
  Value *definition;
} DefinitionSite;

// From this number in the dominator tree until the next run, `site` is the nearest one that dominates.
typedef struct Run {
  uint32_t first;
  DefinitionSite *site;
} Run;

typedef struct OldKey {
  uint32_t node, key;
} OldKey;

struct Ssa {
  Module *m;
  const Cfg *cfg;
  DefinitionSite *sites; // by number in the dominator tree
  uint32_t *first_edge;  // likewise
  Block **edge_targets;
  uint32_t *least_keys; // a binary tree, with the edges' keys from `leaf_count` on
  uint32_t leaf_count;
  VEC(OldKey) changed_keys;
  uint64_t allowance, spent;

  uint32_t variable;
  Type *type;
  Str name;
  bool is_sealed;
  uint32_t last_order; // of the blocks that matter
  const Block *top;    // that strictly dominates the joins that matter, or NULL
  uint64_t cost;       // the operands that phis at all its joins would have
  WordVec numbers;     // of its sites
  VEC(Run) runs;
  VEC(DefinitionSite *) stack;
};

static uint32_t number_of(const Ssa *ssa, const Block *block) { return cfg_node(ssa->cfg, block)->tree_first; }

static bool carries_values(const Ssa *ssa, SsaFlow flow, const Block *from, const Block *to) {
  const CfgNode *target = cfg_node(ssa->cfg, to);
  return target->dominator != from && (flow == SSA_ALL_EDGES || target->order > cfg_node(ssa->cfg, from)->order);
}

static void index_edges(Ssa *ssa, SsaFlow flow, uint32_t edge_bound) {
  Arena *scratch = ssa->m->scratch;
  uint32_t block_count = ssa->cfg->reachable_count, count = 0;
  ssa->leaf_count = (uint32_t)power_of_two_at_least(edge_bound);
  ssa->least_keys = ARENA_ARRAY(scratch, uint32_t, 2 * (uint64_t)ssa->leaf_count);
  ssa->edge_targets = ARENA_ARRAY(scratch, Block *, edge_bound);
  ssa->first_edge = ARENA_ARRAY(scratch, uint32_t, block_count + 1);
  uint32_t *last_source = ARENA_ARRAY(scratch, uint32_t, block_count);

  for (uint32_t n = 0; n < block_count; n++) {
    const Block *from = ssa->sites[n].block;
    for (uint32_t i = 0; i < successor_count(from->last); i++) {
      Block *to = successor(from->last, i);
      if (!carries_values(ssa, flow, from, to)) continue;
      uint32_t *last = &last_source[number_of(ssa, to)];
      ssa->least_keys[ssa->leaf_count + count] = *last ? *last : number_of(ssa, cfg_node(ssa->cfg, to)->dominator);
      ssa->edge_targets[count++] = to;
      *last = n;
    }
    ssa->first_edge[n + 1] = count;
  }
  for (size_t node = ssa->leaf_count - 1; node > 0; node--)
    ssa->least_keys[node] = (uint32_t)min_u64(ssa->least_keys[2 * node], ssa->least_keys[2 * node + 1]);
}

Ssa *ssa_new(Module *m, const Cfg *cfg, SsaFlow flow) {
  Ssa *ssa = ARENA_NEW(m->scratch, Ssa);
  *ssa = (Ssa){.m = m, .cfg = cfg, .sites = ARENA_ARRAY(m->scratch, DefinitionSite, cfg->reachable_count)};
  uint32_t edge_bound = 0;
  for (uint32_t i = 0; i < cfg->reachable_count; i++) {
    ssa->sites[number_of(ssa, cfg->order[i])].block = cfg->order[i];
    edge_bound += successor_count(cfg->order[i]->last);
  }
  index_edges(ssa, flow, edge_bound);
  ssa->allowance = LEAST_ALLOWANCE + (uint64_t)ALLOWANCE_PER_VALUE * cfg->order[0]->function->value_count;
  return ssa;
}

void ssa_begin(Ssa *ssa, Type *type, Str name) {
  ssa->variable++;
  ssa->type = type;
  ssa->name = name;
  ssa->is_sealed = false;
  ssa->last_order = CFG_UNREACHABLE;
  ssa->top = NULL;
  ssa->cost = ssa->numbers.count = ssa->runs.count = 0;
}

static DefinitionSite *add_site(Ssa *ssa, Block *block) {
  uint32_t number = number_of(ssa, block);
  DefinitionSite *site = &ssa->sites[number];
  if (site->variable != ssa->variable) {
    *site = (DefinitionSite){.block = block, .variable = ssa->variable};
    VEC_PUSH(ssa->m->scratch, &ssa->numbers, number);
  }
  return site;
}

void ssa_define(Ssa *ssa, Block *block, Value *value) {
  assert(!ssa->is_sealed);
  if (cfg_is_reachable(ssa->cfg, block)) add_site(ssa, block)->definition = value;
}

void ssa_look_no_further(Ssa *ssa, const Block *last) { ssa->last_order = cfg_node(ssa->cfg, last)->order; }

void ssa_look_within(Ssa *ssa, const Block *top) { ssa->top = top; }

static void add_join(Ssa *ssa, Block *join) {
  const CfgNode *node = cfg_node(ssa->cfg, join);
  if (node->order > ssa->last_order || (ssa->top && !cfg_dominates(ssa->cfg, ssa->top, node->dominator))) return;
  DefinitionSite *site = add_site(ssa, join);
  if (!site->is_join) ssa->cost += node->predecessor_count;
  site->is_join = true;
}

// An edge that is found leaves the tree until the variable is sealed, since the frontiers of its sites may overlap.
static void add_joins_under(Ssa *ssa, uint32_t node, uint32_t number) {
  uint32_t *keys = ssa->least_keys;
  if (keys[node] >= number) return;
  VEC_PUSH(ssa->m->scratch, &ssa->changed_keys, (OldKey){node, keys[node]});
  if (node >= ssa->leaf_count) {
    add_join(ssa, ssa->edge_targets[node - ssa->leaf_count]);
    keys[node] = UINT32_MAX;
    return;
  }
  add_joins_under(ssa, 2 * node, number);
  add_joins_under(ssa, 2 * node + 1, number);
  keys[node] = (uint32_t)min_u64(keys[2 * node], keys[2 * node + 1]);
}

static void add_frontier(Ssa *ssa, uint32_t number) {
  uint32_t last = cfg_node(ssa->cfg, ssa->sites[number].block)->tree_last;
  uint32_t low = ssa->leaf_count + ssa->first_edge[number], high = ssa->leaf_count + ssa->first_edge[last + 1];
  for (; low < high; low /= 2, high /= 2) {
    if (low % 2) add_joins_under(ssa, low++, number);
    if (high % 2) add_joins_under(ssa, --high, number);
  }
}

static int compare_numbers(const void *a, const void *b) {
  return *(const uint32_t *)a < *(const uint32_t *)b ? -1 : *(const uint32_t *)a > *(const uint32_t *)b;
}

static void leave_sites_before(Ssa *ssa, uint32_t number) {
  while (ssa->stack.count) {
    uint32_t last = cfg_node(ssa->cfg, VEC_LAST(&ssa->stack)->block)->tree_last;
    if (last >= number) return;
    ssa->stack.count--;
    VEC_PUSH(ssa->m->scratch, &ssa->runs, (Run){last + 1, ssa->stack.count ? VEC_LAST(&ssa->stack) : NULL});
  }
}

// Gives up once they cost more than that.
static void find_joins(Ssa *ssa, uint64_t most_cost) {
  for (uint32_t i = 0; i < ssa->numbers.count && ssa->cost <= most_cost; i++)
    if (ssa->sites[ssa->numbers.items[i]].block != ssa->top) add_frontier(ssa, ssa->numbers.items[i]);
  while (ssa->changed_keys.count) {
    OldKey old = VEC_POP(&ssa->changed_keys);
    ssa->least_keys[old.node] = old.key;
  }
}

static void find_runs(Ssa *ssa) {
  ssa->is_sealed = true;
  if (ssa->numbers.count > 1) qsort(ssa->numbers.items, ssa->numbers.count, sizeof(uint32_t), compare_numbers);
  VEC_PUSH(ssa->m->scratch, &ssa->runs, (Run){0, NULL});
  for (uint32_t i = 0; i < ssa->numbers.count; i++) {
    uint32_t number = ssa->numbers.items[i];
    leave_sites_before(ssa, number);
    VEC_PUSH(ssa->m->scratch, &ssa->runs, (Run){number, &ssa->sites[number]});
    VEC_PUSH(ssa->m->scratch, &ssa->stack, &ssa->sites[number]);
  }
  leave_sites_before(ssa, UINT32_MAX);
}

static void seal(Ssa *ssa) {
  find_joins(ssa, UINT64_MAX);
  find_runs(ssa);
}

// The search for joins is paid for too, so that it takes no more time than the phis may.
bool ssa_is_affordable(Ssa *ssa, uint32_t access_count) {
  uint64_t own = (uint64_t)ALLOWANCE_PER_ACCESS * access_count;
  uint64_t most_cost = own + ssa->allowance - min_u64(ssa->spent, ssa->allowance);
  find_joins(ssa, most_cost);
  ssa->spent += ssa->numbers.count;
  if (ssa->cost <= most_cost) find_runs(ssa);
  return ssa->is_sealed;
}

// A new phi waits on the stack for its operands.
static Value *phi_at(Ssa *ssa, DefinitionSite *site) {
  if (!site->phi) {
    Builder b = builder_at_end(ssa->m, site->block);
    site->phi = build_phi(&b, ssa->type);
    if (ssa->name.size) value_set_name(ssa->m, site->phi, ssa->name);
    VEC_PUSH(ssa->m->scratch, &ssa->stack, site);
  }
  return site->phi;
}

static Value *value_leaving(Ssa *ssa, const Block *block) {
  if (!block || !cfg_is_reachable(ssa->cfg, block)) return const_undef(ssa->m, ssa->type);
  uint32_t number = number_of(ssa, block), low = 0, high = ssa->runs.count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(ssa->runs.items[middle].first <= number ? &low : &high) = middle;
  }
  DefinitionSite *site = ssa->runs.items[low].site;
  if (!site) return const_undef(ssa->m, ssa->type);
  return site->definition ? value_current(site->definition) : phi_at(ssa, site);
}

static void complete_phis(Ssa *ssa) {
  while (ssa->stack.count) {
    const DefinitionSite *site = VEC_POP(&ssa->stack);
    const CfgNode *node = cfg_node(ssa->cfg, site->block);
    ssa->spent += node->predecessor_count;
    for (uint32_t i = 0; i < node->predecessor_count; i++)
      phi_add(ssa->m, site->phi, value_leaving(ssa, node->predecessors[i]), node->predecessors[i]);
  }
}

Value *ssa_value_at_start(Ssa *ssa, Block *block) {
  if (!ssa->is_sealed) seal(ssa);
  DefinitionSite *site = &ssa->sites[number_of(ssa, block)];
  bool is_join = site->block == block && site->variable == ssa->variable && site->is_join;
  Value *value = is_join ? phi_at(ssa, site) : value_leaving(ssa, cfg_node(ssa->cfg, block)->dominator);
  complete_phis(ssa);
  return value;
}

Value *ssa_value_at_end(Ssa *ssa, Block *block) {
  if (!ssa->is_sealed) seal(ssa);
  Value *value = value_leaving(ssa, block);
  complete_phis(ssa);
  return value;
}

static Value *trivial_phi_value(const Cfg *cfg, Value *phi) {
  Value *only = NULL, *undefined = NULL;
  for (uint32_t i = 0; i < phi_count(phi); i++) {
    Value *value = phi_value(phi, i);
    if (value == phi || value == only) continue;
    if (!is_undefined(value)) {
      if (only) return NULL;
      only = value;
    } else if (!undefined || value->op == OP_UNDEF) {
      undefined = value;
    }
  }
  if (!only) return undefined;
  bool is_available =
      !is_instruction(only) || (only->block != phi->block && cfg_dominates(cfg, only->block, phi->block));
  return is_available && only->type == phi->type ? only : NULL;
}

// A phi that uses another, in a circular list for each used one.
typedef struct PhiUse {
  Value *user;
  struct PhiUse *next;
} PhiUse;

static void join_lists(PhiUse **list, PhiUse *more) {
  if (!*list) {
    *list = more;
    return;
  }
  PhiUse *after = (*list)->next;
  (*list)->next = more->next;
  more->next = after;
}

void remove_trivial_phis(Module *m, Function *fn, const Cfg *cfg) {
  ArenaMark mark = arena_mark(m->scratch);
  PhiUse **users = ARENA_ARRAY(m->scratch, PhiUse *, fn->value_count);
  bool *is_queued = ARENA_ARRAY(m->scratch, bool, fn->value_count);
  ValueVec queue = {0};
  for (uint32_t n = 0; n < cfg->reachable_count; n++)
    FOR_PHIS (phi, cfg->order[n]) {
      is_queued[phi->id] = true;
      VEC_PUSH(m->scratch, &queue, phi);
      for (uint32_t i = 0; i < phi_count(phi); i++) {
        if (phi_value(phi, i)->op != OP_PHI) continue;
        PhiUse *use = ARENA_NEW(m->scratch, PhiUse);
        *use = (PhiUse){phi, use};
        join_lists(&users[phi_value(phi, i)->id], use);
      }
    }

  for (uint32_t next = 0; next < queue.count; next++) {
    Value *phi = queue.items[next], *same = trivial_phi_value(cfg, phi);
    is_queued[phi->id] = same != NULL;
    if (!same) continue;
    value_replace(phi, same);
    PhiUse *first = users[phi->id];
    for (PhiUse *use = first; use; use = use->next == first ? NULL : use->next) {
      if (is_queued[use->user->id]) continue;
      is_queued[use->user->id] = true;
      VEC_PUSH(m->scratch, &queue, use->user);
    }
    if (first && same->op == OP_PHI) join_lists(&users[same->id], first);
  }
  arena_release(m->scratch, mark);
}
