// Carries out a plan: lays out the blocks, adds the merge instructions, and takes each jump that SPIR-V does not
// allow through the ends of the scopes that it crosses.
#include "vulkan/structurizer/plan.h"

#include "gen/spirv_enums.h"
#include "ir/builder.h"
#include "spirv/target.h"

typedef struct Structure {
  const Plan *plan;
  Module *m;
  Hubs *hubs;
  Block *last;   // in the layout so far
  Block **exits; // by block id: the block that its terminator moved to, if it did
  bool has_tests;
} Structure;

// The jumps through a hub with keys up to `last_key` go on to the end of `next`.
typedef struct HubRoute {
  uint32_t last_key;
  Scope *next;
} HubRoute;

enum { MOST_WAYS = 4 };

// The ways on from the end of a scope, outermost first.
static uint32_t find_ways(const Scope *scope, HubRoute *ways) {
  Scope *parent = scope->parent, *turn = parent->turn, *breakable = parent->breakable;
  uint32_t count = 0;
  if (scope->kind == SCOPE_KIND_LOOP && turn) {
    if (scope->least_depth < turn->depth) ways[count++] = (HubRoute){turn->parent->depth, turn->parent};
    if (scope->reaches_turn) ways[count++] = (HubRoute){turn->depth, turn};
  }
  if (scope->kind != SCOPE_KIND_SELECTION && breakable && scope->least_near_depth <= breakable->depth)
    ways[count++] = (HubRoute){breakable->depth, breakable};
  if (scope->reaches_tail && parent->tail->kind == SCOPE_KIND_SELECTION)
    ways[count++] = (HubRoute){parent->tail->depth, parent};
  return count;
}

// The scope whose end a jump goes to first.
static Scope *first_stop(Scope *position, const Scope *target) {
  Scope *turn = position->turn;
  if (turn && target->depth <= turn->depth) return target == turn ? turn : turn->parent;
  return position->breakable && target->depth <= position->breakable->depth ? position->breakable : position;
}

static bool needs_hub(const Scope *scope) {
  HubRoute ways[MOST_WAYS];
  if (scope->kind == SCOPE_KIND_TURN) return !scope->latch;
  return !scope->follower || find_ways(scope, ways) > 0;
}

static Block *end_of(const Scope *scope) {
  if (scope->hub) return hub_block(scope->hub);
  return scope->kind == SCOPE_KIND_TURN ? scope->latch : scope->follower;
}

static Block *lay_out(Structure *s, Block *block) {
  block_place_after(block, s->last);
  s->last = block;
  return block;
}

// Moves a terminator to a new block, which comes next, and gives a cursor at the end of the block that it left.
static Builder move_on(Structure *s, Value *branch) {
  Builder b = builder_before(s->m, branch);
  builder_move_to_end(&b, branch->block);
  inst_unlink(branch);
  inst_insert(lay_out(s, block_new(s->m, s->plan->fn)), NULL, branch);
  return b;
}

static void build_selection_merge(Builder *b, Block *merge, uint32_t control) {
  build_spirv(b, SpvOpSelectionMerge, b->m->void_type, VALUES(&merge->value, const_literal(b->m, control)));
}

static uint32_t selection_control(const Value *branch) {
  enum { HINT_BRANCH = 1, HINT_FLATTEN = 2 };
  uint64_t hint = 0;
  md_int(md_item(md_attached(branch, "hlsl.controlflow.hint"), 1), &hint);
  return hint == HINT_BRANCH    ? SpvSelectionControlDontFlattenMask
         : hint == HINT_FLATTEN ? SpvSelectionControlFlattenMask
                                : 0;
}

static void head_selection(Structure *s, Value *branch, Block *merge) {
  Builder b = builder_before(s->m, branch);
  build_selection_merge(&b, merge, selection_control(branch));
}

static void open_breakable(Structure *s, Value *branch, const Scope *scope) {
  Builder b = move_on(s, branch);
  build_selection_merge(&b, end_of(scope), 0);
  build(&b, OP_SWITCH, s->m->void_type, VALUES(const_i32(s->m, 0), &branch->block->value));
}

static void open_scope_at(Structure *s, Value *branch, const Scope *scope) {
  if (scope->kind == SCOPE_KIND_SELECTION && scope->opens_parent) open_breakable(s, branch, scope->parent);
  if (scope->kind == SCOPE_KIND_BREAKABLE)
    open_breakable(s, branch, scope);
  else
    head_selection(s, branch, end_of(scope));
}

static const Md *loop_properties(const Structure *s, const Block *header) {
  const CfgNode *node = cfg_node(s->plan->cfg, header);
  for (uint32_t i = 0; i < node->predecessor_count; i++) {
    const Block *from = node->predecessors[i];
    const Md *properties = is_back_edge(s->plan->cfg, from, header) ? md_attached(from->last, "llvm.loop") : NULL;
    if (properties) return properties;
  }
  return NULL;
}

static void build_loop_merge(Builder *b, const Scope *turn, const Md *properties) {
  Module *m = b->m;
  uint32_t control = 0;
  uint64_t count = 0;
  for (uint32_t i = 0; i < md_count(properties); i++) {
    const Md *property = md_item(properties, i);
    Str name = md_string(md_item(property, 0));
    if (!str_eat(&name, "llvm.loop.unroll.")) continue;
    if (str_is(name, "count") && md_int(md_item(property, 1), &count) && count > 1 && count <= UINT32_MAX)
      control = may_use(m->target, SPIRV_1(4)) ? SpvLoopControlPartialCountMask : SpvLoopControlUnrollMask;
    else if (str_is(name, "disable") || (str_is(name, "count") && count == 1))
      control = SpvLoopControlDontUnrollMask;
    else if (str_is(name, "enable") || str_is(name, "full"))
      control = SpvLoopControlUnrollMask;
  }
  Value *values[] = {&end_of(turn->parent)->value, &end_of(turn)->value, const_literal(m, control),
                     const_literal(m, (uint32_t)count)};
  build_spirv(b, SpvOpLoopMerge, m->void_type, values, control == SpvLoopControlPartialCountMask ? 4 : 3);
}

