// Finds the loops of a reducible graph, and decides where each block goes (Ramsey, "Beyond Relooper").
//
// A loop holds no more than it must, because invocations that leave it reconverge only at its end. It must hold its
// cycle, and each use of a convergence token that it defines, with the paths that lead there.
#include "vulkan/structurizer/plan.h"

#include "gen/spirv_enums.h"

typedef struct TokenUse {
  Block *block;
  struct TokenUse *next;
} TokenUse;

typedef struct Finder {
  Plan *plan;
  TokenUse **token_uses; // by the id of the defining block
  Block **stands_for;    // by block id: the header of some loop that holds it, or NULL
  VEC(Block *) stack;
} Finder;

static void find_token_uses(Finder *f) {
  const Plan *plan = f->plan;
  FOR_BLOCKS (block, plan->fn)
    FOR_INSTS (inst, block) {
      const Value *token = value_token(inst);
      if (!token || !is_instruction(token) || !cfg_dominates(plan->cfg, token->block, block)) continue;
      TokenUse **uses = &f->token_uses[token->block->value.id];
      if (*uses && (*uses)->block == block) continue;
      TokenUse *use = ARENA_NEW(plan->m->scratch, TokenUse);
      *use = (TokenUse){block, *uses};
      *uses = use;
    }
}

static void add_block(Finder *f, NaturalLoop *loop, const Block *block) {
  placement_of(f->plan, block)->loop = loop;
  for (const TokenUse *use = f->token_uses[block->value.id]; use; use = use->next)
    VEC_PUSH(f->plan->m->scratch, &f->stack, use->block);
}

static void push_predecessors(Finder *f, const Block *block, bool over_back_edges) {
  const CfgNode *node = cfg_node(f->plan->cfg, block);
  for (uint32_t i = 0; i < node->predecessor_count; i++)
    if (is_back_edge(f->plan->cfg, node->predecessors[i], block) == over_back_edges)
      VEC_PUSH(f->plan->m->scratch, &f->stack, node->predecessors[i]);
}

// Walks backwards from the latches. The loops that it meets were found before, and join whole.
static void find_loop_at(Finder *f, Block *header) {
  push_predecessors(f, header, true);
  if (!f->stack.count) return;
  NaturalLoop *loop = ARENA_NEW(f->plan->m->scratch, NaturalLoop);
  loop->header = header;
  add_block(f, loop, header);
  while (f->stack.count) {
    Block *block = find_root_block(f->stands_for, VEC_POP(&f->stack));
    if (block == header) continue;
    f->stands_for[block->value.id] = header;
    NaturalLoop *inner = placement_of(f->plan, block)->loop;
    if (inner)
      inner->parent = loop;
    else
      add_block(f, loop, block);
    push_predecessors(f, block, false);
  }
}

static void find_loops(Plan *plan) {
  Arena *scratch = plan->m->scratch;
  Finder f = {plan, ARENA_ARRAY(scratch, TokenUse *, plan->fn->block_count),
              ARENA_ARRAY(scratch, Block *, plan->fn->block_count)};
  if (plan->has_tokens) find_token_uses(&f);
  for (uint32_t n = plan->cfg->reachable_count; n-- > 1;) find_loop_at(&f, plan->cfg->order[n]);
}

static uint32_t count_forward_predecessors(const Cfg *cfg, const Block *block) {
  const CfgNode *node = cfg_node(cfg, block);
  uint32_t count = 0;
  for (uint32_t i = 0; i < node->predecessor_count; i++) count += !is_back_edge(cfg, node->predecessors[i], block);
  return count;
}