static void build_block(Structure *s, const Step *step) {
  const Plan *plan = s->plan;
  Block *block = lay_out(s, step->block);
  Value *branch = block->last;
  const NaturalLoop *loop = placement_of(plan, block)->loop;
  if (loop && loop->header == block) {
    const Md *properties = loop_properties(s, block);
    Builder b = step->is_header ? move_on(s, branch) : builder_before(s->m, branch);
    build_loop_merge(&b, loop->turn, properties);
    if (step->is_header) build_br(&b, branch->block);
  }
  if (step->is_header) {
    open_scope_at(s, branch, step->scope);
    // Both arms end in a break, so the second may as well be the merge block of the branch.
    if (step->scope->kind == SCOPE_KIND_BREAKABLE && branch->op == OP_COND_BR &&
        !jump_target(plan, block, successor(branch, 0)) && !jump_target(plan, block, successor(branch, 1)))
      head_selection(s, branch, successor(branch, 1));
  }
  Block *from = branch->block, *after = from->next;
  if (from != block) s->exits[block->value.id] = from;

  for (uint32_t i = 0; i < successor_count(branch); i++) {
    Block *to = successor(branch, i);
    const Scope *target = jump_target(plan, block, to);
    if (!target) continue;
    const Scope *stop = first_stop(step->scope, target);
    // A case must be a block of the switch, or its merge block.
    bool demands_relay = branch->op == OP_SWITCH && stop != step->scope;
    set_successor(branch, i, hub_divert(s->hubs, from, to, stop->hub, target->depth, demands_relay));
  }
  s->last = after ? after->previous : plan->fn->last;
}

// Records an edge from a hub to the end of `next`, or if that is NULL to the hub's own follower.
static Block *leave_hub(Structure *s, const Scope *scope, Block *from, const Scope *next) {
  if (next && next->hub) {
    hub_pass_on(s->hubs, scope->hub, from, next->hub);
    return hub_block(next->hub);
  }
  Block *goal = (next ? next : scope)->follower;
  hub_deliver(s->hubs, scope->hub, from, goal);
  return goal;
}

static void build_hub(Structure *s, const Scope *scope) {
  HubRoute ways[MOST_WAYS + 1];
  uint32_t count = scope->kind == SCOPE_KIND_TURN ? 0 : find_ways(scope, ways);
  if (scope->follower) ways[count++] = (HubRoute){scope->depth, NULL};
  Builder b = builder_at_end(s->m, lay_out(s, hub_block(scope->hub)));
  if (count == 0) build(&b, OP_UNREACHABLE, s->m->void_type, NO_VALUES);
  if (count == 1) {
    Value *branch = build_br(&b, b.block);
    if (scope->opens_parent) open_scope_at(s, branch, scope->parent);
    set_successor(branch, 0, leave_hub(s, scope, branch->block, ways[0].next));
  }
  for (uint32_t i = 0; i + 1 < count; i++) {
    Value *goes = build_compare_int(&b, ICMP_ULE, hub_key(s->hubs, scope->hub), ways[i].last_key);
    Value *branch = build_cond_br(&b, goes, b.block, b.block);
    if (i == 0 && scope->opens_parent) open_scope_at(s, branch, scope->parent);
    set_successor(branch, 0, leave_hub(s, scope, branch->block, ways[i].next));
    bool is_last = i + 2 == count;
    if (!is_last) builder_move_to_end(&b, lay_out(s, block_new(s->m, s->plan->fn)));
    set_successor(branch, 1, is_last ? leave_hub(s, scope, branch->block, ways[i + 1].next) : b.block);
    s->has_tests = true;
  }
}

static void follow_moved_terminators(const Structure *s) {
  const Cfg *cfg = s->plan->cfg;
  for (uint32_t n = 0; n < cfg->reachable_count; n++)
    FOR_PHIS (phi, cfg->order[n])
      for (uint32_t i = 0; i < phi_count(phi); i++) {
        Block *exit = s->exits[phi_block(phi, i)->value.id];
        if (exit) set_operand(phi, 2 * i + 1, &exit->value);
      }
}

void build_structure(const Plan *plan) {
  Module *m = plan->m;
  Structure s = {plan, m, hubs_new(m, plan->fn), .exits = ARENA_ARRAY(m->scratch, Block *, plan->fn->block_count)};
  for (uint32_t i = 0; i < plan->scopes.count; i++) {
    Scope *scope = plan->scopes.items[i];
    // The end of an opaque scope is where its parent starts, which takes a block of its own.
    if (needs_hub(scope) || (scope->opens_parent && scope->kind != SCOPE_KIND_SELECTION)) scope->hub = hub_new(s.hubs);
  }
  for (uint32_t i = 0; i < plan->steps.count; i++) {
    const Step *step = &plan->steps.items[i];
    if (step->block)
      build_block(&s, step);
    else if (step->scope->hub)
      build_hub(&s, step->scope);
  }
  follow_moved_terminators(&s);
  hubs_finish(s.hubs);
  if (s.has_tests) repair_dominance(m, plan->fn, SSA_FORWARD_EDGES);
}