// Invocations that take one case of a switch with different values need not run it together, even under maximal
// reconvergence. So a case with several values, or the default, counts as a join if it may depend on that. Gives
// those blocks by id, or NULL if there is no switch.
static const bool *find_joining_cases(const Plan *plan) {
  if (!(plan->fn->ops & OP_BIT(OP_SWITCH))) return NULL;
  Module *m = plan->m;
  const bool *is_convergent = find_convergent_regions(m, plan->functions, plan->fn, plan->cfg);
  bool *is_case = ARENA_ARRAY(m->scratch, bool, plan->fn->block_count);
  bool *joins = ARENA_ARRAY(m->scratch, bool, plan->fn->block_count);
  FOR_BLOCKS (block, plan->fn)
    for (uint32_t i = 0; block->last->op == OP_SWITCH && i < successor_count(block->last); i++) {
      const Block *to = successor(block->last, i);
      if (is_back_edge(plan->cfg, block, to)) continue;
      if (i == 0 || is_case[to->value.id]) joins[to->value.id] = is_convergent[to->value.id];
      is_case[to->value.id] = true;
    }
  return joins;
}

static void follow(Plan *plan, Block **followers, Block *block) {
  Placement *place = placement_of(plan, block);
  place->is_follower = true;
  place->next_follower = *followers;
  *followers = block;
}

static bool may_be_convergent(const Value *inst) {
  return inst->op == OP_CALL ||
         (inst->op == OP_SPIRV && !is_spirv(inst, SpvOpAccessChain) && !is_spirv(inst, SpvOpInBoundsAccessChain));
}

// Whether it is a lone block on the way out of a loop, which cannot tell whether it is inside.
static bool can_stay_in_loop(const Plan *plan, const Block *block) {
  const CfgNode *node = cfg_node(plan->cfg, block);
  if (node->predecessor_count != 1 || node->tree_first != node->tree_last) return false;
  FOR_INSTS (inst, block)
    if (may_be_convergent(inst)) return false;
  return true;
}

// A loop with several followers needs a key to choose between them, so it takes in those that it can.
static void absorb_exits(Plan *plan, NaturalLoop *loop, bool only_from_inner_loops) {
  for (Block **link = &loop->followers; *link && placement_of(plan, loop->followers)->next_follower;) {
    Placement *place = placement_of(plan, *link);
    bool is_from_inner_loop = placement_of(plan, cfg_node(plan->cfg, *link)->dominator)->loop != loop;
    if ((is_from_inner_loop || !only_from_inner_loops) && can_stay_in_loop(plan, *link)) {
      place->is_follower = false;
      *link = place->next_follower;
    } else {
      link = &place->next_follower;
    }
  }
}

void place_blocks(Plan *plan, bool is_flat) {
  const Cfg *cfg = plan->cfg;
  plan->placements = ARENA_ARRAY(plan->m->scratch, Placement, plan->fn->block_count);
  find_loops(plan);
  const bool *joining_cases = find_joining_cases(plan);
  VEC(NaturalLoop *) loops = {0};
  for (uint32_t n = 1; n < cfg->reachable_count; n++) {
    Block *block = cfg->order[n], *dominator = cfg_node(cfg, block)->dominator;
    NaturalLoop *home = placement_of(plan, block)->loop, *left = placement_of(plan, dominator)->loop;
    if (home && home->header == block) {
      home->depth = home->parent ? home->parent->depth + 1 : 1;
      if (home->depth > LIMIT_CONTROL_NESTING) fail_control_nesting(plan->m, plan->fn);
      VEC_PUSH(plan->m->scratch, &loops, home);
      home = home->parent;
    }
    if (is_flat) {
      follow(plan, &placement_of(plan, home ? home->header : cfg->order[0])->followers, block);
    } else if (left != home) {
      while (left->parent != home) left = left->parent;
      follow(plan, &left->followers, block);
    } else if (count_forward_predecessors(cfg, block) > 1 || (joining_cases && joining_cases[block->value.id])) {
      follow(plan, &placement_of(plan, dominator)->followers, block);
    }
  }
  for (uint32_t i = 0; i < loops.count; i++) {
    absorb_exits(plan, loops.items[i], true); // those would need a key even as the only follower
    absorb_exits(plan, loops.items[i], false);
  }
}
